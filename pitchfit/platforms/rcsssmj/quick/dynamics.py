"""One step of physics, by Featherstone's articulated-body algorithm.

A constraint that presses only adds to the inertia of its link. So the algorithm is run again on the
legs until `constraints` is content with the set of those that press.
"""

import math
from typing import Any

from pitchfit.gait.compiled import unordered
from pitchfit.gait.pendulum import GRAVITY
from pitchfit.gait.rotations import (
    about,
    add,
    cross,
    multiply,
    quaternion,
    rotate,
    scaled,
    vector,
    within,
)
from pitchfit.platforms.rcsssmj.quick import constraints
from pitchfit.platforms.rcsssmj.quick.spatial import dot, halves, put, row, times

FORCE = 6
"""The row of a link's `own` and `articulated` that follows the inertia."""
MOST_ROUNDS = 20


@unordered
def step(links: Any, points: Any, rows: Any, motors: Any, time: float) -> None:
    for index in range(len(links)):
        _locate(links[index], links[links[index].parent], index == 0)
        _weigh(links[index])
        if index:
            _drive(links[index], motors, time)
    rows = rows[: constraints.gather(links, points, rows)]
    for index in range(len(links) - 1, 0, -1):
        link = links[index]
        if not link.bears:
            _fold(link, link.own, links[link.parent].own)
    for attempt in range(MOST_ROUNDS):
        _solve_legs(links, rows)
        if not constraints.revise(links, rows, attempt == 0):
            break
    for index in range(1, len(links)):
        link = links[index]
        if not link.bears:
            _follow(link, links[link.parent])
        link.speed += time * link.gaining
        link.angle += time * link.speed
    _carry(links[0], time)


@unordered
def _locate(link: Any, parent: Any, is_torso: bool) -> None:
    """Its pose and velocity, and the `drift` that it has if no joint gains speed."""
    if is_torso:
        spin, linear = halves(link.velocity)
        put(link.drift, (0.0, 0.0, 0.0), add((0.0, 0.0, GRAVITY), cross(linear, spin)))
        return
    turned = quaternion(parent.orientation)
    place = add(vector(parent.place), rotate(turned, vector(link.offset)))
    axis = rotate(turned, vector(link.axis))
    turned, sweep = multiply(about(axis, link.angle), turned), cross(place, axis)
    for k in range(4):
        link.orientation[k] = turned[k]
    for k in range(3):
        link.place[k] = place[k]
    put(link.motion, axis, sweep)
    spin, linear = halves(parent.velocity)
    put(link.drift, cross(spin, axis), add(cross(spin, sweep), cross(linear, axis)))
    for k in range(6):
        link.drift[k] = parent.drift[k] + link.speed * link.drift[k]
        link.velocity[k] = parent.velocity[k] + link.speed * link.motion[k]


@unordered
def _weigh(link: Any) -> None:
    turned, mass, own = quaternion(link.orientation), link.mass, link.own
    com = add(vector(link.place), rotate(turned, vector(link.com)))
    x, y = rotate(turned, (1.0, 0.0, 0.0)), rotate(turned, (0.0, 1.0, 0.0))
    z, tensor = cross(x, y), link.tensor
    for i in range(3):
        row = (
            x[i] * tensor[0, 0] + y[i] * tensor[1, 0] + z[i] * tensor[2, 0],
            x[i] * tensor[0, 1] + y[i] * tensor[1, 1] + z[i] * tensor[2, 1],
            x[i] * tensor[0, 2] + y[i] * tensor[1, 2] + z[i] * tensor[2, 2],
        )
        skew = cross((1.0 * (i == 0), 1.0 * (i == 1), 1.0 * (i == 2)), com)
        for j in range(3):
            own[i, j] = row[0] * x[j] + row[1] * y[j] + row[2] * z[j] - mass * com[i] * com[j]
            own[i, 3 + j] = own[3 + j, i] = mass * skew[j]
            own[3 + i, 3 + j] = mass * (i == j)
        own[i, i] += mass * (com[0] * com[0] + com[1] * com[1] + com[2] * com[2])
    spin, linear = halves(link.velocity)
    moment, momentum = times(own, link.velocity)
    torque, force = times(own, link.drift)
    torque = add(torque, add(cross(spin, moment), cross(linear, momentum)))
    force = add(force, cross(spin, momentum))
    for k in range(3):
        own[FORCE, k], own[FORCE, 3 + k] = torque[k], force[k]


