"""Asks the model for its next line as the other person in a hard talk that is being rehearsed."""

from collections.abc import Sequence

from assistant.day.delivery import Answer
from assistant.initiative import tact
from assistant.initiative.meaning import repeats
from assistant.models.request import Request
from assistant.remembering import asking
from assistant.text.wording import folded, sentences

OPENING = "So, what did you want to talk about?"
TASK = (
    "You are an actor. The speaker is practising a hard talk, and you play the person whom they must face. "
    "Answer their last line as that person would, in their language. Push back a little, in one short "
    "sentence and one short question. Use no names. Never praise or advise."
)
_EXAMPLES = {
    "Scene: play my son im telling him i wont pay his rent\n"
    "They say: i love you but i cant keep paying for your flat": (
        "That's a bit sudden. Where am I supposed to find that sort of money?"
    ),
    "Scene: you be dana my manager shes blunt and i want fridays off\n"
    "They said: so dana id like to go down to four days\nYou said: We're short as it is. Who would cover?\n"
    "They say: omar has offered and id still do the rota": (
        "Omar has enough on already. What happens when he's off sick?"
    ),
    "Scene: be my landlord so i can ask for the deposit back\n"
    "They said: i want my deposit\nYou said: That carpet was ruined. Why should I pay for it?\n"
    "They say: ok what if you keep 100 and give me the rest": (
        "I might live with that. Can you put it in writing?"
    ),
}
_GRAMMAR = r'root ::= [^a-z \t\r\n] [^.!?\n]+ ". " [^a-z \t\r\n] [^.!?\n]+ "?"'
_MOST_TOKENS, _MOST_WORDS, _LATEST = 56, 60, 3  # of the reply; of each line that is read; answers in view
_STAND_BY = ("I'm not sure about that. Why now?", "And if I say no?", "So what exactly do you want from me?")


def request(scene: str, answers: Sequence[Answer]) -> Request:
    lines = [f"Scene: {_cut(scene)}"]
    for each in answers[-_LATEST:]:
        lines += [f"You said: {each.question}"] * (each.question not in ("", OPENING))
        lines.append(f"They {'say' if each is answers[-1] else 'said'}: {_cut(each.text)}")
    return asking.request(TASK, _EXAMPLES, "\n".join(lines), _MOST_TOKENS, _GRAMMAR)


def line(reply: str, scene: str, answers: Sequence[Answer]) -> str:
    """The model's, unless it gave none or repeated itself. Even in a role it claims no deed."""
    kept = [_unnamed(each, scene) for each in sentences(reply)[:2] if tact.screened(each) == each]
    offered = [" ".join(kept)] * (bool(kept) and kept[-1].endswith(("?", "？")))
    new = (each for each in (*offered, *_STAND_BY) if not any(repeats(each, a.question) for a in answers))
    return next(new, "Is there anything else?")


def _unnamed(sentence: str, scene: str) -> str:
    """The model is apt to call the speaker by the name of its own part."""
    named = folded(scene).split()
    parts = [part for part in sentence[:-1].split(", ") if not (part.istitle() and folded(part) in named)]
    rest = ", ".join(parts)
    return f"{rest[0].upper()}{rest[1:]}{sentence[-1]}" if rest else sentence


def _cut(text: str) -> str:
    return " ".join(text.split()[-_MOST_WORDS:])
