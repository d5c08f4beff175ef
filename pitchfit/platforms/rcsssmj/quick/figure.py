"""A robot's model as the records that `dynamics` moves. At zero angles all axes are the torso's."""

import math
from itertools import product
from typing import Any, NamedTuple, Self

import mujoco
import numpy as np

from pitchfit.robot.skeleton import Skeleton, colliding_geoms, corners

SOFTNESS = np.dtype([(n, float) for n in ("stiffness", "damping", "low", "high", "width", "give")])
"""MuJoCo's solref and solimp, and the inverse mass that they are relative to."""
LINK = np.dtype(
    # `motor` is the joint's row among the robot's. A link that `bears` is between torso and sole.
    [(name, np.int64) for name in ("parent", "motor", "bears")]
    + [(name, float) for name in ("mass", "armature", "damping", "friction", "torque_limit")]
    + [("low", float), ("high", float), ("stop", SOFTNESS), ("tensor", float, (3, 3))]
    # The torso's `offset` is its place in the world.
    + [(name, float, 3) for name in ("offset", "axis", "com", "place")]
    + [(name, float) for name in ("angle", "speed", "gaining", "torque", "rotor", "pivot", "spare")]
    + [(name, float) for name in ("stop_rotor", "stop_torque")]
    + [("orientation", float, 4)]
    + [(name, float, 6) for name in ("motion", "velocity", "drift", "acceleration", "coupling")]
    # An inertia, and in the last row the force that the link needs if it gains no speed.
    + [(name, float, (7, 6)) for name in ("own", "articulated")]
)
EDGES = 4
"""Of the pyramid that stands for a contact's cone of friction."""
POINT = np.dtype(
    [("link", np.int64), ("place", float, 3), ("softness", SOFTNESS)]
    + [(name, float) for name in ("radius", "friction")]
)
ROW = np.dtype(
    # A constraint: the limit on one `side` of a link's joint, or else an `edge` of a contact.
    [("link", np.int64), ("presses", np.int64), ("edge", float, 6)]
    + [(name, float) for name in ("side", "weight", "aim")]
    + [(name, float) for name in ("excess", "force", "excess_change", "force_change")]
)
BUMPER = np.dtype([("link", np.int64), ("place", float, 3), ("radius", float), ("now", float, 3)])
_SOLE_THICKNESS = 0.005
"""Corners further than this above the lowest never bear weight in a walk (m)."""


class Figure(NamedTuple):
    links: np.ndarray
    """The torso, and then one for each joint, after its parent."""
    points: np.ndarray
    """Spheres under the feet."""
    rows: np.ndarray
    """Room for as many constraints as there can be."""
    bumpers: np.ndarray
    """Spheres that fill the shank and foot, a row a leg."""
    timestep: float

    @classmethod
    def of(cls, model: Any) -> Self:
        skeleton = Skeleton.of(model)
        legs = [[skeleton.hinges[name] for name in leg] for leg in skeleton.legs]
        points = [point for leg in legs for point in _points(model, skeleton.data, leg[-1])]
        bumpers = [[x for h in leg[3:] for x in _bumpers(model, skeleton.data, h)] for leg in legs]
        links = _links(model, skeleton)
        rows = np.zeros(EDGES * len(points) + len(links), ROW)
        return cls(links, np.array(points), rows, np.array(bumpers, BUMPER), model.opt.timestep)

    def varied(self, share: float, random: np.random.Generator) -> Self:
        """A copy whose masses, torque limits and grip are off by up to this share."""
        links, points = self.links.copy(), self.points.copy()

        def factors(*shape: int) -> Any:
            return random.uniform(1 - share, 1 + share, shape)

        heavier = factors(len(links))
        links["mass"] *= heavier
        links["tensor"] *= heavier[:, None, None]
        links["torque_limit"] *= factors()
        links["com"][0] += 0.1 * (factors(3) - 1)
        points["friction"] *= factors() ** 2
        return type(self)(links, points, self.rows.copy(), self.bumpers.copy(), self.timestep)


