"""Reading from the server's own model what play needs to know of a body."""

import numpy as np

from pitchfit.gait.skills.config import Head
from pitchfit.platforms.rcsssmj.physics import physics

HEAD = ("he1", "he2")


def mirror_of(robot: str) -> dict[str, tuple[str, float]]:
    """Seen in a mirror, a turn about y keeps its sign, and one about x or z loses it."""
    world = physics(robot, ball=False)
    world.reset((0.0, 0.0, 0.0))
    axes = {
        name: world.data.xaxis[world.model.actuator(f"{name}_pos").trnid[0]]
        for name in world.effectors
    }
    twins = {name: {"l": "r", "r": "l"}.get(name[0], name[0]) + name[1:] for name in axes}
    return {
        name: (twin, float(np.sign(axes[name] * (-1, 1, -1) @ axes[twin])))
        for name, twin in twins.items()
    }


def head_of(robot: str) -> Head:
    world = physics(robot, ball=False)
    world.reset((0.0, 0.0, 0.0))
    neck = world.data.xanchor[world.model.actuator(f"{HEAD[1]}_pos").trnid[0]]
    torso, camera = world.data.body("torso").xpos, world.data.site("camera").xpos
    offsets = {"neck": neck - torso, "camera": camera - neck}
    rounded = {name: tuple(offset.round(6).tolist()) for name, offset in offsets.items()}
    return Head(yaw=HEAD[0], pitch=HEAD[1], neck=rounded["neck"], camera=rounded["camera"])
