"""Asks the model for its next line as the other person in a hard talk that is being rehearsed.

Given only the user's account of the scene, a small model soon takes their side, or their part. So it is
first cast: it writes who it is and what it wants, and every later line is asked for as in a play.
"""

from collections.abc import Sequence
from dataclasses import replace

from assistant.day.delivery import Answer
from assistant.initiative import tact
from assistant.initiative.meaning import repeats
from assistant.models.request import Request
from assistant.remembering import asking
from assistant.text.wording import asks, folded, sentences, terms
from perception.words import words

OPENING = "So, what did you want to talk about?"
CASTING = (
    "The speaker wants to practise a hard talk. Write what the speaker is after. Then name the other person, "
    "and write in that person's own voice why they are against it."
)
_SON = "Son: I need that rent money, and I don't want it to stop."
_MANAGER = "Manager: I need you here on Fridays, and I don't want to give you the day off."
_NEIGHBOUR = "Neighbour: My dog is fine, and I don't want to be told what to do with it."
_ANYONE = "Other person: I don't want to agree to this."
_CASTS = {
    "play my son im telling him i wont pay his rent": f"Speaker: I want to stop paying your rent.\n{_SON}",
    "you be dana my manager shes blunt and i want fridays off": f"Speaker: I want Fridays off.\n{_MANAGER}",
    "ive got to tell next door his dog cant be left barking pretend youre him": (
        f"Speaker: I want you to keep your dog quiet.\n{_NEIGHBOUR}"
    ),
}
_CAST = r'root ::= "Speaker: I want " [^.\n]+ ".\n" [A-Z] [a-z ]{1,20} ": " [A-Z] [^.\n]+ "."'

TASK = (
    "Write the next line of a play, for the person who is named last, in the visitor's language. They stand "
    "up for what they want, and answer what was just said to them. Write one short sentence and one short "
    "question."
)
_SHOWN = {
    (_SON, "i love you but i cant keep paying for your flat"): (
        "That's a bit sudden. Where am I supposed to find that sort of money?"
    ),
    (_MANAGER, "so dana id like to go down to four days", "We're short as it is.", "omar has offered"): (
        "Omar has enough on already. What do I do when he's off sick?"
    ),
    (_NEIGHBOUR, "he barks all day", "I've never heard him.", "i know you love him im just worried"): (
        "There's nothing to worry about, he's happy with me. Has someone been complaining?"
    ),
    (_SON, "it has to stop", "You can't just cut me off.", "what if i pay half until june"): (
        "I could just about manage that. What happens if I'm still short in June?"
    ),
}
_GRAMMAR = r'root ::= [^a-z \t\r\n] [^.!?\n]+ ". " [^a-z \t\r\n] [^.!?\n]+ "?"'
_MOST_TOKENS, _MOST_WORDS, _LATEST = 60, 60, 3  # of the reply; of each line that is read; answers in view
_ECHO = 5  # words in a row
_STAND_BY = ("I'm not sure about that. Why now?", "And if I say no?", "So what exactly do you want from me?")


def casting(scene: str) -> Request:
    return replace(asking.request(CASTING, _CASTS, _cut(scene), _MOST_TOKENS, _CAST), tuned=True)


def part(reply: str) -> str:
    """Whom it plays and what they want, as in "Son: I need that money."."""
    last = reply.strip().partition("\n")[2]
    return last if ": " in last and "\n" not in last else _ANYONE


def request(part: str, answers: Sequence[Answer]) -> Request:
    talk = [line for each in answers[-_LATEST:] for line in (each.question, _cut(each.text))][1:]
    examples = {_script(*shown): line for shown, line in _SHOWN.items()}
    asked = asking.request(TASK, examples, _script(part, *talk), _MOST_TOKENS, _GRAMMAR)
    return replace(asked, tuned=True, original=True)  # or it says its last line over again


def line(reply: str, scene: str, answers: Sequence[Answer]) -> str:
    """The model's, unless it gave none or repeated itself. Even in a role it claims no deed."""
    own = [each for each in sentences(reply)[:2] if not _echoes(each, answers[-1].text)]
    kept = [_unnamed(each, scene) for each in own if tact.screened(each) == each]
    whole = " ".join(kept)
    a_scrap = kept != own and len(whole.split()) <= 2  # such as "Deal?", once a promise has been cut out
    offered = [whole] * (whole.endswith(("?", "？")) and not a_scrap)
    new = (each for each in (*offered, *_STAND_BY) if not any(repeats(each, a.question) for a in answers))
    return next(new, "Is there anything else?")


def _script(part: str, *talk: str) -> str:
    """The visitor has the first and the last line of the talk."""
    who, _, wish = part.partition(": ")
    lines = (f"{who if number % 2 else 'Visitor'}: {said}" for number, said in enumerate(talk))
    return "\n".join([f"{who} (thinking): {wish}", *lines, f"{who}:"])


def _echoes(sentence: str, heard: str) -> bool:
    """The model may say their line back, as if it were its own."""
    row, theirs = words(folded(sentence)), " ".join(words(folded(heard)))
    return any(" ".join(row[at : at + _ECHO]) in theirs for at in range(len(row) - _ECHO + 1))


def _unnamed(sentence: str, scene: str) -> str:
    """The model is apt to call the speaker by the name of its own part."""
    named = terms(scene)
    first, *others = sentence[:-1].split(", ")
    parts = [first] * (folded(first) not in named) + [each for each in others if folded(each) not in named]
    rest = ", ".join(parts)
    only_the_name_asked = others and folded(others[-1]) in named and not asks(rest)
    return f"{rest[0].upper()}{rest[1:]}{'.' if only_the_name_asked else sentence[-1]}" if rest else sentence


def _cut(text: str) -> str:
    return " ".join(text.split()[-_MOST_WORDS:])
