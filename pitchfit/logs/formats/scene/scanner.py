"""The compiled loop over a block of lines. It returns to Python only when the scene changes."""

from typing import NamedTuple

import numpy as np

from pitchfit.logs.formats.scene import poses, text, wide
from pitchfit.logs.formats.scene.poses import compose, parse_pose, parse_position, write_pose
from pitchfit.logs.formats.scene.text import (
    CLOSE,
    NEWLINE,
    OPEN,
    SPACE,
    any_number,
    at,
    cached_with,
    find,
    inlined,
    lean,
    places,
    starts,
)
from pitchfit.logs.formats.scene.text import word as _word
from pitchfit.logs.formats.scene.wide import WINDOW, lowest_bit
from pitchfit.logs.sources.limits import NESTING

# Why `scan` returned.
END, FULL_BUFFER, NEW_SCENE, NEW_TEAM, NEW_FOUL, DAMAGED, TOO_DEEP = range(7)
# Entries of its state.
LINE, FRAMES, ROWS, MODE, SIGNATURE, TEAM_LINE, FOUL_LINE, STATE_SIZE = range(8)
# Columns of a frame; POSE is the first of seven.
GAME_TIME, SERVER_TIME, FRAME_MODE, IS_FULL, MISSHAPEN, FRAME_LINE, HAS_BALL, FRESH = range(8)
HAS_FOUL, SCORE_LEFT, SCORE_RIGHT, POSE = range(FRESH + 1, FRESH + 5)
FRAME_WIDTH = POSE + 7
# Columns of a robot's row; after its pose come the yaw, the centre of mass and both feet.
ROW_FRAME, ROW_ROBOT, ROW_FRESH, ROW_POSE = range(4)
ROW_WIDTH = ROW_POSE + 17

_N, _D, _S, _F, _L, _BRACKET, _END_BRACKET = b"ndSfl[]"
_TIME, _MODE, _TEAM = _word(b"(time "), _word(b"(play_mode "), _word(b"(team_")
_RSG, _RDS, _SG, _GT = _word(b"(RSG "), _word(b"(RDS "), _word(b"(sg "), _word(b"(gt ")
_SLT, _SCORE, _FOUL = _word(b"(SLT "), _word(b"(score_"), _word(b"(foul ")
_WAIT = _word(b"(pass_mode_")
_NAO_REACH = 0.6
"""No part of a NAO is this many metres from its torso."""


class Scene(NamedTuple):
    """A full scene as arrays. A slot is a node that matters; slot 0 is the world."""

    first_child: np.ndarray
    """By node, from the root at 0; -1 for none."""
    next_sibling: np.ndarray
    slot: np.ndarray
    parent: np.ndarray
    """By slot, as are the next five; a parent comes before its children."""
    rotates: np.ndarray
    mass_offset: np.ndarray
    """A share of the robot's mass, then that mass's place in the slot's frame."""
    local: np.ndarray
    world: np.ndarray
    spans: np.ndarray
    """Where the current line has each slot's numbers."""
    robots: np.ndarray
    """A row a robot: slots of torso, left foot and right foot (0 for none), and end of slots."""
    ball: int
    y_forward: bool


@lean
def _signature(data: np.ndarray, index: int, stop: int) -> int:
    """A hash of a full frame without what changes from one to the next."""
    value = 1
    while index < stop:
        byte = at(data, index)
        if byte == OPEN:
            if starts(data, index, stop, _GT):
                index = find(data, CLOSE, find(data, CLOSE, index, stop) + 1, stop)
            elif (
                starts(data, index, stop, _SLT)
                or starts(data, index, stop, _TIME)
                or starts(data, index, stop, _MODE)
                or starts(data, index, stop, _SCORE)
                or starts(data, index, stop, _FOUL)
                or starts(data, index, stop, _WAIT)
            ):
                index = find(data, CLOSE, index, stop)
        value = (value ^ byte) * 1099511628211 & 0x7FFFFFFFFFFFFFFF
        index += 1
    return value


