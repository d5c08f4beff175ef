import numpy as np
import pytest

from pitchfit.logs.log import Log, table


def _walker(period=0.3, interval=0.02, velocity=(0.5, 0, 0), seconds=12, height=0.4, **columns):
    """A robot's rows. Walking straight ahead, it sways as an exact pendulum of this height."""
    t = np.arange(0, seconds, interval) + 0.013
    speed, turn, half_width = complex(*velocity[:2]), velocity[2], 0.06

    def on_path(time, left):
        travel = time * np.sinc(turn * time / 2 / np.pi) * np.exp(0.5j * turn * time)
        return (speed * travel + 1j * left * np.exp(1j * turn * time)) * np.exp(2.5j)

    omega = np.sqrt(9.81 / height)
    step, part = np.divmod(t / period, 1)
    side = np.where(step % 2 == 0, 1, -1)
    since_middle = omega * (part - 0.5) * period
    sway = side * half_width * (1 - np.cosh(since_middle) / np.cosh(omega * period / 2))
    progress = (step + 0.5 + 0.5 * np.sinh(since_middle) / np.sinh(omega * period / 2)) * period
    com = on_path(progress, sway)
    rows = {"t": t, "game_time": t + 100, "robot": "left-2", "team": "Test", "model": "nao0"}
    rows |= {"x": com.real, "y": com.imag, "z": height + 0.1, "qx": 0.0, "qy": 0.0}
    rows |= {"com_x": com.real, "com_y": com.imag, "com_z": height}
    rows["yaw"] = np.angle(np.exp(1j * (2.5 + turn * t)))
    for name, sign in (("left", 1), ("right", -1)):
        swinging = side != sign
        at = on_path((step + 0.5 - swinging * np.cos(np.pi * part)) * period, sign * half_width)
        lift = 0.01 + 0.03 * swinging * np.sin(np.pi * part)
        rows |= {f"{name}_foot_x": at.real, f"{name}_foot_y": at.imag, f"{name}_foot_z": lift}
    return table("robots", rows | columns)


@pytest.fixture(scope="session")
def walker():
    return _walker


@pytest.fixture(scope="session")
def as_log():
    return lambda robots: Log("made.log", "0" * 64, "simspark", table("ball"), robots)