@unordered
def _drive(link: Any, motors: Any, time: float) -> None:
    i = link.motor
    servo = motors[i, 2] * (motors[i, 0] - link.angle) + motors[i, 3] * (motors[i, 1] - link.speed)
    # Dry friction, which near rest is as viscous as an explicit step can bear.
    friction = within(link.armature * link.speed / time, link.friction) + link.damping * link.speed
    link.torque = within(servo + motors[i, 4], link.torque_limit) - friction
    link.rotor = link.armature + time * link.damping


@unordered
def _solve_legs(links: Any, rows: Any) -> None:
    for link in links:
        if link.bears:
            link.stop_rotor = link.stop_torque = 0.0
            for i in range(FORCE + 1):
                for j in range(6):
                    link.articulated[i, j] = link.own[i, j]
    for each in rows:
        link, (moment, direction) = links[each.link], halves(each.edge)
        if each.presses and each.side:
            link.stop_rotor, link.stop_torque = each.weight, each.weight * each.side * each.aim
        elif each.presses:
            edge = moment + direction
            for i in range(FORCE + 1):
                share = each.weight * (each.edge[i] if i < FORCE else -each.aim)
                for j in range(6):
                    link.articulated[i, j] += share * edge[j]
    for index in range(len(links) - 1, 0, -1):
        link = links[index]
        if link.bears:
            _fold(link, link.articulated, links[link.parent].articulated)
    _solve_torso(links[0].articulated, links[0].acceleration)
    for index in range(1, len(links)):
        if links[index].bears:
            _follow(links[index], links[links[index].parent])


@unordered
def _fold(link: Any, inertia: Any, parents: Any) -> None:
    """Hand the parent what the link's joint does not give way to."""
    moment, force = times(inertia, link.motion)
    coupling, pivot = moment + force, link.rotor + link.stop_rotor
    for k in range(6):
        link.coupling[k] = coupling[k]
        pivot += coupling[k] * link.motion[k]
    link.pivot = pivot = 1 / pivot
    link.spare = spare = link.torque + link.stop_torque - dot(row(inertia, FORCE), link.motion)
    for i in range(FORCE + 1):
        share = pivot * (-link.coupling[i] if i < FORCE else spare)
        for j in range(6):
            parents[i, j] += inertia[i, j] + share * coupling[j]


@unordered
def _solve_torso(system: Any, acceleration: Any) -> None:
    """Gauss's elimination, on columns. An inertia needs no pivoting."""
    for k in range(6):
        reciprocal = 1 / system[k, k]
        for j in range(k + 1, 6):
            factor = system[k, j] * reciprocal
            for i in range(k + 1, FORCE + 1):
                system[i, j] -= factor * system[i, k]
    for k in range(5, -1, -1):
        rest = -system[FORCE, k]
        for i in range(k + 1, 6):
            rest -= system[i, k] * acceleration[i]
        acceleration[k] = rest / system[k, k]


@unordered
def _follow(link: Any, parent: Any) -> None:
    rest = link.spare
    for k in range(6):
        rest -= link.coupling[k] * parent.acceleration[k]
    link.gaining = gaining = rest * link.pivot
    for k in range(6):
        link.acceleration[k] = parent.acceleration[k] + gaining * link.motion[k]


@unordered
def _carry(torso: Any, time: float) -> None:
    for k in range(6):
        torso.velocity[k] += time * torso.acceleration[k]
    spin, linear = halves(torso.velocity)
    rate = math.sqrt(spin[0] ** 2 + spin[1] ** 2 + spin[2] ** 2) + 1e-12
    turned = multiply(about(scaled(spin, 1 / rate), rate * time), quaternion(torso.orientation))
    for k in range(4):
        torso.orientation[k] = turned[k]
    for k in range(3):
        torso.offset[k] += time * linear[k]
