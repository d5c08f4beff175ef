"""The client, against a scripted server on loopback."""

import socket
import threading
import time
import warnings
from contextlib import suppress

import pytest

from pitchfit.errors import PitchfitError
from pitchfit.gamebots import Pose
from pitchfit.servers.usarsim import Client, NoReplyError, SpawnOrderWarning

NFO = b"NFO {Gametype BotDeathMatch} {Level DM-Soccer} {TimeLimit 0}\r\n"
SPAWN = b"INIT {ClassName USARBot.SoccerBall}{Name SB}{Location 0,0,-0.04}\r\n"


class ScriptedServer:
    """Sends `packets` to each client, then keeps what the client says."""

    def __init__(self, packets, hang_up):
        self.packets, self.hang_up = packets, hang_up
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.listener.settimeout(0.02)
        self.port = self.listener.getsockname()[1]
        self.received, self.threads, self.stopping = [], [], False
        self.accepting = threading.Thread(target=self.accept)
        self.accepting.start()

    def accept(self):
        while not self.stopping:
            with suppress(TimeoutError):
                client, _ = self.listener.accept()
                self.received.append(bytearray())
                self.threads.append(
                    threading.Thread(target=self.talk, args=(client, self.received[-1]))
                )
                self.threads[-1].start()

    def talk(self, client, received):
        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        with client, suppress(OSError):
            for packet in self.packets:
                client.sendall(packet)
                time.sleep(0.001)
            if self.hang_up:
                client.shutdown(socket.SHUT_WR)
            while data := client.recv(4096):
                received += data

    def stop(self):
        self.stopping = True
        for thread in [self.accepting, *self.threads]:
            thread.join()
        self.listener.close()
        return self.received


@pytest.fixture
def scripted():
    servers = []

    def start(*packets, hang_up=False):
        servers.append(ScriptedServer(packets, hang_up))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ([], SPAWN),
        (["--name", ""], b"INIT {ClassName USARBot.SoccerBall}{Location 0,0,-0.04}\r\n"),
        (["--z-up"], b"INIT {ClassName USARBot.SoccerBall}{Name SB}{Location 0,0,0.04}\r\n"),
        (["--location", "-1.50, 2e-5,-0"], SPAWN + b"SETBALL {Location -1.5,0.00002,0}\r\n"),
        (["--kick", "B"], SPAWN + b"SETBALL {Kick B}\r\n"),
        (["--kick", "B", "--speed", "1.5"], SPAWN + b"SETBALL {Kick B}{Speed 1.5}\r\n"),
        (
            ["--location", "10,0,-0.04", "--kick", "Y", "--speed", "3"],
            SPAWN + b"SETBALL {Location 10,0,-0.04}\r\nSETBALL {Kick Y}{Speed 3}\r\n",
        ),
    ],
)
def test_the_manuals_commands_arrive_byte_for_byte(cli, scripted, options, expected):
    server = scripted(NFO, b"STA {Battery 1200}\r\n" * 200)
    assert cli("usarsim", "ball", "--host", "127.0.0.1", "--port", server.port, *options).code == 0
    assert server.stop() == [expected]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--kick", "R"], "Y (yellow) or B (blue)"),
        (["--kick", "Y}{Speed 9"], "Y (yellow) or B (blue)"),
        *[(["--kick", "Y", "--speed", s], "from 1 to 3") for s in ("0", "0.99", "3.01", "nan")],
        (["--speed", "2"], "needs a kick"),
        *[(["--name", name], "one word") for name in ("a}", "{a", "a\r\nb", "a\n", "a b", "bål")],
        *[(["--location", at], "three numbers") for at in ("1,2", "1,2,3,4", "1,2,inf", "")],
        (["--watch", "-1"], "0 or more"),
        (["--timeout", "0"], "above 0"),
    ],
)
def test_bad_input_is_refused_before_connecting(cli, scripted, options, cause):
    server = scripted(NFO)
    outcome = cli("usarsim", "ball", "--port", server.port, *options)
    assert outcome.code == 1
    assert cause in outcome.err
    assert server.stop() == []


def test_replies_may_be_split_or_joined_anywhere(scripted):
    stream = (
        NFO
        + b"SEN {Time 1.5} {Type GroundTruth} {Name SB} {Location 1.00,-2.00,-0.04} "
        + b"{Orientation 0.00,6.28,1.00}\r\nSTA {Battery 3}\r\n"
    )
    joined = b"SEN{type groundtruth}{name SB location 3,4,5}\nSEN {Type GPS}\r\n"
    server = scripted(*(bytes([byte]) for byte in stream), joined)
    with Client(port=server.port) as client:
        ball = client.spawn_ball()
        assert ball.next_pose() == Pose("SB", 1.5, (1, -2, -0.04), (0, 6.28, 1))
        assert ball.next_pose() == Pose("SB", None, (3, 4, 5), None)


def test_a_silent_server_times_out_and_is_sent_nothing(scripted):
    server = scripted(b"NFO {Gametype")
    with pytest.raises(NoReplyError, match=r"no NFO greeting within 0\.05 s"):
        Client(port=server.port, timeout=0.05).spawn_ball()
    assert not any(server.stop())


def test_chatter_does_not_put_off_the_time_out(scripted):
    server = scripted(NFO, *[b"STA {Battery 3}\r\n"] * 300)
    with Client(port=server.port) as client:
        ball = client.spawn_ball()
        ball.connection.timeout = 0.05
        with pytest.raises(NoReplyError, match="no GroundTruth pose"):
            ball.next_pose()


@pytest.mark.parametrize(
    ("packets", "cause"),
    [([b"220 mail ready\r\n"], "not a USARSim server"), ([NFO], "closed the connection")],
)
def test_a_wrong_or_departed_server_is_named(scripted, packets, cause):
    server = scripted(*packets, hang_up=True)
    with Client(port=server.port) as client, pytest.raises(PitchfitError, match=cause):
        client.spawn_ball().next_pose()


def test_a_refused_connection_names_the_address(cli):
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        port = bound.getsockname()[1]
        outcome = cli("usarsim", "ball", "--port", port)
    assert outcome.code == 1
    assert f"cannot connect to 127.0.0.1:{port}" in outcome.err


def test_only_a_robot_spawned_before_the_ball_is_warned_of(scripted):
    server = scripted(NFO)
    with Client(port=server.port) as client:
        with pytest.warns(SpawnOrderWarning, match="will not see it"):
            client.spawn_robot("USARBot.ERS", "early", (1, 0, -0.2))
        client.spawn_ball()
        with warnings.catch_warnings(action="error"):
            client.spawn_robot("USARBot.ERS", None, (1, 0, -0.2))
    assert server.stop() == [
        b"INIT {ClassName USARBot.ERS}{Name early}{Location 1,0,-0.2}\r\n",
        SPAWN,
        b"INIT {ClassName USARBot.ERS}{Location 1,0,-0.2}\r\n",
    ]
