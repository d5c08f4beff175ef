"""From nothing to a fitted rcsssmj ball: `pitchfit record`, then `pitchfit fit`.

Run `python benchmarks/recording.py`. It also says how far each logged resting point is from where
the server's own ball lies after 30 s.
"""

import resource
import subprocess
import sys
import tempfile
import time
from importlib import resources
from pathlib import Path

import mujoco
import numpy as np
import pandas as pd

TARGET_SECONDS = 120


def timed(*arguments: object) -> float:
    def cpu() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    wall_before, cpu_before = time.monotonic(), cpu()
    command = [sys.executable, "-m", "pitchfit", *map(str, arguments)]
    subprocess.run(command, check=True, capture_output=True)
    wall = time.monotonic() - wall_before
    print(f"{arguments[0]}: {wall:.0f} s, {cpu() - cpu_before:.0f} CPU s")
    return wall


def resting_errors(launches: pd.DataFrame) -> list[float]:
    world = resources.files("rcsssmj") / "resources/environments/soccer/world.xml"
    model, errors = mujoco.MjModel.from_xml_path(str(world)), []
    for launch in launches.itertuples():
        data = mujoco.MjData(model)
        data.qpos[:3] = launch.x, launch.y, launch.z
        data.qvel[:3] = launch.vx, launch.vy, launch.vz
        mujoco.mj_step(model, data, round(30 / model.opt.timestep))
        errors.append(np.hypot(*(data.qpos[:2] - (launch.end_x, launch.end_y))))
    return errors


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        wall = timed("record", "--out", folder)
        wall += timed("fit", folder / "ball_0.log.xz", "--out", folder / "fitted")
        launches = pd.read_csv(folder / "ball_0.launches.csv")
    print(f"in all: {wall:.0f} s, {wall / TARGET_SECONDS:.2f} of the target")
    print(f"endings: {launches.ending.value_counts().to_dict()}")
    errors = 1000 * np.array(resting_errors(launches))
    print(f"logged resting points: {errors.mean():.2f} mm off, at most {errors.max():.2f} mm")


if __name__ == "__main__":
    main()
