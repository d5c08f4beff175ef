"""Stage: recover the hexapod's drives from one run, and check them on another."""

from pitchfit.hexapod.identification.identify import identify
from pitchfit.hexapod.settings import HexapodSettings
from pitchfit.hexapod.table import read_run
from pitchfit.report.hexapod import identification_section
from pitchfit.workflow.findings import publish
from pitchfit.workflow.stage import Profile, run, section


def stage(profile: Profile) -> None:
    settings = section("hexapod", HexapodSettings)
    fitted, held_out = (read_run(profile.tables / name) for name in ("run.csv", "held_out.csv"))
    found = identify(fitted, settings.setup, held_out)
    found.save(profile.models / "identified.json")
    hidden, judged = dict(settings.logs.hidden), [profile.models / "identified.json"]
    sections = [identification_section(found, hidden)]
    publish(profile, "identification", found.metrics(hidden), sections, judged)


if __name__ == "__main__":
    run(stage)
