from study import Result, Say, main

from pitchfit.agent.soccer.player import Kit
from pitchfit.evaluation.play.match import play_match


def eleven(kit: Kit, say: Say, seconds: int) -> Result:
    """A whole team on the full field, with no opponents."""
    result = play_match({"pitchfit": kit}, range(1, 12), seconds, "fifa", say=say)
    (side,) = result.sides
    metrics = {
        "players": len(side.players),
        "goals": side.goals,
        "kicks": sum(player.kicks for player in side.players),
        "falls": sum(player.falls for player in side.players),
        "attackers": sum(role == "attacker" for x in side.players for _, role in x.roles),
        "seconds_with_two_attackers": side.contested_seconds(result.kick_off + seconds),
    }
    return Result(metrics, {"match": result})


if __name__ == "__main__":
    main("eleven", eleven, seconds=60)
