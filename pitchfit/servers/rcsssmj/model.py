"""The server's own MuJoCo model of one robot on the pitch, for use in this process."""

import hashlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import mujoco
from rcsssmj.resources import spec_provider

from pitchfit.errors import PitchfitError

SUBSTEPS = 4
"""Physics steps in one of the server's cycles."""
BIPEDS = ("T1", "K1")


def robot_spec(robot: str) -> Any:
    """The robot's model file as the installed server has it, as an `MjSpec`."""
    _check_biped(robot)
    return spec_provider.ModelSpecProvider().load_robot_spec(robot)


def model_files(robot: str) -> list[Path]:
    """The installed server's files that give the physics of this robot and of the pitch."""
    _check_biped(robot)
    resources = Path(spec_provider.__file__).parent
    return [resources / "robots" / robot / "robot.xml", resources / "environments/soccer/world.xml"]


def model_digest(robots: str | Iterable[str] = BIPEDS) -> str:
    """A SHA-256 that changes when a model file of one of these robots does."""
    names = [robots] if isinstance(robots, str) else robots
    contents = (path.read_bytes() for name in names for path in model_files(name))
    return hashlib.sha256(b"".join(contents)).hexdigest()


def load_model(robot: str, *, ball: bool = False) -> Any:
    """The physics of the server's world, less the goals and whatever is only drawn."""
    return on_pitch(robot_spec(robot), ball=ball)


def on_pitch(body: Any, *, ball: bool = False) -> Any:
    """Compile the `MjSpec` of a robot into the server's world. This uses the spec up."""
    world = spec_provider.ModelSpecProvider().load_environment_spec("soccer", "world")
    if not ball:
        world.delete(world.body("ball"))
    drop_what_is_drawn(body)
    world.worldbody.add_frame().attach_body(body.body("torso"), "", "")
    model = world.compile()
    # Both only speed up worlds of many bodies, and cost a tenth of the time in this one.
    model.opt.disableflags |= int(mujoco.mjtDisableBit.mjDSBL_ISLAND)
    model.opt.disableflags |= int(mujoco.mjtDisableBit.mjDSBL_MIDPHASE)
    return model


def drop_what_is_drawn(body: Any) -> None:
    """Leave a robot's `MjSpec` only the geoms that collide, and their meshes."""
    for geom in list(body.geoms):
        if not (geom.contype or geom.conaffinity):
            body.delete(geom)
    used = {geom.meshname for geom in body.geoms}
    for mesh in list(body.meshes):
        if mesh.name not in used:
            body.delete(mesh)


def _check_biped(robot: str) -> None:
    if robot not in BIPEDS:
        raise PitchfitError(f"rcsssmj has no biped {robot!r}; it has {' and '.join(BIPEDS)}")
