"""Stage: the events and the teams' skills in a profile's tables."""

from pitchfit.ball.results import BallReport
from pitchfit.evaluation.matches.analysis import analyse, shows_robots
from pitchfit.evaluation.matches.events import save_events
from pitchfit.logs.store import each_log
from pitchfit.report.teams import match_sections
from pitchfit.workflow.findings import publish
from pitchfit.workflow.stage import Profile, run, say


def stage(profile: Profile) -> None:
    ball, teams = profile.models / "ball.json", profile.models / "teams.json"
    logs = filter(shows_robots, each_log(profile.tables))
    analysis = analyse(logs, BallReport.load(ball).config(), say)
    # Written even with no games, so that a project of ball logs alone still runs.
    analysis.report.save(teams)
    save_events(analysis.events, profile.models / "events.csv")
    sections = match_sections(analysis) if analysis.games else []
    publish(profile, "teams", analysis.report.metrics(), sections, [teams])


if __name__ == "__main__":
    run(stage)
