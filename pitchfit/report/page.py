"""One self-contained HTML page from sections."""

import base64
from collections.abc import Sequence
from importlib.resources import files

from jinja2 import Environment, StrictUndefined

from pitchfit import __version__
from pitchfit.report.parts import Picture, Section


def render(title: str, sections: Sequence[Section]) -> str:
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters.update(kind=lambda block: type(block).__name__, data_url=_data_url)
    template = files(__package__).joinpath("page.html.jinja").read_text(encoding="utf-8")
    return environment.from_string(template).render(
        title=title, sections=[s for s in sections if s.blocks], version=__version__
    )


def _data_url(picture: Picture) -> str:
    encoded = base64.b64encode(picture.content).decode()
    return f"data:image/{picture.name.rpartition('.')[2]};base64,{encoded}"
