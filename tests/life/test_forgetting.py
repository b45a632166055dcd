"""A part that keeps the user's words, and is not registered with the forgetter, fails here."""

import gc
from contextlib import contextmanager
from types import FunctionType, ModuleType

from asker import Asker

from assistant.life.controls import Controls
from assistant.messages import Forgetting

WORD = "marzipan"


def paths_to_the_word(root, outside):
    """Follows every reference from the loop, short of code and of the test's own objects."""
    seen, found, waiting = {id(each) for each in outside}, [], [(root, "")]
    while waiting:
        thing, path = waiting.pop()
        if id(thing) in seen or isinstance(thing, type | ModuleType):
            continue
        seen.add(id(thing))
        if isinstance(thing, str) and WORD in thing:
            found.append(path)
        parts = (thing.__closure__ or ()) if isinstance(thing, FunctionType) else gc.get_referents(thing)
        parts = [*parts, *thing] if isinstance(thing, dict) else parts  # gc skips keys that are text
        waiting += [(each, f"{path} > {type(thing).__name__}") for each in parts]
    return found


def test_nothing_in_the_loop_keeps_their_words():
    story = Asker()
    story.ask(f"I have an interview about {WORD} at 3.", f"say: Good luck with the {WORD}.\nthought: {WORD}")
    story.ask(f"{WORD} means im bored", f'do: means("says", "{WORD}", "{WORD}")')
    story.ask(f"Add {WORD} to my {WORD} list.")
    story.ask(f"Think hard about {WORD}.")
    story.ask(f"Remind me about {WORD} in 1 minute.")
    story.says(story.stage.now + 90, f"and then there was the {WORD}")
    story.until(story.stage.now + 100)
    story.ask(f"dont let me forget the {WORD}", f'do: remind("", "{WORD}")')
    outside = story, story.model, story.events, story.stage
    assert paths_to_the_word(story.stage.loop, outside)

    @contextmanager
    def forgetting():
        story.stage.loop.handle(Forgetting(story.stage.now, done=False))
        assert paths_to_the_word(story.stage.loop, outside) == []
        yield

    life = story.stage.life
    assert Controls(story.home, life.record, life.memory, life.wall, life.witness, forgetting).forget(WORD)
