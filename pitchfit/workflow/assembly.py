"""What each part of the pipeline gives to a profile's export."""

from dataclasses import dataclass

from pitchfit import files
from pitchfit.agent.config import AgentConfig
from pitchfit.agent.soccer.config import PlayFile
from pitchfit.ball.results import BallReport
from pitchfit.documents import Provenance
from pitchfit.errors import PitchfitError
from pitchfit.gait.config import WalkFile
from pitchfit.hexapod.unreal import unreal_text
from pitchfit.workflow.findings import Metrics
from pitchfit.workflow.stage import Profile


@dataclass(frozen=True)
class Part:
    findings: tuple[str, ...]
    sections: tuple[str, ...]
    """Of params.yaml."""
    optional: tuple[str, ...] = ()
    """The findings of stages that an older project's dvc.yaml does not have."""


PARTS = {
    "logs": Part(("ball", "gait"), ("ingest", "ball", "hold_out", "gait"), ("teams",)),
    "walk": Part(("walk",), ("tune", "calibrate_walk", "validate_walk"), ("robot",)),
    "play": Part(("play",), ("tune_skills", "calibrate_kicks", "tactics", "validate_play")),
    "simspark": Part(("nao",), ("simspark",)),
    "stand_in": Part((), ()),
    "usarsim": Part(("usarsim",), ("usarsim",)),
    "hexapod": Part(("hexapod", "identification"), ("hexapod",)),
    "study": Part(("study",), ()),
}


def assemble(profile: Profile, metrics: Metrics, provenance: Provenance) -> AgentConfig:
    """The config of just those model files that validation judged."""
    paths = {name: profile.models / name for name in provenance.inputs}
    judged = {name: path for name, path in paths.items() if name in _MODELS}
    for name, path in judged.items():
        if files.sha256(path) != provenance.inputs[name]:
            raise PitchfitError(f"{path} has changed since it was validated; run `pitchfit run`")
    ball, walk, play, hexapod = (judged.get(name) for name in _MODELS[:4])
    drives = None
    if hexapod:
        from pitchfit.hexapod.tuning import TunedHexapod  # it loads MuJoCo

        drives = TunedHexapod.load(hexapod).config
    return AgentConfig(
        profile=profile.name,
        provenance=provenance,
        ball=BallReport.load(ball).config() if ball else None,
        walk=WalkFile.load(walk).walk if walk else None,
        play=PlayFile.load(play).play if play else None,
        hexapod=drives,
        validation={name: value for name, value in metrics.items() if value is not None},
    )


_MODELS = ("ball.json", "walk.json", "play.json", "hexapod.json", "calibrated.ini")


def side_files(profile: Profile, config: AgentConfig) -> dict[str, bytes]:
    """What a simulator takes instead of a config. The gates guard these too."""
    ini = profile.models / "calibrated.ini"
    content = {}
    if config.hexapod:
        content["unreal.txt"] = unreal_text(config.hexapod).encode()
    if ini.exists() and config.provenance.inputs.get(ini.name) == files.sha256(ini):
        content["USARBot.ini"] = files.read_bytes(ini)
    return content


def write_side_files(profile: Profile, config: AgentConfig) -> None:
    for file, content in side_files(profile, config).items():
        files.write_bytes(profile.models / file, content)
