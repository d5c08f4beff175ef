from functools import cache

import pytest

from pitchfit.ball.config import BallConfig
from pitchfit.evaluation.matches.analysis import analyse
from pitchfit.logs import read_log
from tests import made_games


@pytest.fixture(scope="session")
def made_ball():
    """That of the made games."""
    values = {"gravity": 9.81, "rest_height": made_games.RADIUS, "alpha_rolling": made_games.DRAG}
    values |= {"alpha_flying": 0.4, "e_n": 0.7, "e_t": 0.7, "e_n_growth": 1, "max_bounces": 100}
    return BallConfig(model="paper", values=values | {"min_bounce_speed": 0.5})


@pytest.fixture(scope="session")
def written(tmp_path_factory):
    @cache
    def write(**script):
        path = tmp_path_factory.mktemp("game") / "game.rpl3d"
        path.write_text(made_games.game(**script))
        return path

    return write


@pytest.fixture(scope="session")
def analysed(written, made_ball):
    return cache(lambda **script: analyse([read_log(written(**script))], made_ball))
