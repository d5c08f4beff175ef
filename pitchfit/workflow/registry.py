"""The versions that exports register: promoting one, and fetching one by its `models:/` address."""

import atexit
import re
import shutil
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pitchfit.documents import suggestion
from pitchfit.errors import PitchfitError
from pitchfit.workflow import outbox, store
from pitchfit.workflow.tracking import EXPERIMENT_TAG

if TYPE_CHECKING:
    from mlflow import MlflowClient

_ADDRESS = re.compile(r"models:/(?P<name>[^/@]+)(?:@(?P<alias>[\w-]+)|/(?P<number>\d+))")


def promote(name: str, version: int | None = None, alias: str = "champion") -> int:
    """Point `alias` at a version; by default, the newest that a workspace run exported."""
    with store.store_errors():
        client = _client()
        versions = _versions(client, name)
        if version is None:
            own = (n for n, each in versions.items() if not _is_experiment(client, each))
            if (version := next(own, None)) is None:
                raise PitchfitError(
                    f"only experiments have exported {name}; choose one of {_listed(versions)} "
                    "with --version"
                )
        _numbered(versions, name, version)
        client.set_registered_model_alias(name, alias, str(version))
    return version


def fetch(address: str) -> Path:
    """A copy of the file that `address` names, which lasts as long as this process."""
    if not (match := _ADDRESS.fullmatch(address)):
        raise PitchfitError(f"{address}: write models:/PROFILE@ALIAS or models:/PROFILE/VERSION")
    name, alias = match["name"], match["alias"]
    with store.store_errors():
        client = _client()
        versions = _versions(client, name)
        aliases = client.get_registered_model(name).aliases
        if alias and alias not in aliases:
            mend = suggestion(alias, aliases) or f"; run `pitchfit promote {name} --alias {alias}`"
            raise PitchfitError(f"{address}: no version of {name} is called {alias}{mend}")
        version = _numbered(versions, name, int(aliases[alias] if alias else match["number"]))
        from mlflow.artifacts import download_artifacts

        folder = tempfile.mkdtemp(prefix="pitchfit-")
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        download_artifacts(version.source, dst_path=folder, tracking_uri=client.tracking_uri)
    for path in Path(folder).rglob("*"):
        if path.is_file():
            return path
    raise PitchfitError(f"{address}: its file is no longer at {version.source}")


def _client() -> "MlflowClient":
    if not store.users_uri() and not store.store_folder().is_dir():
        raise PitchfitError(
            "no model is registered in this folder; go to the project and run `pitchfit run`, "
            "or set MLFLOW_TRACKING_URI"
        )
    client = store.connect()
    outbox.send_abandoned(client)
    return client


def _versions(client: "MlflowClient", name: str) -> dict[int, Any]:
    """By number, the newest first."""
    names = [model.name for model in client.search_registered_models(max_results=1000)]
    if name not in names:
        mend = suggestion(name, names) or (f"; there are {', '.join(names)}" if names else "")
        raise PitchfitError(f"no export has registered a model called {name}{mend}")
    found = client.search_model_versions(f'name = "{name}"', order_by=["version_number DESC"])
    return {int(version.version): version for version in found}


def _numbered(versions: dict[int, Any], name: str, number: int) -> Any:
    if number not in versions:
        raise PitchfitError(f"{name} has no version {number}; it has {_listed(versions)}")
    return versions[number]


def _listed(versions: dict[int, Any]) -> str:
    return ", ".join(map(str, sorted(versions))) or "none"


def _is_experiment(client: "MlflowClient", version: Any) -> bool:
    return bool(version.run_id) and EXPERIMENT_TAG in client.get_run(version.run_id).data.tags
