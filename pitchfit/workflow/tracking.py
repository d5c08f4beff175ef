"""MLflow runs that survive DVC's temporary folders and parallel experiments."""

import os
import subprocess
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock

from pitchfit import __version__, files

if TYPE_CHECKING:
    from mlflow import MlflowClient


def store_folder() -> Path:
    """`.mlflow/` of the real project, even from the temporary copy that an experiment runs in."""
    return Path(os.environ.get("DVC_ROOT", ".")).resolve() / ".mlflow"


def tracking_uri() -> str:
    """The user's `MLFLOW_TRACKING_URI`, or the project's own database, created on first use."""
    os.environ.setdefault("MLFLOW_DISABLE_TELEMETRY", "true")
    os.environ.setdefault("MLFLOW_LOGGING_LEVEL", "WARNING")
    if uri := os.environ.get("MLFLOW_TRACKING_URI"):
        return uri
    database = store_folder() / "mlflow.db"
    with _store_lock():
        if not database.exists():
            from mlflow import MlflowClient

            # Built aside, because a half-migrated database stays broken.
            with files.atomic_path(database) as temporary:
                client = MlflowClient(f"sqlite:///{temporary}")
                client.search_registered_models()
    return f"sqlite:///{database}"


def _store_lock() -> FileLock:
    store_folder().mkdir(parents=True, exist_ok=True)
    return FileLock(store_folder() / "lock")


@dataclass(frozen=True)
class Run:
    client: "MlflowClient"
    id: str

    def log_params(self, params: Mapping[str, Any]) -> None:
        from mlflow.entities import Param

        flat = [Param(key, str(value)) for key, value in flatten(params).items()]
        self.client.log_batch(self.id, params=flat)

    def log_metrics(self, metrics: Mapping[str, Any], step: int = 0) -> None:
        from mlflow.entities import Metric

        now = int(time.time() * 1000)
        numbers = {key: value for key, value in flatten(metrics).items() if value is not None}
        batch = [Metric(key, float(value), now, step) for key, value in numbers.items()]
        self.client.log_batch(self.id, metrics=batch)

    def log_file(self, path: Path) -> None:
        if path.is_dir():
            self.client.log_artifacts(self.id, str(path), path.name)
        else:
            self.client.log_artifact(self.id, str(path))

    def register(self, name: str, path: Path) -> None:
        """Log `path`, and make it the next version of the registered model `name`."""
        from mlflow.exceptions import MlflowException

        self.log_file(path)
        source = f"{self.client.get_run(self.id).info.artifact_uri}/{path.name}"
        with _store_lock():
            try:
                self.client.create_registered_model(name)
            except MlflowException as error:
                if error.error_code != "RESOURCE_ALREADY_EXISTS":
                    raise
            self.client.create_model_version(name, source, run_id=self.id)


@contextmanager
def tracked(experiment: str, name: str, resume_id: str | None = None) -> Iterator[Run]:
    """A run that ends as FINISHED, FAILED or KILLED. `resume_id` reopens one, if it is there."""
    uri = tracking_uri()
    from mlflow import MlflowClient

    client = MlflowClient(uri, uri)
    if resume_id and _reopen(client, resume_id):
        run = Run(client, resume_id)
    else:
        created = client.create_run(_experiment_id(client, experiment), run_name=name, tags=_tags())
        run = Run(client, created.info.run_id)
    status = "FAILED"
    try:
        yield run
        status = "FINISHED"
    except KeyboardInterrupt:
        status = "KILLED"
        raise
    finally:
        client.set_terminated(run.id, status)


def flatten(nested: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in nested.items():
        if isinstance(value, Mapping):
            flat |= flatten(value, f"{prefix}{key}.")
        else:
            flat[f"{prefix}{key}"] = value
    return flat


def _reopen(client: "MlflowClient", run_id: str) -> bool:
    from mlflow.exceptions import MlflowException

    try:
        client.update_run(run_id, status="RUNNING")
    except MlflowException:
        return False
    return True


def _experiment_id(client: "MlflowClient", name: str) -> str:
    with _store_lock():
        if found := client.get_experiment_by_name(name):
            if found.lifecycle_stage == "deleted":
                client.restore_experiment(found.experiment_id)
            return str(found.experiment_id)
        # A tracking server stores artifacts itself; otherwise they need an absolute place.
        on_server = not client.tracking_uri.startswith(("sqlite", "postgres", "mysql", "mssql"))
        location = None if on_server else (store_folder() / "artifacts" / name).as_uri()
        return str(client.create_experiment(name, location))


def _tags() -> dict[str, str]:
    tags = {
        "pitchfit.version": __version__,
        "mlflow.source.git.commit": _git("rev-parse", "--verify", "--quiet", "HEAD"),
        "dvc.experiment": os.environ.get("DVC_EXP_NAME", ""),
    }
    return {key: value for key, value in tags.items() if value}


def _git(*arguments: str) -> str:
    try:
        done = subprocess.run(["git", *arguments], capture_output=True, text=True, check=False)
    except OSError:
        return ""
    return done.stdout.strip()
