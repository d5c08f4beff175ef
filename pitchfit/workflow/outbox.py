"""Runs on their way to MLflow. All is written here first, so a stopped server loses nothing.

A run is a folder: `run.json`, and a numbered file for each entry that has not been sent yet.
"""

import json
import shutil
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock, Timeout

from pitchfit import files
from pitchfit.documents import read_json_object
from pitchfit.errors import PitchfitError
from pitchfit.workflow import store
from pitchfit.workflow.stage import say

if TYPE_CHECKING:
    from mlflow import MlflowClient

KEY_TAG = "pitchfit.key"
"""Finds a run again that was begun offline, or whose creation was never acknowledged."""


def now() -> int:
    return int(time.time() * 1000)


def waiting() -> list[Path]:
    """The runs for the store in use, oldest first. A server's never go to the project's own."""
    return sorted(path.parent for path in _folder().glob("*/run.json"))


def _folder() -> Path:
    return store.store_folder() / "outbox" / ("elsewhere" if store.users_uri() else "own")


def send_abandoned(client: "MlflowClient") -> int:
    """Send, and count, the waiting runs that no living process is writing."""
    sent = 0
    for folder in waiting():
        with suppress(Timeout), FileLock(folder.with_suffix(".lock"), timeout=0):
            if folder.is_dir():
                run = Pending(folder)
                run.send(client)
                if folder.is_dir():
                    run.add("end", status="KILLED", time=now())
                    run.send(client)
                sent += 1
            folder.with_suffix(".lock").unlink(missing_ok=True)
    return sent


@contextmanager
def new_run(
    experiment: str, name: str, tags: dict[str, str], resume_id: str | None
) -> Iterator["Pending"]:
    folder = _folder() / f"{time.time_ns()}-{uuid.uuid4().hex[:8]}"
    files.check_folder(folder)
    folder.mkdir(parents=True)
    with FileLock(folder.with_suffix(".lock")):
        head = {"format": 1, "experiment": experiment, "name": name, "tags": tags, "time": now()}
        head |= {"key": resume_id or uuid.uuid4().hex, "id": None}
        files.write_text(folder / "run.json", json.dumps(head))
        try:
            yield Pending(folder)
        finally:
            folder.with_suffix(".lock").unlink(missing_ok=True)


class Pending:
    def __init__(self, folder: Path) -> None:
        self.folder, self._head = folder, read_json_object(folder / "run.json")
        self._count = max((int(path.stem) for path in self._entries()), default=0)

    @property
    def id(self) -> str:
        """MLflow's, or until it has given one, the key that finds the run later."""
        return str(self._head["id"] or self._head["key"])

    def add(self, kind: str, attached: Path | None = None, **content: Any) -> None:
        self._count += 1
        place = self.folder / f"{self._count:09}"
        if attached:
            for path in attached.rglob("*") if attached.is_dir() else [attached]:
                if path.is_file():
                    copy = place / path.relative_to(attached.parent)
                    files.write_bytes(copy, files.read_bytes(path))
        files.write_text(place.with_suffix(".json"), json.dumps({"kind": kind, **content}))

    def send(self, client: "MlflowClient") -> None:
        """Each entry may be sent twice without harm. Once the run has ended, its folder goes."""
        if not self._head["id"]:
            with store.store_errors():
                self._head["id"] = self._open(client)
            files.write_text(self.folder / "run.json", json.dumps(self._head))
        for path in self._entries():
            entry = json.loads(files.read_text(path))
            try:
                with store.store_errors():
                    self._deliver(client, entry, path.with_suffix(""))
            except store.Unreachable:
                raise
            except PitchfitError as refusal:
                say(f"warning: {refusal}; the rest of the run is kept")
            path.unlink()
            shutil.rmtree(path.with_suffix(""), ignore_errors=True)
            if entry["kind"] == "end":
                self.discard()

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    def _entries(self) -> list[Path]:
        return sorted(self.folder.glob("[0-9]*.json"))

    def _open(self, client: "MlflowClient") -> str:
        head, experiment = self._head, _experiment_id(client, self._head["experiment"])
        for query in (f"attributes.run_id = '{self.id}'", f"tags.`{KEY_TAG}` = '{self.id}'"):
            for run in client.search_runs([experiment], query):
                client.update_run(run.info.run_id, status="RUNNING")
                return str(run.info.run_id)
        tags = head["tags"] | {KEY_TAG: self.id}
        return str(client.create_run(experiment, head["time"], tags, head["name"]).info.run_id)

    def _deliver(self, client: "MlflowClient", entry: dict[str, Any], attached: Path) -> None:
        from mlflow.entities import Metric, Param

        match entry["kind"]:
            case "params":
                client.log_batch(self.id, params=[Param(*pair) for pair in entry["values"].items()])
            case "metrics":
                when = entry["time"], entry["step"]
                client.log_batch(self.id, [Metric(*p, *when) for p in entry["values"].items()])
            case "files":
                client.log_artifacts(self.id, str(attached))
            case "version":
                client.log_artifacts(self.id, str(attached), store.MODEL_FOLDER)
                self._register(client, entry["name"], entry["tags"])
            case "end":
                client.set_terminated(self.id, entry["status"], entry["time"])

    def _register(self, client: "MlflowClient", name: str, tags: dict[str, str]) -> None:
        with _unless_it_exists():
            client.create_registered_model(name)
        if not any(v.name == name for v in client.search_model_versions(f"run_id = '{self.id}'")):
            source = f"{client.get_run(self.id).info.artifact_uri}/{store.MODEL_FOLDER}"
            client.create_model_version(name, source, self.id, tags)


def _experiment_id(client: "MlflowClient", name: str) -> str:
    if not client.get_experiment_by_name(name):
        # A tracking server stores artifacts itself; otherwise they need an absolute place.
        own = (store.store_folder() / "artifacts" / name).as_uri()
        with _unless_it_exists():
            client.create_experiment(name, own if store.is_database(client.tracking_uri) else None)
    found = client.get_experiment_by_name(name)
    if found.lifecycle_stage == "deleted":
        client.restore_experiment(found.experiment_id)
    # Without this, MLflow's view opens on its page for tracing language models.
    if "mlflow.experimentKind" not in found.tags:
        kind = ("mlflow.experimentKind", "custom_model_development")
        client.set_experiment_tag(found.experiment_id, *kind)
    return str(found.experiment_id)


@contextmanager
def _unless_it_exists() -> Iterator[None]:
    from mlflow.exceptions import MlflowException

    try:
        yield
    except MlflowException as error:
        if error.error_code != "RESOURCE_ALREADY_EXISTS":
            raise
