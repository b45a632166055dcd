from story import Story

from assistant.messages import Steer


def saddened(*turns, at=300, until=400, **options):
    story = Story(**options)
    story.looks(0, "neutral")
    for number, text in enumerate(turns):
        story.types(0.5 + 10 * number, text)
    story.looks(at, "sad")
    story.until(until)
    return story


def test_a_request_for_quiet_is_read_back_and_kept_without_the_model():
    story = saddened("Please leave me alone for ten minutes.", until=590)
    assert story.texts("say") == ["Okay, I'll stay quiet until 9:10 am."]
    assert not [request for request in story.model.requests if not request.background]
    assert [line["why"] for line in story.of("held")] == ["you asked for quiet"]


def test_the_quiet_ends_by_itself():
    story = saddened("Please leave me alone for ten minutes.", at=100, until=700)
    assert [reason for _, reason in story.unprompted()] == ["expression"]


def test_it_outlives_a_restart_and_questions_are_still_answered():
    story = Story("say: Paris.")
    story.types(0, "Be quiet for an hour.")
    story.restarts(20, 600)
    story.types(700, "What is the capital of France?")
    story.until(3000)
    assert not story.unprompted()
    assert story.texts("say")[-1] == "Paris."


def test_a_question_beside_the_request_is_answered_too():
    story = Story("say: France is", "say: Paris.")  # the model overlooks the request
    story.types(0, "Be quiet for an hour. But first, what is the capital of France?")
    story.until(20)
    assert story.texts("say") == ["Okay, I'll stay quiet until 10:00 am.", "Paris."]


def test_a_mention_of_quiet_is_not_a_request():
    assert saddened("The office is so quiet today.").of("say", reason="expression")


def test_it_does_not_promise_quiet_that_it_cannot_keep():
    story = saddened("Be quiet for an hour.", at=1, until=5, off=frozenset({"initiative"}))
    assert "can't" in story.texts("say")[0]


def test_quiet_hours_run_across_midnight():
    story = saddened(quiet_hours="22:00-9:10", until=700)
    assert [(round(at, -1), reason) for at, reason in story.unprompted()] == [(600, "expression")]


def test_the_slider_runs_from_never_to_soon():
    firsts = []
    for level in 0, 0.5, 0.6, 1:
        story = Story(initiative=level)
        story.types(0, "Hello.")
        story.until(1000)
        firsts.append(story.unprompted()[:1])
    never, usual, forward, chatty = firsts
    assert never == usual == []
    assert 60 < chatty[0][0] < 120 < 300 < forward[0][0]


def test_the_slider_is_kept_and_shown():
    story = Story()
    story.post(0, Steer, "initiative", 0.0)
    story.restarts(10, 600)
    story.until(700)
    assert not story.unprompted()
    assert story.of("manner")[-1]["initiative"] == 0


def test_not_now_stops_the_line_and_makes_that_kind_rarer_but_not_for_good():
    story = Story()
    story.types(0, "Hello.")
    story.looks(10, "neutral")
    story.looks(100, "sad")
    story.post(175.3, Steer, "not_now")
    story.looks(200, "neutral")
    for at in 2500, 20_000:
        story.looks(at - 300, "neutral")
        story.looks(at, "sad")
        story.looks(at + 100, "neutral")
    story.until(20_100)
    first, again = story.of("say", reason="expression")
    assert story.of("cut")
    assert story.unprompted()[1][0] > 175 + 900
    assert again["at"] > 20_000
    assert first["because"]["score"] >= first["because"]["threshold"]


def test_an_answered_remark_makes_its_kind_more_welcome():
    scores = []
    for answers_at in 130, 300:
        story = Story()
        story.types(0, "Hello.")
        story.looks(10, "neutral")
        story.looks(100, "sad")
        story.types(answers_at, "Yes, a little.")
        story.looks(310, "neutral")
        story.types(3900, "Back to it.")
        story.looks(4000, "fear")
        story.until(4100)
        scores.append(story.of("say", reason="expression")[-1]["because"]["score"])
    assert scores[0] > scores[1]
