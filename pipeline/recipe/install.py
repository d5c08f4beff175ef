"""Stage: give a profile what the recipe made for it."""

from pitchfit import files
from pitchfit.workflow.stage import Profile, run, say
from pitchfit.workflow.tuning.recipe import Recipe, made


def stage(profile: Profile) -> None:
    names = ["tuned_walk.json"] + ["tuned_skills.json"] * (profile.name in Recipe.read().playing)
    for name, content in {name: files.read_bytes(made(profile) / name) for name in names}.items():
        files.write_bytes(profile.models / name, content)
        say(f"wrote {profile.models / name}")


if __name__ == "__main__":
    run(stage)
