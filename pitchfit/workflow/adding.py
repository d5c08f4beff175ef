"""Giving a project a profile, or a profile more logs, a walk or skills."""

import filecmp
import glob
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pitchfit import files
from pitchfit.agent.config import AgentConfig
from pitchfit.ball.episodes.finding import find_episodes
from pitchfit.ball.settings import BallSettings
from pitchfit.documents import parse, read_json_object
from pitchfit.errors import PitchfitError
from pitchfit.evaluation.nao import SimsparkSettings
from pitchfit.gait.config import WalkFile
from pitchfit.gait.skills.config import SkillsFile
from pitchfit.logs.log import Log
from pitchfit.logs.options import ReadOptions
from pitchfit.logs.sources.inputs import find_inputs
from pitchfit.platforms import platform_of
from pitchfit.tuning.walk.starts import load_start
from pitchfit.workflow.checking import open_project
from pitchfit.workflow.running import keep_in_dvc
from pitchfit.workflow.settings import STAND_IN_LOGS, Project
from pitchfit.workflow.stage import Profile, editing_params, samples, section

DEFAULT_GATES = {"ball_error_ratio": {"max": 1.05}}
"""The fitted ball must not lose to the teams' published constants."""
_OF_THE_STAND_IN = re.compile(r"usarsim_(\w+_error|taken_rolling|most_travel_left|\w*mean_wait)")


@dataclass(frozen=True)
class Addition:
    paths: Sequence[Path] = ()
    held_out: Sequence[Path] = ()
    logs: Sequence[Log] = ()
    """What those two hold."""
    options: ReadOptions = field(default_factory=ReadOptions)
    walk: str | None = None
    skills: str | None = None
    """Each is a file, or the name of a robot for which pitchfit has a tuned one."""


def add(name: str, new: Addition) -> list[str]:
    """Return a line for each thing that was done. Nothing changes until all has been checked."""
    project, profile = open_project(), Profile(name)
    parse(
        Project,
        {"profiles_without_logs": {name: {"gates": {}}}, "parts": {"walk": [name]}},
        "PROFILE",
    )
    fitted, held_out = _places(profile, new.paths), _places(profile, new.held_out)
    walk, skills = _walk_and_skills(profile, new)
    has_ball = name in project.profiles or any(
        find_episodes(log, BallSettings()).episodes for log in new.logs
    )
    if not (has_ball or walk or name in project.all):
        raise PitchfitError(
            f"{name} would have nothing to fit: give logs in which the ball moves freely, as "
            "`pitchfit record` makes them, or a walk to adapt, such as --walk T1"
        )
    with editing_params() as params:
        own = _entry(params, name, has_ball)
        if has_ball:
            own["ingest"].update(new.options.model_dump(exclude_none=True))
            patterns = [
                glob.escape(place.relative_to(profile.raw).as_posix()) for place in held_out
            ]
            own["held_out"] += [each for each in patterns if each not in own["held_out"]]
        for part in _parts(new, walk, skills):
            if name not in params["parts"][part]:
                params["parts"][part].append(name)
        places = fitted | held_out
        loose = [p for p in profile.raw.glob("[!.]*") if p.is_file() and p.suffix != ".dvc"]
        if places or any(not path.match(STAND_IN_LOGS) for path in loose):
            _leave_the_stand_in(params, name)
        parse(Project, {key: params[key] for key in Project.model_fields}, f"with {name}")
        done = _store_logs(profile, places) + _store_tuned(profile, walk, skills)
    return [*done, f"params.yaml has the profile {name}; now: pitchfit run {name}"]


def _places(profile: Profile, paths: Sequence[Path]) -> dict[Path, Path]:
    """Where each file goes, and where it is."""
    inputs, _ = find_inputs(paths)
    places = {
        file.path
        if profile.raw.resolve() in file.path.resolve().parents
        else profile.raw / file.name: file.path
        for file in inputs
    }
    for place, source in places.items():
        if not source.is_file():
            raise PitchfitError(f"{source} is not a log file")
        if place.exists() and not filecmp.cmp(place, source, shallow=False):
            raise PitchfitError(f"{place} is another log of the same name; rename {source}")
    return {
        profile.raw / place.resolve().relative_to(profile.raw.resolve()): x
        for place, x in places.items()
    }


