from study import Result, Say, main

from pitchfit.agent.soccer.player import Kit
from pitchfit.evaluation.play.validation import PlayValidation, validate
from pitchfit.platforms.rcsssmj.grounds import server_ground
from pitchfit.report.play import play_section


def targets(
    kit: Kit,
    say: Say,
    kicks: int,
    ladders: int,
    falls: int,
    solos: int,
    drills: int,
    shots: int,
    missed: int,
    seed: int,
):
    """One player's trials on the real server. A ladder is ten kicks, from 3, 4, ... 12 m.

    Of a hundred actions, `missed` miss their cycle.
    """
    settings = PlayValidation(
        long_kicks=kicks,
        passes=[*range(3, 13)] * ladders,
        timed_kicks=-(-kicks // 5),
        get_ups=falls,
        solos=solos,
        drills=drills,
        blocks=shots,
        seed=seed,
        missed=missed / 100,
    )
    with server_ground(kit) as ground:
        report = validate(ground, kit, settings, say)
    return Result(report.metrics, {"trials": report}, [play_section(report)])


if __name__ == "__main__":
    main(
        "play-targets",
        targets,
        kicks=100,
        ladders=3,
        falls=100,
        solos=20,
        drills=20,
        shots=50,
        missed=5,
        seed=1,
    )
