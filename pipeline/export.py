"""Stage: write a profile's report and log its run; and if it passes its gates, export it."""

import re
import sys
import tempfile
from pathlib import Path

from pitchfit import files
from pitchfit.documents import Provenance
from pitchfit.errors import PitchfitError
from pitchfit.report.page import render
from pitchfit.report.parts import Picture, Section
from pitchfit.workflow.assembly import PARTS, assemble, side_files
from pitchfit.workflow.findings import Findings, findings_path
from pitchfit.workflow.gates import failures, gates_section, judge
from pitchfit.workflow.settings import Project
from pitchfit.workflow.stage import PARAMS, Profile, read_params, run
from pitchfit.workflow.tracking import Run, tracked

_CLOSING = ("What to record next", "Logs")


def stage(profile: Profile) -> None:
    project, name = Project.read(), profile.name
    if name not in project.all:
        raise PitchfitError(f"{PARAMS}: there is no profile {name}")
    parts = [PARTS[part] for part in project.parts_of(name)]
    found = [Findings.load(findings_path(profile, n)) for part in parts for n in part.findings]
    metrics = {key: value for each in found for key, value in each.metrics.items()}
    verdicts = judge(project.all[name].gates, metrics, f"{PARAMS}, the gates of {name}")
    sections = [gates_section(verdicts), *(s for each in found for s in each.sections)]
    sections.sort(key=lambda section: section.title in _CLOSING)
    page = profile.reports / "report.html"
    files.write_text(page, render(f"pitchfit: {name}", sections))

    params = read_params()
    judged = {key: value for each in found for key, value in each.provenance.inputs.items()}
    logs = {key: value for each in found for key, value in each.logs.items()}
    used = {key: params[key] for part in parts for key in part.sections if key in params}
    used["profile"] = project.all[name].model_dump(mode="json", exclude_unset=True)
    with tracked(name, "validate and export") as tracking:
        tracking.log_params(used | {"sha256": {_as_key(k): v for k, v in (logs | judged).items()}})
        tracking.log_metrics(metrics)
        for path in (page, PARAMS, *(profile.models / file for file in judged)):
            tracking.log_file(path)
        _log_plots(tracking, sections)
        target = profile.models / "agent.json"
        if failed := failures(verdicts):
            kept = f"{target} stays as it was" if target.exists() else "nothing is exported"
            raise PitchfitError(f"it fails its gates: {failed}. See {page}; {kept}")
        provenance = Provenance(inputs=logs | judged, parameters=used)
        config = assemble(profile, metrics, provenance)
        for file, content in side_files(profile, config).items():
            files.write_bytes(profile.models / file, content)
        config.save(target)
        tracking.register(name, target)
    print(f"{len(verdicts)} gates passed; wrote {target}", file=sys.stderr)


def _as_key(name: str) -> str:
    """MLflow takes few characters in a key, and refuses one that reads as a path."""
    return re.sub(r"[^A-Za-z0-9_.-]|\.(?=\.)", "_", name)[-200:]


def _log_plots(tracking: Run, sections: list[Section]) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary, "plots")
        folder.mkdir()
        for block in (block for section in sections for block in section.blocks):
            if isinstance(block, Picture):
                (folder / block.name).write_bytes(block.content)
        tracking.log_file(folder)


if __name__ == "__main__":
    run(stage)