def _walk_and_skills(profile: Profile, new: Addition) -> tuple[WalkFile | None, SkillsFile | None]:
    walk = load_start(_tuned(new.walk, "walk")) if new.walk else None
    skills = _load_skills(_tuned(new.skills, "skills")) if new.skills else None
    if skills and not walk:
        if not (profile.models / "tuned_walk.json").exists():
            raise PitchfitError(f"skills need a walk, and {profile.name} has none; give --walk too")
        walk = load_start(profile.models / "tuned_walk.json")
    if walk and not skills and not platform_of(walk.walk).has_model:
        # Its walk is confirmed together with its skills.
        skills = _load_skills(_tuned(walk.walk.robot.name, "skills"))
    if walk and skills and (odd := skills.skills.odd_joints(walk.walk.robot)):
        raise PitchfitError(
            f"the skills are for another robot than the walk; they differ in {odd[0]}"
        )
    for name, document in (("walk", walk), ("skills", skills)):
        path = profile.models / f"tuned_{name}.json"
        if document and path.exists() and type(document).load(path) != document:
            raise PitchfitError(f"{path} holds other tuned values; move it away first")
    return walk, skills


def _tuned(given: str, kind: str) -> Path:
    shipped = {
        path.parent.name.rpartition("-")[2].upper(): path
        for path in sorted(samples().glob(f"models/*/tuned_{kind}.json"))
    }
    if not Path(given).exists() and given.upper() not in shipped:
        raise PitchfitError(f"--{kind} {given} is no file, and not one of {', '.join(shipped)}")
    return Path(given) if Path(given).exists() else shipped[given.upper()]


def _load_skills(path: Path) -> SkillsFile:
    if read_json_object(path).get("kind") != "agent":
        return SkillsFile.load(path)
    if not (play := AgentConfig.load(path).play):
        raise PitchfitError(f"{path}: this config has no skills")
    return SkillsFile(skills=play.skills)


def _entry(params: Any, name: str, has_ball: bool) -> Any:
    """The profile's section, which moves to `profiles` once it has a ball to fit."""
    home = params["profiles" if has_ball else "profiles_without_logs"]
    if name not in home:
        gates = params["profiles_without_logs"].pop(name, {"gates": {}})["gates"]
        logged = {"ingest": {}, "ball": {}, "held_out": [], "gates": DEFAULT_GATES | dict(gates)}
        home[name] = logged if has_ball else {"gates": gates}
        home.fa.set_block_style()
    return home[name]


def _parts(new: Addition, walk: WalkFile | None, skills: SkillsFile | None) -> list[str]:
    parts = ["usarsim"] * any(log.server == "usarsim" for log in new.logs)
    if walk and not platform_of(walk.walk).has_model:
        return [*parts, "simspark"]
    return parts + ["walk"] * bool(walk) + ["play"] * bool(skills)


def _leave_the_stand_in(params: Any, name: str) -> None:
    """Its gates compare with the stand-in's hidden physics, which a real server does not tell."""
    if name in params["parts"]["stand_in"]:
        params["parts"]["stand_in"].remove(name)
        gates = params["profiles"][name]["gates"]
        for gate in [gate for gate in gates if _OF_THE_STAND_IN.fullmatch(gate)]:
            del gates[gate]


def _store_logs(profile: Profile, places: dict[Path, Path]) -> list[str]:
    for place, source in places.items():
        if not place.exists():
            with files.atomic_path(place) as temporary:
                shutil.copyfile(source, temporary)
    there = [file.path for file in find_inputs([profile.raw])[0] if file.path.is_file()]
    if own := [path for path in there if not path.match(STAND_IN_LOGS)]:
        for path in profile.raw.glob(STAND_IN_LOGS):
            path.unlink()
    kept = keep_in_dvc([p for p in own if not p.with_name(f"{p.name}.dvc").exists()])
    return [f"{path} is kept in DVC" for path in kept]


def _store_tuned(profile: Profile, walk: WalkFile | None, skills: SkillsFile | None) -> list[str]:
    content = {
        profile.models / f"tuned_{name}.json": each.model_dump_json(indent=2).encode() + b"\n"
        for name, each in (("walk", walk), ("skills", skills))
        if each
    }
    if walk and not platform_of(walk.walk).has_model:
        # The stored runs of a shipped file are known by its hash, so it is copied as it is.
        for path, document in zip(content, (walk, skills), strict=True):
            for shipped in samples().glob(f"models/*/{path.name}"):
                if document and type(document).load(shipped) == document:
                    content[path] = files.read_bytes(shipped)
        joints = Path(section("simspark", SimsparkSettings).agent_log)
        content[joints] = files.read_bytes(samples() / SimsparkSettings().agent_log)
        runs = next(samples().glob("models/*/measured.json"))
        content[profile.models / runs.name] = files.read_bytes(runs)
    new = {path: each for path, each in content.items() if not path.exists()}
    for path, each in new.items():
        files.write_bytes(path, each)
    return [f"wrote {path}" for path in new]
