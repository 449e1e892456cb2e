import pytest
from hypothesis import settings

from support import armlattice, copy_sample

settings.register_profile("quick", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("quick")


@pytest.fixture
def sample(tmp_path):
    return copy_sample(tmp_path)


@pytest.fixture(scope="session")
def park_run(tmp_path_factory):
    """The results and what was printed. Its users are in the xdist group "park2018"."""
    folder = tmp_path_factory.mktemp("with spaces") / "a b"
    folder.mkdir()
    return folder / "results", armlattice(folder, "run", "--paper", "park2018", "--no-book").stdout
