"""Stage: a profile's raw logs to its tables."""

from pitchfit.errors import PitchfitError
from pitchfit.logs.ingest import CACHE, ingest
from pitchfit.logs.options import ReadOptions
from pitchfit.workflow import stage


def main(profile: stage.Profile) -> None:
    if not profile.raw.is_dir():
        raise PitchfitError(f"{profile.raw}: no such folder; put this profile's logs there")
    own = stage.section(f"profiles.{profile.name}.ingest", ReadOptions)
    options = stage.overridden(stage.section("ingest", ReadOptions), own)
    # DVC deletes a stage's outputs before it runs, so the cache lives beside them.
    cache = profile.tables.parent / CACHE / profile.name
    manifest = ingest(
        [profile.raw], profile.tables, options, cache_folder=cache, progress=stage.say
    )
    for log in manifest.logs:
        for remark in (*log.assumptions, *log.warnings):
            stage.say(f"{log.name}: {remark}")
    for remark in (*manifest.duplicates, *(f"skipped {failure}" for failure in manifest.failures)):
        stage.say(f"warning: {remark}")


if __name__ == "__main__":
    stage.run(main)
