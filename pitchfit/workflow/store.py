"""Where MLflow keeps a project's runs: its own database, or the user's `MLFLOW_TRACKING_URI`."""

import os
import re
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote, urlsplit
from urllib.request import url2pathname

from filelock import FileLock

from pitchfit import files
from pitchfit.errors import PitchfitError

if TYPE_CHECKING:
    from mlflow import MlflowClient

MODEL_FOLDER = "model"
"""Of a run's artifacts. MLflow downloads a version only if its source is a folder."""
_DATABASES = ("sqlite", "postgresql", "mysql", "mssql")
_SETTINGS = {
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "MLFLOW_LOGGING_LEVEL": "WARNING",
    "MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR": "false",
    "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT": "true",
    # Left alone, MLflow tries a stopped server again for four minutes, in silence.
    "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "0",
    "MLFLOW_HTTP_REQUEST_TIMEOUT": "5",
}
_LOCATIONS = (
    ("experiments", "artifact_location"),
    ("runs", "artifact_uri"),
    ("model_versions", "source"),
    ("model_versions", "storage_location"),
)


class Unreachable(PitchfitError):
    """The store cannot be used now, and may well be later."""


def store_folder() -> Path:
    """`.mlflow/` of the real project, even from a subfolder or an experiment's temporary copy."""
    here = Path(os.environ.get("DVC_ROOT", ".")).resolve()
    places = () if (here / ".mlflow").is_dir() else (here, *here.parents)
    projects = (p for p in places if (p / "dvc.yaml").is_file() and (p / "params.yaml").is_file())
    return next(projects, here) / ".mlflow"


def users_uri() -> str | None:
    uri = os.environ.get("MLFLOW_TRACKING_URI")
    if uri and urlsplit(uri).scheme in ("", "file") and uri != "databricks":
        raise PitchfitError(
            f"MLFLOW_TRACKING_URI is {uri}, and MLflow no longer keeps runs in a plain folder; "
            "give http://HOST:PORT or sqlite:///FILE, or unset it to use the project's own store"
        )
    return uri or None


def tracking_uri() -> str:
    """The user's `MLFLOW_TRACKING_URI`, or the project's own database, created on first use."""
    for name, value in _SETTINGS.items():
        os.environ.setdefault(name, value)
    if uri := users_uri():
        return uri
    database = store_folder() / "mlflow.db"
    files.check_folder(database.parent)
    database.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(store_folder() / "lock"):
        if database.exists():
            _follow_move(database)
        else:
            from mlflow import MlflowClient

            # Built aside, because a half-migrated database stays broken.
            with files.atomic_path(database) as temporary:
                MlflowClient(_sqlite(temporary), _sqlite(temporary)).search_registered_models()
    return _sqlite(database)


def is_database(uri: str) -> bool:
    return uri.startswith(_DATABASES)


def connect() -> "MlflowClient":
    """Call it, and use the client, within `store_errors`."""
    uri = tracking_uri()
    from mlflow import MlflowClient

    if is_database(uri) and not uri.startswith("sqlite"):
        from sqlalchemy import create_engine

        # MLflow would try again for minutes.
        create_engine(uri).connect().close()
    return MlflowClient(uri, uri)


@contextmanager
def store_errors() -> Iterator[None]:
    """Turn the store's failures into one message each."""
    try:
        yield
    except PitchfitError:
        raise
    except Exception as error:  # each kind of store and of artifact storage has its own
        # Without any password that the address holds.
        name = re.sub(r"//[^/]*@", "//", users_uri() or _sqlite(store_folder() / "mlflow.db"))
        text = str(error).strip()
        if "out-of-date database schema" in text:
            raise PitchfitError(
                f"the MLflow store {name} was made by another version of MLflow; keep a copy of "
                f"it, and run `mlflow db upgrade {name}`"
            ) from error
        if "API request to" in text:
            raise Unreachable(f"the MLflow server at {name} does not answer") from error
        cause = text.splitlines()[0][:200] if text else type(error).__name__
        is_refusal = getattr(error, "error_code", None) == "INVALID_PARAMETER_VALUE"
        kind = PitchfitError if is_refusal else Unreachable
        raise kind(f"the MLflow store {name} failed: {cause}") from error


def _sqlite(path: Path) -> str:
    return f"sqlite:///{quote(str(path))}"


def _follow_move(database: Path) -> None:
    """MLflow stores absolute places, so point those of a moved or copied project at this one."""
    here = (database.parent / "artifacts").as_uri()
    try:
        with closing(sqlite3.connect(database, timeout=60)) as store, store:
            for table, column in _LOCATIONS:
                for row, old in store.execute(f"SELECT rowid, {column} FROM {table}").fetchall():
                    new = re.sub(r"^file:.*/\.mlflow/artifacts(?=/)", here, old or "")
                    if table == "runs":
                        _bring(_local(old or ""), _local(new))
                    if table == "model_versions" and new.startswith(here):
                        new = _as_folder(new)
                    if old and new != old:
                        store.execute(
                            f"UPDATE {table} SET {column} = ? WHERE rowid = ?", (new, row)
                        )
    except sqlite3.Error as error:
        raise PitchfitError(f"cannot open the MLflow store {database}: {error}") from error


def _bring(old: Path, new: Path) -> None:
    """The first release went on writing to a project's old path."""
    if old != new and old.is_dir() and not new.exists():
        shutil.copytree(old, new)


def _as_folder(source: str) -> str:
    """The first release registered the file itself."""
    if not (path := _local(source)).is_file():
        return source
    files.write_bytes(path.parent / MODEL_FOLDER / path.name, files.read_bytes(path))
    return f"{source.rpartition('/')[0]}/{MODEL_FOLDER}"


def _local(uri: str) -> Path:
    return Path(url2pathname(urlsplit(uri).path))
