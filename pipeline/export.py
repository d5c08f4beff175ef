"""Stage: write a profile's report and log its run; and if it passes its gates, export it."""

from pitchfit.workflow.exporting import FailsItsGates, export
from pitchfit.workflow.stage import Profile, is_temporary, run, say


def stage(profile: Profile) -> None:
    try:
        say(export(profile))
    except FailsItsGates as error:
        if not is_temporary():
            raise
        # For an experiment that ends in an error, DVC shows the workspace's figures.
        say(f"warning: {error}")


if __name__ == "__main__":
    run(stage)
