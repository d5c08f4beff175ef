"""Stage: recover the hexapod's drives from one run, and check them on another."""

import json

from pitchfit import files
from pitchfit.hexapod.identification.identify import identify
from pitchfit.hexapod.settings import HexapodSettings
from pitchfit.hexapod.table import read_run
from pitchfit.pipeline.stage import Profile, run, section


def stage(profile: Profile) -> None:
    settings = section("hexapod", HexapodSettings)
    fitted, held_out = (read_run(profile.tables / name) for name in ("run.csv", "held_out.csv"))
    found = identify(fitted, settings.setup, held_out)
    found.save(profile.models / "identified.json")
    metrics = json.dumps(found.metrics(dict(settings.logs.hidden)), indent=2)
    files.write_text(profile.reports / "identification.metrics.json", metrics + "\n")


if __name__ == "__main__":
    run(stage)
