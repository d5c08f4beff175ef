from dataclasses import replace

import numpy as np
from study import Result, Say, main

from pitchfit.agent.soccer.player import Kit
from pitchfit.agent.soccer.team import LINE_UP
from pitchfit.evaluation.play.chasing import mean_interval, with_paper_ball
from pitchfit.evaluation.play.match import play_match


def shifted(kit: Kit, random: np.random.Generator) -> Kit:
    """With its formation moved a little, or every match would be the same one."""
    places = np.array(kit.play.tactics.formation)
    places[1:] += random.uniform((-0.1, -0.1), (0, 0.1), places[1:].shape)
    tactics = kit.play.tactics.model_copy(update={"formation": tuple(map(tuple, places.tolist()))})
    return replace(kit, play=kit.play.model_copy(update={"tactics": tactics}))


def ball_constants(kit: Kit, say: Say, matches: int, seconds: int, seed: int) -> Result:
    """3v3 against the same agent with the paper's ball constants, changing ends each match."""
    teams, results = [("fitted", kit), ("paper", with_paper_ball(kit))], {}
    goals = {name: np.zeros(matches) for name, _ in teams}
    for number in range(matches):
        random = np.random.default_rng([seed, number])
        kits = {name: shifted(each, random) for name, each in teams[:: (-1) ** number]}
        result = play_match(kits, LINE_UP[:3], seconds, "fifa7vs7", say=say)
        results[f"match_{number + 1}"] = result
        say(f"match {number + 1}: {result.score}")
        for side in result.sides:
            goals[side.name][number] = side.goals
    lead = mean_interval(goals["fitted"] - goals["paper"])
    metrics = {f"goals_{name}": float(each.sum()) for name, each in goals.items()}
    return Result(metrics | {"lead": lead.value, "low": lead.low, "high": lead.high}, results)


if __name__ == "__main__":
    main("ball-constants", ball_constants, matches=4, seconds=90, seed=1)
