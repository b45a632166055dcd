"""What the record gives back to the page and to the transcript."""

from contextlib import closing, contextmanager
from datetime import UTC, datetime

import pytest
from lived import Lived

from assistant.conversation.owed import shown
from assistant.life.life import Life
from assistant.record.export import transcript
from assistant.record.home import Home

NOW = datetime(2027, 1, 4, 9, 0, 0, 500_000, tzinfo=UTC)


@contextmanager
def opened(path):
    with Home(path, lambda: NOW) as home, closing(Life(home, None, lambda: NOW, lambda job: job())) as life:
        yield life


def test_the_sources_of_an_answer_outlast_a_restart_but_not_their_erasure(tmp_path):
    with opened(tmp_path) as life:
        life.heard("My sister is a nurse", spoken=False)
        [memory] = life.memory.recent()
        grounds = shown([memory])
        life.observe({"type": "say", "utterance": 1, "reason": "reply", "text": "In a hospital.", **grounds})
    assert (tmp_path / "record.jsonl").read_text().count("nurse") == 1
    with opened(tmp_path) as life:
        assert life.recent_talk()[-1]["sources"] == grounds["sources"]
        life.memory.delete(memory.id)
        assert "sources" not in life.recent_talk()[-1]


@pytest.mark.parametrize(
    ("kind", "content", "line"),
    [
        ("say", {"text": "Well?", "reason": "follow_up", "utterance": 3}, "Pipeup (following up): Well?"),
        ("did", {"text": "No list", "action": "x", "outcome": "failed"}, "Action: No list (not done)"),
        ("kept", {"id": 4, "what": "item"}, "Kept for later: an item on a list"),
        ("state", {"state": "awake", "why": "turn", "dreamed": 1.5}, "Now: awake"),
        ("steered", {"name": "quiet_hours", "value": ""}, "You used a control: quiet hours, set to none"),
        ("recalled", {"ids": [1, 2]}, "Looked up: 2 memories"),
        ("off the record", {"on": True}, "Off the record: began"),
        ("clock", {"jumped": -3600}, "The clock jumped: 60 minutes back"),
        ("call", {"tool": "read", "arguments": {"path": "a.txt"}, "expects": {}}, "Used a tool: read, a.txt"),
        ("facts", {"text": "Learned: You row."}, "Noted: You row."),
    ],
)
def test_the_transcript_names_no_field(tmp_path, kind, content, line):
    with Lived(tmp_path) as life:
        life.witness("world", kind, content)
    assert [*transcript(tmp_path)][-1] == f"09:00:00  {line}\n"
