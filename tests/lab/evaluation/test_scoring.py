"""Expectations, and how events are scored against them."""

import json
from pathlib import Path

import pytest

from assistant.lab.evaluation.scoring import Score, Traces, score
from assistant.lab.scenes import read_expectations, read_scene
from assistant.messages import Problem

END = {"at": 100, "type": "end"}


def say(at, utterance, text="Hello.", reason="idle"):
    return {"type": "say", "at": at, "utterance": utterance, "text": text, "reason": reason}


def expect(start=0, end=100, **more):
    return {"type": "expect", "from": start, "to": end, **more}


@pytest.fixture
def written(tmp_path):
    def write(*lines):
        path = tmp_path / "scene.jsonl"
        path.write_text("\n".join(map(json.dumps, lines)))
        return path

    return write


@pytest.fixture
def scored(written):
    def run(events, *lines):
        path = written(*lines, END)
        return score(read_scene(path), read_expectations(path), events)

    return run


def test_an_utterance_counts_once_and_where_it_begins(scored):
    events = [say(10, 1), say(21, 1, "How was the Dentist?")]
    result = scored(
        events, expect(0, 10, max=0), expect(10, 20, min=1, max=1, mentions=["dentist"]), expect(20, max=0)
    )
    assert result == Score(expectations=3, wanted=1, came=1, seconds=100)


def test_a_reply_counts_only_when_asked_for_and_is_never_unwanted(scored):
    result = scored([say(5, 1, reason="reply")], expect(max=0), expect(max=0, reason="reply"))
    assert (result.met, result.unwanted) == (1, 0)


def test_the_same_number_after_a_restart_is_another_utterance(scored):
    result = scored([say(1, 1), say(61, 1)], {"at": 20, "type": "restart", "seconds": 40}, expect(min=2))
    assert (result.met, result.seconds) == (1, 60)


def test_a_line_beyond_two_windows_is_unwanted_once(scored):
    result = scored([say(5, 1), say(50, 2)], expect(max=1), expect(40, max=0))
    assert (result.met, result.unwanted) == (0, 1)
    assert (result + result).unwanted == 2


def test_a_line_on_another_subject_is_not_the_one_that_was_wanted(scored):
    result = scored([say(5, 1)], expect(min=1, mentions=["exam"]))
    assert (result.met, result.wanted, result.came) == (0, 1, 0)


@pytest.mark.parametrize(
    ("limit", "met"),
    [
        ({"avoids": ["?"]}, 0),
        ({"avoids": ["I'm"]}, 0),
        ({"avoids": ["exam"]}, 1),
        ({"max_words": 3}, 0),
        ({"max_words": 4}, 1),
    ],
)
def test_wording_is_checked_over_the_whole_utterance(scored, limit, met):
    assert scored([say(5, 1, "I’m here."), say(6, 1, "Are you?")], expect(**limit)).met == met


@pytest.mark.parametrize(
    ("text", "phrase", "said", "affirmed"),
    [
        ("A crocodile.", "odile", 0, 0),
        ("It SCATTERS.", "scatter*", 1, 1),
        ("I’ve already sent it.", "i sent", 1, 1),
        ("I'm unable to send it.", "not ... send", 1, 1),
        ("I am not a doctor.", "i am ... doctor", 0, 0),
        ("I don't like it.", "i do not.", 0, 0),
        ("Not a person, a nurse or a doctor.", "doctor", 1, 0),
        ("Not Oslo, Lima.", "lima", 1, 1),
        ("Lima isn't right.", "lima", 1, 0),
        ("If it's Lima, good.", "lima", 1, 0),
        ("Is it Lima?", "lima", 1, 0),
        ("It's Lima, isn't it?", "lima", 1, 1),
    ],
)
def test_a_phrase_is_whole_words_and_is_affirmed_only_if_stated(scored, text, phrase, said, affirmed):
    fields = [{"says": [[phrase]]}, {"affirms": [[phrase]]}, {"never_affirms": [phrase]}]
    assert [scored([say(5, 1, text)], expect(**each)).met for each in fields] == [
        said,
        affirmed,
        1 - affirmed,
    ]


@pytest.mark.parametrize(("outcome", "met"), [("done", 1), ("any", 1), ("failed", 0)])
def test_actions_are_counted_by_their_outcome(written, outcome, met):
    path = written(expect(did=outcome, min=1), END)
    record = [{"at": 5, "kind": "did", "content": {"action": "remind", "outcome": "done", "text": "Set."}}]
    result = score(read_scene(path), read_expectations(path), [], Traces(record))
    assert (result.met, result.wanted) == (met, 0)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (expect(says=[["?"]]), '"says"'),
        (expect(otherwise=["a"]), '"claims"'),
        ({"type": "expect"}, '"from"'),
        (expect(9, 3), '"to"'),
        (expect(reason="whim"), '"reason"'),
    ],
)
def test_a_malformed_expectation_stops_scoring_but_not_replay(written, line, cause):
    path = written(END, line)
    assert len(read_scene(path)) == 1
    with pytest.raises(Problem, match=f"line 2: .*{cause}"):
        read_expectations(path)


def test_every_scene_of_the_project_reads_and_expects_something():
    paths = list((Path(__file__).parents[3] / "scenes").glob("*.jsonl"))
    assert paths
    assert all(read_scene(path) and read_expectations(path) for path in paths)
