"""No test reads or writes the cache of the user who runs it, or sees another test's results."""

from itertools import count
from tempfile import TemporaryDirectory

import pytest

_serials = count()


def pytest_configure(config):
    """Test modules parse proofs as they are imported, which is too early for a fixture."""
    folder, patch = TemporaryDirectory(), pytest.MonkeyPatch()
    patch.setenv("XDG_CACHE_HOME", folder.name)
    patch.setenv("PROOFCHECK_CACHE_DIR", f"{folder.name}/results")
    patch.delenv("GITHUB_WORKSPACE", raising=False)
    config.add_cleanup(folder.cleanup)
    config.add_cleanup(patch.undo)


@pytest.fixture(autouse=True)
def cached_results(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.getbasetemp() / f"results-{next(_serials)}"
    monkeypatch.setenv("PROOFCHECK_CACHE_DIR", str(folder))
    return folder
