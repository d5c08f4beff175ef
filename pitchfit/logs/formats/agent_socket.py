"""What an agent heard from either server: a message a line, after `< ` or nothing."""

import re
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.optimize import least_squares
from scipy.spatial.transform import Rotation

from pitchfit import files
from pitchfit.agent.localisation import Camera, Field, Noise, camera_on_head, locate, to_cartesian
from pitchfit.logs.clock import Clock, fill_gaps, steady_clock
from pitchfit.logs.formats import header
from pitchfit.logs.formats.recorder import NO_ROTATION, Recorder, floats
from pitchfit.logs.formats.scene.robots import mujoco_description
from pitchfit.logs.log import POSE_COLUMNS, Log, table
from pitchfit.logs.options import ReadOptions
from pitchfit.logs.sources.source import Source

CYCLE = 0.02
_WORD = rb" ([^\s()]+)"
_POLAR = rb" ?\(pol" + 3 * _WORD + rb"\)"
_NOW = re.compile(rb"\(time \(now" + _WORD)
_GAME_TIME = re.compile(rb"\((?:t|time) ([-\d.]+)\)")
_MODE = re.compile(rb"\(pm" + _WORD)
_BALL = re.compile(rb"\(B" + _POLAR)
_FLAG = re.compile(rb"\(([FG][12][LR])" + _POLAR)
_LINE = re.compile(rb"\(L" + 2 * _POLAR)
_TORSO = re.compile(rb"\(n torso_pos\) ?\(p" + 3 * _WORD)
_TORSO_TURN = re.compile(rb"\(n torso_quat\) ?\(q" + 4 * _WORD)
_HEAD = re.compile(rb"\(n q_hj[12]\) ?\(ax" + _WORD)
_INIT = re.compile(rb"\(init ([\w-]{1,40}) " + header.NAME + rb" (\d{1,6})\)")
_TO_SI = np.array([1, np.pi / 180, np.pi / 180])
# rcsssmj adds no noise, but cuts values off: sightings after two decimals, poses after three.
_CUT = Noise(distance_share=0, angle=np.radians(0.003), floor=0.003)


@dataclass(frozen=True)
class _View:
    frame: int
    ball: np.ndarray | None
    flags: dict[str, np.ndarray]
    lines: np.ndarray
    camera: Camera | None


def read(source: Source, options: ReadOptions) -> Log:
    mujoco = b"torso_quat" in source.head or b"(n q_" in source.head
    body = _Body(source) if mujoco else None
    recorder, views, now = Recorder(source), [], []
    for number, line in source.lines():
        if line.startswith(b">"):
            continue
        if (stamp := _NOW.search(line)) is None:
            if source.ends_mid_line:
                recorder.skip(number)
            continue
        if not recorder.is_whole(line, number):
            continue
        now += floats([stamp[1]])
        game_time, mode = _GAME_TIME.search(line), _MODE.search(line)
        recorder.frame(
            floats([game_time[1]])[0] if game_time else np.nan,
            files.decode(mode[1]) if mode else header.UNKNOWN_MODE,
            number,
        )
        camera = body.record(recorder, line) if body else None
        if b"(See" in line:
            views.append(_view(len(now) - 1, line, camera, mujoco))
    game_times = fill_gaps(recorder.require_frames())
    clock = replace(steady_clock(np.array(now), CYCLE, resolution=0.01), game_time=game_times)
    stated = {}
    if not mujoco:
        field = _measure_field(views, source)
        views = _localised(views, field)
        stated = {"field_length": field.length, "field_width": field.width}
        stated |= {"goal_width": field.goal_width, "goal_height": field.goal_height}
    sightings = _sightings(source, recorder, clock, views, _CUT if mujoco else Noise())
    server = "rcsssmj" if mujoco else "simspark"
    tables = {**recorder.tables(clock), "sightings": sightings}
    return source.log(f"{server}-agent", server=server, header=stated, noisy=True, **tables)


def robot_model(head: bytes) -> str:
    """Of an rcsssmj agent's log: the robot that it asked for, or else the one with its joints."""
    if init := _INIT.search(head):
        return init[1].decode()
    return "T1" if b"q_tj1" in head else "K1"


def _polar(words: list, cut: bool) -> np.ndarray:
    values = np.reshape(floats([word for group in words for word in group]), (-1, 3))
    values = np.where(abs(values) < 1e4, values, np.nan)
    return (values + 0.005 * np.sign(values) * cut) * _TO_SI


def _view(frame: int, line: bytes, camera: Camera | None, mujoco: bool) -> _View:
    balls = [ball for ball in _polar(_BALL.findall(line), mujoco) if np.isfinite(ball).all()]
    found = _FLAG.findall(line)
    places = zip(found, _polar([flag[1:] for flag in found], mujoco), strict=True)
    flags = {flag[0].decode(): place for flag, place in places if np.isfinite(place).all()}
    lines = _polar(_LINE.findall(line)[:64], mujoco).reshape(-1, 2, 3)
    lines = lines[np.isfinite(lines).all(axis=(1, 2))]
    return _View(frame, balls[0] if balls else None, flags, lines, camera)


