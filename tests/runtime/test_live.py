"""What must hold across a restart in one process."""

from contextlib import closing
from types import SimpleNamespace

import pytest

from assistant.life.life import Life
from assistant.messages import Problem
from assistant.record.home import Home
from assistant.runtime.live import Live, wall


def test_a_speaker_that_loads_after_the_voice_was_switched_off_is_silent():
    live, speaker = Live(), SimpleNamespace(silent=False)
    live.choose("silent", True)
    live.use_speaker(speaker)
    assert speaker.silent


def test_an_erasure_during_a_restart_is_refused_whole(tmp_path):
    with Home(tmp_path) as home, closing(Life(home, None, wall, lambda job: job())) as life:
        (live := Live()).use_life(life)
        life.heard("My locker is blue.", spoken=False)
        live.restart()
        with pytest.raises(Problem, match="erased nothing"):
            live.controls.forget("locker")
        assert live.controls.matching("locker")["entries"] == 1
