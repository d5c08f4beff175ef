import mujoco
import numpy as np
import pytest

from pitchfit.agent.hexapod import LEGS, HexapodConfig, TripodController
from pitchfit.errors import PitchfitError
from pitchfit.hexapod.model import build_model
from pitchfit.hexapod.motion import SIDES
from pitchfit.hexapod.setup import Floor, Setup
from pitchfit.hexapod.simulation import simulate


def test_drives_follow_the_sign_and_the_threshold():
    controller = TripodController(HexapodConfig(run_time=2))
    # The first phase is 0.31, 0.81, -0.31 and -0.81; then the run is over.
    times = [0.1, 0.3, 1.1, 1.3, 2.3]
    swing, lift = controller.swing(times), controller.lift(times)
    assert swing[:, 0] == pytest.approx([0, 34.907, 0, -34.907, 0], abs=1e-3)
    assert lift[:, 0] == pytest.approx([60, 60, -60, -60, 0])
    assert np.sign(swing[1]).tolist() == [1, -1, 1, 1, -1, 1]
    assert [leg for leg, up in zip(LEGS, lift[1] > 0, strict=True) if up] == ["lf", "lr", "rm"]


@pytest.mark.parametrize("floor", [Floor(), Floor(friction=0.5, contact_time=0.005)])
def test_the_defaults_walk_forward_on_alternating_tripods(floor):
    run = simulate(Setup(floor=floor), 20)
    assert run.speed > 0.05
    assert run.drift < 5
    assert run.tripod_share > 0.9
    first_tripod = run.footfalls[250::500, [0, 2, 4]]
    assert first_tripod.all(axis=1).tolist() == [False, True] * 10


def test_without_swing_it_marches_on_the_spot():
    run = simulate(Setup().changed({"swing_drive_amp": 0}), 8)
    assert abs(run.speed) < 0.01
    assert run.tripod_share > 0.9


def test_feet_too_weak_to_carry_it_make_no_tripod():
    assert simulate(Setup().changed({"lift_drive_amp": 30}), 4).tripod_share < 0.2


@pytest.mark.parametrize("name", HexapodConfig.model_fields)
def test_each_parameter_changes_the_walk(name):
    far = {"run_time": 1, "articulation_type": "locked", "foot_damping": 5}
    far["linear_joint_stiffness"] = 200
    value = far.get(name) or 1.5 * Setup().value(name)
    before, after = (simulate(s, 3).motion for s in (Setup(), Setup().changed({name: value})))
    moved = np.abs(after.position - before.position).max()
    assert max(moved, np.abs(after.legs - before.legs).max()) > 0.002


@pytest.mark.parametrize("leg_mass", [0.1, 0.4])
def test_swing_is_an_angular_acceleration_whatever_the_mass(leg_mass):
    heavy = dict.fromkeys(["head_mass", "midl_mass", "tail_mass"], 100)
    model = build_model(Setup().changed(heavy | {"leg_mass": leg_mass}))
    data = mujoco.MjData(model)
    data.qpos[2], data.ctrl[0] = 1, np.radians(2000)
    mujoco.mj_forward(model, data)
    assert data.joint("lf_leg").qacc[0] == pytest.approx(np.radians(2000), rel=0.01)


def test_joints_stop_near_their_limits():
    motion = simulate(Setup(), 8).motion
    assert np.degrees(np.quantile(np.abs(motion.legs), 0.8)) == pytest.approx(15, abs=1.5)
    assert np.degrees(np.abs(motion.head[:, 0]).max()) < 11
    assert np.median(np.abs(motion.feet)) == pytest.approx(0.05, abs=0.005)


def test_limbs_are_where_mujoco_puts_them():
    setup = Setup().changed({"articulation_type": "free"})
    motion, model = simulate(setup, 0.7).motion[-1:], build_model(setup)
    data = mujoco.MjData(model)
    data.qpos[:3] = motion.position[0]
    mujoco.mju_euler2Quat(data.qpos[3:7], motion.attitude[0], "zyx")
    for end in ("head", "tail"):
        for axis, angle in zip(("yaw", "pitch", "roll"), getattr(motion, end)[0], strict=True):
            data.joint(f"{end}_{axis}").qpos = angle
    for index, leg in enumerate(LEGS):
        data.joint(f"{leg}_leg").qpos = motion.legs[0, index] * SIDES[index]
        data.joint(f"{leg}_foot").qpos = motion.feet[0, index]
    mujoco.mj_kinematics(model, data)
    expected = np.array([data.body(f"{leg}_foot").xpos for leg in LEGS])
    assert motion.limbs(setup.geometry).foot[0] == pytest.approx(expected)
    mirrored = motion.mirrored().limbs(setup.geometry).foot[0]
    assert mirrored == pytest.approx(np.roll(expected, 3, axis=0) * [1, -1, 1])


def test_a_run_does_not_depend_on_where_in_a_step_the_feet_strike():
    runs = [simulate(Setup().changed({"lift_drive_amp": lift}), 4) for lift in (6000, 6120, 6240)]
    assert max(np.std(run.motion.legs - runs[0].motion.legs) for run in runs) < 0.005


def test_an_unstable_run_is_an_error_that_names_the_values(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(PitchfitError, match=r"unstable with .*linear_joint_stiffness=10000"):
        simulate(Setup().changed({"linear_joint_stiffness": 10_000, "foot_mass": 0.005}), 2)
    assert not list(tmp_path.iterdir())
