"""What the model is asked. The start of the prompt stays the same, so that a runner can keep it cached."""

from collections.abc import Callable
from datetime import datetime

from assistant.dialogue.history import History, Line, alternating, newest, shortened
from assistant.models.request import Request
from perception.percepts import Label
from perception.words import words

_SYSTEM = """\
You are {name}, a friendly companion program on the user's computer. You are an AI, not a person. You \
talk out loud, so answer in one or two short, plain sentences. You cannot set reminders or look things \
up.{language}
Write "say:" before words for the user, and "thought:" before a private thought.
Text in [brackets] is a note for you, not something the user said."""

_REPLY_TOKENS = 200  # about a minute of speech
_REMARK_TOKENS = 48
_THOUGHT_TOKENS = 48
_MOST_HISTORY = 6000  # tokens; more only makes each turn slower or dearer
_TIDY_ABOVE, _TIDY_TO = 0.7, 0.35  # shares of the history's room, for trimming while idle
_CLOCK_EVERY = 120.0  # seconds between notes of the time, each of which costs a few tokens

_LOOKS = {
    "angry": "tense",
    "disgust": "put off",
    "fear": "worried",
    "happy": "cheerful",
    "sad": "a bit down",
    "surprise": "surprised",
}
# A small model copies its last thought unless each cue points somewhere new.
# It also talks to the user in its thoughts, unless their first words are chosen for it.
_ANGLES = (
    ("what they may need right now", "They might"),
    ("something you do not know about them", "I wonder"),
    ("what they last said", "They said"),
    ("whether to speak or stay quiet", "For now I"),
    ("a topic they might enjoy", "Maybe they"),
    ("what to ask them later", "Later I could"),
)
_ANGLES_BEFORE_TALK = tuple(angle for angle in _ANGLES if "said" not in angle[0])


class Prompt:
    def __init__(self, name: str, language: str, context: int, wall: Callable[[float], datetime]) -> None:
        self._english = language == "en"
        speaks = "" if self._english else f" Always speak the language with the ISO code {language}."
        self._system = Line("user", _SYSTEM.format(name=name, language=speaks))
        self._room = min(context - self._system.tokens - _REPLY_TOKENS, _MOST_HISTORY)
        self._wall = wall
        self._history = History()
        self._told_time: datetime | None = None
        self._told_face: Label | None = None
        self._noted: tuple[datetime | None, Label | None] = None, None
        self._note = ""
        self._read: list[str] = []  # the words of this turn that the runner has already read
        self._talked = False
        self._thoughts = 0

    def notice(self, now: float, face: Label | None) -> None:
        """Fixes what the next turn is prefaced with. Doing so as the turn begins lets it be read ahead."""
        wall, told = self._wall(now), self._told_time
        notes = []
        if told is None or abs((wall - told).total_seconds()) >= _CLOCK_EVERY:
            day = "" if told and told.date() == wall.date() else f"{wall:%A} {wall.day} {wall:%B %Y}, "
            notes.append(f"{day}{wall.hour % 12 or 12}:{wall:%M} {'am' if wall.hour < 12 else 'pm'}")
            told = wall
        if face != self._told_face and face in _LOOKS:
            notes.append(f"on camera they seem {_LOOKS[face]}")
        self._note = f"[{'; '.join(notes)}] " if notes else ""
        self._noted = told, face

    def heard(self, text: str) -> None:
        self._talked = True
        self._remember(self._as_read(text))
        self._read = []

    def said(self, text: str, cue: str = "") -> None:
        if cue:
            self._remember(cue)
        self._history.add("assistant", f"say: {text}")

    def tidy(self) -> bool:
        """Trims the history well before it is full, and says whether it did."""
        before = len(self._history.lines)
        self._history.trim(int(self._room * _TIDY_ABOVE), int(self._room * _TIDY_TO))
        return self._trimmed(before)

    def shrink(self) -> None:
        """The runner found the prompt too long, so its context is smaller than was thought."""
        self._room = max(min(self._room, self._history.tokens) // 2, _REPLY_TOKENS)

    def reply(self, unsure: str = "", insist: bool = False) -> Request:
        """An answer to the history's last turn, or to `unsure` words that may become that turn."""
        last = (
            self._note + self._as_read(unsure)
            if unsure
            else '[Answer them aloud, starting with "say:".]'
            if insist
            else ""
        )
        return self._request(last, _REPLY_TOKENS, opening="say:")

    def warm_up(self) -> Request:
        self.notice(0.0, None)
        return self.read_ahead()

    def read_ahead(self, so_far: str = "") -> Request:
        self._read = self._as_read(so_far).rstrip(".,?!…").split()
        return self._request((self._note + " ".join(self._read)).strip() or "…", 0, background=True)

    def remark(self, cue: str) -> Request:
        return self._request(
            self._note + cue, _REMARK_TOKENS, opening="say:", temperature=0.8, background=True
        )

    def thought(self) -> Request:
        angles = _ANGLES if self._talked else _ANGLES_BEFORE_TALK
        angle, start = angles[self._thoughts % len(angles)]
        self._thoughts += 1
        cue = f"[Silence. Think one short private thought about {angle}.]"
        opening = f"thought: {start}" if self._english else "thought:"
        return self._request(self._note + cue, _THOUGHT_TOKENS, opening, temperature=0.8, background=True)

    def _as_read(self, text: str) -> str:
        """Whisper changes its mind about capitals and commas, which is not worth reading a turn again for."""
        new, same = text.split(), 0
        while same < min(len(self._read), len(new)) - 1 and words(self._read[same]) == words(new[same]):
            same += 1
        return " ".join(self._read[:same] + new[same:]) if same else text

    def _remember(self, text: str) -> None:
        self._history.add("user", self._note + text)
        (self._told_time, self._told_face), self._note = self._noted, ""
        before = len(self._history.lines)
        self._history.trim(self._room, int(self._room * _TIDY_ABOVE))
        self._trimmed(before)

    def _trimmed(self, before: int) -> bool:
        if len(self._history.lines) == before:
            return False
        self._told_time = None  # the date may have gone with the oldest lines
        return True

    def _request(
        self,
        last: str,
        max_tokens: int,
        opening: str = "",
        temperature: float = 0.6,
        background: bool = False,
    ) -> Request:
        lines = [*self._history.lines, *([Line("user", last)] if last else [])]
        lines[-1] = shortened(lines[-1], self._room)
        messages = [{"role": "system", "content": self._system.text}, *alternating(newest(lines, self._room))]
        return Request(messages, max_tokens, temperature, opening, background)


def cue(reason: str, face: Label | None, first: bool) -> str:
    """The note that tells the model why it is speaking unprompted."""
    if reason == "greeting":
        return (
            "[The user has just sat down. Greet them in one sentence.]"
            if first
            else "[The user is back. Welcome them in one sentence.]"
        )
    if reason == "expression":
        return (
            f"[The user seems {_LOOKS.get(face or '')}, but that is only a guess. Ask one gentle question.]"
        )
    return "[It has been quiet for a while. Ask the user one light, new question.]"