class _Body:
    """An rcsssmj robot, which is told its own pose."""

    def __init__(self, source: Source) -> None:
        self._model, self._team, self._unum = robot_model(source.head), "", 0
        if init := _INIT.search(source.head):
            self._team, self._unum = files.decode(init[2]), int(init[3])
        else:
            source.assumptions.append(f"the robot is a {self._model}, to judge by its joints")
        torso = mujoco_description(self._model)
        steps = ("body", "body/body", "body/body/site[@name='camera']")
        parts = [] if torso is None else [torso.find(step) for step in steps]
        places = [part.get("pos", "0 0 0").split() for part in parts if part is not None]
        if len(places) != len(steps):
            raise source.error(f"where the robot {self._model} has its camera is not known")
        self._offsets = np.array(places, float)

    def record(self, recorder: Recorder, line: bytes) -> Camera | None:
        place, rotation = _TORSO.search(line), _TORSO_TURN.search(line)
        if not (place and rotation):
            return None
        pose = np.array(floats(place.groups() + rotation.groups()))
        pose += 0.0005 * np.sign(pose)
        recorder.robot("agent", self._team, self._unum, self._model, pose.tolist())
        head = np.radians(floats(_HEAD.findall(line))) if b"(B " in line else np.zeros(0)
        if len(head) != 2 or not (abs(np.append(pose, head)) < 1e4).all() or not pose[3:].any():
            return None
        return camera_on_head(pose[:3], pose[3:], head[0], head[1], self._offsets)


def _measure_field(views: list[_View], source: Source) -> Field:
    """The league's field, unless the distances between flags say otherwise."""
    gaps: dict[tuple[str, str], list[float]] = {}
    for view in views[:: len(views) // 300 + 1]:
        points = {name: to_cartesian(view.flags[name]) for name in sorted(view.flags)}
        for a, b in combinations(points, 2):
            gaps.setdefault((a, b), []).append(float(np.linalg.norm(points[a] - points[b])))
    measured = {pair: np.median(values) for pair, values in gaps.items()}

    def misses(size: np.ndarray) -> np.ndarray:
        flags = Field(*size).flags
        return np.array([np.linalg.norm(flags[a] - flags[b]) - d for (a, b), d in measured.items()])

    league = Field()
    usual = np.array([league.length, league.width, league.goal_width])
    if np.abs(misses(usual)).max(initial=0) < 0.3:
        return league

    def with_shape(size: np.ndarray) -> np.ndarray:
        # Where no view holds both ends, the length follows the league's proportions.
        shape = [size[0] - size[1] * league.length / league.width, size[2] - league.goal_width]
        return np.append(misses(size), 0.01 * np.array(shape))

    size = least_squares(with_shape, usual, bounds=(0.1, 1e3)).x.round(1)
    source.assumptions.append(f"the field is {size[0]:g} x {size[1]:g} m, to judge by its flags")
    return Field(*size.tolist())


def _localised(views: list[_View], field: Field) -> list[_View]:
    located: list[_View] = []
    for view, following in zip(views, [*views[1:], None], strict=False):
        camera = None
        # A view without the ball is of use only as the start for a next one without flags.
        if view.ball is not None or (following and not following.flags):
            last = located[-1].camera if located else None
            camera = locate(view.flags, view.lines, field, near=last.position if last else None)
        located.append(replace(view, camera=camera))
    return located


def _sightings(
    source: Source, recorder: Recorder, clock: Clock, views: list[_View], noise: Noise
) -> pd.DataFrame:
    seen = [(view, view.ball) for view in views if view.ball is not None]
    cameras, errors = np.full((len(seen), 7), np.nan), np.full(len(seen), np.nan)
    rotations = np.tile(np.eye(3), (len(seen) + 1, 1, 1))
    for index, (view, ball) in enumerate(seen):
        if view.camera:
            cameras[index, :3], rotations[index] = view.camera.position, view.camera.rotation
            errors[index] = np.sqrt(np.trace(view.camera.covariance_at(ball, noise)))
            recorder.ball([*view.camera.to_world(ball), *NO_ROTATION], frame=view.frame)
    lost = np.isnan(errors)
    quaternions = Rotation.from_matrix(rotations).as_quat(canonical=True, scalar_first=True)
    cameras[~lost, 3:] = quaternions[:-1][~lost]
    if not seen:
        source.warnings.append("the agent never sees the ball")
    elif lost.mean() > 0.1:
        source.warnings.append(
            f"in {lost.sum()} of {len(seen)} sightings of the ball too little else is in view to "
            "place the camera, so they are not in the ball's table"
        )
    columns = recorder.clock_columns(clock, np.array([view.frame for view, _ in seen], np.int64))
    polar = np.reshape([ball for _, ball in seen], (-1, 3))
    columns.update(zip(("distance", "azimuth", "elevation"), polar.T, strict=True), error=errors)
    columns.update(zip((f"camera_{name}" for name in POSE_COLUMNS), cameras.T, strict=True))
    return table("sightings", columns)
