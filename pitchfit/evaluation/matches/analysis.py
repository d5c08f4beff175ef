"""From logs to their events and their teams' skills."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from pitchfit.ball.config import BallConfig
from pitchfit.ball.episodes.episode import Episode
from pitchfit.ball.episodes.finding import find_episodes
from pitchfit.ball.settings import BallSettings
from pitchfit.documents import Provenance
from pitchfit.evaluation.matches.events import Event
from pitchfit.evaluation.matches.games import Watched, watch
from pitchfit.evaluation.matches.pooling import pool_teams
from pitchfit.evaluation.matches.results import TeamsReport
from pitchfit.evaluation.matches.timeline import timelines
from pitchfit.logs.log import Log, described

FORMATS = ("simspark", "rcsssmj", "rpl3d")
_QUICK_FIT = BallSettings(models=("slide_roll",))
_FEWEST_EPISODES, _MOST_EPISODES = 4, 30
_SHORTEST_EPISODE = 0.5


@dataclass(frozen=True)
class Analysis:
    report: TeamsReport
    games: list[Watched]
    logs: list[Log]
    """Without their rows."""

    @property
    def events(self) -> list[Event]:
        return [event for game in self.games for event in game.events]


@dataclass
class _Server:
    ball: BallConfig | None
    logs: list[Log] = field(default_factory=list)
    episodes: list[Episode] = field(default_factory=list)


def shows_robots(log: Log) -> bool:
    return log.format in FORMATS and not log.robots.empty


def analyse(
    logs: Iterable[Log],
    ball: BallConfig | None = None,
    say: Callable[[str], None] = lambda _: None,
) -> Analysis:
    """Logs that show no game are named in the report's remarks.

    Without a `ball`, one is fitted for each server to the free rolls of these games.
    """
    watched: list[tuple[str, Watched]] = []
    servers: dict[str, _Server] = {}
    remarks = []
    for log in logs:
        say(f"finding the events of {log.name}")
        lines = timelines(log) if shows_robots(log) else ()
        if not (games := [(str(log.server), watch(line)) for line in lines]):
            lacks = "shows no robot of a team with a ball"
            cause = lacks if log.format in FORMATS else "is no SimSpark, rcsssmj or .rpl3d log"
            remarks.append(f"{log.name}: left out, as it {cause}")
            continue
        watched += games
        server = servers.setdefault(str(log.server), _Server(ball))
        server.logs.append(Log(**described(log)))
        if ball and log.ball_radius and abs(ball.radius / log.ball_radius - 1) > 0.2:
            remarks.append(
                f"{log.name}: its ball's radius is {log.ball_radius:g} m and the given ball's is "
                f"{ball.radius:.3g} m, so one is fitted to this server's games instead"
            )
            server.ball = None
        if not server.ball:
            found = [*server.episodes, *find_episodes(log, _QUICK_FIT).episodes]
            server.episodes = sorted(found, key=lambda e: -e.stretch.travel)[:_MOST_EPISODES]
    balls = {}
    for name, server in servers.items():
        if all(kick.rests for own, game in watched if own == name for kick in game.kicks):
            continue
        say("completing the kicks that were cut short")
        if config := server.ball or _fit_ball(server):
            balls[name] = config
        else:
            remarks.append(
                "the ball rolls freely too seldom to be fitted, so kicks that were cut short have "
                "no distance; give a fitted ball with `--ball`"
            )
    games_now = [game.with_distances(balls.get(server)) for server, game in watched]
    used = [log for server in servers.values() for log in server.logs]
    report = TeamsReport(
        provenance=Provenance(inputs={log.name: log.sha256 for log in used}),
        games=tuple(each.game for each in games_now),
        teams=pool_teams(games_now),
        balls=balls,
        remarks=tuple(remarks),
    )
    return Analysis(report, games_now, used)


def _fit_ball(server: _Server) -> BallConfig | None:
    from pitchfit.ball.fit.ladder import fit_pool
    from pitchfit.ball.fit.pooling import Pool

    episodes = [each for each in server.episodes if each.stretch.travel >= _SHORTEST_EPISODE]
    if len(episodes) < _FEWEST_EPISODES:
        return None
    return fit_pool(Pool(episodes, [], []), server.logs, _QUICK_FIT).report.config()
