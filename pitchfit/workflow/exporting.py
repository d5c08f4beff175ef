"""Writing a profile's report and logging its run; and if it passes its gates, exporting it."""

import hashlib
import json
import re
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from pitchfit import files
from pitchfit.agent.config import AgentConfig
from pitchfit.documents import Provenance
from pitchfit.errors import PitchfitError
from pitchfit.evaluation.matches.results import is_team_metric
from pitchfit.report.page import render
from pitchfit.report.parts import Notice, Picture, Section
from pitchfit.workflow.assembly import PARTS, assemble, write_side_files
from pitchfit.workflow.findings import Findings, findings_path
from pitchfit.workflow.gates import failures, gates_section, verdicts_on
from pitchfit.workflow.settings import Project
from pitchfit.workflow.stage import PARAMS, Profile, read_params
from pitchfit.workflow.tracking import Run, told_apart, tracked

_CLOSING = ("What to record next", "Logs")


class FailsItsGates(PitchfitError):
    """The report and the run are written, and the config is not."""


def export(profile: Profile) -> str:
    """Return what to tell the user."""
    project, name = Project.read(), profile.name
    if name not in project.all:
        raise PitchfitError(f"{PARAMS}: there is no profile {name}")
    found, target = _findings(profile, project), profile.models / "agent.json"
    metrics = {key: value for each in found for key, value in each.metrics.items()}
    judged = {key: value for each in found for key, value in each.provenance.inputs.items()}
    logs = {key: value for each in found for key, value in each.logs.items()}
    used = _parameters(name, project)
    own = {key: value for key, value in metrics.items() if not is_team_metric(key)}
    config = assemble(profile, own, Provenance(inputs=logs | judged, parameters=used))
    verdicts = verdicts_on(config, metrics, project.all[name].gates, _last_export(target))
    caveats = [each.caveat for each in found if each.caveat]
    sections = [gates_section(verdicts, [*map(Notice, caveats)])]
    sections += sorted((s for x in found for s in x.sections), key=lambda s: s.title in _CLOSING)
    page = profile.reports / "report.html"
    files.write_text(page, render(f"pitchfit: {name}", sections))
    outcome = {"gates_failed": sum(not each.passed for each in verdicts)}
    files.write_text(profile.reports / "gates.metrics.json", json.dumps(outcome) + "\n")

    with tracked(name, told_apart("export")) as run:
        run.log_params(used | {"sha256": {_as_key(k): v for k, v in (logs | judged).items()}})
        run.log_metrics(metrics)
        for path in (page, PARAMS, *(profile.models / file for file in judged)):
            run.log_file(path)
        _log_plots(run, sections)
        if failed := failures(verdicts):
            kept = f"{target} stays as it was" if target.exists() else "nothing is exported"
            raise FailsItsGates(f"it fails its gates: {failed}. See {page}; {kept}")
        write_side_files(profile, config)
        config.save(target)
        run.register(name, target, config.validation)
    passed = f"{len(verdicts)} gate{'s' * (len(verdicts) != 1)} passed; wrote {target}"
    return " ".join([*caveats, passed])


def _findings(profile: Profile, project: Project) -> list[Findings]:
    names = []
    for part in map(PARTS.__getitem__, project.parts_of(profile.name)):
        there = [name for name in part.optional if findings_path(profile, name).exists()]
        names += [*there, *part.findings]
    # What the config is made of comes before what the logs show of other teams.
    names.sort(key=lambda name: name == "teams")
    return [Findings.load(findings_path(profile, name)) for name in names]


def _parameters(name: str, project: Project) -> dict[str, Any]:
    params, parts = read_params(), project.parts_of(name)
    used = {key: params[key] for part in parts for key in PARTS[part].sections if key in params}
    used["profile"] = project.all[name].model_dump(mode="json", exclude_unset=True)
    if "walk" in parts:
        from pitchfit.servers.rcsssmj.model import model_digest  # it loads MuJoCo

        used["server_model"] = model_digest()
    return used


def _last_export(path: Path) -> AgentConfig | None:
    with suppress(PitchfitError):
        return AgentConfig.load(path)
    return None


def _as_key(name: str) -> str:
    """MLflow takes few characters in a key, and refuses one that reads as a path."""
    key = re.sub(r"[^A-Za-z0-9_.-]|\.(?=\.|$)", "_", name)[-200:]
    return key if key == name else f"{key}-{hashlib.sha256(ascii(name).encode()).hexdigest()[:8]}"


def _log_plots(run: Run, sections: list[Section]) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary, "plots")
        folder.mkdir()
        for block in (block for section in sections for block in section.blocks):
            if isinstance(block, Picture):
                (folder / block.name).write_bytes(block.content)
        run.log_file(folder)
