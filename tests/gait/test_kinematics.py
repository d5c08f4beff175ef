import mujoco
import numpy as np
import pytest

from pitchfit.gait import kinematics
from pitchfit.robot.description import Joint, Leg, Link, Robot, pack_legs
from pitchfit.robot.from_model import describe
from pitchfit.servers.rcsssmj.model import load_model

LOW, HIGH = [-1.0, -0.15, -0.5, 0.4, -0.8, -0.3], [0.3, 0.15, 0.5, 2.0, 0.3, 0.3]


@pytest.fixture(scope="module", params=["T1", "K1"])
def simulated(request):
    """The robot, and the simulator's own pose of a foot for a leg's angles."""
    model = load_model(request.param)
    data, robot = mujoco.MjData(model), describe(request.param, model)

    def foot_pose(side, angles):
        for link, angle in zip(getattr(robot, side).links, angles, strict=True):
            data.joint(model.actuator(f"{link.joint}_pos").trnid[0]).qpos = angle
        mujoco.mj_kinematics(model, data)
        foot = data.body(f"{side}_foot_link")
        return tuple(foot.xpos - data.body("torso").xpos), tuple(foot.xquat)

    return robot, foot_pose


@pytest.mark.parametrize(("index", "side"), [(0, "left"), (1, "right")])
def test_inverse_kinematics_agrees_with_the_simulator(simulated, index, side):
    robot, foot_pose = simulated
    for angles in np.random.default_rng(0).uniform(LOW, HIGH, (100, 6)):
        leg = pack_legs(robot)[index]
        position, rotation = foot_pose(side, angles)
        kinematics.solve(leg, position, rotation, leg["solution"], 10)
        assert leg["solution"] == pytest.approx(angles, abs=1e-6)


def test_a_pose_out_of_reach_leaves_the_leg_pointing_at_it(simulated):
    robot, foot_pose = simulated
    leg = pack_legs(robot)[0]
    # Half as far again as the leg is long. Beyond twice its length, Newton's steps overshoot.
    direction = 1.5 * abs(leg["offset"][1:, 2].sum()) * np.array([0.4, 0.0, -0.9])
    kinematics.solve(leg, tuple(leg["offset"][0] + direction), (1.0, 0, 0, 0), leg["solution"], 30)
    reached = np.array(foot_pose("left", leg["solution"])[0]) - leg["offset"][0]
    assert leg["solution"][3] == pytest.approx(kinematics.LEAST_KNEE_BEND, abs=1e-6)
    assert reached / np.linalg.norm(reached) == pytest.approx(
        direction / np.linalg.norm(direction), abs=0.01
    )


def test_the_lift_raises_a_level_foot(simulated):
    robot, foot_pose = simulated
    leg = pack_legs(robot)[0]
    bent = np.array([-0.65, 0, 0, 1.3, -0.65, 0])
    before, after = foot_pose("left", bent), foot_pose("left", bent + 1e-3 * leg["lift_shapes"][1])
    assert np.subtract(after[0], before[0]) == pytest.approx([0, 0, 1e-3], abs=2e-5)
    assert after[1] == pytest.approx(before[1], abs=1e-6)


@pytest.mark.parametrize("pitch", [-0.3, 0.5])
def test_heel_strike_and_toe_off_keep_the_edge_on_the_ground(simulated, pitch):
    leg = pack_legs(simulated[0])[0]
    edge = np.array([leg["toe"] if pitch > 0 else -leg["heel"], -leg["sole"]])
    turned = np.array([[np.cos(pitch), np.sin(pitch)], [-np.sin(pitch), np.cos(pitch)]]) @ edge
    assert kinematics.rolled_ankle(leg, pitch) + turned == pytest.approx(edge)


def test_a_leg_with_a_slanted_hip_and_reversed_axes_is_only_data():
    """Built like the NAO's."""
    slant, back = np.sqrt(0.5), (0, -1, 0)
    axes = [(0, slant, -slant), (1, 0, 0), back, back, back, (1, 0, 0)]
    offsets = [(0, 0.055, -0.115), (0, 0, 0), (0, 0, 0), (0.005, 0, -0.12), (0, 0, -0.1), (0, 0, 0)]
    links = [Link(joint=f"j{n}", offset=offsets[n], axis=axes[n]) for n in range(6)]
    joints = [Joint(name=f"j{n}", low=-2.2, high=0 if n == 3 else 2.2) for n in range(6)]
    limb = Leg(links=links, sole=0.05, toe=0.11, heel=0.05, half_width=0.04)
    leg = pack_legs(Robot(name="N", mass=5, com=(0, 0, 0), joints=joints, left=limb, right=limb))[0]
    angles = [-0.3, 0.1, 0.7, -1.1, 0.5, -0.1]
    leg["later"] = angles
    kinematics.solve(leg, *kinematics.forward(leg, leg["later"]), leg["solution"], 10)
    assert leg["solution"] == pytest.approx(angles, abs=1e-6)
