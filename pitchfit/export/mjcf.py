"""A twin as MJCF: the robot's model file as the server has it, with the changes that were found."""

from pathlib import Path

from pitchfit import files
from pitchfit.robot.from_model import twin_spec
from pitchfit.robot.twin import Twin
from pitchfit.servers.rcsssmj.model import model_files


def twin_files(twin: Twin) -> dict[str, bytes]:
    """`twin.xml` and the meshes that it names. MJCF has no delay, so that is a custom number."""
    spec = twin_spec(twin)
    spec.add_numeric(name="action_delay", data=[twin.delay], size=1)
    folder = Path() if twin.mjcf else model_files(twin.robot)[0].parent
    meshes = [Path(spec.meshdir, mesh.file) for mesh in spec.meshes]
    content = {"twin.xml": spec.to_xml().encode()}
    return content | {path.as_posix(): files.read_bytes(folder / path) for path in meshes}
