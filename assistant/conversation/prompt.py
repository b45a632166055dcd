"""What the model is asked. The start of the prompt stays the same, so that a runner can keep it cached."""

import json
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime, timedelta

from assistant.conversation import notes
from assistant.conversation.history import History, Line, alternating, from_events, newest, shortened
from assistant.conversation.options import Options
from assistant.conversation.preamble import preamble
from assistant.initiative import checks
from assistant.initiative.attention import Item
from assistant.initiative.mind import Mind
from assistant.messages import Event
from assistant.models.request import ChatMessage, Request
from assistant.requests import menu
from assistant.requests.calls import LABEL
from assistant.requests.reading import Reader
from assistant.text.wording import asks_about_past, needs_little
from perception.words import words

_INSIST = '[Answer them aloud, starting with "say:".]'
_STILL_OWED = "[Now answer their last message.]"
_UP_TO_YOU = '[Silence. If it is worth speaking now, start with "say:". If not, start with "thought:".]'

_REPLY_TOKENS = 200  # about a minute of speech; the mood moves it
_MENU_CHARACTERS = 3.5  # to a token; `Line.tokens` would take the menu for half as long again
_REMARK_TOKENS = 48
_THOUGHT_TOKENS = 48
_SENTENCES = 2  # of a remark, and of a reply where nothing was asked that needs more
_READING = 1 / 3  # of the temperature, where a turn is read: chance must not choose a deed
# Where "do:" and "say:" are about as likely, the turn is nearly always talk, unless the answer then agrees.
_DEED_BIAS = {"either": -1.5, "again": 2.5}
_LOOSER = 0.2  # added to the temperature for what is not an answer
_MOST_HISTORY = 6000  # tokens; more only makes each turn slower or dearer
_TIDY_ABOVE, _TIDY_TO = 0.7, 0.35  # shares of the history's room, for trimming while idle
_CROWDED = 0.55  # the share from which it is time to sum up what will be trimmed
_BACKGROUND_TOKENS = 200  # kept free for the self-description and the summary
_RESTORED_TOKENS, _RESTORED_WITHIN = 150, timedelta(hours=6)  # more would hold up the greeting
_STILL_FRESH = 6  # lines within which a memory is not told again
_CLOCK_EVERY = 120.0  # seconds between notes of the time, each of which costs a few tokens

# A small model copies its last thought unless each cue points somewhere new.
# It also talks to the user in its thoughts, unless their first words are chosen for it.
_ANGLES = (
    ("what they may need right now", "They might"),
    ("something you do not know about them", "I wonder"),
    ("how the talk is going", "So far"),
    ("whether to speak or stay quiet", "For now I"),
    ("a topic they might enjoy", "Maybe they"),
    ("what to ask them later", "Later I could"),
)
_ANGLES_BEFORE_TALK = tuple(angle for angle in _ANGLES if "the talk" not in angle[0])


