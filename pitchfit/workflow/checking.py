"""Checking all of params.yaml before any stage runs, so that a mistake gives one message."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from pitchfit import files
from pitchfit.agent.soccer.config import Tactics
from pitchfit.ball.settings import BallSettings
from pitchfit.documents import parse, suggestion
from pitchfit.errors import PitchfitError
from pitchfit.evaluation.nao import SimsparkSettings
from pitchfit.evaluation.play import calibration as kick_calibration
from pitchfit.evaluation.play.validation import PlayValidation
from pitchfit.evaluation.walk import calibration as walk_calibration
from pitchfit.evaluation.walk.validation import ValidationSettings
from pitchfit.gait.identification import GaitSettings
from pitchfit.hexapod.settings import HexapodSettings
from pitchfit.logs.options import ReadOptions
from pitchfit.tuning.play.rounds import SkillSettings
from pitchfit.tuning.walk.rounds import TuneSettings
from pitchfit.usarsim.settings import UsarsimSettings
from pitchfit.workflow.settings import STAND_IN_LOGS, HoldOut, Project
from pitchfit.workflow.stage import PARAMS, Profile, editing_params, read_params, say

SECTIONS: dict[str, type[BaseModel]] = {
    "ingest": ReadOptions,
    "ball": BallSettings,
    "hold_out": HoldOut,
    "gait": GaitSettings,
    "tune": TuneSettings,
    "calibrate_walk": walk_calibration.CalibrationSettings,
    "validate_walk": ValidationSettings,
    "tune_skills": SkillSettings,
    "calibrate_kicks": kick_calibration.CalibrationSettings,
    "tactics": Tactics,
    "validate_play": PlayValidation,
    "simspark": SimsparkSettings,
    "usarsim": UsarsimSettings,
    "hexapod": HexapodSettings,
}


def open_project() -> Project:
    """The project in this folder, once its parameters are seen to be sound."""
    if not (Path("dvc.yaml").is_file() and PARAMS.is_file()):
        raise PitchfitError(
            "this folder has no dvc.yaml and params.yaml; "
            "go to a project, or start one with `pitchfit init DIR`"
        )
    _complete(project := check_params())
    return project


def chosen_profiles(names: Sequence[str]) -> list[str]:
    """These profiles, or else all, once the project is seen to be sound."""
    project = open_project()
    for name in names:
        if name not in project.all:
            mend = suggestion(name, project.all) or f"; there are {', '.join(project.all)}"
            raise PitchfitError(f"{PARAMS}: there is no profile {name}{mend}")
    chosen = list(dict.fromkeys(names or project.all))
    if not chosen:
        raise PitchfitError(
            f"{PARAMS}: there are no profiles; add one with `pitchfit add PROFILE LOG...`"
        )
    _check_logs(project, chosen)
    return chosen


def check_params(path: Path = PARAMS) -> Project:
    params: dict[str, Any] = read_params(path)
    known = [*Project.model_fields, *SECTIONS]
    for key, content in params.items():
        if key not in known:
            raise PitchfitError(f"{path}: unknown section {key}{suggestion(str(key), known)}")
        if key in SECTIONS:
            parse(SECTIONS[key], {} if content is None else content, f"{path}, {key}")
    for key in Project.model_fields.keys() - params.keys():
        raise PitchfitError(f"{path}: {key} is missing; write `{key}: {{}}` if there are none")
    return Project.read(path)


def _complete(project: Project) -> None:
    """DVC wants a list for every part, and a folder of logs for every walk, even empty ones."""
    if missing := [part for part, _ in project.parts if part not in project.parts.model_fields_set]:
        with editing_params() as params:
            params["parts"].update({part: [] for part in missing})
        say(f"{PARAMS}: added empty lists to parts, for {', '.join(missing)}")
    for name in project.parts.walk:
        if not (raw := Profile(name).raw).exists():
            files.write_text(raw / ".gitkeep", "")


def _check_logs(project: Project, names: list[str]) -> None:
    for name in names:
        folder = Profile(name).raw
        recorded = name in project.parts.stand_in
        logs = [path for path in folder.glob("[!.]*") if path.suffix != ".dvc"]
        own = [path for path in logs if not path.match(STAND_IN_LOGS)]
        if any(not pointer.with_suffix("").exists() for pointer in folder.glob("*.dvc")):
            raise PitchfitError(f"{folder}: some logs are in DVC and not here; run `dvc pull`")
        if name in project.profiles and not recorded and not logs:
            raise PitchfitError(f"{folder}: no logs are there; put this profile's logs in it")
        if own and (recorded or own != logs):
            raise PitchfitError(
                f"{folder}: your own logs would be mixed with the stand-in's; "
                f"`pitchfit add {name}` makes this a profile of yours alone"
            )
