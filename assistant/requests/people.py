"""Whether a turn asks for a fact about someone whom the user has told of.

By its words alone, "why did Priya leave her job" is like trivia, and the model would make up an answer.
"""

from functools import lru_cache
from pathlib import Path

from assistant.life.life import Life
from assistant.memory.facts import USER
from assistant.memory.recollection import Embed
from assistant.memory.store import Memory
from assistant.remembering.grounding import may_ask
from assistant.safety.crisis import hints_at_danger
from assistant.safety.lexicon import Lexicon
from assistant.safety.likeness import Likeness
from assistant.text.wording import asks, folded, seeks_advice, sentences, terms
from perception.words import words

EXAMPLES = Lexicon(Path(__file__).with_name("people_examples.txt")).entries
_ANYONE = "sam"  # as in the examples
_ENDINGS = ("s", "'s", "")  # of a name
_SURE = 0.5  # a likeness
_LOOKED_AT = 5  # memories
_MOST_WORDS = 24  # a longer turn may tell as much as it asks
_LONGEST_LABEL = 30  # characters, of a speaker's name before a colon


def asks_about_someone(life: Life, text: str) -> bool:
    if seeks_advice(text) or not (people := _named(life, text)):
        return False
    # Without a question mark, "does she drive" is known for a question by its pronoun.
    asking = may_ask(text) or may_ask(_renamed(text, people, "she"))
    return asking and _like_asking(life, text, people)


def only_asks(life: Life, text: str) -> bool:
    """Whether it opens with its question, and so tells nothing that should be remembered."""
    return len(sentences(text)) == 1 and asks(_renamed(text, _named(life, text), "she"))


def may_be_more_than_a_question(life: Life, text: str) -> bool:
    """Such as "why did Dave hit me". The model must see it, and a quotation would be no reply."""
    people = _named(life, text)
    return bool(people) and (hints_at_danger(text) or not _like_asking(life, text, people))


def _like_asking(life: Life, text: str, people: set[str]) -> bool:
    return _likeness(life.embed)(_renamed(text, people, _ANYONE))[0] >= _SURE


def _named(life: Life, text: str) -> set[str]:
    if not (life.embed and life.remembers) or len(text.split()) > _MOST_WORDS:
        return set()
    row = {*words(folded(text))}
    with life.carefully():
        return {each for each in _people(life.memory, text) if row & {each + end for end in _ENDINGS}}
    return set()


def _people(memory: Memory, text: str) -> set[str]:
    """The names of those whom the closest memories are about, or who speak in them, in lower case."""
    found = [each for each, _ in memory.closest(text, _LOOKED_AT)]
    ids = [each.id for each in memory.family([each.id for each in found])]
    subjects = [fact.about for fact in memory.facts.current(ids) if fact.about != USER]
    speakers = [each.text[:_LONGEST_LABEL].rpartition(": ")[0] for each in found if each.trust == "user"]
    return {*terms(" ".join(each for each in (*subjects, *speakers) if each.istitle()))}


def _renamed(text: str, people: set[str], name: str) -> str:
    forms = {each + ending: name + "s" * bool(ending) for ending in _ENDINGS for each in people}
    return " ".join(forms.get(word, word) for word in words(folded(text)))


@lru_cache(maxsize=1)
def _likeness(embed: Embed) -> Likeness:
    return Likeness(embed, EXAMPLES, ["recall"])
