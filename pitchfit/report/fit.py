"""The page that `pitchfit fit` writes."""

from collections.abc import Sequence

from pitchfit.ball.fit.ladder import BallFit
from pitchfit.gait.identification import GaitReport
from pitchfit.logs.log import Log
from pitchfit.report.ball import advice_section, ball_sections
from pitchfit.report.gait import gait_section
from pitchfit.report.logs import logs_section
from pitchfit.report.page import render
from pitchfit.report.robot import robot_section
from pitchfit.robot.identification.results import RobotFile


def fit_page(
    logs: Sequence[Log],
    ball: BallFit | None,
    gait: GaitReport,
    remarks: Sequence[str],
    robot: RobotFile | None = None,
) -> str:
    sections = []
    if ball:
        report = ball.report
        folds = "Each was predicted by models fitted to the other folds of a cross-validation."
        held_out = folds if report.models[report.selected].held_out else None
        sections += ball_sections(report, ball.trial, held_out)
    if robot:
        sections.append(robot_section(robot, "`pitchfit adapt` retunes a config for it."))
    if any(not log.robots.empty for log in logs):
        sections.append(gait_section(gait))
    launches = ["Record kicks that roll out untouched, to fit the ball too."]
    sections += [
        advice_section(ball.report.advice if ball else launches),
        logs_section(logs, remarks),
    ]
    names = logs[0].name if len(logs) == 1 else f"{len(logs)} logs"
    return render(f"pitchfit: {names}", sections)
