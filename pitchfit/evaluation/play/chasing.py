"""The study of chasing: after the ball itself, or toward a point that a model predicts."""

import cmath
import math
import re
from collections.abc import Callable
from dataclasses import replace
from typing import Literal

import numpy as np
from scipy import stats

from pitchfit.agent.soccer.config import Chase
from pitchfit.agent.soccer.player import Kit
from pitchfit.ball.evaluate.baselines import baselines
from pitchfit.documents import Document, Estimate
from pitchfit.evaluation.play.trials import CHASE_SECONDS, RunTrial, chase_trial, pose_at
from pitchfit.platforms.ground import Ground
from pitchfit.tuning.play.drills import velocity_to

BALL_ITSELF = "current"
WRONG_MODEL_JITTER = 0.3
"""A tracker must trust a model less that is not the server's, or it would lag behind the ball."""


class ChaseReport(Document):
    kind: Literal["chase report"] = "chase report"
    paper: dict[str, RunTrial]
    """The paper's example, by the way of chasing."""
    random: dict[str, tuple[RunTrial, ...]]
    """Each way meets the same balls."""

    def saved(self, way: str) -> tuple[Estimate, Estimate]:
        """Seconds and metres less than after the ball itself, ball by ball."""
        own, plain = (
            np.array([(run.seconds or CHASE_SECONDS, run.length) for run in self.random[name]])
            for name in (way, BALL_ITSELF)
        )
        return mean_interval(plain[:, 0] - own[:, 0]), mean_interval(plain[:, 1] - own[:, 1])

    @property
    def metrics(self) -> dict[str, float | None]:
        figures: dict[str, float | None] = {}
        for way in (way for way, runs in self.random.items() if runs and way != BALL_ITSELF):
            for unit, saved in zip(("seconds", "metres"), self.saved(way), strict=True):
                name = re.sub(r"\W+", "_", f"{way} {unit} saved")
                figures |= {name: saved.value, f"{name}_low": saved.low, f"{name}_high": saved.high}
        return figures


def mean_interval(values: np.ndarray, least_variance: float = 0.0) -> Estimate:
    if (count := len(values)) < 2:
        return Estimate(reason="an interval takes two trials or more")
    error = math.sqrt(max(np.var(values, ddof=1), least_variance) / count)
    mean, half = float(np.mean(values)), stats.t.ppf(0.975, count - 1) * error
    return Estimate(value=mean, low=mean - half, high=mean + half)


def with_paper_ball(kit: Kit) -> Kit:
    """The same agent, but for the ball's constants."""
    tactics = kit.play.tactics.model_copy(update={"ball_jitter": WRONG_MODEL_JITTER})
    play = kit.play.model_copy(update={"tactics": tactics})
    return replace(kit, ball=baselines(kit.ball)["odens"], play=play)


def study(
    ground: Ground, kit: Kit, balls: int, seed: int, say: Callable[[str], None] = lambda _: None
) -> ChaseReport:
    predicting: tuple[Chase, ...] = ("terminal", "intercept")
    ways: dict[str, tuple[Kit, Chase]] = {BALL_ITSELF: (kit, "current")}
    for model, each in (("paper's constants", with_paper_ball(kit)), ("fitted model", kit)):
        ways |= {f"{chase}, {model}": (each, chase) for chase in predicting}

    def chases(place: complex, heading: float, origin: complex, rest: complex) -> list[RunTrial]:
        pose, velocity = pose_at(place, heading), velocity_to(kit, origin, rest)
        return [chase_trial(ground, *way, pose, origin, velocity) for way in ways.values()]

    say("the paper's example")
    paper, rows = chases(-3 + 0j, -math.pi / 2, -3 - 4j, 0j), []
    for number in range(balls):
        say(f"ball {number + 1}/{balls}")
        # It starts 3 to 10 m from a robot that faces it, and rolls 4 to 16 m in any direction.
        random = np.random.default_rng([seed, number])
        origin = cmath.rect(random.uniform(3, 10), bearing := random.uniform(-math.pi, math.pi))
        rest = origin + cmath.rect(random.uniform(4, 16), random.uniform(-math.pi, math.pi))
        rows.append(chases(0j, bearing, origin, rest))
    return ChaseReport(
        paper=dict(zip(ways, paper, strict=True)),
        random={name: tuple(row[column] for row in rows) for column, name in enumerate(ways)},
    )
