"""Where tuning can start: a robot or its model file, a walk, a config or an identified gait."""

from pathlib import Path

from pitchfit.agent.config import AgentConfig
from pitchfit.documents import read_json_object
from pitchfit.errors import PitchfitError
from pitchfit.gait.config import Limits, Schedule, WalkConfig, WalkFile
from pitchfit.gait.parameters import PARAMETERS
from pitchfit.platforms import robots


def untuned(robot: str) -> WalkConfig:
    """The default gait of a robot of any server, by a name such as `T1` or `nao0`."""
    if robot not in robots():
        raise PitchfitError(f"there is no robot {robot!r}; there are {', '.join(robots())}")
    return robots()[robot].untuned_walk(robot)


def load_start(path: Path) -> WalkFile:
    if path.suffix.lower() == ".xml":
        return WalkFile(walk=_from_model_file(path))
    kind = read_json_object(path).get("kind")
    if kind == "gait":
        return WalkFile(walk=_from_identified(path))
    if kind == "agent":
        walk = AgentConfig.load(path).walk
        if walk is None:
            raise PitchfitError(f"{path}: this config has no walk to start from")
        start = WalkFile(walk=walk)
    else:
        start = WalkFile.load(path)
    if start.walk.physics.mjcf:
        return start
    robot = start.walk.robot
    if robot.name not in robots() or robots()[robot.name].name != start.walk.server:
        raise PitchfitError(
            f"{path}: this walk is for a {robot.name} on {start.walk.server}; "
            f"only {', '.join(robots())} can be tuned, each on its own server"
        )
    if robot.joint_names != untuned(robot.name).robot.joint_names:
        raise PitchfitError(f"{path}: its joints are not those of the server's {robot.name}")
    return start


def _from_model_file(path: Path) -> WalkConfig:
    from pitchfit.robot.from_model import describe_twin
    from pitchfit.robot.model_file import read_model_file

    twin = read_model_file(path)
    try:
        return WalkConfig(robot=describe_twin(twin), twin=twin)
    except PitchfitError as error:
        raise PitchfitError(f"{path}: {error}") from error


def _from_identified(path: Path) -> WalkConfig:
    """The defaults when standing; at the speed of the fastest walk in `gait.json`, its figures."""
    from pitchfit.gait.identification import GaitReport

    modelled = [robot for robot, platform in robots().items() if platform.has_model]
    walks = [
        walk
        for walk in GaitReport.load(path).walks
        if walk.model in modelled and walk.period and walk.speed_x > 0
    ]
    if not walks:
        raise PitchfitError(
            f"{path}: it has no forward walk of a {' or '.join(modelled)} with a known period; "
            "run `pitchfit fit` on a log of one walking"
        )
    walk = max(walks, key=lambda walk: walk.speed_x)
    config = untuned(walk.model)
    seen = {
        "period": walk.period,
        "com_height": walk.com_height,
        "crouch": config.robot.standing_height - walk.torso_height,
        "half_width": walk.step_width and walk.step_width / 2,
        "lift": walk.foot_lift,
    }
    values = {
        name: (
            PARAMETERS[name].default,
            min(max(value, PARAMETERS[name].low), PARAMETERS[name].high),
        )
        for name, value in seen.items()
        if value is not None
    }
    speed = max(round(walk.speed_x, 2), 0.1)
    schedule = Schedule(speeds=(0.0, speed), values=values)
    return WalkConfig(robot=config.robot, schedule=schedule, limits=Limits(forward=speed))
