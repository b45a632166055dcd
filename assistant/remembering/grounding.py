"""Holds the model's sentences to the words that they were made from."""

from itertools import pairwise

from assistant.text.kin import who
from assistant.text.numerals import in_digits, numbers
from assistant.text.wording import asks, folded, names, stems, terms
from perception.words import words

_SIGNS = "$£€¥₹"
_DENIALS = {"not", "never", "cannot"}
_DENIALS |= {"dont", "doesnt", "didnt", "cant", "wont", "isnt", "arent", "wasnt", "hasnt", "havent"}
_HEDGES = {"might", "maybe", "perhaps", "may", "thinking", "considering", "wondering", "hoping", "wish", "if"}
_DISLIKES = {"hate", "hates", "dislike", "dislikes", "avoid", "avoids", "allergic"}  # "can't stand", reworded
_CHANGE = {"now", "instead", "longer", "switched", "swapped", "moved", "changed", "replaced", "rescheduled"}
_CHANGE |= {"postponed", "cancelled", "canceled", "quit", "stopped", "sold", "shifted", "transferred"}
_PRONOUNS = {"he", "she", "they", "it", "him", "her", "his", "them", "hes", "shes", "its", "theyre", "theyve"}
_CLEFT = {("it", "i"), ("it", "we"), ("it", "that")}  # "who is it I rent from" points at nothing
_SECOND_THOUGHTS = {"hang", "hold", "wait", "sorry", "actually", "well"}
_PLAIN_TO_SEE = who("cat dog neighbour boss")
ASKING = {"what", "where", "when", "who", "which", "how"}
_ASKED = {"did", "do", "does", "was", "were", "am", "have", "much", "many"}
_AUXILIARIES = {"am", "is", "are", "was", "were", "do", "does", "did", "have", "has", "had", "can", "will"}
_SUBJECTS = {"i", "you", "we", "he", "she", "it", "they", "there"}
_SIGNS_OF_ASKING = {*ASKING, "whats", "wheres", "whens", "whos", "or", "again", "name", "any", "anything"}
_SIGNS_OF_ASKING |= {"me", "you", "remember", "forget", "forgot", "forgotten", "please", "recap"}
_PREPOSITIONS = {"for", "with", "to", "at", "from", "on", "than", "like", "near", "behind"}
_A_FRAGMENT = 7  # words, such as "that herb I hate"
_A_QUESTION = 16  # words; in more, something is usually told as well
_SHORT_FORM = 3  # letters, as in "veg" for "vegetarian"


def shared(sentence: str, source: str) -> set[str]:
    """The sentence's stems that the source has too, whole or cut short."""
    sentence, source = in_digits(sentence), in_digits(source)
    known = stems(source)
    starts = tuple(each for each in known if len(each) >= _SHORT_FORM and each.isalpha())
    own, figures = stems(sentence), _figures(source)
    return {each for each in own if each in known or each.startswith(starts) or _figures(each) & figures}


def invents(sentence: str, source: str) -> bool:
    """Whether the sentence has a name or a number that the source lacks."""
    unknown_names = stems(numbers(" ".join(names(sentence)))) - shared(sentence, source) - {"am", "pm"}
    return bool(unknown_names or _figures(sentence) - _figures(source))


def mistakes_who(sentence: str, source: str) -> bool:
    """Whether it speaks of a sister, say, where the source does not. A greyhound may be called a dog."""
    return bool(who(sentence) - who(source) - (set() if who(source) & _PLAIN_TO_SEE else _PLAIN_TO_SEE))


def may_ask(text: str) -> bool:
    """Loose talk has no question mark, and its question may come anywhere."""
    row = words(folded(text))
    inside = any(first in ASKING and second in _ASKED for first, second in pairwise(row))
    return asks(text) or inside or row[-2:] == ["or", "what"]


def only_states(text: str) -> bool:
    """Whether it has not the faintest sign of a question, however like one it may be in meaning."""
    row = [word.partition("'")[0] for word in words(folded(text))]
    inverted = any(first in _AUXILIARIES and second in _SUBJECTS for first, second in pairwise(row))
    # "Tell me" asks, but "she works for me" does not.
    signs = {word for before, word in pairwise(["", *row]) if word != "me" or before not in _PREPOSITIONS}
    return len(row) > _A_FRAGMENT and not (may_ask(text) or inverted or signs & _SIGNS_OF_ASKING)


def too_long_to_only_ask(text: str) -> bool:
    return len(text.split()) > _A_QUESTION


def denies(text: str) -> bool:
    denied = any(word in _DENIALS or word.endswith("n't") for word in words(folded(text)))
    return denied or "no longer" in folded(text)


def tells_of_change(text: str) -> bool:
    """In the words that the model uses for one."""
    return not _CHANGE.isdisjoint(words(folded(text)))


def as_sure(sentence: str, source: str, may_deny: bool = False) -> bool:
    """Whether it keeps a "not" or a "might" that stands just before its words, and adds no "not"."""
    row, told, own = words(folded(source)), {*words(folded(sentence))}, shared(sentence, source)
    leads = [" ".join(row[max(at - 2, 0) : at]) for at, word in enumerate(row) if stems(word) & own]
    if denies(sentence) and not (may_deny or denies(source) or {"no", "zero", "without"} & {*row}):
        return False
    if any(map(denies, leads)) and not (denies(sentence) or told & {"no", *_DISLIKES}):
        return False
    return not any(_HEDGES.intersection(lead.split()) for lead in leads) or bool(_HEDGES & told)


def qualifies(longer: str, shorter: str) -> bool:
    """Whether its other words change the sense, as in "you might move" and "you quit smoking"."""
    others = {*words(folded(longer))} - {*words(folded(shorter)), "now"}
    return not others.isdisjoint(_HEDGES | _CHANGE)


def leans_back(text: str) -> bool:
    """Whether a turn opens with a "she" or an "it" that only the turn before can explain."""
    row = words(folded(text))
    for word, after in pairwise([*row, ""]):
        if word.partition("'")[0] in _PRONOUNS and (word, after) not in _CLEFT:
            return True
        if terms(word) and word not in _SECOND_THOUGHTS:
            return False
    return False


def without_added_signs(sentence: str, source: str) -> str:
    """A small model takes any sum of money for dollars."""
    return sentence.translate({ord(sign): None for sign in _SIGNS if sign not in source})


def _figures(text: str) -> set[int]:
    """ "62k" is 62,000, and "3:00" is only 3."""
    kept = "".join(each if each.isalnum() else " " for each in numbers(text).lower().replace(",", ""))
    found = set()
    for word in kept.split():
        runs = "".join(each if each.isdecimal() else " " for each in word).split()
        found |= {int(run[:18]) * (1000 if word == f"{run}k" else 1) for run in runs}
    return found - {0}
