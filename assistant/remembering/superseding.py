"""Which older fact a new one replaces.

A small model cannot be asked that, for it answers by chance. It does name well what each of two facts is
about, so code compares those names.
"""

from assistant.memory.facts import Fact
from assistant.memory.recollection import Embed
from assistant.models.request import Request
from assistant.remembering import asking, grounding
from assistant.text.kin import who
from assistant.text.wording import folded, names, stems, terms
from perception.words import words

TASK = "Two notes on a person. Name in a word or two what each is about."
_EXAMPLES = {
    "1. You work at the tax office.\n2. You have started at the library.": (
        "The first is about your job. The second is about your job."
    ),
    "1. You are allergic to bees.\n2. You have switched to piano.": (
        "The first is about your allergy. The second is about your instrument."
    ),
    "1. You drive a van.\n2. You have bought a Kia instead.": (
        "The first is about your vehicle. The second is about your vehicle."
    ),
}
_GRAMMAR = r'root ::= "The first is about " [^.\n]{3,36} ". The second is about " [^.\n]{3,36} "."'
_MOST_TOKENS = 36
_RIVALS = 2  # older facts that are compared with a new one
# Cosines: of two facts where the newer tells of a change, and where it does not; and of their subjects.
_RELATED, _NEARLY_THE_SAME, _SAME_SUBJECT = 0.25, 0.8, 0.62
_ALIKE = 0.6  # of two that end on one thing, as in "You love olives" and "You dislike olives"
_ADDITION = {"also", "too", "another", "second", "both"}
_NO_SUBJECT = {"your", "the", "a", "an", "current", "new", "previous", "old", "former", "recent", "change"}
_ALLERGY = ("allerg", "intoleran")


def rivals(new: Fact, close: list[tuple[Fact, float]]) -> list[Fact]:
    """The older facts that are worth asking about. `close` has their cosines with the new one."""
    changes = grounding.tells_of_change(new.memory.text)
    if _ADDITION.intersection(words(folded(new.memory.text))):
        return []
    chosen = []
    for old, cosine in sorted(close, key=lambda each: -each[1]):
        before, now = old.memory.text, new.memory.text
        if old.memory.moment == new.memory.moment or old.memory.time > new.memory.time:
            continue
        if _other_person(old, new) or (who(before) and who(now) and who(before) != who(now)):
            continue
        alike = cosine >= _NEARLY_THE_SAME or (cosine >= _ALIKE and terms(before)[-1:] == terms(now)[-1:])
        plain = alike and stems(" ".join(names(before))) <= stems(now)
        # Losing an allergy by mistake could do harm, so only its plain denial replaces it.
        vital = any(each in folded(before) for each in _ALLERGY)
        if (plain and changes) if vital else plain or (changes and cosine >= _RELATED):
            chosen.append(old)
    return chosen[:_RIVALS]


def request(old: Fact, new: Fact) -> Request:
    case = f"1. {old.memory.text}\n2. {new.memory.text}"
    return asking.request(TASK, _EXAMPLES, case, _MOST_TOKENS, _GRAMMAR)


def same_subject(reply: str, about: str, embed: Embed) -> bool:
    """Whom they are `about` is left out, or "Priya's job" would be much like "Priya's car"."""
    left_out = _NO_SUBJECT | {f"{word}'s" for word in words(folded(about))}
    left_out |= {*words(folded(about))} if about.istitle() else set()
    named = [words(folded(part.partition(".")[0])) for part in reply.split(" is about ")[1:3]]
    subjects = [" ".join(word for word in row if word not in left_out) for row in named]
    if len(subjects) < 2 or not all(subjects):
        return False
    first, second = embed(subjects)
    return bool(first @ second >= _SAME_SUBJECT)


def _other_person(old: Fact, new: Fact) -> bool:
    """ "Your manager is Sam" is filed under Sam, and is yet about the user as much as "You report to Ann"."""
    if folded(old.about) == folded(new.about):
        return False
    return not (_of_the_user(old) and _of_the_user(new))


def _of_the_user(fact: Fact) -> bool:
    row = words(folded(fact.memory.text))
    return fact.about in ("", "you") or row[0] == "you" or bool(stems(fact.about) & stems(row[-1]))
