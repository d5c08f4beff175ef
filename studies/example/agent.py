"""A small agent for rcssservermj: a T1 that stands, and kicks once at the kick-off.

It knows nothing of pitchfit, and stands in for yours. Usage: python agent.py kick.ini PORT
"""

import configparser
import socket
import sys

CYCLE = 0.02
JOINTS = {
    **{"left_hip": "lle1", "left_knee": "lle4", "left_ankle": "lle5"},
    **{"right_hip": "rle1", "right_knee": "rle4", "right_ankle": "rle5"},
}
HELD = {
    **dict.fromkeys(["he1", "he2", "te1", "lle2", "lle3", "lle6", "rle2", "rle3", "rle6"], 0),
    **dict.fromkeys(["lae1", "lae3", "lae4", "rae1", "rae3", "rae4"], 0),
    **{"lae2": -80, "rae2": 80},
}


def pose_at(settings: configparser.ConfigParser, seconds: float | None) -> dict[str, float]:
    """The legs' angles in degrees, that long after the kick-off."""
    pose = {name: settings.getfloat("stand", name) for name in JOINTS}
    for keyframe in ("lift", "strike") if seconds is not None else ():
        if (seconds := seconds - settings.getfloat(keyframe, "seconds")) < 0:
            return {name: settings.getfloat(keyframe, name, fallback=pose[name]) for name in pose}
    return pose


def main(path: str, port: int) -> None:
    settings = configparser.ConfigParser(inline_comment_prefixes=";")
    settings.read(path)
    gains = f"{settings.getfloat('motors', 'kp')} {settings.getfloat('motors', 'kd')}"
    server = socket.create_connection(("127.0.0.1", port))
    server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    stream, seconds = server.makefile("rb"), None

    def send(message: str) -> None:
        server.sendall(len(message).to_bytes(4, "big") + message.encode())

    send("(init T1 Example 9)")
    while length := stream.read(4):
        perception = stream.read(int.from_bytes(length, "big"))
        if seconds is not None:
            seconds += CYCLE
        elif b"(pm KickOff_Left)" in perception:
            seconds = 0.0
        legs = {JOINTS[name]: angle for name, angle in pose_at(settings, seconds).items()}
        send("".join(f"({motor} {angle} 0 {gains} 0)" for motor, angle in (HELD | legs).items()))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
