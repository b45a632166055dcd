"""A private thought starts from something real. The model words it, and code drops one that invents."""

from dataclasses import dataclass, replace

from assistant.models.request import Request
from assistant.remembering import asking, grounding
from assistant.text.wording import stems

TASK = (
    "You keep someone company at their desk. Write one short private thought about the note, and call them "
    '"they". Keep to the words of the note. Wonder about what you do not know, and never fill it in.'
)
_EXAMPLES = {
    "Still to do: renew the passport": "The passport is still waiting, and I wonder what is in the way.",
    "They said: the boiler's making that noise": "I wonder how long the boiler has been making that noise.",
    "Coming up: the vet at 4:00 pm": "The vet is at 4:00 pm, so they may want some time free before it.",
    "They said: finally got out for a run. Earlier they said: my knee has been sore all week": (
        "They got out for a run, and I wonder if the sore knee held up."
    ),
    "It has been quiet for 10 minutes": "I wonder how their work is going, but it can wait.",
    "They said: we won the quiz last night": "They won the quiz, which may be worth asking about later.",
    "They said: rent's paid its gone up": "The rent is paid, and I wonder how much it has gone up.",
}
_OF_THINKING = stems(" ".join(["they might seem sound hope feel still whether perhaps good", TASK]))
_OF_THINKING |= stems("waiting awaits pending ahead soon today need want time free quiet prepare ready")
_OF_THINKING |= stems("way long worth asking later")
_WONDER = "I wonder"
_MOST_TOKENS, _NEW_WORDS = 40, 3


@dataclass(frozen=True)
class Source:
    key: str  # the occasion, which is thought about once; it has none of the user's words
    text: str
    moment: str | None = None  # in the record, so that the thought is forgotten with those words
    outside: bool = False
    bare: bool = False  # there is nothing in it to state

    @property
    def shown(self) -> str:
        """The page is read by the user."""
        return self.text.replace("They said:", "You said:").replace("Earlier they said:", "Earlier you said:")


def request(source: Source, language: str) -> Request:
    task = TASK if language == "en" else f"{TASK} Write in the language with the ISO code {language}."
    examples = {note: f"thought: {thought}" for note, thought in _EXAMPLES.items()}
    opening = f"thought: {_WONDER}" if source.bare and language == "en" else "thought:"
    return replace(asking.request(task, examples, source.text, _MOST_TOKENS), opening=opening, sentences=1)


def kept(thought: str, source: Source, language: str) -> str:
    """What is left of it once nothing is invented. It may wonder in new words, but state only the note's.

    Only English words can be counted against the note.
    """
    stated, wonder, wondered = thought.partition(_WONDER)
    if language == "en" and (_new(stated, source) or not grounding.as_sure(stated, source.text)):
        thought = wonder + wondered
    strays = language == "en" and len(_new(wondered, source)) > _NEW_WORDS
    untrue = grounding.invents(thought, source.text) or grounding.mistakes_who(thought, source.text)
    return "" if strays or untrue else thought


def _new(text: str, source: Source) -> set[str]:
    return stems(text) - grounding.shared(text, source.text) - _OF_THINKING
