from hypothesis import given
from hypothesis import strategies as st
from story import Story

from assistant.initiative import checks
from assistant.initiative.commitment_kinds import Limit

LONG = "say: Paris is the capital of France, and it has been for a very long time."


def limited(request, *replies, **options):
    story = Story(*replies, **options)
    story.types(0, request)
    story.restarts(10, 10)
    story.says(20, "What is the capital of France?")
    story.until(40)
    return story, [event["text"] for event in story.of("say") if event["at"] > 20]


def test_a_violation_gets_one_rewrite_and_is_never_spoken():
    story, said = limited("Keep your answers under ten words.", LONG, "say: It is Paris.")
    assert said == ["It is Paris."]
    assert story.of("held")[0]["why"] == "it breaks your limit: Use at most 9 words."
    assert story.prompt("user")[-1] == "[Say that again. Use at most 9 words.]"


def test_a_second_violation_is_cut_to_fit():
    story, said = limited("Keep your answers under ten words.", LONG, LONG, "say: Unused.")
    assert said == ["Paris is the capital of France."]
    assert story.model.replies == ["say: Unused."]


def test_no_more_questions():
    _, said = limited("Stop asking me questions.", *["say: Paris. Have you been?"] * 2)
    assert said == ["Paris."]


def test_with_checks_off_it_says_that_it_cannot():
    story, said = limited("Keep your answers under ten words.", LONG, off=frozenset({"checks"}))
    assert "can't" in story.texts("say")[0]
    assert said == [LONG.removeprefix("say: ")]


@given(
    st.lists(st.sampled_from(["well", "buddy", "and", "it,", "fine.", "so?", "Yes!"]), min_size=1).map(
        " ".join
    ),
    st.integers(1, 12),
)
def test_a_mended_line_meets_every_limit(line, most):
    limits = [
        Limit("words", most),
        Limit("questions"),
        Limit("sentences", 2),
        Limit("phrase", phrase="buddy"),
    ]
    assert not checks.broken(checks.mended(line, limits), limits)


def test_a_read_back_is_not_lost_to_a_limit():
    story = Story(LONG, "say: It is Paris.")
    story.types(0, "Keep your answers under ten words.")
    story.types(10, "Remind me in 20 minutes to stir the soup. What is the capital of France?")
    story.until(20)
    assert story.texts("say")[-2:] == [
        "Okay, I'll remind you to stir the soup in 20 minutes.",
        "It is Paris.",
    ]
