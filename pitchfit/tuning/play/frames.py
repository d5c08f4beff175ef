"""A motion's keyframes as the flat, bounded values that the search takes."""

from pitchfit.gait.skills.keyframes import Keyframe, Motion
from pitchfit.robot.description import Robot
from pitchfit.tuning.search import Values

SECONDS = (0.06, 0.9)
RELATIVE_SECONDS, RELATIVE_ANGLE = (0.04, 0.4), (-1.2, 1.2)


def values_of(motion: Motion) -> Values:
    return {
        f"{number}.{name}": value
        for number, frame in enumerate(motion.frames)
        for name, value in {"seconds": frame.seconds, **frame.angles}.items()
    }


def bounds_of(motion: Motion, robot: Robot) -> dict[str, tuple[float, float]]:
    ranges = {
        joint.name: RELATIVE_ANGLE if motion.relative else (joint.low, joint.high)
        for joint in robot.joints
    }
    ranges["seconds"] = RELATIVE_SECONDS if motion.relative else SECONDS
    return {name: ranges[name.partition(".")[2]] for name in values_of(motion)}


def with_values(motion: Motion, values: Values) -> Motion:
    frames = tuple(
        Keyframe(
            seconds=round(values[f"{number}.seconds"], 4),
            angles={name: round(values[f"{number}.{name}"], 4) for name in frame.angles},
        )
        for number, frame in enumerate(motion.frames)
    )
    return motion.model_copy(update={"frames": frames})
