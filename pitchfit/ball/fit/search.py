"""Fit one model: a global search on short predictions, then least squares on long ones."""

from collections.abc import Sequence

import numpy as np

from pitchfit.ball.config import BallConfig, SpinPrior
from pitchfit.ball.episodes.episode import Episode
from pitchfit.ball.evaluate.cases import Cases, cases_of
from pitchfit.ball.fit.bounces import exact_fit
from pitchfit.ball.fit.evolution import evolve, evolve_all, evolve_nearby, scan
from pitchfit.ball.fit.least_squares import least_squares
from pitchfit.ball.fit.objective import Objective
from pitchfit.ball.fit.observations import Observations, leaves_the_ground
from pitchfit.ball.fit.short_cases import short_cases
from pitchfit.ball.fit.sliding.launches import fit_launches, hides_its_spin
from pitchfit.ball.fit.space import Space
from pitchfit.ball.fit.spin_learning import learn_spin
from pitchfit.ball.models import MODELS
from pitchfit.ball.models.base import Model
from pitchfit.ball.state import Array

_POLISHES = 3
_LONG = (0.2, 0.5, 1.0, 2.0, np.inf)


def fit_model(
    model: Model, episodes: Sequence[Episode], known: Observations, seed: int
) -> BallConfig:
    cases = short_cases(episodes, known, airborne=26, grounded=10)
    rough = _search(Space.of(model, known.ranges), cases, known, seed)
    return refine(polish(rough, episodes, known, seed), episodes, known).config


def compensate(config: BallConfig, episodes: Sequence[Episode], known: Observations) -> BallConfig:
    """A model without spin predicts far ahead best with values far from the physical ones."""
    model = MODELS[config.model]
    if model.spins or not any(leaves_the_ground(episode) for episode in episodes):
        return config
    space = Space.of(model, known.ranges).with_choices_of(config.values)
    cases = cases_of(episodes, known.framing, (1.0, np.inf), starts=2).at_most(120)
    objective, random = Objective(config, space, cases), np.random.default_rng(0)
    return config_at(space, evolve_all(objective, space.point(config.values), random), known)


def polish(
    config: BallConfig, episodes: Sequence[Episode], known: Observations, seed: int
) -> BallConfig:
    """Fixed steps give the loss a narrow well, where every contact falls into the right step."""
    model = MODELS[config.model]
    if not model.stepped:
        return config
    whole, cases = Space.of(model, known.ranges), short_cases(episodes, known, 45, 15)
    random = np.random.default_rng(seed)

    def descend(space: Space) -> tuple[float, Space, Array]:
        point = space.point(config.values)
        objective = Objective(config_at(space, point, known), space, cases)
        point = least_squares(objective, point, iterations=6)
        # A shorter step costs more, and has to earn it.
        return objective.rough_loss(point)[0] / space.fixed["step"] ** 0.08, space, point

    _, space, point = min(map(descend, whole.variants()), key=lambda found: found[0])
    for _ in range(2):
        objective = Objective(config_at(space, point, known), space, cases)
        point = evolve_nearby(objective, scan(objective, point), 12, random)
    return config.model_copy(update={"values": space.named(point)})


def settle(config: BallConfig, episodes: Sequence[Episode], known: Observations) -> BallConfig:
    """One polish often stops at the well's rim, and spoils the long rolls until it is refined."""
    if not MODELS[config.model].stepped or exact_fit(config, episodes, known):
        return config
    found = [config]
    for seed in range(_POLISHES):
        found.append(refine(polish(found[-1], episodes, known, seed), episodes, known, 1).config)
    return best_of(found, episodes, known)


def best_of(
    configs: Sequence[BallConfig], episodes: Sequence[Episode], known: Observations
) -> BallConfig:
    if len(configs) == 1:
        return configs[0]
    sets = (
        short_cases(episodes, known, airborne=45, grounded=15),
        cases_of(episodes, known.framing, _LONG, starts=2).at_most(60),
    )

    def loss(config: BallConfig) -> float:
        space = Space.of(MODELS[config.model], known.ranges).with_choices_of(config.values)
        point = space.point(config.values)
        return float(np.prod([Objective(config, space, each).rough_loss(point) for each in sets]))

    return min(configs, key=loss)


def refine(
    config: BallConfig, episodes: Sequence[Episode], known: Observations, rounds: int = 2
) -> Objective:
    """The local optimum near `config`, as an objective that stands at it."""
    space = Space.of(MODELS[config.model], known.ranges).with_choices_of(config.values)
    config = config.model_copy(update={"values": space.named(space.point(config.values))})
    if hides_its_spin(space.model, known):
        whole = fit_launches(config, episodes, known, restart=config.spin == SpinPrior())
        spin = learn_spin(whole.config, episodes, known.framing, (whole.cases, whole.states))
        return Objective(
            whole.config.model_copy(update={"spin": spin}), space, whole.cases, whole.states
        )
    starts = int(np.clip(space.model.cases // len(episodes), 2, 8))
    cases = cases_of(episodes, known.framing, _LONG, starts).at_most(space.model.cases)
    objective = Objective(config, space, cases)
    for remaining in reversed(range(rounds)):
        point = least_squares(objective, space.point(config.values), iterations=4)
        config = config.model_copy(update={"values": space.named(point)})
        if space.model.spins and remaining == 0:
            config = exact_fit(config, episodes, known) or config
            config = config.model_copy(update={"spin": learn_spin(config, episodes, known.framing)})
        objective = Objective(config, space, cases, None if remaining else objective.states)
    return objective


def _search(whole: Space, cases: Cases, known: Observations, seed: int) -> BallConfig:
    """Try each step length briefly, from the longest down, and search on with the best."""
    random = np.random.default_rng(seed)
    effort = whole.model.generations

    def improve(space: Space, point: Array, generations: int) -> tuple[float, Array]:
        objective = Objective(config_at(space, point, known), space, cases)
        if generations:
            point = evolve(objective, point, generations, random)
        point = least_squares(objective, point, iterations=6)
        return objective.rough_loss(point)[0], point

    best, *others = whole.variants()
    _, point = improve(best, np.full(len(whole.free), 0.5), 0)
    least, point = improve(best, point, effort // 3)
    for space in others:
        loss, found = improve(space, point, effort // 3 if effort > 10 else 0)
        if loss < 0.93 * least:  # a shorter step costs more, and has to earn it
            best, least, point = space, loss, found
        elif loss > 1.1 * least or effort <= 10:
            break
    return config_at(best, improve(best, point, effort)[1], known)


def config_at(space: Space, point: Array, known: Observations) -> BallConfig:
    return BallConfig(
        model=space.model.name,
        values=space.named(point),
        floor=known.framing.floor,
        noise=known.noise,
    )
