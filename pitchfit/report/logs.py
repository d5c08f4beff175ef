"""The report's section on what was read."""

from collections.abc import Sequence

from pitchfit.logs.log import Log
from pitchfit.report.parts import Notice, Section, Table


def logs_section(logs: Sequence[Log], remarks: Sequence[str] = ()) -> Section:
    rows = [
        [
            log.name,
            log.format,
            ", ".join(sorted(set(log.robots["team"].unique()) - {""})),
            log.sha256[:12],
            "; ".join([*(f"assumed: {each}" for each in log.assumptions), *log.warnings]),
        ]
        for log in logs
    ]
    header = ["log", "format", "teams", "SHA-256", "remarks"]
    table = Table(header, rows, "What was read.", folded=len(rows) > 30)
    return Section("Logs", [*map(Notice, remarks), table])
