"""What the commands do and print about the robot."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from pitchfit.cli import console
from pitchfit.cli.tables import print_table

if TYPE_CHECKING:
    from pitchfit.robot.identification.results import RobotFile
    from pitchfit.robot.twin import Twin


def identified(paths: Iterable[Path], known: "Twin | None" = None) -> "RobotFile":
    from pitchfit.robot.identification.identify import identify_robot

    with console.progress() as step:
        return identify_robot(paths, known, lambda what: step(f"the robot: {what}"))


def print_robot(found: "RobotFile") -> None:
    from pitchfit.robot import summary

    for warning in found.warnings:
        console.warn(warning)
    console.out.print(summary.headline(found), summary.miss_line(found), soft_wrap=True)
    header, rows = summary.change_rows(found)
    if rows:
        print_table(header, rows)