class Prompt:
    def __init__(self, options: Options, mind: Mind, reader: Reader, what_is_set: Callable[[], str]) -> None:
        self.language = language = options.language
        self.has_menu = "requests" not in options.off
        self._english, self._mind, self._life = language == "en", mind, mind.life
        self._reader, self._what_is_set = reader, what_is_set
        self._native, self._reflect = options.calls_tools and self.has_menu, options.reflect
        self._options, self._most_room = options, _MOST_HISTORY
        self._thoughts = 0
        self._measured = -1, 0  # the tokens before the history, with that many rows added to the menu
        self.clear()

    def clear(self) -> None:
        self._history = History()
        self._told_time: datetime | None = None
        self._told_tone = self._told_set = self._note = ""
        self._noted: tuple[datetime | None, str, str, list[Item]] = (
            None,
            "",
            "",
            [],
        )  # what that note has in it
        self.unread = False  # the runner's cache lacks the end of the history, or may have lost all of it
        self._read: list[str] = []  # the words of this turn that the runner has already read
        self._description = self._summary = ""
        self._turn = ""

    def _preamble(self, *background: str) -> list[ChatMessage]:
        """With no background, it holds nothing of the user's."""
        return preamble(self._options, self._reader.offered if self.has_menu else [], background)

    @property
    def _room(self) -> int:
        """For the history, in tokens."""
        if self._measured[0] != (tools := self._reader.added):  # it is asked at every tick
            fixed = json.dumps([self._preamble(), self._reader.schemas() if self._native else ()])
            self._measured = tools, int(len(fixed) / _MENU_CHARACTERS)
        taken = self._measured[1] + _BACKGROUND_TOKENS + _REPLY_TOKENS
        return max(min(self._options.context - taken, self._most_room), _REPLY_TOKENS)

    def restore(self, talk: list[Event]) -> None:
        """Takes up the end of an earlier conversation, if it was recent, and what dreams made of the rest."""
        self.clear()
        self._description, self._summary = self._life.background()
        lines = newest(from_events(talk), _RESTORED_TOKENS) if self._life.remembers else []
        if lines and (time := lines[0].time) and self._life.wall() - time < _RESTORED_WITHIN:
            self._history.lines = [
                Line("user", f"[{notes.clock(time, None)}] {lines[0].text}", time),
                *lines[1:],
            ]
            self._told_time = time

    @property
    def crowded(self) -> bool:
        return self._history.tokens > self._room * _CROWDED

    @property
    def tainted(self) -> bool:
        """Whether the model can see anything that came from outside."""
        return any(notes.UNCHECKED in line.text for line in self._history.lines)

    def revise(self) -> bool:
        """Takes up a new self-description, and says whether there was one."""
        before, self._description = self._description, self._life.background()[0]
        return before != self._description

    def notice(self, workspace: bool = True) -> None:
        """Fixes what the next turn is prefaced with. Doing so as the turn begins lets it be read ahead."""
        now, told, news = self._life.wall(), self._told_time, []
        if told is None or abs(now.timestamp() - told.timestamp()) >= _CLOCK_EVERY:
            news.append(notes.clock(now, told))
            told = now
        items, tone = self._mind.news() if workspace else [], self._mind.mood.effects.tone
        news += notes.attended(items)
        if tone != self._told_tone:
            news.append(f"be {tone or 'your usual self'}")
        if (is_set := self._what_is_set() * self.has_menu) != self._told_set:
            news.append(f"set now: {is_set or 'nothing'}")
        self._note = f"{notes.bracketed(news)} ".lstrip()
        self._noted = told, tone, is_set, items

    def heard(self, text: str, time: datetime) -> None:
        turn, items = self._with_notes(text)
        self._life.recalled([item.memory for item in items if item.memory])
        self._mind.tell(items)
        self._add(turn, time)
        self._read, self._turn = [], text

    def did(self, calls: str) -> None:
        """The turn was answered by these calls, whoever read them."""
        if calls and self.has_menu:
            self._history.add("assistant", calls)
            self._told_set = self._what_is_set()  # the read-back will tell it
            self._noted = self._told_time, self._told_tone, self._told_set, []

    def said(self, text: str, cue: str = "", fixed: str = "") -> None:
        """`fixed` is how a reply began, in words that were not the model's."""
        if cue:
            self._add(cue)
        lines = self._history.lines
        if fixed and any(line.text.startswith(LABEL) for line in lines[-2:] if line.role == "assistant"):
            self._history.add("user", notes.read_back(text[: len(fixed)]))
            text = text[len(fixed) :].strip()
        if text:
            self._history.add("assistant", f"say: {text}")

    def tidy(self) -> bool:
        """Trims the history well before it is full, and says whether it did."""
        return self._trim(_TIDY_ABOVE, _TIDY_TO)

    def shrink(self) -> None:
        """The runner found the prompt too long, so its context is smaller than was thought."""
        self._most_room = min(self._room, self._history.tokens) // 2

    def reply(self, reads: str, insist: bool, begun: str = "", question: str = "", hint: str = "") -> Request:
        """How the model is to read the turn is in `reads`:

        - "either": it may act or talk.
        - "again": the same, but leaning towards a deed, since it began by agreeing to something.
        - "alone": the same, but it sees nothing besides the turn.
        - "deeds": it must act.
        - "": it can only talk.
        """
        if reads == "alone" or (reads == "deeds" and self.tainted):
            is_set = notes.bracketed([f"set now: {self._what_is_set() or 'nothing'}"])
            turn = shortened(Line("user", f"{is_set} {question or self._turn}"), self._room).text
            messages = [*self._preamble(), {"role": "user", "content": turn}]
            return replace(self._answer(question or self._turn, "", reads), messages=messages)
        if insist and self._reflect and (thought := self._mind.workspace.latest("thought")):
            return self._answer(self._turn, f"{notes.bracketed(notes.attended([thought]))} {_INSIST}", reads)
        last = self._history.lines[-1] if self._history.lines else None
        cue = _STILL_OWED if last and not last.time else ""  # something came after the turn
        if not reads and (begun or question):
            part = f'this part: "{question}"' if question else "the rest of their message."
            cue = f"[That is dealt with. Now answer only {part}]"
        cue = f"{cue} {notes.bracketed([hint])}".strip() if hint else cue
        return self._answer(question or self._turn, _INSIST if insist else cue, reads)

    def draft(self, text: str) -> Request:
        """The request that `reply` would make if these words became the turn."""
        return self._answer(text, self._note + self._with_notes(text)[0], "either")

    def warm_up(self) -> Request:
        """Only what every start has, so that a long life starts as quickly as a new one."""
        first = f"[{notes.clock(self._life.wall(), None)}]"
        messages = [*self._preamble(), {"role": "user", "content": first}]
        return Request(messages, 0, prefix=self._preamble())

    def read_ahead(self, so_far: str = "") -> Request:
        self.unread = False
        self._read = self._as_read(so_far).rstrip(".,?!…").split()
        return self._request((self._note + " ".join(self._read)).strip() or "…", 0, background=True)

    def remark(self, cue: str, opening: str) -> Request:
        self.notice(workspace=False)  # the urge brings its own grounds
        start = f"say: {opening * self._english}".strip()
        request = self._request(
            self._note + cue + self._orders(), _REMARK_TOKENS, start, _LOOSER, background=True
        )
        return replace(request, sentences=_SENTENCES)

    def anything(self) -> Request:
        """Leaves it to the model whether to speak."""
        request = self._request(self._note + _UP_TO_YOU, _REMARK_TOKENS, "", _LOOSER, background=True)
        return replace(request, choices=("say:", "thought:"), sentences=_SENTENCES)

    def thought(self) -> Request:
        angles = _ANGLES if any(line.time for line in self._history.lines) else _ANGLES_BEFORE_TALK
        angle, start = angles[self._thoughts % len(angles)]
        self._thoughts += 1
        cue = f"[Silence. Think one short private thought about {angle}.]"
        opening = f"thought: {start}" if self._english else "thought:"
        request = self._request(self._note + cue, _THOUGHT_TOKENS, opening, _LOOSER, background=True)
        return replace(request, sentences=1)

    def _answer(self, turn: str, last: str, reads: str) -> Request:
        reflects = self._reflect and _INSIST not in last
        request = self._request(last, self._mind.mood.effects.length, "thought:" if reflects else "say:")
        request = replace(request, sentences=_SENTENCES if self._english and needs_little(turn) else None)
        if not (reads and self.has_menu):
            return request
        if self._native:
            return replace(request, opening="", sentences=None, tools=self._reader.schemas())
        start = menu.DEEDS if reads == "deeds" else menu.EITHER
        start = rf'"thought: " [^\n]+ "\n" ({start})' if reflects else start
        return replace(
            request,
            opening="",
            grammar=self._reader.grammar(turn, start),
            deed_bias=_DEED_BIAS.get(reads, 0.0) * self._options.steerable,
            temperature=request.temperature * _READING,
        )

    def _orders(self) -> str:
        return f" [{' '.join(map(checks.describe, limits))}]" if (limits := self._mind.limits) else ""

    def _as_read(self, text: str) -> str:
        """A changed capital or comma is not worth reading again for, and a full stop is not worth a token."""
        new, same = text.split(), 0
        while same < min(len(self._read), len(new)) - 1 and words(self._read[same]) == words(new[same]):
            same += 1
        return " ".join(self._read[:same] + new[same:]).removesuffix(".") if same else text

    def _with_notes(self, text: str) -> tuple[str, list[Item]]:
        """What depends on the words follows them, so that what has been read ahead stays good."""
        lines, now = self._history.lines, self._life.wall()
        oldest = next((line.time for line in lines if line.time), now - timedelta(seconds=1))
        found = self._life.recall(text, oldest, self._mind.mood.effects.recall)
        new = [
            memory for memory in found if not any(memory.text in line.text for line in lines[-_STILL_FRESH:])
        ]
        # The note would keep a model from reading out a list, so the menu's instruction says it instead.
        unknown = self._life.remembers and not (found or self.has_menu) and asks_about_past(text)
        unknown = unknown and not self._life.recall(text, None, self._mind.mood.effects.recall)  # in view
        items = [item for item in self._mind.news(text, new) if item not in self._noted[3]]
        memories = [each for each in new if any(item.memory == each for item in items)]
        turn = f"{self._as_read(text)} {notes.bracketed(notes.attended(items))}".rstrip()
        return turn + (notes.UNKNOWN if unknown else notes.remembered(memories, now)) + self._orders(), items

    def _add(self, text: str, time: datetime | None = None) -> None:
        self._history.add("user", self._note + text, time)
        self._told_time, self._told_tone, self._told_set, items = self._noted
        self._mind.tell(items)
        self._note, self._noted = "", (self._told_time, self._told_tone, self._told_set, [])
        self._trim(1.0, _TIDY_ABOVE)

    def _trim(self, above: float, down_to: float) -> bool:
        before = len(self._history.lines)
        self._history.trim(int(self._room * above), int(self._room * down_to))
        if len(self._history.lines) == before:
            return False
        self._told_time, self._told_set = None, ""  # these may have gone with the oldest lines
        self._summary = self._life.background()[1]
        return True

    def _request(
        self,
        last: str,
        max_tokens: int,
        opening: str = "",
        looser: float = 0.0,
        background: bool = False,
    ) -> Request:
        lines = [*self._history.lines, *([Line("user", last)] if last else [])]
        lines[-1] = shortened(lines[-1], self._room)
        earlier = self._summary and f"[Your own notes on earlier talk: {self._summary}]"
        messages = [*self._preamble(self._description, earlier), *alternating(newest(lines, self._room))]
        temperature = self._mind.mood.effects.temperature + looser
        return Request(messages, max_tokens, temperature, opening, background, prefix=self._preamble())


def rewriting(request: Request, line: str, orders: str) -> Request:
    """The request that gave a line, carried on, so that the runner's cache still serves."""
    more = [
        {"role": "assistant", "content": f"say: {line}"},
        {"role": "user", "content": f"[Say that again. {orders}]"},
    ]
    return replace(
        request, messages=[*request.messages, *more], opening="say:", grammar="", deed_bias=0, tools=()
    )
