"""Whether a turn asks for a fact about someone whom the user has told of.

By its words alone, "why did Priya leave her job" is like trivia, and the model would make up an answer.
"""

from functools import lru_cache
from pathlib import Path

from assistant.life.life import Life
from assistant.memory.facts import USER
from assistant.memory.recollection import Embed, Recollection
from assistant.memory.store import Memory
from assistant.remembering.grounding import may_ask
from assistant.safety.lexicon import Lexicon
from assistant.safety.likeness import Likeness
from assistant.text.wording import folded, terms
from perception.words import words

_EXAMPLES = Lexicon(Path(__file__).with_name("people_examples.txt")).entries
_ANYONE = "sam"  # as in the examples
_SURE = 0.5  # a likeness
_LOOKED_AT = 5  # memories
_MOST_WORDS = 24  # a longer turn may tell as much as it asks
_LONGEST_LABEL = 30  # characters, of a speaker's name before a colon


def asks_about_someone(life: Life, text: str) -> bool:
    if not (life.embed and life.remembers) or len(text.split()) > _MOST_WORDS:
        return False
    with life.carefully():
        people = named_in(life.memory, [each for each, _ in life.memory.closest(text, _LOOKED_AT)])
        if (anonymous := _renamed(text, people, _ANYONE)) == _renamed(text, set(), _ANYONE):
            return False
        # Without a question mark, "does she drive" is known for a question by its pronoun.
        asks = may_ask(text) or may_ask(_renamed(text, people, "she"))
        return asks and _likeness(life.embed)(anonymous)[0] >= _SURE
    return False


def named_in(memory: Memory, found: list[Recollection]) -> set[str]:
    """The names of those whom these memories are about, or who speak in them, in lower case."""
    ids = [each.id for each in memory.family([each.id for each in found])]
    subjects = [fact.about for fact in memory.facts.current(ids) if fact.about != USER]
    speakers = [each.text[:_LONGEST_LABEL].rpartition(": ")[0] for each in found if each.trust == "user"]
    return {*terms(" ".join(each for each in (*subjects, *speakers) if each.istitle()))}


def _renamed(text: str, people: set[str], name: str) -> str:
    forms = {each + ending: name + "s" * bool(ending) for ending in ("s", "'s", "") for each in people}
    return " ".join(forms.get(word, word) for word in words(folded(text)))


@lru_cache(maxsize=1)
def _likeness(embed: Embed) -> Likeness:
    return Likeness(embed, _EXAMPLES, ["recall"])
