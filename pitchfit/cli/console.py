"""Results go to standard output; progress and warnings go to standard error."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console

# Markup is off because users' text (team and file names) passes through these.
out = Console(markup=False, highlight=False, emoji=False)
err = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


def warn(message: str) -> None:
    err.print(f"warning: {message}", style="yellow")


@contextmanager
def progress() -> Iterator[Callable[[str], None]]:
    """Yield a function that says what is being done: a spinner on a terminal, else a line each."""
    from rich.text import Text

    if err.is_terminal:
        with err.status("") as status:
            yield lambda step: status.update(Text(step))
    else:
        yield err.print


@contextmanager
def stoppable() -> Iterator[None]:
    """Within the block SIGTERM acts as Ctrl-C does, so that what was recorded is kept."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
