"""Stage: tune a team's own agent by the profile's study, and hand its figures to the gates."""

from pathlib import Path

from pitchfit.report.study import study_sections
from pitchfit.tuning.agents.study import Study
from pitchfit.workflow.findings import publish
from pitchfit.workflow.stage import Profile, run, say
from pitchfit.workflow.tuning.driver import stage_workers
from pitchfit.workflow.tuning.study import Outputs, metrics, tune_study


def stage(profile: Profile) -> None:
    study = Study.read(Path("studies", profile.name, "study.yaml"))
    outputs = Outputs.beside(profile.models / "study" / study.file.written_as.name)
    # The profile's own name is that of the model that its export registers.
    name = study.settings.name or f"{profile.name}-agent"
    with stage_workers(profile, "study", brief=False) as (pool, checkpoints):
        result = tune_study(study, pool, outputs, checkpoints=checkpoints, name=name, say=say)
    say(result.verdict)
    figures = {f"study_{key}": value for key, value in metrics(result).items()}
    publish(profile, "study", figures, study_sections(result, str(outputs.failures)), [])


if __name__ == "__main__":
    run(stage)
