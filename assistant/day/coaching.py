"""Asks the model what was best in a rehearsal, and what to add. It has to rest that on their own words."""

from collections.abc import Sequence

from assistant.day.delivery import Answer
from assistant.initiative import questions, tact
from assistant.models.request import Request
from assistant.remembering import asking
from assistant.text.wording import sentences
from perception.words import words

TASK = (
    "You coach someone who has just practised a hard talk, a speech or an interview. Quote the best few "
    "words that they said, and say briefly why those work. Then give one concrete thing that they left out "
    "and could add next time, in one short sentence."
)
_EXAMPLES = {
    "Practice: play my son im telling him i wont pay his rent\nThey said:\n"
    "- i love you but i cant keep paying for your flat\n- its just how it is sorry": (
        '"i cant keep paying for your flat" works, because it is plain and blames nobody. Next time, name '
        "the month when the money will stop."
    ),
    "Practice: a teaching interview\nThey said:\n- um i just sort of deal with it\n"
    "- last year i got a boy reading who hated books": (
        '"i got a boy reading who hated books" works, because it is a real result. Next time, say what you '
        "did to get there."
    ),
}
_GRAMMAR = r"""root ::= "\"" quote "\" works, because " [^.\n]+ ". Next time, " verb " " [^.\n]+ "."
quote ::= phrase-word (" " phrase-word){2,29}
verb ::= "add" | "say" | "name" | "ask" | "offer" | "give" | "explain"
"""
_MOST_TOKENS, _MOST_WORDS, _LATEST = 96, 50, 4  # of the reply; of each answer that is read; answers in view
_ENOUGH = 15  # words in all, below which there is nothing to praise


def request(subject: str, answers: Sequence[Answer]) -> Request | None:
    said = [_cut(each.text) for each in answers[-_LATEST:]]
    if sum(each.length for each in answers) < _ENOUGH:
        return None
    case = "\n- ".join([f"Practice: {_cut(subject)}\nThey said:", *said])
    grammar = _GRAMMAR + questions.phrase_rule(" ".join(said))
    return asking.request(TASK, _EXAMPLES, case, _MOST_TOKENS, grammar)


def opinion(reply: str, answers: Sequence[Answer]) -> str:
    """Empty unless it is whole, and they really said what it quotes."""
    quote, _, rest = reply.strip().removeprefix('"').partition('" ')
    theirs = any(_in_order(words(quote), words(each.text)) for each in answers)
    sound = rest.endswith(".") and all(tact.screened(each) == each for each in sentences(rest))
    return f"I think “{quote}” {rest}" if words(quote) and theirs and sound else ""


def _in_order(quoted: list[str], said: list[str]) -> bool:
    """A quotation may leave out a stumble."""
    rest = iter(said)
    return all(word in rest for word in quoted)


def _cut(text: str) -> str:
    return " ".join(text.split()[:_MOST_WORDS])
