"""Small logs of every format, written from known motion."""

import numpy as np

MODES = "BeforeKickOff KickOff_Left KickOff_Right PlayOn"
NAO_KILOGRAMS = [1.2171, 0.05, 0.35, *2 * [0.07, 0.15, 0.035, 0.2]]
NAO_KILOGRAMS += 2 * [0.09, 0.125, 0.275, 0.225, 0.125, 0.2]
RIGHT_FOOT, LEFT_FOOT = 16, 22


def roll(frames=12):
    return [(round(0.125 * i, 3), round(-0.05 * i, 3), 0.042) for i in range(frames)]


def slt(place, spell="{:g}".format):
    if place is None:
        return ""
    return f"(SLT 1 0 0 0 0 1 0 0 0 0 1 0 {' '.join(map(spell, place))} 1)"


def nao(parts, full, unum=7, spell="{:g}".format):
    """`parts` has a place for each of the 23 bodies."""
    meshes = {0: "naobody1", RIGHT_FOOT: "rfoot", LEFT_FOOT: "lfoot"}
    nodes = ""
    for index, place in enumerate(parts):
        mesh = f" StaticMesh (load models/{meshes.get(index, 'limb')}.obj)"
        mesh += f"(resetMaterials matNum{unum} matLeft)"
        nodes += f"(nd {'TRF ' * full}{slt(place, spell)}(nd{mesh * full}))"
    return f"(nd{f' TRF {slt((0, 0, 0))}' * full}{nodes})"


def standing(x=0.0):
    return [(x, 0.01 * index, 0.4 - 0.015 * index) for index in range(23)]


def spark_line(time, ball, full=False, fields="", robots="", mode=3, spell="{:g}".format):
    state = f"(time {time:g})" if time is not None else ""
    if full:
        state = f"(FieldLength 30)(BallRadius 0.042)(play_modes {MODES}){state}(play_mode {mode})"
        scene = f"(RSG 0 1)((nd TRF {slt((9, 9, 9))}(nd Light))(nd TRF {slt(ball, spell)}"
        scene += "(nd StaticMesh (load models/soccerball.obj)))"
    else:
        scene = f"(RDS 0 1)((nd(nd))(nd {slt(ball, spell)}(nd StaticMesh))"
    return f"({state}{fields}){scene}{robots})\n"


def simspark(balls=None, times=None, team=None, spell="{:g}".format):
    balls = balls or roll()
    times = times or [0.04 * (i + 1) for i in range(len(balls))]
    return "".join(
        spark_line(
            time,
            ball,
            full=i == 0,
            fields=f"(team_left {team})" if team and i == 0 else "",
            robots=nao(standing(0.01 * i), i == 0) if team else "",
            spell=spell,
        )
        for i, (time, ball) in enumerate(zip(times, balls, strict=True))
    )


def rcsssmj(balls=None):
    lines = ""
    for i, (x, y, z) in enumerate(balls or roll()):
        pose = f"(SLT 0.0 1.0 0.0 0.0 -1.0 0.0 0.0 0.0 0.0 0.0 1.0 0.0 {x} {y} {z} 1.0000)"
        full = f"full(nd TRF{slt((0, 0, 0))}(nd DSC(ball)(nd TRF{pose}(nd SMN))))"
        scene = f"diff(nd(nd(nd TRF{pose}(nd))))" if i else full
        field = f"((ge 1 0)(GoalWidth 2)(GoalDepth 7)(BallRadius 0.11)(play_modes {MODES}))"
        lines += f"((RSMP 1 0)((gt 1 0){0.04 * (i + 1):.2f})((sg 1 0){scene})"
        lines += f"((gs 1 0)(time 0.0)(play_mode 3)){field * (i == 0)})\n"
    return lines


def sphere(balls=None):
    lines = f"(Init (FieldLength 40)(BallRadius 0.111)(play_modes {MODES}))\n"
    for i, (x, y, z) in enumerate(balls or roll()):
        lines += f"(Info (time {0.15 * i:g})(play_mode 3)(team_left Reds)"
        lines += f"(P (s 1)(id 4)(pos 1 2 0.22))(B (pos {x} {y} {z})))\n"
    return lines


