"""Reading from the server's own model what play needs to know of a body."""

from pitchfit.errors import PitchfitError
from pitchfit.gait.config import WalkConfig
from pitchfit.gait.skills.config import Head
from pitchfit.platforms.rcsssmj.physics import physics


def mirror_of(robot: str | WalkConfig) -> dict[str, tuple[str, float]]:
    return physics(robot, ball=False).skeleton.mirror


def head_of(robot: str | WalkConfig) -> Head:
    skeleton = physics(robot, ball=False).skeleton
    if len(skeleton.neck) != 2:
        raise PitchfitError("to play, a robot needs a neck that turns and then nods")
    (yaw, pitch), data = skeleton.neck, skeleton.data
    neck = skeleton.anchor(pitch)
    torso, camera = data.body("torso").xpos, data.site("camera").xpos
    offsets = {"neck": neck - torso, "camera": camera - neck}
    rounded = {name: tuple(offset.round(6).tolist()) for name, offset in offsets.items()}
    return Head(yaw=yaw, pitch=pitch, neck=rounded["neck"], camera=rounded["camera"])
