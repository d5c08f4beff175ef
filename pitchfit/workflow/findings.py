"""What a stage found, as it hands that to the export: figures, and sections of the report."""

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Literal

from pydantic import ConfigDict

from pitchfit import files
from pitchfit.documents import Document, Provenance
from pitchfit.report.parts import Section
from pitchfit.workflow.stage import Profile

Metrics = Mapping[str, float | None]


class Findings(Document):
    """Its provenance has the hashes of the model files that were judged."""

    model_config = ConfigDict(ser_json_bytes="hex", val_json_bytes="hex")

    kind: Literal["findings"] = "findings"
    metrics: dict[str, float | None]
    sections: list[Section]
    logs: dict[str, str] = {}
    """SHA-256 by name, of the logs that were used."""
    caveat: str = ""
    """What the export must say before anything else."""


def findings_path(profile: Profile, part: str) -> Path:
    return profile.reports / "findings" / f"{part}.json"


def publish(
    profile: Profile,
    part: str,
    metrics: Metrics,
    sections: Sequence[Section],
    judged: Iterable[Path],
    logs: Mapping[str, str] | None = None,
    caveat: str = "",
) -> None:
    """Write `<part>.metrics.json` for DVC, and `findings/<part>.json` for the export."""
    # Rounded, so that another processor's last digits make no diff.
    figures = {name: None if x is None else float(f"{x:.6g}") for name, x in metrics.items()}
    Findings(
        provenance=Provenance(inputs={path.name: files.sha256(path) for path in judged}),
        metrics=figures,
        sections=list(sections),
        logs=dict(logs or {}),
        caveat=caveat,
    ).save(findings_path(profile, part))
    text = json.dumps(figures, indent=2) + "\n"
    files.write_text(profile.reports / f"{part}.metrics.json", text)
