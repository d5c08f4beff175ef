"""What `pitchfit tune-agent` adds to an evaluation, and how it bears failures and a kill.

Run `python benchmarks/tune_agent.py`. SimSpark is measured too if it is installed.
"""

import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from pitchfit.servers.simspark.launch import find_program
from pitchfit.tuning.agents.bench import put_away
from pitchfit.tuning.agents.evaluation import Evaluator
from pitchfit.tuning.agents.results import StudyResult
from pitchfit.tuning.agents.study import Study

TARGET_SECONDS, REPEATS = 0.05, 40
KEYS = [f"p{index}" for index in range(5)]
UNRELIABLE = """
import random, sys, time
params, result, seed = sys.argv[1:]
print(seed, file=open("calls", "a"), flush=True)
text = open(params).read()
# The same again on a retry, so that 5 % of the evaluations are lost, and not only attempts.
luck = random.Random(text + seed).random()
if luck < 0.05:
    time.sleep(999) if luck < 0.025 else sys.exit("crashed")
values = [float(line.split()[1]) for line in text.splitlines()]
print(sum((value - 1) ** 2 for value in values) + random.gauss(0, 0.01), file=open(result, "w"))
"""


def write_study(folder: Path, **keys: object) -> Path:
    (folder / "params.txt").write_text("".join(f"{key}\t-2\n" for key in KEYS))
    study = {"file": "params.txt", "parameters": {"p*": [-4, 4]}, "goal": "minimise"}
    (path := folder / "study.yaml").write_text(json.dumps(study | keys))
    return path


def cpu_seconds() -> float:
    """Of this process, and of all that it has started."""
    running = sum(sum(c.cpu_times()[:4]) for c in psutil.Process().children(recursive=True))
    return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) + running


def timed(action) -> tuple[float, float]:
    """The median time on the clock, and the mean CPU time."""
    action()
    walls, before = [], cpu_seconds()
    for _ in range(REPEATS):
        began = time.perf_counter()
        action()
        walls.append(time.perf_counter() - began)
    return statistics.median(walls), (cpu_seconds() - before) / REPEATS


def overhead(folder: Path, server: str | None) -> None:
    script = ["sh", "-c", 'echo 1 > "$0"']
    blanks = ["{result}", "{params}", *(["{port}"] if server else [])]
    study = Study.read(write_study(folder, command=script + blanks, server=server))
    evaluator = Evaluator(study, str(server))
    bare = timed(lambda: subprocess.run([*script, folder / "result"], check=True))
    ours = timed(lambda: evaluator(study.untuned | {"p0": 0.5}, 0).figures["score"])
    put_away()
    wall, cpu = (with_us - without for with_us, without in zip(ours, bare, strict=True))
    print(
        f"overhead with {server or 'no server'}: {1000 * wall:.0f} ms, "
        f"{wall / TARGET_SECONDS:.2f} of the target; {1000 * cpu:.0f} ms of CPU in all"
    )


def scene_overhead() -> None:
    """In a scene pitchfit also passes on each message, and reads each frame."""
    study = Study.read(Path(__file__).parents[1] / "studies/example/study.yaml")
    evaluator = Evaluator(study, "scene")
    evaluator(study.untuned, 0)
    own, whole = time.process_time(), cpu_seconds()
    for seed in range(10):
        evaluator(study.untuned, seed)
    own, whole = (time.process_time() - own) / 10, (cpu_seconds() - whole) / 10
    put_away()
    print(f"the example's kick: {whole:.2f} s of CPU, {1000 * own:.0f} ms of them in pitchfit")


def killed_and_resumed(folder: Path) -> None:
    (folder / "agent.py").write_text(UNRELIABLE)
    path = write_study(
        folder,
        command=["{python}", "-S", "agent.py", "{params}", "{result}", "{seed}"],
        timeout=2,
        search={"generations": 40, "population": 10, "seeds": 1, "sigma": 0.2},
    )
    command = [sys.executable, "-m", "pitchfit", "tune-agent", path, "--out", "tuned.txt"]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as first:
        next(line for line in first.stderr if line.startswith("generation 15/"))
        first.kill()
    time.sleep(1)
    # Each generation has a seed of its own, and the check of the start has the first.
    finished = list(dict.fromkeys((folder / "calls").read_text().split()))[1:16]
    (folder / "calls").unlink()
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    repeated = set(finished) & set((folder / "calls").read_text().split())
    result = StudyResult.load(folder / "tuned.txt.result.json")
    miss = max(abs(each.winner - 1) for each in result.parameters.values())
    print(f"killed after generation 15; {len(repeated)} of them ran again. {result.tally}")
    print(f"{result.verdict} No value is more than {miss:.3f} from the optimum.")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        for server in (None, "rcsssmj", *(["simspark"] if find_program() else [])):
            overhead(Path(name), server)
        scene_overhead()
        killed_and_resumed(Path(name))


if __name__ == "__main__":
    main()
