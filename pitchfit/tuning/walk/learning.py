"""A round that learns a gait's reflexes, and raises its speed for as long as it stays up."""

import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from pydantic import Field, TypeAdapter

from pitchfit import files
from pitchfit.documents import Record
from pitchfit.errors import PitchfitError
from pitchfit.gait.config import Reflexes, WalkConfig
from pitchfit.gait.controller import BEHAVIOUR
from pitchfit.gait.controller.reflexes import INPUTS, OUTPUTS
from pitchfit.platforms import platform_of
from pitchfit.tuning.policy import Experience, Learner
from pitchfit.tuning.search import Generation, Problem, Score, Search, Tuned, Values, tune
from pitchfit.tuning.walk.envelope import limited
from pitchfit.tuning.walk.objective import WalkObjective
from pitchfit.tuning.walk.practice import practise
from pitchfit.tuning.walk.space import to_values
from pitchfit.tuning.walk.tasks import Task
from pitchfit.workers import Workers

WIDTH = 64
FIRST_SHARE, LEAST_SHARE, PACE = 0.5, 0.15, 0.1
"""Of the top speed: where it starts, the least, and the change for a difference of 1 in falls."""
_HISTORY = TypeAdapter(list[Generation])


class Lesson(Record):
    falls: float | None = Field(None, gt=0, lt=1)
    """Start at half the top speed, and go as near it as keeps this share of the sprints falling."""
    stride: float = Field(0.03, gt=0, le=1)
    """How far each generation moves the reflexes, as a Kullback-Leibler divergence."""


@dataclass(frozen=True)
class Course:
    """A generation has `search.population` episodes, shared among the tasks by their weights."""

    start: WalkConfig
    tasks: Mapping[str, Task]
    lesson: Lesson
    search: Search

    def generation(self) -> list[str]:
        """The task of each episode."""
        ends, count = (
            np.cumsum([each.weight for each in self.tasks.values()]),
            self.search.population,
        )
        places = np.searchsorted(ends, (np.arange(count) + 0.5) * ends[-1] / count)
        return [list(self.tasks)[place] for place in places]

    @property
    def fingerprint(self) -> str:
        records = (self.start, self.lesson, *self.tasks.values())
        settings = BEHAVIOUR, self.search.population, self.search.seed
        content = [*(each.model_dump() for each in records), *settings]
        return hashlib.sha256(json.dumps(content).encode()).hexdigest()


def learn(
    course: Course,
    run: Workers,
    checkpoint: Path | None = None,
    on_generation: Callable[[Generation], None] = lambda generation: None,
    is_out_of_time: Callable[[], bool] = lambda: False,
) -> tuple[WalkConfig, Tuned]:
    """As a search does, it resumes from `checkpoint` and must beat its start on unseen seeds."""
    start, lesson, names = course.start, course.lesson, course.generation()
    if not platform_of(start).has_model:
        raise PitchfitError(f"reflexes are learned in process, which {start.server} cannot run in")
    sprints = [course.tasks[name].kind == "sprint" for name in names]
    if lesson.falls and not any(sprints):
        raise PitchfitError("`falls` is a share of the sprints, so the round needs a sprint task")
    shapes = (INPUTS + 1, WIDTH), (WIDTH + 1, WIDTH), (WIDTH + 1, OUTPUTS)
    first = start.reflexes.matrices if start.reflexes else map(np.zeros, shapes)
    learner, share = (
        Learner([*first], course.search.seed),
        np.array(FIRST_SHARE if lesson.falls else 1.0),
    )
    arrays, kept = [share, *learner.arrays], None
    if checkpoint:
        kept = checkpoint.with_suffix(f".{course.fingerprint[:8]}.npz")
    history = _resume(kept, arrays) if kept and kept.exists() else []

    def so_far(averaged: bool) -> WalkConfig:
        config = limited(start, forward=float(share) * start.limits.forward)
        return config.model_copy(update={"reflexes": Reflexes.of(learner.policy(averaged))})

    while len(history) < course.search.generations and not is_out_of_time():
        config = so_far(averaged=False)
        random = np.random.default_rng([course.search.seed, 3, len(history)])
        seeds = random.integers(2**32, 2**63, len(names)).tolist()
        plans = [course.tasks[name].episode(config.limits, seeds.pop()) for name in names]
        episodes: list[Experience] = run(practise, [(config, e, learner.noise) for e in plans])
        learner.learn(episodes, lesson.stride)
        fell = np.array([each.failed for each in episodes])
        if lesson.falls:
            change = PACE * (lesson.falls - fell[sprints].mean())
            share[...] = np.clip(share * (1 + change), LEAST_SHARE, 1.0)
        costs = [1 - each.rewards.mean() + each.failed for each in episodes]
        figures = {f"{name}_falls": fell[np.equal(names, name)].mean() for name in names}
        history.append(
            Generation(
                number=len(history) + 1,
                best=min(costs),
                median=float(np.median(costs)),
                sigma=float(learner.noise.mean()),
                figures=figures | {"falls": fell.mean(), "top_speed": config.limits.forward},
            )
        )
        if kept:
            with files.atomic_path(kept) as temporary:
                np.savez(temporary, *arrays, history=np.array(_HISTORY.dump_json(history)))
        on_generation(history[-1])
    tuned = _confirm(course, learned := so_far(averaged=True), run)
    return learned if tuned.improved else start, tuned.model_copy(
        update={"history": tuple(history)}
    )


def _resume(path: Path, arrays: list[np.ndarray]) -> list[Generation]:
    with np.load(path) as saved:
        for number, array in enumerate(arrays):
            array[...] = saved[f"arr_{number}"]
        return _HISTORY.validate_json(saved["history"].item())


def _confirm(course: Course, learned: WalkConfig, run: Workers) -> Tuned:
    """A search of no generations, whose one value says whether the new reflexes are used."""
    before = learned.model_copy(update={"reflexes": course.start.reflexes})
    rivals = _Rivals(WalkObjective(before, course.tasks), WalkObjective(learned, course.tasks))
    problem = Problem(rivals, {"new": 1}, {"new": (0, 1)}, "", ("falls",), incumbent={"new": 0})
    return tune(problem, course.search.model_copy(update={"generations": 0}), run)


@dataclass(frozen=True)
class _Rivals:
    old: WalkObjective
    new: WalkObjective

    def __call__(self, values: Values, seed: int) -> Score:
        objective = self.new if values["new"] else self.old
        return objective(to_values(objective.config.schedule), seed)
