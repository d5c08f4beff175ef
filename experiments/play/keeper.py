import numpy as np
from study import Result, Say, main

from pitchfit.agent.soccer.player import Kit
from pitchfit.agent.soccer.rcsssmj import PITCHES
from pitchfit.evaluation.play.trials import block_trial
from pitchfit.platforms.rcsssmj.grounds import server_ground


def keeper(kit: Kit, say: Say, shots: int, seed: int) -> Result:
    """Shots along the ground from 10 m, at 7 to 12 m/s, aimed within 1 m of the goalkeeper."""
    random, stopped = np.random.default_rng(seed), 0
    with server_ground(kit) as ground:
        for number in range(shots):
            say(f"shot {number + 1}")
            bearing, aside, speed = random.uniform((-0.5, -1, 7), (0.5, 1, 12))
            stopped += block_trial(ground, kit, PITCHES["fifa"], bearing, aside, speed)
    return Result({"shots": shots, "stopped": stopped}, {})


if __name__ == "__main__":
    main("keeper", keeper, shots=50, seed=1)
