import pytest
from reference import Reference
from session import Session


@pytest.fixture
def session(tmp_path):
    return Session(tmp_path)


@pytest.fixture(scope="session")
def reference(tmp_path_factory):
    weft = Session(tmp_path_factory.mktemp("help")).weft
    return Reference(weft("help", "--all", "--format", "markdown"))
