"""Asks the model for the facts in a turn, and believes only those that the turn bears out."""

from dataclasses import dataclass, replace
from datetime import date
from itertools import pairwise

from assistant.memory.facts import USER
from assistant.models.request import Request
from assistant.remembering import asking, grounding
from assistant.text.kin import who
from assistant.text.numerals import in_digits
from assistant.text.wording import folded, names, stems
from assistant.times.dating import dated, days_in
from perception.words import words

TASK = """\
You keep notes on a person's life. From their message, write the facts about them and the people they know, \
one short sentence a line, calling them "you". Keep their own words for things, names, numbers and days. Add \
nothing, and leave out jokes and asides. If something has changed, say how it is "now". After each fact, put \
in brackets whom it is about and its topic. If the message is only a question, a request, a greeting or \
small talk, write "None"."""
_EXAMPLES = {
    "Message: ugh my uncle omar keeps bees and im allergic to the things": (
        "Your uncle Omar keeps bees. [Omar, hobby]\nYou are allergic to bees. [you, health]"
    ),
    "Message: how far away is the moon": "None",
    "Before: lunch with my friend dana\nMessage: she just started at the tax office so she's no fun": (
        "Your friend Dana works at the tax office. [Dana, work]"
    ),
    "Message: morning, lovely out isnt it": "None",
    "Message: packed in the guitar, doing piano instead, first lesson is friday at six": (
        "You play piano now instead of guitar. [you, hobby]\n"
        "Your first piano lesson is on Friday at six. [you, plan]"
    ),
    "Message: the old phone packed up so i got a nokia": "Your phone is now a Nokia. [you, belongings]",
    "Message: where did i put my gloves": "None",
    "Message: hello its jo here": "Your name is Jo. [you, name]",
    "Message: might sell the van i dont know": "You might sell your van. [you, vehicle]",
}
_OF_THE_EXAMPLES = stems("omar bees dana guitar piano nokia van")
_MOST_FACTS = 3  # of one passage
_MOST_TOKENS = 100
_GRAMMAR = rf"""root ::= "None" | fact ("\n" fact){{0,{_MOST_FACTS - 1}}}
fact ::= [^a-z \n\[] [^\n\[]{{6,160}} " [" [^\n,\]]{{2,30}} ", " [a-z ]{{3,20}} "]"
"""
_NEW_WORDS = 3  # that a fact may add around a name or a number; else half of its words must be the user's
_FRAME = stems("currently now recently named called name due plan planning longer instead")
_PAST = {"was", "were", "had", "went", "did", "saw", "met", "got", "came", "took", "bought", "fell", "left"}
_PAST |= {
    "broke",
    "lost",
    "sold",
    "won",
    "ran",
    "made",
    "gave",
    "told",
    "found",
    "paid",
    "ate",
    "flew",
    "drove",
}
_STILL_AHEAD = {"is", "are", "will", "have", "has", "to", "for"}


@dataclass(frozen=True)
class Found:
    text: str
    about: str
    topic: str


def request(said: str, before: str) -> Request:
    """`before` is the turn that a "she" or an "it" points to."""
    case = f"Before: {before}\n" * bool(before) + f"Message: {said}"
    return replace(asking.request(TASK, _EXAMPLES, case, _MOST_TOKENS, _GRAMMAR), tuned=True)


def found(reply: str, said: str, before: str, day: date) -> list[Found]:
    """The reply's facts that stand, with dates in place of words such as "tomorrow"."""
    facts, talk = [], f"{before} {said}"
    for line in reply.splitlines()[:_MOST_FACTS]:
        text, _, filing = line.strip("-• ").partition(" [")
        about, _, topic = filing.removesuffix("]").partition(", ")
        about = _whom(about.strip(), text, talk)
        text = _standing_alone(grounding.without_added_signs(text, said), about)
        text = _without_guessed_kin(text, about, talk)
        if filing.endswith("]") and text and _borne_out(text, said, before) and _same_days(text, said, day):
            facts.append(Found(dated(text, day, behind=_looks_back(text)), about, topic.strip()))
    return facts


def _whom(about: str, fact: str, talk: str) -> str:
    """A person or a pet whom the user named. A fact about a car or a hall is about the user."""
    theirs = stems(about) and stems(about) <= stems(talk) | stems(fact) and not about.startswith("your")
    return about if theirs and (who(about) or about[0].isupper()) else USER


def _standing_alone(fact: str, about: str) -> str:
    """With a name in place of an opening "she". Empty if it cannot be told who or what is meant."""
    first, _, rest = fact.partition(" ")
    pronoun, apostrophe, verb = first.partition("'")
    if pronoun.lower() not in ("he", "she", "it", "they", "his", "her", "their", "this", "that"):
        return fact
    if about == USER or pronoun.lower() not in ("he", "she"):
        return ""
    return f"{about if about[0].isupper() else f'Your {about}'}{apostrophe}{verb} {rest}"


def _without_guessed_kin(fact: str, about: str, talk: str) -> str:
    """The model writes "your friend Priya" where they said only "Priya". The rest may still be true."""
    opening, name, rest = fact.partition(about)
    introduces = about[0].isupper() and opening.startswith("Your ") and len(opening.split()) == 2
    return name + rest if introduces and grounding.mistakes_who(opening, talk) else fact


def _borne_out(fact: str, said: str, before: str) -> bool:
    talk, claimed = f"{before} {said}", stems(in_digits(fact)) - _FRAME
    if grounding.invents(fact, talk) or grounding.mistakes_who(fact, talk):
        return False
    if (claimed & _OF_THE_EXAMPLES) - stems(talk) or _owned(fact, "your") & _owned(said, "his", "her"):
        return False
    # It must add something to the turn before, which has had facts of its own.
    own = grounding.shared(fact, said) - stems(before) - _FRAME
    theirs = grounding.shared(fact, talk) - _FRAME
    exact = bool(names(fact)) or any(map(str.isdigit, fact))
    close = len(claimed - theirs) <= max(len(theirs), _NEW_WORDS * exact)
    return bool(own) and close and grounding.as_sure(fact, said)


def _owned(text: str, *owners: str) -> set[str]:
    return {after for word, after in pairwise(words(folded(text))) if word in owners}


def _same_days(fact: str, said: str, day: date) -> bool:
    """The model may write "next week" for "a week from tomorrow"."""
    named = {(each.first, each.count) for each in days_in(said, day)}
    return all((each.first, each.count) in named for each in days_in(fact, day))


def _looks_back(fact: str) -> bool:
    """By the tense that the model wrote, which settles which Friday is meant."""
    row = words(folded(fact).replace("'s ", " is ").replace("'ve ", " have ").replace("'re ", " are "))
    regular = {word for word in row if word.endswith("ed") and len(word) > 3 and not word.endswith("eed")}
    verbs = _PAST | _STILL_AHEAD | (regular - {*map(folded, names(fact))})
    first = next((word for word in row if word in verbs), "is")
    return first not in _STILL_AHEAD and not {"moved", "rescheduled", "postponed", "booked"} & {*row}
