"""A player's senses, against a server that replays a recording."""

import re

import numpy as np
import pytest

from pitchfit.agent.simspark.body import SimsparkBody
from pitchfit.agent.simspark.nao import nao
from pitchfit.agent.soccer.radio import Call
from pitchfit.agent.soccer.simspark import PITCH, SimsparkSoccerBody
from pitchfit.errors import PitchfitError
from pitchfit.servers.framing import ConnectionLost


class Replay:
    name = "the recording"

    def __init__(self, messages):
        self.left, self.sent = list(messages), []

    def receive(self):
        return self.left.pop(0)

    def send(self, message):
        self.sent.append(message)


def joined(messages):
    server = Replay(messages)
    return server, SimsparkSoccerBody(SimsparkBody(server, nao(), "UT", 2), "UT", 2)


def percepts(messages):
    server, body = joined(messages)
    return [body.perceive() for _ in range(len(server.left))]


def test_the_right_team_sees_the_field_turned_round(heard):
    messages = [message.replace(b"(sl 0)", b"(sl 3)") for message in heard["walk"][:150]]
    left = percepts(messages)
    right = percepts(message.replace(b"(team left)", b"(team right)") for message in messages)
    ours, theirs = [(a, b) for a, b in zip(left, right, strict=True) if a.ball is not None][-1]
    assert ours.senses[0] < -5
    np.testing.assert_allclose(theirs.senses[:3], ours.senses[:3] * (-1, -1, 1))
    np.testing.assert_allclose(theirs.ball, ours.ball * (-1, -1, 1))
    assert abs(ours.senses[3:7] @ theirs.senses[3:7]) < 1e-9, "half a turn apart"
    assert (ours.score, theirs.score) == ((3, 0), (0, 3))


def test_its_own_arms_and_feet_are_no_teammate(heard):
    messages = heard["walk"][:100]
    assert any(b"(P (team UT) (id 2)" in message for message in messages)
    assert not any(each.teammates or each.opponents for each in percepts(messages))
    other = [message.replace(b"(team UT) (id 2)", b"(team Rival) (id 2)") for message in messages]
    seen = [each for each in percepts(other) if each.opponents][-1]
    assert abs(seen.opponents[2] - complex(*seen.senses[:2])) < 0.4


def test_a_call_is_heard_only_from_another_of_the_team(heard):
    call = Call(7, True, 1.5, 3 - 2j, 4 + 1j).encode(PITCH)
    server, body = joined(heard["walk"])
    body.answer(np.zeros((22, 5)), call)
    said = re.match(rb"\(say ([^ ()]{1,20})\)", server.sent[-1])[1]
    for speaker, expected in [(b"UT 1.5 -30.2", [call]), (b"UT 1.5 self", []), (b"X 1.5 9.1", [])]:
        server.left[0] += b"(hear %s %s)(hear UT 1.5 20.0 go!)" % (speaker, said)
        assert body.perceive().heard == expected


def test_a_player_that_gets_no_side_was_refused(heard):
    with pytest.raises(PitchfitError, match="refused nao0 number 2") as refusal:
        joined(message.replace(b"(team left)", b"") for message in heard["walk"][:40])
    assert isinstance(refusal.value.__cause__, ConnectionLost), "so that a team plays on without it"


def test_pass_mode_is_asked_for_with_one_answer(heard):
    server, body = joined(heard["walk"][:40])
    body.ask_for_pass()
    for _ in range(2):
        body.perceive()
        body.answer(np.zeros((len(nao().joints), 5)))
    assert [b"(pass)" in message for message in server.sent[-2:]] == [True, False]
