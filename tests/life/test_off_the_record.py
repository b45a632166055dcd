"""Off the record leaves no word in any file, and says what it has dropped."""

import pytest
from asker import Asker
from lived import holds

from assistant.messages import OffRecord
from assistant.record.verify import verify

WORD = "quokkafern"


def switch(story, off):
    story.post(story.stage.now, OffRecord, off)
    story.until(story.stage.now + 1)


@pytest.mark.parametrize(
    ("said", "written"),
    [
        (f"My sister is called {WORD}.", f"say: Hello, {WORD}.\nthought: {WORD} is a fine name."),
        (f"Remember that my password is {WORD}.", ""),
        (f"My interview is at 3 with {WORD}.", ""),
        (f"Remind me in 1 minute to feed {WORD}.", ""),
        (f"Remind me tomorrow at 10 to feed {WORD}.", ""),
        (f"Add {WORD} to my shopping list.", ""),
        (f"Add eggs to my {WORD} list.", ""),
        (f"Stop me when I say {WORD}.", ""),
        (f"Never use the word {WORD}.", ""),
        (f"Don't bring up {WORD} again.", ""),
        (f"Think hard about {WORD}.", ""),
        (f"{WORD} means im bored", f'do: means("says", "{WORD}", "{WORD}")'),
        (f"Forget what I said about {WORD}.", ""),
        (f"Move it to 4, because of {WORD}.", 'do: move("stretch", "4")'),
    ],
)
def test_nothing_said_off_the_record_is_in_any_file(said, written):
    story = Asker(idle=60)
    story.ask("Remind me at 3 to stretch.")
    switch(story, off=True)
    story.ask(said, *filter(None, [written]))
    story.until(story.stage.now + 150)  # it rings, thinks and sleeps
    assert not holds(story.home, WORD)
    switch(story, off=False)
    story.ask("Hello again.")
    story.restarts(story.stage.now + 150, 1)
    story.until(story.stage.now + 160)
    assert not holds(story.home, WORD) and holds(story.home, "Hello again")
    assert verify(story.home).ok


@pytest.mark.parametrize("on_the_page", [False, True])
def test_a_reminder_set_off_the_record_is_not_dropped_without_a_word(on_the_page):
    story = Asker(initiative=0)
    switch(story, off=True)
    story.ask("Remind me at 3 to stretch.")
    assert story.set and not story.texts("error")
    if on_the_page:
        switch(story, off=False)
    else:
        story.ask("Back on the record.")
    [message] = story.texts("error")
    assert "reminders that you set off the record were not saved" in message and not story.set
    switch(story, off=True)
    story.ask("I like plums.")
    switch(story, off=False)
    assert story.texts("error") == [message]
