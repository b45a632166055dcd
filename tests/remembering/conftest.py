import pytest

from assistant.models.embedder import Embedder


@pytest.fixture(scope="session")
def embed():
    return Embedder(lambda *_: None)
