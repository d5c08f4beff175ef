"""The server's own MuJoCo model of one robot on the pitch, for use in this process."""

from typing import Any

import mujoco
from rcsssmj.resources.spec_provider import ModelSpecProvider

from pitchfit.errors import PitchfitError

SUBSTEPS = 4
"""Physics steps in one of the server's cycles."""
BIPEDS = ("T1", "K1")


def load_model(robot: str, *, ball: bool = False) -> Any:
    """The physics of the server's world, less the goals and whatever is only drawn."""
    provider = ModelSpecProvider()
    if robot not in BIPEDS:
        raise PitchfitError(f"rcsssmj has no biped {robot!r}; it has {' and '.join(BIPEDS)}")
    world, body = provider.load_environment_spec("soccer", "world"), provider.load_robot_spec(robot)
    if not ball:
        world.delete(world.body("ball"))
    for geom in list(body.geoms):
        if not (geom.contype or geom.conaffinity):
            body.delete(geom)
    used = {geom.meshname for geom in body.geoms}
    for mesh in list(body.meshes):
        if mesh.name not in used:
            body.delete(mesh)
    world.worldbody.add_frame().attach_body(body.body("torso"), "", "")
    model = world.compile()
    # Both only speed up worlds of many bodies, and cost a tenth of the time in this one.
    model.opt.disableflags |= int(mujoco.mjtDisableBit.mjDSBL_ISLAND)
    model.opt.disableflags |= int(mujoco.mjtDisableBit.mjDSBL_MIDPHASE)
    return model
