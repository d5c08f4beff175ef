"""`record-agent`, on the real rcsssmj."""

import lzma
import threading

from pitchfit.recording.agents import record_routine, record_through_proxy
from pitchfit.robot.identification.identify import identify_robot
from pitchfit.servers.process import LOOPBACK, free_ports
from pitchfit.servers.rcsssmj.launch import local_server


def test_the_proxy_records_what_the_agent_itself_saw_and_the_routine_shows_no_change(tmp_path):
    own, tapped = tmp_path / "own.log.xz", tmp_path / "tapped.log.xz"
    listening, (port,) = threading.Event(), free_ports(1)
    with local_server() as server:
        arguments = tapped, (LOOPBACK, server.agent_port), port, None, lambda _: listening.set()
        (proxy := threading.Thread(target=record_through_proxy, args=arguments)).start()
        assert listening.wait(30)
        seconds = record_routine(own, (LOOPBACK, port), "T1", 6, 0, lambda _: None)
        proxy.join()
    assert seconds >= 6
    lines, passed = (lzma.decompress(path.read_bytes()).splitlines() for path in (own, tapped))
    for direction in (b"<", b">"):
        sent = [line for line in lines if line.startswith(direction)]
        assert [line for line in passed if line.startswith(direction)][: len(sent)] == sent
    found = identify_robot([tapped])
    assert not found.has_changed
    assert found.joints["Left_Knee_Pitch"]["armature"].value is not None
