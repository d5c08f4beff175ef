"""A biped that the installed server does not have, from its MJCF file."""

from pathlib import Path
from typing import Any

import mujoco
import numpy as np

from pitchfit import files
from pitchfit.documents import parse
from pitchfit.errors import PitchfitError
from pitchfit.robot.skeleton import hinges_of
from pitchfit.robot.twin import Twin
from pitchfit.servers.rcsssmj.model import drop_what_is_drawn
from pitchfit.servers.rcsssmj.protocol import effector_of

_NEEDED = {
    "body": ("torso",),
    "joint": ("root",),
    "sensor": ("torso_pos", "torso_quat", "torso_gyro"),
}


def read_model_file(path: Path) -> Twin:
    """A twin that holds the file's physics, so that what is tuned on it needs the file no more.

    As on the server, a `robot.xml` is named after its folder.
    """
    try:
        spec = mujoco.MjSpec.from_string(files.read_text(path))
        spec.modelfiledir = f"{path.absolute().parent}/"
        model = spec.compile()
    except ValueError as error:
        raise PitchfitError(f"{path}: MuJoCo cannot load it: {error}".strip()) from error
    for kind, names in _NEEDED.items():
        for name in (name for name in names if getattr(spec, kind)(name) is None):
            raise PitchfitError(f"{path}: rcsssmj needs a robot to have the {kind} {name}")
    angles = (each.name for each in spec.sensors if each.type == mujoco.mjtSensor.mjSENS_JOINTPOS)
    sensed = {effector_of(name) for name in angles if name.startswith("q_")}
    if odd := sorted(hinges_of(model).keys() ^ sensed):
        raise PitchfitError(
            f"{path}: {', '.join(odd)} must each have both an actuator and a position sensor, "
            "which are named as lle1_pos and q_llj1 are"
        )
    for body in spec.bodies[1:]:
        # Its mass may come from geoms that are only drawn.
        compiled = model.body(body.id)
        body.mass, body.inertia, body.fullinertia[0] = compiled.mass[0], compiled.inertia, np.nan
        body.ipos, body.iquat, body.explicitinertial = compiled.ipos, compiled.iquat, True
    drop_what_is_drawn(spec)
    for mesh in list(spec.meshes):
        name = mesh.name
        spec.delete(mesh)
        spec.add_mesh(name=name, uservert=_hull(model, model.mesh(name).id).ravel())
    name = path.absolute().parent.name if path.name == "robot.xml" else path.stem
    return parse(Twin, {"robot": name, "mjcf": spec.to_xml()}, str(path))


def _hull(model: Any, mesh: int) -> np.ndarray:
    """The corners with which a mesh collides, in its file's frame, which compiling has moved."""
    from scipy.spatial import ConvexHull

    points = model.mesh_vert[model.mesh_vertadr[mesh] :][: model.mesh_vertnum[mesh]]
    turn = np.zeros((3, 3))
    mujoco.mju_quat2Mat(turn.reshape(9), model.mesh_quat[mesh])
    return np.asarray(points[ConvexHull(points).vertices] @ turn.T + model.mesh_pos[mesh])
