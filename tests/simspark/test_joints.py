import gzip
import lzma
from collections import deque

import numpy as np
import pytest

from pitchfit.agent.simspark.nao import nao
from pitchfit.agent.simspark.servos import SpeedServos
from pitchfit.errors import PitchfitError
from pitchfit.platforms.simspark.joints import JointFit, identify_joints

ROBOT = nao()
HEAD = "(time (now {:.2f}))(GS (t 0.00) (pm PlayOn))(GYR (n torso) (rt 0 0 0))(ACC (n torso) (a 0 0 9.81))"  # noqa: E501


class Joints:
    """A stand-in for the server's joints, with any delay and limit."""

    def __init__(self, delay, limit):
        self.angles, self._limit = np.zeros(len(ROBOT.joints)), limit
        self._waiting = deque([self.angles] * delay)

    def step(self, speeds):
        self._waiting.append(speeds)
        speeds = np.clip(self._waiting.popleft(), -self._limit, self._limit)
        self.angles = self.angles + 0.02 * speeds


def made_log(path, delay, limit, spread=5.0):
    joints, random, lines = Joints(delay, limit), np.random.default_rng(0), []
    for cycle in range(150):
        speeds = random.normal(0, spread, len(ROBOT.joints))
        speeds[:2] /= 20
        angles = zip(ROBOT.joint_names, np.degrees(joints.angles), strict=True)
        heard = "".join(f"(HJ (n {n.replace('e', 'j')}) (ax {a:.2f}))" for n, a in angles)
        told = "".join(f"({n} {v:.4f})" for n, v in zip(ROBOT.joint_names, speeds, strict=True))
        lines += [f"< {HEAD.format(0.02 * cycle)}{heard}", f"> {told}(syn)"]
        joints.step(speeds)
    path.write_text("\n".join(lines) + "\n")
    return path


def test_the_recording_shows_the_leagues_delay_and_limit(walk_log):
    fit = identify_joints(walk_log)
    assert (fit.cycle, fit.delay) == (0.02, 1) and fit.agreement[1] > 0.95
    knee = fit.speed_limits["lle4"]
    assert knee.low < 6.1395 < knee.high and knee.high - knee.low < 0.03
    assert fit.speed_limits["lae3"].value is None and "faster" in fit.speed_limits["lae3"].reason


@pytest.mark.parametrize(("delay", "limit"), [(0, 7.5), (2, 3.0), (3, 4.4)])
def test_other_joints_are_identified_and_then_driven_without_overshoot(tmp_path, delay, limit):
    fit = identify_joints(made_log(tmp_path / "agent.log", delay, limit))
    robot = fit.applied_to(ROBOT)
    assert robot.command_delay == delay
    # The head never met its limit, and is scaled with the rest.
    assert fit.speed_limits["he1"].value is None
    assert [joint.top_speed for joint in robot.joints] == pytest.approx(22 * [limit], abs=0.01)

    def path(robot):
        joints, servos = Joints(delay, limit), SpeedServos(robot, 0.02)
        for _ in range(25):
            joints.step(servos.speeds(np.full(22, 0.5), joints.angles))
            yield joints.angles[0]

    angles = np.array(list(path(robot)))
    soonest = np.clip(0.02 * limit * (np.arange(1, 26) - delay), 0, 0.5)
    assert angles == pytest.approx(soonest, abs=0.002)
    assert abs(np.array(list(path(ROBOT))) - soonest).max() > 0.02


def test_gentle_moves_give_the_delay_and_no_limit(tmp_path):
    fit = identify_joints(made_log(tmp_path / "agent.log", 2, 6.0, spread=1.0))
    assert fit.delay == 2 and not any(each.value for each in fit.speed_limits.values())
    assert fit.applied_to(ROBOT).joints == ROBOT.joints


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"),
        lambda text: text.decode().encode("utf-16"),
        lambda text: gzip.compress(text.replace(b"\n", b" \n\n")),
        lambda text: text + text.splitlines()[-2][:200],
    ],
)
def test_a_log_as_users_save_it_gives_the_same_fit(tmp_path, saved):
    clean = made_log(tmp_path / "agent.log", 1, 5.0)
    (tmp_path / "saved").write_bytes(saved(clean.read_bytes()))
    assert identify_joints(tmp_path / "saved").speed_limits == identify_joints(clean).speed_limits


@pytest.mark.parametrize(
    ("kept", "cause"),
    [
        (lambda lines: [], "not the socket log"),
        (lambda lines: lines[1::2], "none of the agent's commands"),
        (lambda lines: lines[:10], "hardly move"),
        (lambda lines: [*lines[:9], lines[9][:300], *lines[10:]], "line 10: this is not a whole"),
        (lambda lines: [b"> (lle4 9)", *lines[1::2]], "no one delay"),
    ],
)
def test_a_log_that_cannot_tell_says_why(tmp_path, walk_log, kept, cause):
    lines = kept(lzma.decompress(walk_log.read_bytes()).splitlines())
    (tmp_path / "agent.log").write_bytes(b"".join(line + b"\n" for line in lines))
    with pytest.raises(PitchfitError, match=cause):
        identify_joints(tmp_path / "agent.log")


def test_a_fit_of_another_body_is_refused(walk_log):
    with pytest.raises(PitchfitError, match="not of a nao4: their joints differ in lle7, rle7"):
        identify_joints(walk_log).applied_to(nao("nao4"))


def test_the_command_prints_and_stores_the_fit(cli, tmp_path, walk_log):
    outcome = cli("joints", walk_log, "--out", tmp_path / "joints.json")
    assert outcome.code == 0 and "delay: 1 cycle" in outcome.out and "lle4: 6.13" in outcome.out
    assert JointFit.load(tmp_path / "joints.json") == identify_joints(walk_log)
    missing = cli("joints", tmp_path / "none.log")
    assert missing.code == 1 and "none.log" in missing.err
