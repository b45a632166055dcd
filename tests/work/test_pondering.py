import pytest
from jobs import Desk, plans

from assistant.models.request import Request
from assistant.work.pondering import ponder


def run(desk, words="Think hard about moving to Leeds"):
    return desk.run(ponder(words, desk.context))


def test_it_grows_three_ways_and_keeps_calls_back_to_sum_up_from_the_leaves(tmp_path):
    desk = Desk(tmp_path, plans())
    outcome = run(desk)
    root, *nodes = desk.state["nodes"]
    assert [node["direction"] for node in nodes[:3]] == ["context", "alternatives", "detail"]
    assert len(desk.of(Request)) == desk.state["calls"] <= 20
    assert all(node["summary"] in desk.of(Request)[-1].messages[-1]["content"] for node in nodes[:3])
    assert all(node["summary"] for node in nodes[:3])
    assert outcome.text == root["summary"]


@pytest.mark.parametrize(
    ("words", "limit", "mode", "nodes"),
    [
        ("Think quickly about moving", "hurry quickly", "fast", 13),
        ("Think hard about moving", "hurry quickly", "default", 15),
        ("Think thoroughly about moving", "no_hurry thoroughly", "thorough", 40),
    ],
)
def test_the_words_choose_how_far_it_goes(tmp_path, words, limit, mode, nodes):
    desk = Desk(tmp_path, plans(limits=[limit]))
    run(desk, words)
    assert (desk.state["mode"], len(desk.state["nodes"])) == (mode, nodes)


@pytest.mark.parametrize("budget", [300, 900, 2000])
def test_a_capped_ponder_answers_within_its_tokens(tmp_path, budget):
    ideas = plans(limits=[f"most_tokens {budget} tokens"])
    desk = Desk(tmp_path, lambda r: ideas(r) if r.schema else ideas(r)[:-1] + " and so on" * 20 + ".")
    assert run(desk, f"Ponder moving, in under {budget} tokens").ok
    assert desk.state["tokens"] <= desk.state["most_tokens"] == budget


def test_a_fast_ponder_on_a_slow_model_answers_within_a_minute(tmp_path):
    desk = Desk(tmp_path, plans(limits=["hurry quickly"]), pace=8)
    assert run(desk, "Think quickly about moving").ok
    assert desk.now <= 60


def test_when_the_model_fails_it_answers_from_what_it_has(tmp_path):
    replies = iter(["{}", "Rents are lower.", "York is near."])
    outcome = run(Desk(tmp_path, lambda _: next(replies, None)))
    assert outcome.text == "I had to stop early. So far: Rents are lower. York is near."


def test_with_nothing_at_all_it_says_why(tmp_path):
    outcome = run(Desk(tmp_path))
    assert (outcome.ok, outcome.text) == (False, "I couldn't think that through. The model is down.")


@pytest.mark.parametrize("pace", [3, 6, 9, 11, 14, 25])
def test_a_fast_ponder_keeps_back_time_for_a_last_call_that_is_three_times_as_slow(tmp_path, pace):
    def reply(request):
        desk.now += 2 * pace * ("Conclusion first" in request.messages[0]["content"])
        return plans(limits=["hurry quickly"])(request)

    desk = Desk(tmp_path, reply, pace=pace)
    assert run(desk, "Think quickly about moving").ok
    assert desk.now <= 60
