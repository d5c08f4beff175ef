"""Kicks and touches: changes of the ball's velocity that a free ball does not make."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.linalg import norm

from pitchfit.ball.state import EARTH_GRAVITY, Array
from pitchfit.evaluation.matches.timeline import FASTEST_ROBOT, SPARSE, UPRIGHT, Mask, Timeline

KICK_SPEED, KICK_GAIN = 1.5, 1.0
"""A kick leaves the ball at least that fast and that much faster, in m/s..."""
AWAY = 1.5
"""...or a robot that is upright and alone sends a still ball this many torso heights."""
SAME_CONTACT = 0.3
"""Seconds within which one robot's contacts are one."""
_FAINTEST = 0.12
"""The least change of velocity that counts, in m/s."""
_STILL = 0.02
_PUSH_SECONDS = 0.12
# In torso heights. The parts are both feet, both shins, the torso and the head.
_PART_RADII = np.array([0.15, 0.15, 0.1, 0.1, 0.25, 0.15])
_UNSEEN_LIMBS = np.array([0.3, 0.3, 0.3, 0.3, 0.6, 0.3])
"""How far beyond each part a contact may be, as hands and toes are not in the tables."""
_AFTER_A_TOUCH = ("kickin", "corner_kick", "goal_kick", "free_kick", "direct_free_kick")
_TOES = 0.35
"""From a foot's origin to a ball that it touches."""
_SWING_BONUS = 0.15
"""A part that moves with the ball is as likely as one at rest that is this much nearer."""


@dataclass(frozen=True, eq=False)
class Contact:
    player: int
    frame: int
    """The last before it."""
    t: float
    place: Array
    speed_before: float
    velocity: Array
    """Just after it."""
    free_from: int
    free_until: int = 0
    """The frames between which the ball then moves freely."""
    rests: bool = False
    is_kick: bool = False
    annulled: bool = False
    """The referee stopped the ball before a frame showed it move. The velocity is the foot's."""

    @property
    def speed(self) -> float:
        return float(norm(self.velocity))


def find_contacts(line: Timeline) -> list[Contact]:
    velocities = np.diff(line.ball, axis=0) / np.diff(line.t)[:, None]
    velocities[line.ball_jumps[1:]] = np.nan
    found: list[Contact] = []
    ends = [*np.flatnonzero(line.ball_jumps) - 1, len(line.t) - 1]
    for first, last in _pushes(line, velocities):
        before, after = velocities[[first - 1, last]]
        hits_the_goal = norm(after[:2] - before[:2]) > 0.6 * norm(before)
        if contact := _contact(line, velocities, first, last):
            found.append(contact)
        if contact or hits_the_goal:
            ends.append(first)
    still = np.r_[norm(velocities, axis=1) < _STILL, False]
    ends.sort()
    contacts: list[Contact] = []
    for contact in found:
        end = ends[bisect_left(ends, contact.free_from)]
        rest = np.flatnonzero(still[contact.free_from : end])
        until = contact.free_from + int(rest[0]) if len(rest) else int(end)
        contact = replace(contact, free_until=until, rests=len(rest) > 0)
        contact = replace(contact, velocity=_at_launch(line, contact, velocities))
        _add(contacts, replace(contact, is_kick=_is_kick(line, contact)))
    unseen = [
        each
        for each in _annulled(line, velocities)
        if all(abs(each.t - seen.t) > SAME_CONTACT for seen in contacts)
    ]
    return sorted([*contacts, *unseen], key=lambda contact: contact.t)


def _annulled(line: Timeline, velocities: Array) -> Iterator[Contact]:
    """A still ball that is awarded to a side must have been struck, if a foot then swings at it."""
    if line.interval > SPARSE:
        return
    for_a_touch = line.awards & [mode.startswith(_AFTER_A_TOUCH) for mode in line.modes]
    for frame in map(int, np.flatnonzero(for_a_touch[3:]) + 2):
        place, feet = line.ball[frame], line.feet[:, frame - 1 : frame + 2]
        gaps = norm(feet[:, 2] - place, axis=2) - line.ball_radius
        gaps = np.nan_to_num(gaps / line.heights[:, None], nan=np.inf)
        player, foot = map(int, np.unravel_index(np.argmin(gaps), gaps.shape))
        swing = max(np.diff(feet[player, :, foot], axis=0) / line.interval, key=norm)
        before = float(norm(velocities[frame - 2]))
        if gaps[player, foot] < _TOES and before < _FAINTEST < norm(swing) < FASTEST_ROBOT:
            yield Contact(
                *(player, frame, float(line.t[frame]), place, before, swing, frame, frame),
                is_kick=bool(norm(swing) >= KICK_SPEED),
                annulled=True,
            )


def _at_launch(line: Timeline, contact: Contact, velocities: Array) -> Array:
    """In a sparse log the ball has slowed before it is seen, as it then goes on to do."""
    first = contact.free_from
    if line.interval <= SPARSE or contact.free_until < first + 2:
        return contact.velocity
    speed, following = norm(velocities[first : first + 2, :2], axis=1)
    lag = (line.t[first] - contact.t) / line.interval + 0.5
    launch = speed * np.clip(speed / max(following, _STILL), 1, 1.3) ** lag
    gain = max(launch / max(norm(contact.velocity[:2]), _STILL), 1)
    return contact.velocity * (gain, gain, 1)


def _add(contacts: list[Contact], new: Contact) -> None:
    last = contacts[-1] if contacts else None
    if not (last and last.player == new.player and new.t - last.t <= SAME_CONTACT):
        blocks = last and last.is_kick and new.t - last.t < _PUSH_SECONDS
        contacts.append(replace(new, is_kick=False) if blocks else new)
    elif (new.is_kick, new.speed) > (last.is_kick, last.speed):
        contacts[-1] = new


