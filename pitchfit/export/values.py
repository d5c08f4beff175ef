"""A config as `name<TAB>value` lines, which loaders such as UT Austin Villa's read."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from pitchfit.agent.config import AgentConfig
from pitchfit.ball.config import BallConfig
from pitchfit.documents import Estimate


def value_lines(
    ball: BallConfig | None, measured: Mapping[str, Estimate], agent: AgentConfig | None
) -> str:
    parts: dict[str, Any] = {}
    if ball:
        parts["ball"] = {"model": ball.model, **ball.values, "floor": ball.floor}
        parts["ball_assumed"] = dict.fromkeys(ball.assumed, True)
    parts["measured"] = {name: estimate.value for name, estimate in measured.items()}
    if agent:
        # The robot is the server's data, not a tuned value.
        tuned = {"walk", "play", "hexapod"}
        parts |= agent.model_dump(mode="json", include=tuned, exclude={"walk": {"robot"}})
    return "".join(f"{word(name)}\t{value}\n" for name, value in _flat(parts, ""))


def _flat(content: Any, name: str) -> Iterator[tuple[str, str]]:
    if isinstance(content, Mapping | list):
        for key, each in content.items() if isinstance(content, Mapping) else enumerate(content):
            yield from _flat(each, f"{name}_{key}" if name else str(key))
    elif isinstance(content, str):
        yield name, word(content)
    elif content is not None:
        yield name, repr(int(content) if isinstance(content, bool) else content)


def word(text: str) -> str:
    """A name from a config must not break a line, or begin a formula."""
    return re.sub(r"\W", "_", text, flags=re.ASCII)
