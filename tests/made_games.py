"""A small game in the replay format, written from a script whose events are known."""

import numpy as np

HEIGHT, RADIUS, DRAG = 0.35, 0.042, 1.0
SECONDS = 60
KICKS = [(4.0, 4.0), (14.0, 6.0), (24.0, 2.5), (32.0, 9.0)]
"""The time and speed of each of left-9's, all along x."""
BLOCKED_AT, PUT_BACK_AT, GOAL_PAUSE = 14.6, 21.0, 3.0
FALL, CHARGE = (40.0, 46.0), 52.0


def ball_path(t):
    """Along x. The second kick is blocked, and the trainer then moves the ball from a foot."""
    x, speed, path = 0.0, 0.0, []
    for now in np.round(t, 2):
        speed = dict(KICKS).get(now, -0.3 if now == BLOCKED_AT else speed)
        if now == PUT_BACK_AT:
            x, speed = x + 1.0, 0.0
        path.append(x)
        x += speed * (1 - np.exp(-0.04 * DRAG)) / DRAG
        speed *= np.exp(-0.04 * DRAG) * (x < 15.3)
    return np.array(path)


def game(names=("Reds", "Blues"), pace=0.8, every=1):
    """left-4 walks forward at `pace`, falls and thrashes; right-3 walks sideways at 0.3 m/s."""
    t = 0.04 * np.arange(round(SECONDS / 0.04))
    ball = ball_path(t)
    goal = t[np.argmax(ball > 15)]
    restart = goal + GOAL_PAUSE
    ball[t >= restart] = 0.0

    def ball_at(time):
        return ball[round(time / 0.04)]

    stops = [(time + lead, ball_at(time) - 0.15) for time, _ in KICKS for lead in (-1.0, 0.5)]
    kicker = np.interp(t, *zip((0, -1.5), *stops, strict=True))
    kicker[t >= restart] = -3.0
    walked = pace * (t - np.clip(t - FALL[0], 0, FALL[1] - FALL[0]))
    down = (t >= FALL[0]) & (t < FALL[1])
    # It rises to its full height for a moment, twice, before it really stands.
    lying = np.convolve(down & (abs(abs(t - 43) - 1) > 0.2), np.full(5, 0.2), "same")
    lines = [
        "RPL 3D 1",
        'EP {"FieldLength": 30, "FieldWidth": 20, "GoalWidth": 2.1, "BallRadius": 0.042}',
        f"T {names[0]} {names[1]}",
        'PT 0 {"model_type": 0}',
        'PT 1 {"model_type": 4}',
    ]
    for i in range(0, len(t), every):
        mode = "PlayOn" if t[i] > KICKS[0][0] else "KickOff_Left"
        mode = mode if t[i] < goal else "Goal_Left" if t[i] < restart else "KickOff_Right"
        mode = "PlayOn" if t[i] > restart + 2 else mode
        lines += [
            f"S {t[i]:.2f} {mode} {int(t[i] >= goal)} 0",
            f"b {ball[i]:.3f} 0 {RADIUS} 1 0 0 0",
        ]
        turn = walked[i] / 7
        flags = "0x40" if CHARGE <= t[i] < CHARGE + 0.5 else "0x0"
        blocker = (ball_at(BLOCKED_AT) + 0.15, 0.0) if 10 < t[i] < 15.2 else (5.0, 3.0)
        for robot, place, yaw, tipped in (
            ("L 9 1 0x0", (kicker[i], 0.0), 0.0, 0),
            ("L 4 0 0x0", (7 * np.sin(turn) - 7.5, 1 - 7 * np.cos(turn)), turn, lying[i]),
            ("R 3 0 0x0", (12.0, -9 + 0.3 * t[i] if t[i] < 25 else -1.5), np.pi, 0),
            (f"R 5 0 {flags}", blocker if t[i] < CHARGE else (5.0, 11.0), np.pi, 0),
        ):
            halves = np.array([yaw / 2, tipped * np.pi / 4])
            (c, cp), (s, sp) = np.cos(halves), np.sin(halves)
            turned = c * cp, -s * sp, c * sp, s * cp
            pose = [*place, HEIGHT - 0.29 * tipped, *turned]
            lines.append(f"{robot} {' '.join(f'{value:.3f}' for value in pose)}")
    return "\n".join(lines) + "\n"
