"""Run a command until standard input closes: `python guard.py FOLDER COMMAND...`.

Whoever starts this holds the other end of that pipe. However it dies, even by SIGKILL, the system
closes the pipe, and the command is ended and its working folder removed. Only the standard
library is imported, to start quickly.
"""

import os
import shutil
import signal
import subprocess
import sys
import threading

GRACE_SECONDS = 3


def main(folder: str, command: list[str]) -> int:
    try:
        child = subprocess.Popen(command, stdin=subprocess.DEVNULL, cwd=folder)
    except OSError as error:
        print(f"cannot run {command[0]}: {error.strerror}", file=sys.stderr)
        return 127
    abandoned = threading.Event()

    def stop() -> None:
        # On SIGINT a server closes its log properly.
        child.send_signal(signal.SIGINT if os.name == "posix" else signal.SIGTERM)
        timer = threading.Timer(GRACE_SECONDS, child.kill)
        timer.daemon = True
        timer.start()

    def watch() -> None:
        while os.read(0, 1):
            pass
        abandoned.set()
        stop()

    signal.signal(signal.SIGTERM, lambda *_: stop())
    threading.Thread(target=watch, daemon=True).start()
    code = child.wait()
    if abandoned.is_set():
        shutil.rmtree(folder, ignore_errors=True)
    return code if code >= 0 else 128 - code


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], sys.argv[2:]))
