from story import Story

from assistant.life.controls import Controls

HOUR = 3600


def told(**options):
    story = Story(**options)
    story.types(0, "My interview is at 3.")
    return story


def test_it_asks_afterwards_and_only_once_across_restarts():
    story = told()
    story.restarts(20, 24 * HOUR)
    story.restarts(24 * HOUR + 100, HOUR)
    story.until(25 * HOUR + 200)
    assert [reason for _, reason in story.unprompted()] == ["follow_up", "greeting"]
    assert story.texts("say", reason="follow_up") == ["Welcome back.", "How did your interview go?"]


def test_it_does_not_ask_beforehand_or_a_week_later():
    story = told()
    story.restarts(20, 5 * HOUR)
    story.restarts(5 * HOUR + 100, 7 * 24 * HOUR)
    story.until(173 * HOUR + 200)
    assert {reason for _, reason in story.unprompted()} == {"greeting"}


def test_someone_who_was_away_for_it_is_asked_on_their_return():
    story = Story()
    story.types(0, "My interview is at 9:15.")
    story.looks(600, "away")
    story.looks(2700, "neutral")
    story.until(2800)
    assert story.unprompted()[-1] == (2701, "follow_up")


def test_it_can_be_switched_off():
    story = told(off=frozenset({"follow-ups"}))
    story.restarts(20, 24 * HOUR)
    story.until(24 * HOUR + 100)
    assert [reason for _, reason in story.unprompted()] == ["greeting"]


def test_forgetting_the_words_forgets_the_follow_up():
    story = told()
    story.until(10)
    life = story.stage.life
    Controls(story.home, life.record, life.memory, life.wall, life.witness).forget("interview")
    story.restarts(20, 24 * HOUR)
    story.until(24 * HOUR + 100)
    assert not story.of("say", reason="follow_up")
    assert not any(b"interview" in file.read_bytes() for file in story.home.iterdir())