@lean
def _read_line(
    data: np.ndarray, index: int, stop: int, scene: Scene, cursor: np.ndarray, frame: np.ndarray
) -> tuple[int, bool]:
    """Match a line's nodes to the scene by their place in the tree, and note its fields."""
    first_child, next_sibling, slots, spans = (
        scene.first_child,
        scene.next_sibling,
        scene.slot,
        scene.spans,
    )
    for slot in range(len(spans)):
        spans[slot, 0] = 0
    frame[GAME_TIME] = frame[SERVER_TIME] = frame[FRAME_MODE] = np.nan
    frame[HAS_FOUL], frame[SCORE_LEFT], frame[SCORE_RIGHT] = 0, np.nan, np.nan
    depth = lists = lists_wanted = nodes = matched = slot = 0
    names_team = False
    window, brackets, in_transform = index - WINDOW, 0, False
    while True:
        while not brackets and window + WINDOW < stop:
            window += WINDOW
            brackets = places(data, OPEN, window, stop) | places(data, CLOSE, window, stop)
        if not brackets:
            break
        index = window + lowest_bit(brackets)
        brackets &= brackets - 1
        if at(data, index) == CLOSE:
            spans[slot, 1] = index if in_transform else spans[slot, 1]
            depth, slot, in_transform = depth - 1, 0, False
            if depth < 0:
                return DAMAGED, False
            continue
        if depth >= NESTING:
            return TOO_DEEP, False
        if in_transform:
            return DAMAGED, False
        lists += depth == 0
        second = at(data, index + 1) if index + 3 < stop else 0
        if second == _N and at(data, index + 2) == _D:
            if nodes == 0:
                for level in range(len(cursor)):
                    cursor[level] = first_child[0] if level == depth else -1
            nodes += 1
            node = cursor[depth]
            slot, cursor[depth + 1] = 0, -1
            if node > 0:
                matched += 1
                slot = slots[node]
                cursor[depth], cursor[depth + 1] = next_sibling[node], first_child[node]
        elif second == _S and starts(data, index, stop, _SLT):
            spans[slot, 0], in_transform = index + 4, True
        elif starts(data, index, stop, _TIME):
            frame[GAME_TIME] = any_number(data, index + len(_TIME), stop)
        elif starts(data, index, stop, _MODE):
            frame[FRAME_MODE] = any_number(data, index + len(_MODE), stop)
        elif starts(data, index, stop, _GT):
            frame[SERVER_TIME] = any_number(data, find(data, CLOSE, index, stop) + 1, stop)
        elif starts(data, index, stop, _RSG) or starts(data, index, stop, _RDS):
            frame[IS_FULL], lists_wanted = at(data, index + 2) == _S, 3
        elif starts(data, index, stop, _SG):
            kind = min(find(data, CLOSE, index, stop) + 1, stop - 1)
            frame[IS_FULL], lists_wanted = at(data, kind) == _F, 1
        elif starts(data, index, stop, _TEAM):
            names_team = True
        elif starts(data, index, stop, _FOUL):
            frame[HAS_FOUL] = 1
        elif starts(data, index, stop - 1, _SCORE):
            side = SCORE_LEFT if at(data, index + len(_SCORE)) == _L else SCORE_RIGHT
            frame[side] = any_number(data, find(data, SPACE, index, stop), stop)
        depth += 1
    frame[MISSHAPEN] = matched != nodes or matched != len(slots) - 1
    return (END if depth == 0 and lists == lists_wanted > 0 else DAMAGED), names_team


@lean
def _place(data: np.ndarray, scene: Scene) -> None:
    local, world, spans, rotates = scene.local, scene.world, scene.spans, scene.rotates
    for slot in range(1, len(spans)):
        if spans[slot, 0] and rotates[slot]:
            parse_pose(data, spans[slot, 0], spans[slot, 1], local[slot])
        elif spans[slot, 0]:
            parse_position(data, spans[slot, 0], spans[slot, 1], local[slot])
        compose(world[scene.parent[slot]], local[slot], world[slot], rotates[slot])


