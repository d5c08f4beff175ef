import socket

import pytest

from pitchfit.errors import PitchfitError
from pitchfit.servers.framing import Connection, ConnectionLost, NoAnswer


@pytest.fixture
def ends():
    ours, theirs = socket.socketpair()
    with Connection(ours, "the peer", timeout=0.05) as connection, theirs:
        yield connection, theirs


def test_a_message_goes_after_its_length(ends):
    connection, peer = ends
    connection.send(b"(syn)")
    assert peer.recv(99) == b"\0\0\0\5(syn)"


def test_messages_survive_being_split_joined_and_late(ends):
    connection, peer = ends
    peer.sendall(b"\0\0\0\1a\0\0\0\0\0\0\0\3b")
    assert [connection.receive(), connection.receive()] == [b"a", b""]
    with pytest.raises(NoAnswer, match="the peer sent nothing"):
        connection.receive()
    peer.sendall(b"cd")
    assert connection.receive() == b"bcd"


def test_a_close_within_a_message_is_a_lost_connection(ends):
    connection, peer = ends
    peer.sendall(b"\0\0\0\3b")
    peer.close()
    with pytest.raises(ConnectionLost, match="lost the connection to the peer"):
        connection.receive()


def test_another_protocol_is_named(ends):
    connection, peer = ends
    peer.sendall(b"HTTP/1.1 400 Bad Request")
    with pytest.raises(PitchfitError, match="does not speak this protocol"):
        connection.receive()
