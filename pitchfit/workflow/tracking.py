"""MLflow runs that survive DVC's temporary folders, parallel experiments and a stopped server."""

import subprocess
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pitchfit import __version__
from pitchfit.workflow import outbox
from pitchfit.workflow.stage import experiment_name, say
from pitchfit.workflow.store import Unreachable, connect, store_errors, users_uri
from pitchfit.workflow.store import store_folder as store_folder
from pitchfit.workflow.store import tracking_uri as tracking_uri

if TYPE_CHECKING:
    from mlflow import MlflowClient

EXPERIMENT_TAG = "dvc.experiment"
RETRY_SECONDS = 30
_KEPT = "Runs are kept in .mlflow/outbox, and the next command that reaches it sends them"


class Run:
    def __init__(self, pending: outbox.Pending) -> None:
        self._pending = pending
        self._failed_at: float | None = None

    @property
    def id(self) -> str:
        """What `tracked` takes to resume this run."""
        return self._pending.id

    @cached_property
    def client(self) -> "MlflowClient":
        with store_errors():
            return connect()

    def log_params(self, params: Mapping[str, Any]) -> None:
        self._log("params", values={key: str(value) for key, value in flatten(params).items()})

    def log_metrics(self, metrics: Mapping[str, Any], step: int = 0) -> None:
        numbers = {key: float(x) for key, x in flatten(metrics).items() if x is not None}
        self._log("metrics", values=numbers, step=step, time=outbox.now())

    def log_file(self, path: Path) -> None:
        self._log("files", path)

    def register(self, name: str, path: Path, tags: Mapping[str, Any] | None = None) -> None:
        """Log `path`, and make it the next version of the registered model `name`."""
        self.log_file(path)
        given = flatten({**(tags or {}), EXPERIMENT_TAG: experiment_name()})
        texts = {key: str(value) for key, value in given.items() if value is not None}
        self._log("version", path, name=name, tags=texts)

    def _log(self, kind: str, attached: Path | None = None, **content: Any) -> None:
        self._pending.add(kind, attached, **content)
        is_due = self._failed_at is None or time.monotonic() > self._failed_at + RETRY_SECONDS
        if is_due or kind == "end":
            self._send(catching_up=self._failed_at is not None)

    def _send(self, catching_up: bool) -> None:
        try:
            if catching_up:
                outbox.send_abandoned(self.client)
            self._pending.send(self.client)
        except Unreachable as error:
            if self._failed_at is None:
                say(f"warning: {error}. {_KEPT}.")
            self._failed_at = time.monotonic()
        else:
            self._failed_at = None


@contextmanager
def tracked(experiment: str, name: str, resume_id: str | None = None) -> Iterator[Run]:
    """A run that ends as FINISHED, FAILED or KILLED. `resume_id` reopens one, if it is there."""
    with outbox.new_run(experiment, name, _tags(), resume_id) as pending:
        run, status = Run(pending), "FAILED"
        try:
            run._send(catching_up=True)
        except BaseException:
            pending.discard()
            raise
        try:
            yield run
            status = "FINISHED"
        except KeyboardInterrupt:
            status = "KILLED"
            raise
        finally:
            run._log("end", status=status, time=outbox.now())


def catch_up() -> None:
    """Send the runs that are waiting, and warn now if the user's store does not answer."""
    if not (users_uri() or outbox.waiting()):
        return
    try:
        with store_errors():
            client = connect()
            client.search_experiments(max_results=1)
        if sent := outbox.send_abandoned(client):
            say(f"sent MLflow {sent} waiting run{'s' * (sent > 1)}")
    except Unreachable as error:
        say(f"warning: {error}. {_KEPT}.")


def told_apart(name: str) -> str:
    """A run's name, with its DVC experiment or else the time."""
    return f"{name}, {experiment_name() or time.strftime('%Y-%m-%d %H:%M:%S')}"


def flatten(nested: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in nested.items():
        if isinstance(value, Mapping):
            flat |= flatten(value, f"{prefix}{key}.")
        else:
            flat[f"{prefix}{key}"] = value
    return flat


def _tags() -> dict[str, str]:
    tags = {
        "pitchfit.version": __version__,
        "mlflow.source.git.commit": git_commit(),
        EXPERIMENT_TAG: experiment_name() or "",
    }
    return {key: value for key, value in tags.items() if value}


def git_commit() -> str:
    """Of the project in this folder; empty if it has none."""
    command = ["git", "rev-parse", "--verify", "--quiet", "HEAD"]
    try:
        done = subprocess.run(command, capture_output=True, text=True, check=False)
    except OSError:
        return ""
    return done.stdout.strip()
