"""`rcssservermj`, with its own flags, and a ball that is lighter, grippier and bouncier."""

from typing import Any

from rcsssmj.__main__ import soccer_sim
from rcsssmj.resources.spec_provider import ModelSpecProvider

_LOAD = ModelSpecProvider.load_environment_spec


def with_changed_ball(provider: ModelSpecProvider, environment: str, name: str) -> Any:
    spec = _LOAD(provider, environment, name)
    if ball := spec and spec.geom("ball"):
        ball.mass, ball.friction, ball.solref = 0.35, (0.55, 0.013, 0.013), (-6500, -18)
    return spec


if __name__ == "__main__":
    ModelSpecProvider.load_environment_spec = with_changed_ball
    soccer_sim()
