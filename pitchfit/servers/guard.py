"""Run a command until standard input closes: `python guard.py FOLDER CWD GRACE COMMAND...`.

Whoever starts this holds the other end of that pipe. However it dies, even by SIGKILL, the system
closes the pipe, and the command is ended, with all that it started, and FOLDER is removed. A byte
on the pipe pauses or resumes the command.

With no arguments it is a nursery, which forks a guard for each request on a socket.
"""

import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress

GRACE_SECONDS = 3
PAUSE, RESUME = b"p", b"r"
_SET_PARENT_DEATH_SIGNAL, _SET_CHILD_SUBREAPER = 1, 36
_POSIX = os.name == "posix"


def main(folder: str, cwd: str, grace: float, command: list[str]) -> int:
    try:
        child = _start(command, cwd) if command else None
    except OSError as error:
        print(f"cannot run {command[0]}: {error.strerror}", file=sys.stderr)
        return 127
    abandoned, stopping = threading.Event(), threading.Event()

    def stop() -> None:
        stopping.set()
        if child and grace and _POSIX:
            # On SIGINT a server closes its log properly.
            _signal(child, signal.SIGINT)
            _signal(child, signal.SIGCONT)
            threading.Event().wait(grace)
        if child:
            _kill_all(child)

    def watch() -> None:
        while order := os.read(0, 1):
            if child and _POSIX:
                _signal(child, signal.SIGSTOP if order == PAUSE else signal.SIGCONT)
        abandoned.set()
        stop()

    signal.signal(signal.SIGTERM, lambda *_: threading.Thread(target=stop, daemon=True).start())
    threading.Thread(target=watch, daemon=True).start()
    code = _wait(child, stopping) if child else int(not stopping.wait())
    if abandoned.is_set():
        _remove(folder)
    return code if code >= 0 else 128 - code


def nurse() -> int:
    """A request is a guard's two streams and a line of JSON. The answer is its exit code."""
    import ctypes  # noqa: F401  This and shutil load once, for all guards.
    import json
    import shutil  # noqa: F401
    import socket

    owner = socket.socket(fileno=os.dup(0))
    with suppress(OSError, ValueError):
        while streams := socket.recv_fds(owner, 1, 2)[1]:
            arguments, environment = json.loads(owner.makefile("rb").readline())
            if not (pid := os.fork()):
                owner.close()
                for stream, number in zip((*streams, streams[1]), range(3), strict=True):
                    os.dup2(stream, number)
                os.environ.update(environment)
                os._exit(_from_arguments(arguments))
            for stream in streams:
                os.close(stream)
            owner.sendall(bytes([os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) % 256]))
    return 0


def _from_arguments(arguments: list[str]) -> int:
    return main(arguments[0], arguments[1], float(arguments[2]), arguments[3:])


def _start(command: list[str], cwd: str) -> subprocess.Popen[bytes]:
    die_with_guard = None
    if sys.platform == "linux":
        import ctypes

        # Orphans become our children, even those that have left the command's session.
        prctl = ctypes.CDLL(None).prctl
        prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        die_with_guard = lambda: prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL, 0, 0, 0)  # noqa: E731
    return subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        cwd=cwd,
        start_new_session=True,
        preexec_fn=die_with_guard,
    )


def _wait(child: subprocess.Popen[bytes], stopping: threading.Event) -> int:
    """The command's exit code, once all that it started has ended too."""
    code = child.wait()
    with suppress(ChildProcessError):
        while _POSIX:
            # A team's start script ends at once, and leaves its agent running.
            if code or stopping.is_set():
                _kill_all(child)
            os.wait()
    return code


def _signal(child: subprocess.Popen[bytes], number: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(child.pid, number)


def _kill_all(child: subprocess.Popen[bytes]) -> None:
    if not _POSIX:
        return child.kill()
    _signal(child, signal.SIGKILL)
    for pid in _children():
        with suppress(ProcessLookupError, PermissionError):
            os.kill(pid, signal.SIGKILL)


def _children() -> list[int]:
    """On Linux, this process's children. As each dies, its own take its place."""
    me, found = os.getpid(), []
    with suppress(OSError), open(f"/proc/{me}/task/{me}/children") as listed:  # noqa: PTH123
        return [int(pid) for pid in listed.read().split()]
    # Not every kernel keeps that list.
    for pid in filter(str.isdigit, os.listdir("/proc") if sys.platform == "linux" else ()):  # noqa: PTH208
        with suppress(OSError), open(f"/proc/{pid}/stat", "rb") as status:  # noqa: PTH123
            if int(status.read().rpartition(b")")[2].split()[1]) == me:
                found.append(int(pid))
    return found


def _remove(folder: str) -> None:
    import shutil

    shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    # Without the interpreter's own tidying up, which would take a fifth of the time.
    os._exit(_from_arguments(sys.argv[1:]) if sys.argv[1:] else nurse())
