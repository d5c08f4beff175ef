"""What a report's sections are made of.

All text is plain, and the page escapes it. In a paragraph, a lead, a notice, a caption or a cell, a
pitchfit command or a flag between backticks is set as code.
"""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure

ACTUAL, FITTED, MUTED = "#222222", "#0072b2", "#999999"
PALETTE = ["#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#7f3c8d"]


@dataclass(frozen=True)
class Notice:
    """A finding that the reader must not miss."""

    text: str


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    caption: str = ""
    folded: bool = False
    """A long table opens on a click on its caption."""


@dataclass(frozen=True)
class Picture:
    name: str
    """A file name, such as `footsteps.png` or `walk.gif`."""
    content: bytes
    caption: str


@dataclass(frozen=True)
class Replay:
    """A player for matches, seen from above."""

    matches: str
    """JSON, as `pitchfit.report.replay` writes it."""


Block = str | Notice | Table | Picture | Replay


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]
    lead: Sequence[str | Notice] = ()
    """What was found and what to do, in a plain line or two. The page opens with these."""


def new_figure(height: float = 3.6) -> "Figure":
    """A figure as wide as the page. Pass `parse_math=False` with any text that users wrote."""
    from matplotlib.figure import Figure

    return Figure(figsize=(9.6, height), dpi=100, layout="constrained")


def picture(figure: "Figure", name: str, caption: str) -> Picture:
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", metadata={"Software": None})
    return Picture(f"{name}.png", buffer.getvalue(), caption)