def _links(model: Any, skeleton: Skeleton) -> np.ndarray:
    data, links = skeleton.data, np.zeros(model.njnt, LINK)
    link_of = model.body_jntadr[model.body_weldid]
    for motor, hinge in enumerate(skeleton.hinges.values()):
        link, dof = links[hinge.id], hinge.dofadr[0]
        link["motor"], link["parent"] = motor, link_of[model.body_parentid[hinge.bodyid[0]]]
        link["offset"] = data.xanchor[hinge.id] - data.xanchor[link["parent"]]
        link["axis"], (link["low"], link["high"]) = data.xaxis[hinge.id], hinge.range
        link["armature"], link["damping"] = model.dof_armature[dof], model.dof_damping[dof]
        link["friction"] = model.dof_frictionloss[dof]
        link["torque_limit"] = model.jnt_actfrcrange[hinge.id, 1] or np.inf
        solver = model.jnt_solref[hinge.id], model.jnt_solimp[hinge.id]
        link["stop"] = _softness(model, *solver, model.dof_invweight0[dof])
    for index, link in enumerate(links):
        bodies = np.flatnonzero(link_of == index)
        masses, places = model.body_mass[bodies], data.xipos[bodies] - data.xanchor[index]
        link["mass"], link["com"] = masses.sum(), np.average(places, 0, masses)
        for body, mass, arm in zip(bodies, masses, places - link["com"], strict=True):
            axes = data.ximat[body].reshape(3, 3)
            link["tensor"] += (axes * model.body_inertia[body]) @ axes.T
            link["tensor"] += mass * (arm @ arm * np.eye(3) - np.outer(arm, arm))
    for leg in skeleton.legs:
        index = skeleton.hinges[leg[-1]].id
        while index:
            links["bears"][index], index = True, links["parent"][index]
    links["offset"][0], links["bears"][0] = data.xanchor[0], True
    return links


def _points(model: Any, data: Any, ankle: Any) -> list[np.ndarray]:
    foot, found = ankle.bodyid[0], []
    geoms = colliding_geoms(model, foot)
    lowest = min(corners(model, data, geom)[:, 2].min() for geom in geoms)
    for geom in geoms:
        places, radius = corners(model, data, geom), 0.0
        if model.geom_type[geom] in _ROUND:
            radius, half = model.geom_size[geom, :2]
            places = data.geom_xpos[geom] + np.outer((-half, half), data.geom_xmat[geom, 2::3])
        # Without priority, a geom's contact is as the average of it and the pitch would be.
        pair = [geom] if model.geom_priority[geom] else [geom, model.geom("pitch").id]
        friction = model.geom_friction[pair, 0].max()
        give = 2 * friction**2 * (1 + friction**2) * model.body_invweight0[foot, 0]
        solver = model.geom_solref[pair].mean(axis=0), model.geom_solimp[pair].mean(axis=0)
        for place in places[places[:, 2] - radius < lowest + _SOLE_THICKNESS]:
            found.append(point := np.zeros((), POINT))
            point["link"], point["place"] = ankle.id, place - data.xanchor[ankle.id]
            point["radius"], point["friction"] = radius, friction
            point["softness"] = _softness(model, *solver, give)
    return found


_ROUND = [int(getattr(mujoco.mjtGeom, f"mjGEOM_{n}")) for n in ("SPHERE", "CAPSULE", "CYLINDER")]


def _softness(model: Any, solref: np.ndarray, solimp: np.ndarray, give: float) -> tuple[float, ...]:
    low, high = np.clip(solimp[:2], mujoco.mjMINIMP, mujoco.mjMAXIMP)
    time, ratio = max(solref[0], 2 * model.opt.timestep), solref[1]
    spring = ((time * ratio) ** -2, 2 / time) if solref[0] > 0 else -solref
    return spring[0] / high**2, spring[1] / high, low, high, solimp[2], give


def _bumpers(model: Any, data: Any, hinge: Any) -> list[tuple[Any, ...]]:
    """Spheres that fill the box that holds the link's geoms. Feet catch by their corners."""
    geoms = colliding_geoms(model, hinge.bodyid[0])
    if not geoms:
        return []
    places = np.vstack([corners(model, data, geom) for geom in geoms]) - data.xanchor[hinge.id]
    middle, half = (places.max(axis=0) + places.min(axis=0)) / 2, np.ptp(places, axis=0) / 2
    radius = np.sort(half)[:2] @ (0.8, 0.2)
    reaches = np.maximum(half - radius, 0)
    rows = [
        np.linspace(-x, x, 1 + math.ceil(x / radius)) if x > radius / 4 else [0] for x in reaches
    ]
    return [(hinge.id, middle + place, radius, 0.0) for place in product(*rows)]
