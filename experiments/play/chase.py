from study import Result, Say, main

from pitchfit.agent.soccer.player import Kit
from pitchfit.evaluation.play.chasing import study
from pitchfit.platforms.rcsssmj.grounds import server_ground
from pitchfit.report.play import chase_section


def chase(kit: Kit, say: Say, balls: int, seed: int) -> Result:
    """The ODENS paper's Figs. 3 and 4 on the real server, and then the same over random balls."""
    with server_ground(kit) as ground:
        report = study(ground, kit, balls, seed, say)
    return Result(report.metrics, {"chases": report}, [chase_section(report)])


if __name__ == "__main__":
    main("chase", chase, balls=20, seed=1)
