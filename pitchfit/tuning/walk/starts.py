"""Where tuning can start: a robot's name, a tuned walk, an agent's config or an identified gait."""

from pathlib import Path

from pitchfit.agent.config import AgentConfig
from pitchfit.agent.simspark.nao import BODY_TYPES
from pitchfit.documents import read_json_object
from pitchfit.errors import PitchfitError
from pitchfit.gait.config import Limits, Schedule, WalkConfig, WalkFile
from pitchfit.gait.parameters import PARAMETERS
from pitchfit.platforms.rcsssmj.rollout import simulator
from pitchfit.platforms.simspark.untuned import untuned_walk
from pitchfit.robot.from_model import describe
from pitchfit.servers.rcsssmj.model import BIPEDS

ROBOTS = {"rcsssmj": BIPEDS, "simspark": tuple(BODY_TYPES)}


def untuned(robot: str) -> WalkConfig:
    if robot in BODY_TYPES:
        return untuned_walk(robot)
    return WalkConfig(robot=describe(robot, simulator(robot).model))


def load_start(path: Path) -> WalkFile:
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
    robot = start.walk.robot
    if robot.name not in ROBOTS.get(start.walk.server, ()):
        raise PitchfitError(
            f"{path}: this walk is for a {robot.name} on {start.walk.server}; "
            f"only rcsssmj's {' and '.join(BIPEDS)}, and SimSpark's NAOs, can be tuned"
        )
    if robot.joint_names != untuned(robot.name).robot.joint_names:
        raise PitchfitError(f"{path}: its joints are not those of the server's {robot.name}")
    return start


def _from_identified(path: Path) -> WalkConfig:
    """The defaults when standing; at the speed of the fastest walk in `gait.json`, its figures."""
    from pitchfit.gait.identification import GaitReport

    walks = [
        walk
        for walk in GaitReport.load(path).walks
        if walk.model in BIPEDS and walk.period and walk.speed_x > 0
    ]
    if not walks:
        raise PitchfitError(
            f"{path}: it has no forward walk of a {' or '.join(BIPEDS)} with a known period; "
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
