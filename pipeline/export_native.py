"""Stage: write the exported config as its simulator reads it, USARBot.ini or unreal.txt."""

from pitchfit.agent.config import AgentConfig
from pitchfit.workflow.assembly import write_side_files
from pitchfit.workflow.stage import Profile, run


def stage(profile: Profile) -> None:
    write_side_files(profile, AgentConfig.load(profile.models / "agent.json"))


if __name__ == "__main__":
    run(stage)
