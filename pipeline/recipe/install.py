"""Stage: give a profile what the recipe made for it."""

from pathlib import Path

from pitchfit import files
from pitchfit.workflow.stage import Profile, run, say
from pitchfit.workflow.tuning.recipe import Recipe, made


def stage(profile: Profile) -> None:
    sources = {"tuned_walk.json": made(profile) / "tuned_walk.json"}
    if profile.name in Recipe.read().playing:
        # An older project's recipe lacks the later stages.
        *later, plain = (made(profile) / f"tuned_{x}.json" for x in ("opposed", "drills", "skills"))
        sources[plain.name] = next(filter(Path.exists, later), plain)
    for name, content in {name: files.read_bytes(path) for name, path in sources.items()}.items():
        files.write_bytes(profile.models / name, content)
        say(f"wrote {profile.models / name}")


if __name__ == "__main__":
    run(stage)
