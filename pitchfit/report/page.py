"""One self-contained HTML page from sections."""

import base64
import html
import re
from collections.abc import Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from pitchfit import __version__
from pitchfit.report.parts import Picture, Section, Table

# Other backticks stay as they are, since they may be part of a user's name for something.
_COMMAND = re.compile(r"`((?:pitchfit |make |dvc |git |--\w)[^`]*)`")
_FIGURE = re.compile(r"[-+]?[\d.,]+(e[-+]?\d+)?( ?%)?|-|")


def render(title: str, sections: Sequence[Section]) -> str:
    """The page's HTML. It opens with each section's `lead`; an empty section is left out."""
    environment = Environment(
        loader=PackageLoader(__package__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        kind=lambda block: type(block).__name__,
        data_url=_data_url,
        prose=_prose,
        figure_columns=_figure_columns,
    )
    shown = [section for section in sections if section.blocks or section.lead]
    page = environment.get_template("page.html.jinja")
    return page.render(title=title, sections=shown, version=__version__)


def _data_url(picture: Picture) -> str:
    encoded = base64.b64encode(picture.content).decode()
    return f"data:image/{picture.name.rpartition('.')[2]};base64,{encoded}"


def _prose(text: str) -> Markup:
    return Markup(_COMMAND.sub(r"<code>\1</code>", html.escape(text)))


def _figure_columns(table: Table) -> list[int]:
    """The columns, after the first, that hold plain numbers. They are aligned on the right."""
    columns = enumerate(zip(*table.rows, strict=False))
    return [i for i, cells in columns if i and all(_FIGURE.fullmatch(str(c)) for c in cells)]
