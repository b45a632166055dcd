from types import SimpleNamespace

import pytest

from assistant.models import speed


@pytest.mark.parametrize(
    ("scores", "gigabytes", "large"),
    [((900, 60), 16, True), ((300, 60), 16, False), ((900, 20), 16, False), ((900, 60), 8, False)],
    ids=["fast", "many slow cores", "slow memory", "little memory"],
)
def test_the_large_model_is_for_a_computer_that_was_once_measured_fast(
    monkeypatch, tmp_path, scores, gigabytes, large
):
    monkeypatch.setenv("PIPEUP_CACHE", str(tmp_path))
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(total=gigabytes * 1e9))
    monkeypatch.setattr(speed, "measure", [scores].pop)  # a second test would fail
    assert [speed.suits_large(), speed.suits_large()] == [large, large]
