"""MuJoCo's soft constraints: the ground under the feet, and the limits of the joints.

The accelerations a minimise (a - a_free)' M (a - a_free) + sum of weight min(0, J a - aim)^2. If
it is known which constraints press, that is a linear problem, which `dynamics` solves. Here that
set is revised after each solution, which makes Newton's method with an exact line search.
"""

import math
from typing import Any

from pitchfit.gait.compiled import unordered
from pitchfit.gait.rotations import add, cross, quaternion, rotate, subtract, vector
from pitchfit.platforms.rcsssmj.quick.figure import EDGES
from pitchfit.platforms.rcsssmj.quick.spatial import dot, put

LINE_SEARCH_STEPS = 8


@unordered
def gather(links: Any, points: Any, rows: Any) -> int:
    """Fill the first of `rows`, and count them. Those press that the last step's result needs."""
    count, ground = 0, -links[0].offset[2]
    for point in points:
        foot = links[point.link]
        x, y, z = add(vector(foot.place), rotate(quaternion(foot.orientation), vector(point.place)))
        depth = ground + point.radius - z
        for edge in range(EDGES * (depth > 0)):
            slant, row = point.friction * (1 - 2 * (edge % 2)), rows[count]
            direction = (slant, 0.0, 1.0) if edge < 2 else (0.0, slant, 1.0)
            put(row.edge, cross((x, y, ground - depth / 2), direction), direction)
            row.link, row.side, count = point.link, 0.0, count + 1
            _soften(row, point.softness, depth, dot(row.edge, foot.velocity))
    for index in range(1, len(links)):
        link, row = links[index], rows[count]
        depth = max(link.low - link.angle, link.angle - link.high)
        if depth > 0:
            row.link, row.side = index, 1.0 if link.angle < link.low else -1.0
            _soften(row, link.stop, depth, row.side * link.speed)
            if link.bears:
                count += 1
            elif row.aim > 0:
                # Above the legs, a limit is taken to press without further trial.
                link.rotor += row.weight
                link.torque += row.weight * row.side * row.aim
    for index in range(count):
        rows[index].presses = _excess(rows[index], links[rows[index].link]) < 0
    return count


@unordered
def _soften(row: Any, softness: Any, depth: float, speed: float) -> None:
    x = min(depth / softness.width, 1.0)
    rise = 2 * x * x if x < 0.5 else 1 - 2 * (1 - x) * (1 - x)
    firmness = softness.low + rise * (softness.high - softness.low)
    row.weight = firmness / (1 - firmness) / softness.give
    row.aim = softness.stiffness * firmness * depth - softness.damping * speed


@unordered
def _excess(row: Any, link: Any) -> float:
    reached = row.side * link.gaining if row.side else dot(row.edge, link.acceleration)
    return float(reached - row.aim)


@unordered
def revise(links: Any, rows: Any, is_first: bool) -> bool:
    """Whether the latest solution calls for another. If so, choose which constraints press in it.

    Each row's `excess` and `force` are those of the best accelerations so far.
    """
    is_wrong = False
    for row in rows:
        excess = _excess(row, links[row.link])
        force = -row.weight * excess * row.presses
        is_wrong |= (excess < 0) != row.presses
        if is_first:
            row.excess, row.force = excess, force
        row.excess_change, row.force_change = excess - row.excess, force - row.force
    if not is_wrong:
        return False
    share = 1.0 if is_first else _best_share(rows)
    for row in rows:
        row.excess += share * row.excess_change
        row.force += share * row.force_change
        row.presses = row.excess < 0
    return True


@unordered
def _best_share(rows: Any) -> float:
    """Of the way to the latest solution: where the cost's piecewise linear slope is 0."""
    low, high, share = 0.0, 2.0, 1.0
    for _ in range(LINE_SEARCH_STEPS):
        slope = bend = 0.0
        for row in rows:
            excess = row.excess + share * row.excess_change
            weight = row.weight * (excess < 0)
            slope += row.excess_change * (row.force + share * row.force_change + weight * excess)
            bend += row.excess_change * (row.force_change + weight * row.excess_change)
        low, high = (share, high) if slope < 0 else (low, share)
        newton = share - slope / (bend + 1e-12)
        if abs(newton - share) < 1e-6:
            break
        share = newton if low < newton < high else (low + high) / 2
    return share


@unordered
def overlap(links: Any, bumpers: Any) -> float:
    """How far the legs were inside each other when the last step began; below 0, their gap."""
    for leg in bumpers:
        for bumper in leg:
            link = links[bumper.link]
            arm = rotate(quaternion(link.orientation), vector(bumper.place))
            for k in range(3):
                bumper.now[k] = link.place[k] + arm[k]
    deepest = -math.inf
    for left in bumpers[0]:
        for right in bumpers[1]:
            x, y, z = subtract(vector(left.now), vector(right.now))
            deepest = max(deepest, left.radius + right.radius - math.sqrt(x * x + y * y + z * z))
    return deepest
