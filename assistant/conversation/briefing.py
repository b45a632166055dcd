"""Keeps what the model is to be told: the history, and the cues that it has not had yet."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import partial

from assistant.conversation import notes, prompt
from assistant.conversation.history import History, Line, from_events, newest, tainted
from assistant.conversation.options import Options
from assistant.conversation.preamble import preamble
from assistant.conversation.prompt import Material
from assistant.initiative.attention import Item
from assistant.initiative.mind import Mind
from assistant.memory.recollection import Recollection
from assistant.models.queue import ModelQueue, Priority
from assistant.models.request import Request
from assistant.remembering import cautions, overviews, sources
from assistant.requests.calls import LABEL, written
from assistant.requests.doing import Doer
from assistant.requests.leads import Leads
from assistant.requests.reading import Reader
from assistant.requests.table import Action, Call
from assistant.requests.topics import ONLY_BY_TOPIC
from assistant.text.wording import asks, asks_about_past, sentences, stems
from perception.words import words

_REPLY_TOKENS = 200  # about a minute of speech; the mood moves it
_MENU_CHARACTERS = 3.45  # to a token; `Line.tokens` would take the menu for half as long again
_MOST_HISTORY = 6000  # tokens; more only makes each turn slower or dearer
_TIDY_ABOVE, _TIDY_TO = 0.7, 0.35  # shares of the history's room, for trimming while idle
_CROWDED = 0.55  # the share from which it is time to sum up what will be trimmed
_RESTORED_TOKENS, _RESTORED_WITHIN = 150, timedelta(hours=6)  # more would hold up the greeting
_STILL_FRESH = 6  # lines within which a memory is not told again
_CLOCK_EVERY = 120.0  # seconds between notes of the time, each of which costs a few tokens
_LULL = 45.0  # seconds of silence, after which the runner is likely to have time to read the history again
_CORRECTING = {"wrong", "actually", "sorry", "meant", "now", "mistake"}
_PARKED_FOR = 3  # calls about something else, after which a runner may have lost the conversation


@dataclass(frozen=True)
class _Told:
    """What the model has been told of things that seldom change."""

    time: datetime | None = None
    tone: str = ""
    is_set: str = ""


class Briefing:
    def __init__(self, options: Options, mind: Mind, model: ModelQueue, reader: Reader, doer: Doer) -> None:
        self.language, self.has_menu = options.language, "requests" not in options.off
        self._options, self._mind, self._life, self._model = options, mind, mind.life, model
        self._reader, self._doer = reader, doer
        self.by_topics = options.reads_topics and reader.knows_intents
        self._most_room = _MOST_HISTORY
        self._measured = -1, 0  # the tokens before the history, with that many rows added to the menu
        self.clear()

    def clear(self) -> None:
        self._history = History()
        self._told = self._noted = _Told()  # in the history, and once the note has joined it
        self._note = ""
        self._noted_items: list[Item] = []
        self._confided = False  # the history has talk of abuse
        self._uncached = False  # the runner's cache lacks the end of the history
        self._read: list[str] = []  # the words of this turn that the runner has already read
        # For each memory that came with the turn: the words that it adds, and the turn behind it.
        self._recalled: list[tuple[set[str], Recollection]] = []
        self._summary_due = False  # lines have been trimmed since it was taken up
        self._description = self._summary = self._profile = self._turn = ""

    def reload(self) -> None:
        """Takes up the end of an earlier conversation, if it was recent, and what dreams made of the rest."""
        self._description, self._summary = self._life.background()
        self._profile = self._latest_profile()
        talk = self._life.recent_talk()
        self._mind.stranger &= not talk
        lines = newest(from_events(talk), _RESTORED_TOKENS) if self._life.remembers else []
        if lines and (time := lines[0].time) and self._life.wall() - time < _RESTORED_WITHIN:
            first = Line("user", f"[{notes.clock(time, None)}] {lines[0].text}", time)
            self._history.lines, self._told = [first, *lines[1:]], _Told(time)

    def material(self, draft: str = "") -> Material:
        """`draft` is a turn that may not be over."""
        is_set = self._what_is_set()
        earlier = self._summary and f"[Your own notes on earlier talk: {self._summary}]"
        reader = self._reader
        return Material(
            self._options,
            self.rows,
            self._reader.schemas() if self.has_menu and self._options.calls_tools else (),
            (self._description, self._profile, earlier),
            tuple(self._history.lines),
            self._room,
            self._note,
            draft or self._turn,
            self._reader.recent,
            partial(reader.beside_topics, draft)
            if self.by_topics
            else partial(reader.shortlist, bool(is_set), draft),
            self.by_topics,
            is_set,
            self._mind.limits,
            self._mind.effects,
            self._mind.latest_thought,
        )

    def leads(self, draft: str = "") -> Leads:
        """The topics that are to read the turn before the conversation does."""
        if not self.by_topics:
            return Leads([])
        before = self._history.lines[-1 if draft else -2 :][:1]
        asked = [line.text for line in before if line.role == "assistant" and line.text.endswith("?")]
        offer = sentences(asked[0].removeprefix("say: "))[-1] if asked and not self.tainted else ""
        return self._reader.leads(self._doer.open, offer, draft)

    @property
    def rows(self) -> list[Action]:
        """The conversation's menu."""
        offered = self._reader.offered if self.has_menu else []
        return [row for row in offered if not (self.by_topics and row.name in ONLY_BY_TOPIC)]

    def with_notes(self, text: str) -> str:
        """The words as they would go into the history."""
        return self._with_notes(text)[0]

    def drawn_on(self, reply: str) -> list[Recollection]:
        """The memories that came with the turn, and whose words the reply has taken up."""
        used = [source for adds, source in self._recalled if adds & stems(reply)]
        return [*dict.fromkeys(used)]

    @property
    def crowded(self) -> bool:
        return self._history.tokens > self._room * _CROWDED

    @property
    def tainted(self) -> bool:
        return tainted(self._history.lines)

    # What happens

    def notice(self, workspace: bool = True) -> None:
        """Fixes what the next turn is prefaced with. Doing so as the turn begins lets it be read ahead."""
        if self._confided and not self._mind.confiding.on:  # or the model could bring it up later
            self._history, self._told, self._confided = History(), _Told(), False
        now, told = self._life.wall(), self._told
        due = told.time is None or abs(now.timestamp() - told.time.timestamp()) >= _CLOCK_EVERY
        noted = _Told(now if due else told.time, self._mind.effects.tone, self._what_is_set() * self.has_menu)
        items = self._mind.news() if workspace else []
        news = [notes.clock(now, told.time)] * due + notes.attended(items)
        if noted.tone != told.tone:
            news.append(f"be {noted.tone or 'your usual self'}")
        if noted.is_set != told.is_set:
            news.append(f"set now: {noted.is_set or 'nothing'}")
        self._note, self._noted, self._noted_items = f"{notes.bracketed(news)} ".lstrip(), noted, items

    def heard(self, text: str, time: datetime) -> None:
        turn, items = self._with_notes(text)
        self._life.recalled(memories := [item.memory for item in items if item.memory])
        self._recalled = []
        with self._life.carefully():
            behind = partial(sources.turn_behind, self._life.memory)
            self._recalled = [(stems(each.text) - stems(text), behind(each)) for each in memories]
        self._mind.tell(items)
        self._add(turn, time)
        self._read, self._turn = [], text

    def did(self, made: Sequence[Call]) -> None:
        """The turn was answered by these calls, whoever read them."""
        self._confided |= self._mind.confiding.on
        table = {row.name: row for row in self.rows}
        # The model would copy a name that is not on its menu.
        made = [Call("recall") if call.name == "recall_someone" else call for call in made]
        calls = "\n".join(written(table, call) for call in made if call.name in table)
        if (
            made and self.by_topics and not calls
        ):  # a turn with no reply would be answered along with the next
            calls = f"{LABEL} {made[0].name}()"
        if calls:
            self._history.add("assistant", calls)
            self._told = replace(self._told, is_set=self._what_is_set())  # the read-back will tell it
            self._noted, self._noted_items = self._told, []

    def said(self, text: str, cue: str, fixed: str, read_ahead: bool) -> None:
        """`fixed` is how a reply began, in words that were not the model's."""
        self._uncached = not read_ahead
        if text and cue:
            self._add(cue)
        self._history.lines += self._as_lines(text, fixed)

    def _as_lines(self, text: str, fixed: str) -> list[Line]:
        lines, last = [], self._history.lines[-2:]
        called = any(line.text.startswith(LABEL) for line in last if line.role == "assistant")
        if text and fixed and called:
            # Told what was set, a model that cannot set anything goes on to promise it.
            brief = self.by_topics and fixed.startswith("Okay") and "?" not in fixed
            lines.append(Line("user", notes.DONE if brief else notes.read_back(text[: len(fixed)])))
            text = text[len(fixed) :].strip()
        return [*lines, Line("assistant", f"say: {text}")] if text else lines

    # Keeping the runner's cache ready

    @property
    def uncached(self) -> bool:
        """Whether the next turn would have to wait while the runner reads the history."""
        return self._options.reads_ahead and (self._uncached or self._model.calls_aside >= _PARKED_FOR)

    def read_ahead(self, so_far: str = "") -> None:
        if self._options.reads_ahead:
            self._model.ask(self._reading(so_far), Priority.READ_AHEAD)

    def read_ahead_of(self, reply: str, fixed: str) -> None:
        """While a reply is being spoken, the runner reads it as it will stand in the history."""
        if self._options.reads_ahead:
            material = self.material()
            material = replace(material, lines=(*material.lines, *self._as_lines(reply, fixed)))
            self._model.ask(prompt.read_ahead(material, ""), Priority.READ_AHEAD)

    def revise(self) -> Request | None:
        """Takes up a new self-description and profile, and gives a request for the runner to read them."""
        before = self._description, self._profile, self._summary
        if self._summary_due:
            self._take_up_summary()
        self._description, self._profile = self._life.background()[0], self._latest_profile()
        changed = before != (self._description, self._profile, self._summary)
        return self._reading("") if changed and self._options.reads_ahead else None

    def tidy(self) -> bool:
        """Trims the history well before it is full, and says whether the prompt has changed."""
        trimmed = self._trim(_TIDY_ABOVE, _TIDY_TO)
        if self._summary_due and self._mind.state.silence >= _LULL:
            self._take_up_summary()
            return True
        return trimmed

    def shrink(self) -> None:
        """The runner found the prompt too long, so its context is smaller than was thought."""
        self._most_room = min(self._room, self._history.tokens) // 2

    def _what_is_set(self) -> str:
        """Only a menu with the reminders and lists on it has a use for this."""
        return "" if self.by_topics else self._doer.what_is_set()

    def _latest_profile(self) -> str:
        with self._life.carefully():
            if self._life.remembers:
                return notes.profile(overviews.profile(self._life.memory, self._life.wall()))
        return ""

    def _reading(self, so_far: str) -> Request:
        self._uncached, self._read = False, self._as_read(so_far).rstrip(".,?!…").split()
        return prompt.read_ahead(self.material(), " ".join(self._read))

    @property
    def _room(self) -> int:
        """For the history, in tokens."""
        if self._measured[0] != (added := self._reader.added):  # it is asked at every tick
            rows = self.rows
            schemas = self._reader.schemas() if rows and self._options.calls_tools else ()
            fixed = json.dumps([preamble(self._options, rows), schemas])
            self._measured = added, int(len(fixed) / _MENU_CHARACTERS)
        background = len(self._description) + len(self._profile) + len(self._summary)
        taken = self._measured[1] + int(background / _MENU_CHARACTERS) + _REPLY_TOKENS
        return max(min(self._options.context - taken, self._most_room), _REPLY_TOKENS)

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
        answered_apart = self.has_menu and self._reader.recalls(text)
        # Shown what they are correcting, the model says the old version back.
        corrects = not asks(text) and "not" in (row := words(text)) and not _CORRECTING.isdisjoint(row)
        found = (
            [] if answered_apart or corrects else self._life.recall(text, oldest, self._mind.effects.recall)
        )
        new = [
            memory for memory in found if not any(memory.text in line.text for line in lines[-_STILL_FRESH:])
        ]
        # The note would keep a model from reading out a list, so the menu's instruction says it instead.
        unknown = self._life.remembers and not (found or self.has_menu) and asks_about_past(text)
        unknown = unknown and not self._life.recall(text, None, self._mind.effects.recall)  # nor lately
        items = [item for item in self._mind.news(text, new) if item not in self._noted_items]
        memories = [each for each in new if any(item.memory == each for item in items)]
        turn = f"{self._as_read(text)} {notes.bracketed(notes.attended(items))}".rstrip()
        turn += notes.UNKNOWN if unknown else notes.remembered(memories, now)
        warned = any(notes.CAUTION in line.text for line in lines[-_STILL_FRESH:])
        turn += notes.cautions([] if answered_apart or warned else cautions.for_turn(self._life, text))
        return turn + notes.orders(self._mind.limits), items

    def _add(self, text: str, time: datetime | None = None) -> None:
        self._history.add("user", self._note + text, time)
        self._mind.tell(self._noted_items)
        self._told, self._note, self._noted_items = self._noted, "", []
        self._trim(1.0, _TIDY_ABOVE)

    def _trim(self, above: float, down_to: float) -> bool:
        before = len(self._history.lines)
        self._history.trim(int(self._room * above), int(self._room * down_to))
        if len(self._history.lines) == before:
            return False
        self._told = _Told(tone=self._told.tone)  # the rest may have gone with the oldest lines
        # A runner can drop lines from its cache, but after a new summary it reads all that follows again.
        self._summary_due = True
        if not self._options.reads_ahead:
            self._take_up_summary()
        return True

    def _take_up_summary(self) -> None:
        self._summary, self._summary_due = self._life.background()[1], False
