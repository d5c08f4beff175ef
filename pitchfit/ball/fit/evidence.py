"""How far a fit may be trusted: the speeds that it saw, what it lacks, and what to record."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from pitchfit.ball.config import NEAR, ON_THE_GROUND, BallConfig, Radius, Speeds
from pitchfit.ball.episodes.episode import REST, Episode
from pitchfit.ball.estimation import estimate
from pitchfit.ball.evaluate.scoring import HORIZONS, Comparison
from pitchfit.ball.fit.observations import leaves_the_ground
from pitchfit.ball.simulate import trace
from pitchfit.ball.state import EARTH_GRAVITY, FOREVER, POSITION, Array
from pitchfit.documents import Estimate

FEWEST_SCORED, _PLENTY = 5, 30
_MARGIN = 1.15
"""On the speeds that were seen: a launch is a little faster than its first frames."""
_UNSEEN_SHARE = 0.5
"""Of the way that a prediction goes beyond the end of every track, this much is added: of two
balls that slow alike now, one with a constant deceleration goes half as far as a viscous one."""
_ODD_GRAVITY, _FASTEST_BALL, _USELESS = 0.1, 70.0, 0.3


def speeds_of(episodes: Sequence[Episode], frames: int) -> Speeds:
    lows, highs, lifts = [], [], [2 * ON_THE_GROUND]
    for each in episodes:
        lag = min(frames - 1, len(each.t) - 1)
        moves = np.linalg.norm(each.positions[lag:, :2] - each.positions[:-lag, :2], axis=1)
        speeds = moves / (each.t[lag:] - each.t[:-lag])
        lows.append(0.0 if each.stretch.ends == REST else speeds.min())
        highs.append(speeds.max())
        if leaves_the_ground(each):
            top = max(each.positions[:, 2].max() - each.rest_height, 0.0)
            lifts.append(1.25 * _MARGIN * np.sqrt(2 * EARTH_GRAVITY * top))
    return Speeds(slowest=min(lows) / _MARGIN, fastest=_MARGIN * max(highs), lift=max(lifts))


def speed_error_of(trial: Comparison, noise: float) -> float:
    return float(np.median(trial.cases.windows.speed_error(2 * noise)))


def widened(
    config: BallConfig, rivals: Mapping[str, BallConfig], trial: Comparison
) -> tuple[BallConfig, list[str]]:
    """Where too few tracks last until a horizon, the radius there admits what is not known."""
    scored = [len(np.unique(trial.cases.episode[seen])) for seen in trial.cases.reached.T]
    if min(scored) >= FEWEST_SCORED:
        return config, []
    windows = trial.cases.at_most(40).windows.without_rotation()
    ends = trial.cases.at_most(40).times[:, -1:]
    times = np.minimum(windows.times[:, -1:] + list(HORIZONS.values()), FOREVER)

    def places(each: BallConfig, times: Array) -> Array:
        return trace(each.physics, each.packed, estimate(each, windows), times)[..., POSITION]

    own = places(config, times)
    travel = np.linalg.norm(own - windows.positions[:, -1:], axis=-1) + NEAR

    def share(other: Array) -> Array:
        return np.asarray(np.quantile(np.linalg.norm(other - own, axis=-1) / travel, 0.8, axis=0))

    apart = {name: share(places(each, times)) for name, each in rivals.items()}
    unseen = _UNSEEN_SHARE * share(places(config, np.minimum(times, ends)))
    least = (np.max([0 * unseen, *apart.values()], axis=0) + unseen) * (
        np.array(scored) < FEWEST_SCORED
    )
    radii = {
        name: Radius(**{h: max(x, low) for (h, x), low in zip(radius, least, strict=True)})
        for name in ("radius_from_positions", "radius_with_rotation")
        if (radius := getattr(config, name))
    }
    warnings = []
    if scored[-1] < FEWEST_SCORED and unseen[-1] > 0.01:
        warnings.append(
            f"{'too few episodes show' if scored[-1] else 'no episode shows'} the ball coming to "
            "rest, so resting points are extrapolated and their radius is widened"
        )
    if others := [
        name for name, each in apart.items() if each[-1] > 0.1 and scored[-1] < FEWEST_SCORED
    ]:
        warnings.append(
            f"these logs cannot tell {config.model} from {' or '.join(others)}, whose resting "
            f"points differ by {max(apart[name][-1] for name in others):.2g} m for each metre of "
            "the way; record launches of several speeds that roll out"
        )
    return config.model_copy(update=radii), warnings


def implausible(gravity: Estimate, config: BallConfig, trial: Comparison) -> Iterator[str]:
    """Signs that the logs are not what they are taken for."""
    if gravity.value and gravity.low is not None and gravity.high is not None:
        share = gravity.value / EARTH_GRAVITY
        if abs(share - 1) > _ODD_GRAVITY and not gravity.low < EARTH_GRAVITY < gravity.high:
            yield (
                f"gravity comes out as {gravity.value:.3g} m/s², not {EARTH_GRAVITY}. Unless the "
                f"simulator's is so, the frame rate is wrong ({share**-0.5:.3g} times as high "
                f"would mend it) or the scale is ({1 / share:.3g} times): check --fps and --scale"
            )
    if (fastest := config.speeds.fastest / _MARGIN) > _FASTEST_BALL:
        yield (
            f"the ball reaches {fastest:.0f} m/s along the ground, so x and y are probably in cm, "
            "mm or pixels; give all three axes in one unit, and name it with --unit or --scale"
        )
    way = np.linalg.norm(trial.cases.targets - trial.cases.windows.positions[:, -1:], axis=-1)
    miss = trial.misses(config.model)[-1, :, -1].mean()
    if miss > _USELESS * (way[:, -1].mean() + NEAR):
        yield (
            f"predictions miss by {miss:.3g} m where the ball travels {way[:, -1].mean():.3g} m, "
            "so this fit is of little use. Likely causes are axes in different units, a wrong up "
            "axis or clock, a sloping floor, or touches that the log does not show"
        )


def advise(
    episodes: Sequence[Episode], measured: Mapping[str, Estimate], only_rolls: bool
) -> Iterator[str]:
    for name, quantity in measured.items():
        if quantity.value is None and (name == "alpha_rolling" or not only_rolls):
            yield f"{name}: {quantity.reason}."
    if len(episodes) < _PLENTY:
        yield (
            f"Record more free balls: there are {len(episodes)}, and intervals and radii settle "
            f"from about {_PLENTY}. `pitchfit record` launches a designed set on a server."
        )
    if sum(episode.stretch.ends == REST for episode in episodes) < 5:
        yield "Let more balls roll out untouched: under five are seen coming to rest."
    if only_rolls:
        return
    moves = np.array([episode.positions[-1, :2] - episode.positions[0, :2] for episode in episodes])
    sides = np.sort(np.abs(moves[np.linalg.norm(moves, axis=1) > 1.0]), axis=1)
    if (
        len(sides) >= 10
        and sides.any(axis=0).all()
        and (sides[:, 0] > 0.8 * sides[:, 1]).mean() < 0.05
    ):
        yield "Launch along the field's diagonals too: friction can depend on the bearing."
    interval = float(np.median([np.median(np.diff(episode.t)) for episode in episodes]))
    if interval > 0.1 and any(episode.flights for episode in episodes):
        yield (
            f"Frames are {interval:.2g} s apart, which hides most bounces; "
            "record 25 frames a second or more."
        )
