"""An identified robot in words and rows of text, for the terminal and the report."""

import math
from collections.abc import Sequence

from pitchfit.robot.identification.results import Miss, RobotFile
from pitchfit.robot.twin import UNITS, Change

_WORDS = {f"com_{axis}": f"centre of mass, {axis}" for axis in "xyz"}
_WORDS["gyration"] = "radius of gyration"


def quantity_name(quantity: str) -> str:
    return _WORDS.get(quantity, quantity.replace("_", " "))


def headline(found: RobotFile) -> str:
    robot, kinds = found.twin.robot, [quantity_name(x.quantity) for x in found.changed]
    kinds = [kind.partition(",")[0] for kind in kinds]
    kinds += ["delay"] * (found.twin.delay != found.known_delay)
    if kinds:
        return f"The {robot} has changed, in its {', '.join(dict.fromkeys(kinds))}."
    if not found.explained:
        return f"The {robot} has changed, in a way that pitchfit cannot name."
    return f"The {robot} is as it was known: {found.seconds:.0f} s of motion show no change."


def miss_line(found: RobotFile) -> str:
    if not (scores := found.held_out):
        return "The log is too short to hold any of it out."
    line = f"On held-out motion, 0.2 s ahead, the twin misses {_miss(scores.twin)}"
    return line + (f"; the known model, {_miss(scores.known)}." if found.has_changed else ".")


def _miss(miss: Miss) -> str:
    degrees, millimetres = math.degrees(miss.leg_joints), 1000 * miss.torso
    return f"the leg joints by {degrees:.2g} deg and the torso by {millimetres:.1f} mm"


def change_rows(found: RobotFile) -> tuple[list[str], list[list[str]]]:
    """A row for each change; parts that changed alike share one."""
    alike: dict[tuple[str, str, str], list[Change]] = {}
    for each in found.changed:
        key = each.quantity, f"{each.known:.4g}", f"{round(each.value, 4):.3g}"
        alike.setdefault(key, []).append(each)
    rows = [
        [
            ", ".join(filter(None, [quantity_name(quantity), UNITS[changes[0].quantity]])),
            _parts(changes, len(found.joints)),
            known,
            f"{round(changes[0].value, 5):.4g}",
            f"{min(x.low for x in changes):.4g} to {max(x.high for x in changes):.4g}",
        ]
        for (quantity, known, _), changes in sorted(alike.items(), key=lambda item: item[0][0])
    ]
    if found.twin.delay != found.known_delay:
        rows.append(["delay, s", "actions", f"{found.known_delay:g}", f"{found.twin.delay:g}", ""])
    return ["changed", "of", "known", "now", "95 % interval"], rows


def _parts(changes: Sequence[Change], joints: int) -> str:
    return "every joint" if len(changes) == joints else ", ".join(x.part for x in changes)