def replay(balls=None):
    lines = 'RPL 3D 1\nEP {"log_step": 40,"BallRadius": 0.042}\nT Reds Blues #0000ff #ff0000\n'
    for i, (x, y, z) in enumerate(balls or roll()):
        lines += f"S {0.04 * i:g} PlayOn 0 0\nb {x} {y} {z} -1 0 0 0\n"
        lines += f"{'l 4' if i else 'L 4 0'} 0x0 1 2 0.38 1 0 0 0 (j 0 0)\n"
    return lines


def rcg(balls=None, cycles=None):
    balls = balls or roll()
    lines = "ULG5\n(server_param (ball_decay 0.94)(ball_size 0.085)(simulator_step 100))\n"
    lines += "(playmode 1 play_on)\n(team 1 Reds null 0 0)\n"
    for cycle, (x, y, _) in zip(cycles or range(1, len(balls) + 1), balls, strict=True):
        lines += f"(show {cycle} ((b) {x} {y} 0 0) ((l 4) 0 0x1 1 2 0 0 90 0 (v h 90))"
        lines += " ((r 1) 0 0 3 -37 0 0 0 0 (v h 90)))\n"
    return lines


def agent(balls=None, eye=(1.0, -1.0, 0.5)):
    """A SimSpark agent at `eye` that faces +x and sees every flag."""

    def polar(place):
        x, y, z = np.subtract(place, eye)
        angles = np.degrees([np.arctan2(y, x), np.arctan2(z, np.hypot(x, y))])
        return f"(pol {np.linalg.norm([x, y, z]):.2f} {angles[0]:.2f} {angles[1]:.2f})"

    flags = {"F1": (10, 0), "F2": (-10, 0), "G1": (1.05, 0.8), "G2": (-1.05, 0.8)}
    seen = "".join(
        f"({name}{side} {polar((x, *place))})"
        for name, place in flags.items()
        for side, x in (("L", -15), ("R", 15))
    )
    return "".join(
        f"< (time (now {5 + 0.02 * i:.2f}))(GS (t {0.02 * i:.2f})(pm PlayOn))"
        f"(See {seen}(B {polar(ball)}))\n> (syn)\n"
        for i, ball in enumerate(balls or [(x + 3, y, z) for x, y, z in roll()])
    )


def throw(fps=60, seconds=2.0, noise=0.0):
    """t, x, y and z of a ball let go at 1.22 m, which bounces with e_n 0.75."""
    t = np.arange(0, seconds, 1 / fps)
    z = np.zeros_like(t)
    start, height, speed = 0.0, 1.2, 0.0
    while start < seconds:
        flight = (speed + np.sqrt(speed**2 + 2 * 9.81 * height)) / 9.81
        since = t[t >= start] - start
        z[t >= start] = height + speed * since - 9.81 / 2 * since**2
        start, height, speed = start + flight, 0.0, 0.75 * (9.81 * flight - speed)
    jitter = noise * np.random.default_rng(0).normal(size=(3, len(t)))
    return t, 0.8 * t + jitter[0], 0.3 * t + jitter[1], z + 0.02 + jitter[2]


def sheet(header, *columns, separator=","):
    """A column can be one text for every row."""
    rows = max(len(column) for column in columns if not isinstance(column, str))
    filled = [[column] * rows if isinstance(column, str) else column for column in columns]
    lines = (
        separator.join(f"{cell:.6f}" if isinstance(cell, float) else str(cell) for cell in row)
        for row in zip(*filled, strict=True)
    )
    return "\n".join([header, *lines]).lstrip("\n") + "\n"


WRITERS = {
    "simspark": simspark,
    "rcsssmj": rcsssmj,
    "simspark-sphere": sphere,
    "rpl3d": replay,
    "rcg": rcg,
}