def _unnatural(line: Timeline, velocities: Array) -> Mask:
    """By frame: whether the velocity changes there by more than drag, friction or a bounce."""
    before, after = velocities[:-1], velocities[1:]
    speed = norm(before[:, :2], axis=1)
    gain = norm(after[:, :2], axis=1) - speed
    swerve = np.sqrt((norm(after[:, :2] - before[:, :2], axis=1) ** 2 - gain**2).clip(0))
    heights = line.ball[:, 2] - line.ball_radius
    aloft = np.maximum.reduce([heights[:-2], heights[1:-1], heights[2:]]) > 0.02
    # On landing, and just after a kick, the ball trades speed for spin.
    slips = aloft | np.r_[False, gain[:-1] > _FAINTEST]
    slack = _FAINTEST + speed * np.where(aloft, 0.15, 0.05)
    braking = speed * (0.3 * slips + 1.3 * line.interval) + np.minimum(speed, 4 * line.interval) / 2
    return np.pad((gain > slack) | (swerve > slack) | (-gain > slack + braking), 1)


def _pushes(line: Timeline, velocities: Array) -> Iterator[tuple[int, int]]:
    """The first and last frame of each change. One that falls between two frames shows in both."""
    longest, last = max(line.frames_in(_PUSH_SECONDS), 2), 0
    for first in map(int, np.flatnonzero(_unnatural(line, velocities))):
        if first <= last:
            continue
        last = first
        while last - first < longest and last + 1 < len(velocities):
            so_far = velocities[last, :2] - velocities[first - 1, :2]
            further = velocities[last + 1, :2] - velocities[last, :2]
            if not so_far @ further > norm(so_far) * max(0.5 * norm(further), _FAINTEST):
                break
            last += 1
        yield first, last


def _contact(line: Timeline, velocities: Array, first: int, last: int) -> Contact | None:
    changes = norm(np.diff(velocities[first - 1 : last + 1, :2], axis=0), axis=1)
    frame = first + int(np.argmax(changes >= 0.2 * changes.max()))
    before, after = velocities[first - 1], velocities[last].copy()
    # Of the interval in which it began, the share that passed before it did.
    share = 1 - changes[frame - first] / changes[frame - first : frame - first + 2].sum()
    wait = share * (line.t[frame + 1] - line.t[frame])
    place = line.ball[frame] + wait * velocities[frame - 1] * (1, 1, 0)
    player = _toucher(line, frame, share, place, (after - before) * (1, 1, 0))
    if player is None:
        return None
    t = float(line.t[frame] + wait)
    if line.ball[last + 1, 2] > line.ball_radius + 0.02 and place[2] < 2 * line.ball_radius:
        flown = line.t[last + 1] - t
        after[2] = (line.ball[last + 1, 2] - place[2]) / flown + EARTH_GRAVITY * flown / 2
    # A ball that rebounds is slow for a moment, which must not pass for a kick's start.
    fastest = np.nanmax(norm(velocities[max(first - line.frames_in(0.1), 0) : first], axis=1))
    return Contact(player, frame, t, place, float(fastest), after, max(last, frame + 1))


def _toucher(line: Timeline, frame: int, share: float, place: Array, change: Array) -> int | None:
    """The robot with a part where the ball was struck, and moving that way."""
    frames, heights = slice(frame - 1, frame + 2), line.heights[:, None]
    torsos, ups = line.torsos[:, frames, None], line.ups[:, frames, None] * heights[..., None, None]
    guessed = np.isnan(line.feet[:, frames])
    feet = np.where(guessed, torsos - 0.9 * ups, line.feet[:, frames])
    parts = np.concatenate([feet, 0.7 * feet + 0.3 * torsos, torsos, torsos + 0.45 * ups], axis=2)
    then = parts[:, 1] + share * (parts[:, 2] - parts[:, 1])
    direction = change / norm(change)
    gaps = norm(then - (place - line.ball_radius * direction), axis=2) / heights - _PART_RADII
    blur = 1.5 * line.interval + 0.3 * guessed.reshape(len(guessed), -1).max(axis=1, keepdims=True)
    swings = (np.diff(parts, axis=1) @ direction).max(axis=1) / line.interval / norm(change)
    costs = gaps - _SWING_BONUS * np.nan_to_num(swings).clip(0, 1)
    costs[~(gaps < _UNSEEN_LIMBS + blur)] = np.inf
    return int(np.argmin(costs.min(axis=1))) if np.isfinite(costs).any() else None


def _is_kick(line: Timeline, contact: Contact) -> bool:
    player, frame = contact.player, contact.frame
    if line.robot_jumps[player, max(frame - line.frames_in(0.2), 0) : frame + 2].any():
        return False
    # A sparse log shows only the mean speed of a ball that is blocked at once, not its peak.
    blocked = (
        line.interval > SPARSE and contact.free_until <= contact.free_from and not contact.rests
    )
    if contact.speed >= max(KICK_SPEED * (not blocked), contact.speed_before + KICK_GAIN):
        return True
    away = AWAY * line.heights[player]
    return bool(
        contact.speed_before < _STILL
        and line.ups[player, frame, 2] > UPRIGHT
        and np.count_nonzero(norm(line.torsos[:, frame, :2] - contact.place[:2], axis=1) < away) < 2
        and norm(line.ball[contact.free_until, :2] - contact.place[:2]) >= away
    )