@inlined
def _is_lost(scene: Scene, part: int, torso: int) -> bool:
    """SimSpark's own log can omit a teleport for some of a robot's parts, which stay behind."""
    world, squared = scene.world, 0.0
    for axis in range(9, 12):
        squared += (world[part, axis] - world[torso, axis]) ** 2
    omitted = not (scene.spans[part, 0] and scene.spans[torso, 0])
    return scene.y_forward and omitted and squared > _NAO_REACH**2


@lean
def _write_robot(scene: Scene, robot: int, row: np.ndarray) -> None:
    world, masses = scene.world, scene.mass_offset
    torso, end = scene.robots[robot, 0], scene.robots[robot, 3]
    row[ROW_ROBOT], row[ROW_FRESH] = robot, scene.spans[torso, 0] > 0
    row[ROW_POSE + 7] = write_pose(world[torso], scene.y_forward, row[ROW_POSE:])
    for axis in range(3):
        row[ROW_POSE + 8 + axis] = 0.0 if masses[torso, 0] else np.nan
    for slot in range(torso, end):
        part = torso if _is_lost(scene, slot, torso) else slot
        for axis in range(3):
            place = world[part, 9 + axis]
            for column in range(3):
                place += world[part, 3 * column + axis] * masses[slot, 1 + column]
            row[ROW_POSE + 8 + axis] += masses[slot, 0] * place
    for side in range(2):
        foot = scene.robots[robot, 1 + side]
        known = foot > 0 and not _is_lost(scene, foot, torso)
        for axis in range(3):
            row[ROW_POSE + 11 + 3 * side + axis] = world[foot, 9 + axis] if known else np.nan


@cached_with(poses, text, wide)
def scan(
    data: np.ndarray,
    start: int,
    scene: Scene,
    state: np.ndarray,
    cursor: np.ndarray,
    frames: np.ndarray,
    rows: np.ndarray,
) -> tuple[int, int, int]:
    """Add to `frames` and `rows`. Return why it stopped, and the span of the line left unread."""
    while start < len(data):
        stop = find(data, NEWLINE, start, len(data))
        if state[FRAMES] == len(frames) or state[ROWS] + len(scene.robots) > len(rows):
            return FULL_BUFFER, start, stop
        # RoboViz puts its drawings in front of a line.
        first = start
        while first < stop and (at(data, first) <= SPACE or at(data, first) == _BRACKET):
            first = (
                find(data, _END_BRACKET, first, stop) + 1 if at(data, first) > SPACE else first + 1
            )
        if first != stop:
            frame = frames[state[FRAMES]]
            status, names_team = _read_line(data, first, stop, scene, cursor, frame)
            if status != END:
                return status, start, stop
            if frame[IS_FULL]:
                signature = _signature(data, first, stop)
                if signature != state[SIGNATURE]:
                    state[SIGNATURE] = signature
                    return NEW_SCENE, start, stop
            elif names_team and state[TEAM_LINE] != state[LINE]:
                state[TEAM_LINE] = state[LINE]
                return NEW_TEAM, start, stop
            if frame[HAS_FOUL] and state[FOUL_LINE] != state[LINE]:
                state[FOUL_LINE] = state[LINE]
                return NEW_FOUL, start, stop
            _place(data, scene)
            if 0 <= frame[FRAME_MODE] < 1000:
                state[MODE] = int(frame[FRAME_MODE])
            frame[FRAME_MODE], frame[FRAME_LINE] = state[MODE], state[LINE]
            frame[HAS_BALL], frame[FRESH] = scene.ball > 0, scene.spans[scene.ball, 0] > 0
            write_pose(scene.world[scene.ball], np.bool_(False), frame[POSE:])
            for robot in range(len(scene.robots)):
                rows[state[ROWS], ROW_FRAME] = state[FRAMES]
                _write_robot(scene, robot, rows[state[ROWS]])
                state[ROWS] += 1
            state[FRAMES] += 1
        state[LINE] += 1
        start = stop + 1
    return END, len(data), len(data)
