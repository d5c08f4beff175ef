"""The named fields that the 3D servers put in front of their frames."""

import math
import re
from collections.abc import Mapping
from typing import Any

from pitchfit import files

NAME = rb"((?:[^()]|\((?:[^()]|\([^()]*\))*\)){0,400}?)"
"""A team's name, in which parentheses may pair up."""
_CONSTANT = re.compile(rb"\(([A-Z][a-z]\w{0,40}) ([-+.\deE]{1,30}) ?\)")
_TEAM = re.compile(rb"\(team_(left|right) " + NAME + rb"\)")
_MODES = re.compile(rb"\(play_modes ([^()]*)\)")
UNKNOWN_MODE = "unknown"


def snake_case(fields: Mapping[str, Any]) -> dict[str, float]:
    """The finite numbers among `fields`: `FieldLength` becomes `field_length`."""
    numbers = {}
    for name, value in fields.items():
        try:
            number = float(value)
        except (TypeError, ValueError, OverflowError):
            continue
        if math.isfinite(number):
            numbers[re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()] = number
    return numbers


def constants(message: bytes) -> dict[str, float]:
    return snake_case({name.decode(): value for name, value in _CONSTANT.findall(message)})


def teams(message: bytes) -> dict[str, str]:
    """Names by side, without the placeholders of a side that is empty."""
    names = {side.decode(): files.decode(name).strip() for side, name in _TEAM.findall(message)}
    return {side: name for side, name in names.items() if name != f"<{side.upper()}>"}


def play_modes(message: bytes) -> list[str]:
    found = _MODES.search(message)
    return files.decode(found[1]).split() if found else []


def merge(known: dict[str, float], stated: dict[str, float], warnings: list[str]) -> None:
    """Add what is new to `known`, and warn where a later run has another ball or field."""
    for name, value in stated.items():
        if known.setdefault(name, value) != value and name.startswith(("ball_", "field_")):
            warnings.append(
                f"{name} changes from {known[name]:g} to {value:g} within the file, so its runs "
                "may have different physics; split the file to fit them apart"
            )


def ball_radius(header: Mapping[str, float]) -> float | None:
    return radius if (radius := header.get("ball_radius", 0)) > 0 else None
