"""Running the runtime's controller on the model."""

from dataclasses import dataclass

import mujoco
import numpy as np
from mujoco import rollout
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

from pitchfit.agent.hexapod import LEGS, HexapodConfig, TripodController
from pitchfit.errors import PitchfitError
from pitchfit.hexapod.model import AXES, FOOT_RADIUS, TOUCH, build_model
from pitchfit.hexapod.motion import SIDES, Floats, Motion
from pitchfit.hexapod.setup import TIMESTEP, Setup

MAX_SECONDS = 1000.0
SUBSTEPS = 64
_STATE = mujoco.mjtState.mjSTATE_FULLPHYSICS


class Unstable(PitchfitError):
    """The drives or springs are too strong for the timestep."""


@dataclass(frozen=True)
class Run:
    setup: Setup
    motion: Motion
    power: float
    """The drives' mean positive mechanical power, in watts."""

    @property
    def speed(self) -> float:
        """Along the starting heading, in m/s."""
        return float(self.motion.position[-1, 0] / self.motion.t[-1])

    @property
    def drift(self) -> float:
        """In degrees: the end point's bearing or the last cycle's heading, whichever is more."""
        last_cycle = self.motion.t > self.motion.t[-1] - self.setup.config.drive_period
        heading = np.unwrap(self.motion.attitude[:, 0])[last_cycle].mean()
        x, y, _ = self.motion.position[-1]
        return float(np.degrees(max(abs(heading), abs(np.arctan2(y, x)))))

    def logged(self, rate: float, metres: float = 0, radians: float = 0, seed: int = 0) -> Motion:
        """`rate` frames a second, with normal noise of these standard deviations."""
        times = np.arange(int(self.motion.t[-1] * rate + 1e-6) + 1) / rate
        return self.motion.at(times).with_noise(metres, radians, seed)

    @property
    def footfalls(self) -> NDArray[np.bool_]:
        """Which feet touch the floor, by frame and leg."""
        return self.motion.limbs(self.setup.geometry).foot[..., 2] < FOOT_RADIUS + TOUCH

    @property
    def tripod_share(self) -> float:
        """Of the time in which just the three feet that are driven down touch the floor."""
        driven_down = TripodController(self.setup.config).lift(self.motion.t) < 0
        return float(np.mean((self.footfalls == driven_down).all(axis=1)))


def simulate(setup: Setup, seconds: float) -> Run:
    """From standing at the origin, facing +x; a frame a timestep."""
    if not TIMESTEP <= seconds <= MAX_SECONDS:
        raise PitchfitError(f"a run is {seconds:g} s; it must last {TIMESTEP} to {MAX_SECONDS:g} s")
    model = build_model(setup)
    t = np.asarray(np.arange(round(seconds / TIMESTEP) + 1) * TIMESTEP, np.float64)
    drives = _mean_drives(setup.config, t)
    positions = _roll_out(model, drives)
    if positions is None:
        raise Unstable(
            f"the simulation became unstable with {_departures(setup)}; "
            "use a weaker drive, softer joints or heavier parts"
        )
    driven = positions[:, model.jnt_qposadr[model.actuator_trnid[:, 0]]]
    work = drives * model.actuator_gear[:, 0] * np.diff(driven, axis=0)
    return Run(setup, _motion(model, t, positions), float(work.clip(0).sum() / t[-1]))


def _mean_drives(config: HexapodConfig, t: Floats) -> Floats:
    """Six swings and six lifts, averaged between each two times: a switch falls within a step."""
    controller = TripodController(config)

    def drives(times: Floats) -> Floats:
        return np.concatenate([controller.swing(times), controller.lift(times)], axis=-1)

    edges = drives(t)
    means, switching = edges[:-1].copy(), (edges[:-1] != edges[1:]).any(axis=1)
    offsets = (np.arange(SUBSTEPS) + 0.5) / SUBSTEPS * TIMESTEP
    means[switching] = drives(t[:-1][switching, None] + offsets).mean(axis=1)
    return means


def _roll_out(model: mujoco.MjModel, controls: Floats) -> Floats | None:
    """Joint positions, standing and after each step; None if the simulation diverged."""
    data = mujoco.MjData(model)
    mujoco.mj_resetDataKeyframe(model, data, 0)
    start = np.empty(mujoco.mj_stateSize(model, _STATE))
    mujoco.mj_getState(model, data, start, _STATE)
    # Without a handler MuJoCo prints its warnings and leaves MUJOCO_LOG.TXT behind.
    handler = mujoco.get_mju_user_warning()
    mujoco.set_mju_user_warning(lambda message: None)
    try:
        states = np.vstack([start, rollout.rollout(model, data, start, controls)[0][0]])
    finally:
        mujoco.set_mju_user_warning(handler)
    # On diverging, MuJoCo resets its clock.
    steady = np.allclose(np.diff(states[:, 0]), TIMESTEP)
    return states[:, 1 : 1 + model.nq] if steady else None


def _motion(model: mujoco.MjModel, t: Floats, positions: Floats) -> Motion:
    known = {model.joint(i).name: positions[:, at] for i, at in enumerate(model.jnt_qposadr)}

    def joints(names: list[str]) -> Floats:
        return np.column_stack([known.get(name, np.zeros_like(t)) for name in names])

    attitude = Rotation.from_quat(positions[:, 3:7], scalar_first=True)
    return Motion(
        t=t,
        position=positions[:, :3],
        attitude=attitude.as_euler("ZYX"),
        head=joints([f"head_{axis}" for axis in AXES]),
        tail=joints([f"tail_{axis}" for axis in AXES]),
        legs=joints([f"{leg}_leg" for leg in LEGS]) * SIDES,
        feet=joints([f"{leg}_foot" for leg in LEGS]),
    )


def _departures(setup: Setup) -> str:
    parts = setup.model_dump(exclude_defaults=True).values()
    return ", ".join(f"{name}={value}" for part in parts for name, value in part.items())
