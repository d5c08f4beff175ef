"""A round that learns a gait's reflexes, and raises its limits for as long as it stays up."""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from pydantic import Field, PositiveFloat

from pitchfit import files
from pitchfit.documents import Record
from pitchfit.errors import PitchfitError
from pitchfit.gait.config import Reflexes, WalkConfig
from pitchfit.gait.controller import BEHAVIOUR
from pitchfit.gait.controller.reflexes import INPUTS, OUTPUTS
from pitchfit.platforms import platform_of
from pitchfit.tuning.policy import Experience, Learner
from pitchfit.tuning.search import (
    TUNING,
    Generation,
    Problem,
    Score,
    Search,
    Tuned,
    Values,
    draw_seeds,
    tune,
)
from pitchfit.tuning.walk import curriculum
from pitchfit.tuning.walk.objective import WalkObjective
from pitchfit.tuning.walk.practice import practise
from pitchfit.tuning.walk.space import to_values
from pitchfit.tuning.walk.tasks import Task
from pitchfit.workers import Workers

WIDTH = 96
_SHAPES = (INPUTS + 1, WIDTH), (WIDTH + 1, WIDTH), (WIDTH + 1, OUTPUTS)


class Lesson(Record):
    up_to: dict[curriculum.Limit, PositiveFloat] = {}
    """The limits to raise, and the most that each may come to."""
    falls: PositiveFloat = 2.0
    """At first a limit rises while a minute at it brings fewer falls than this; later, fewer."""
    noise: float = Field(0.3, gt=0, le=2)
    """What is added to the reflexes at first, to explore."""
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
        ends, count = np.cumsum([x.weight for x in self.tasks.values()]), self.search.population
        places = np.searchsorted(ends, (np.arange(count) + 0.5) * ends[-1] / count)
        return [list(self.tasks)[place] for place in places]

    @property
    def fingerprint(self) -> str:
        records = (self.start, self.lesson, *self.tasks.values())
        settings = BEHAVIOUR, self.search.population, self.search.seed
        content = [*(each.model_dump() for each in records), *settings]
        return hashlib.sha256(json.dumps(content).encode()).hexdigest()


class _Progress(Record):
    limits: dict[curriculum.Limit, float]
    history: tuple[Generation, ...] = ()
    was_out_of_time: bool = False


def learn(
    course: Course,
    run: Workers,
    checkpoint: Path | None = None,
    on_generation: Callable[[Generation], None] = lambda generation: None,
    is_out_of_time: Callable[[], bool] = lambda: False,
) -> tuple[WalkConfig, Tuned]:
    """As a search does, it resumes from `checkpoint`.

    Within the limits that it found, its reflexes must beat the start's on unseen seeds.
    """
    start, lesson, search = course.start, course.lesson, course.search
    if not platform_of(start).has_model:
        raise PitchfitError(f"reflexes are learned in process, which {start.server} cannot run in")
    first = start.reflexes.matrices if start.reflexes else map(np.zeros, _SHAPES)
    learner = Learner([*first], search.seed, lesson.noise)
    limits = {n: min(curriculum.value_of(start, n), most) for n, most in lesson.up_to.items()}
    kept = checkpoint.with_suffix(f".{course.fingerprint[:8]}.npz") if checkpoint else None
    progress = _load(kept, learner) if kept and kept.exists() else _Progress(limits=limits)

    def so_far(averaged: bool) -> WalkConfig:
        config = curriculum.with_limits(start, progress.limits)
        return config.model_copy(update={"reflexes": Reflexes.of(learner.policy(averaged))})

    while len(progress.history) < search.generations and not progress.was_out_of_time:
        if is_out_of_time():
            progress = progress.model_copy(update={"was_out_of_time": True})
        else:
            progress = _teach(course, so_far(averaged=False), learner, progress, run)
            on_generation(progress.history[-1])
        if kept:
            with files.atomic_path(kept) as temporary:
                np.savez(temporary, *learner.arrays, progress=progress.model_dump_json().encode())
    learned = so_far(averaged=True)
    before = learned.model_copy(update={"reflexes": start.reflexes})
    tuned = _confirm(course, before, learned, run)
    tuned = tuned.model_copy(update={"history": progress.history})
    return learned if tuned.improved else before, tuned


def _teach(
    course: Course, config: WalkConfig, learner: Learner, progress: _Progress, run: Workers
) -> _Progress:
    """One generation."""
    names, lesson, done = course.generation(), course.lesson, len(progress.history)
    seeds, noise = draw_seeds(course.search.seed, TUNING, done, len(names)), learner.noise
    jobs = [(config, course.tasks[n], seed, noise) for n, seed in zip(names, seeds, strict=True)]
    episodes: list[Experience] = run(practise, jobs)
    learner.learn(episodes, lesson.stride)
    limits = {
        name: min(most, x * curriculum.growth(config, name, episodes, lesson.falls, done))
        for (name, x), most in zip(progress.limits.items(), lesson.up_to.values(), strict=True)
    }
    costs = [float(1 - each.rewards.mean() + each.failed) for each in episodes]
    generation = Generation(
        number=done + 1,
        best=min(costs),
        median=float(np.median(costs)),
        sigma=float(noise.mean()),
        figures=_falls(names, episodes) | {str(name): x for name, x in progress.limits.items()},
    )
    return _Progress(limits=limits, history=(*progress.history, generation))


def _falls(names: Sequence[str], episodes: Sequence[Experience]) -> Score:
    fell = np.array([each.failed for each in episodes])
    each_task = {f"{name}_falls": fell[np.equal(names, name)].mean() for name in names}
    return each_task | {"falls": fell.mean()}


def _load(path: Path, learner: Learner) -> _Progress:
    with np.load(path) as saved:
        for number, array in enumerate(learner.arrays):
            array[...] = saved[f"arr_{number}"]
        return _Progress.model_validate_json(saved["progress"].item())


def _confirm(course: Course, before: WalkConfig, learned: WalkConfig, run: Workers) -> Tuned:
    """A search of no generations, whose one value says whether the new reflexes are used."""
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
