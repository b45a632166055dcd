"""Takes in what happens, keeps every mechanism up to date, and offers the urges that follow from it."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from assistant.initiative import chooser, feelings, follow_ups, judgement, preferences, urges
from assistant.initiative.attention import Item, Workspace
from assistant.initiative.commitment_kinds import Limit
from assistant.initiative.commitments import Commitments, Subject
from assistant.initiative.corrections import Corrections
from assistant.initiative.drives import Drives
from assistant.initiative.faces import Faces
from assistant.initiative.meaning import Meaning
from assistant.initiative.mood import Mood
from assistant.initiative.rehearsal import Rehearsal
from assistant.initiative.rules import Rules
from assistant.initiative.situation import Situation
from assistant.initiative.threshold import Verdict
from assistant.initiative.urges import Urge
from assistant.life.life import Life
from assistant.memory.recollection import Recollection
from assistant.messages import Noticed
from assistant.models.request import Request
from assistant.safety.outside import defuse
from assistant.text.wording import asks_about_past, terms
from perception.percepts import Label

_FORWARD = 0.7  # the slider's level from which it listens for a reason of its own to cut in
_QUOTED = 160  # characters of the user's words in the workspace or a cue
_URGENT = 0.5  # a plugin's percept below this is only something to know


@dataclass(frozen=True)
class Considered:
    text: str
    valence: float  # how the words feel, from -1 to 1
    arousal: float  # how heated they are, from 0 to 1
    contradicts: Recollection | None


class Mind:
    def __init__(self, life: Life, off: frozenset[str], send: Callable[..., None]) -> None:
        self.life, self.off, self.send = life, off, send
        self.state = Situation()
        self.preferences, self.save = preferences.kept(life)
        self.commitments, self.meaning = Commitments(life), Meaning(life.embed)
        self.workspace = Workspace("attention" not in off, self.meaning)
        self.drives, self.mood = Drives("drives" not in off), Mood("mood" not in off, self.preferences.mood)
        self.rules = Rules(self.commitments, self.state, self.mood, self.meaning)
        self.rehearsal = Rehearsal(self.commitments, self.preferences, self.save)
        self.chooser = chooser.Chooser(self.state, self.preferences, self.drives, self.meaning, send)
        self.stranger = True  # they have never spoken
        self.time = life.wall()
        self.sources: list[Callable[[], Iterator[Urge]]] = []  # of urges that the agenda brings
        self.faces = Faces(life, self.state, self.preferences, self.save, self.commitments, self.workspace)
        self._corrections = Corrections(life, self.chooser, self.state, self.meaning, self.mood)
        self._judge = judgement.Judge(self.state, self.rules, self.chooser, life)
        self._hushed_at = -math.inf
        self.clear()

    def clear(self) -> None:
        """Lets go of all the user's words."""
        self.workspace.clear()
        self.chooser.clear()
        self.rules.end_turn()
        self.topic = self._words = ""  # the latest turn that was about something; the turn so far
        self.taciturn = False  # no small talk until they speak again
        self._considered: Considered | None = None
        self._corrections.clear()

    def pass_time(self, now: float) -> None:
        self.state.now, self.time = now, self.life.wall()
        self.mood.pass_time(now, self.time)

    def tick(self) -> None:
        state = self.state
        if self.life.state == "rest":
            self.drives.sate("rest", state.now, 0.001)  # a tick's share of about four minutes
        if self.chooser.unanswered and self.chooser.taken(chooser.IGNORED, self.time):
            self.mood.move(0.2, openness=0.1, arousal=0.2)
            self.save()
        if self.hushed:
            self._hushed_at = state.now
        self.faces.tick()
        self._run_rules()

    # What it perceives

    def see(self, face: Label | None) -> None:
        self.faces.see(face)
        self.taciturn &= face != "away"

    def notice(self, percept: Noticed) -> None:
        words = " ".join(defuse(percept.text).split())
        text = f'{percept.source} reports, unchecked: "{words}"'
        item = self.workspace.add(Item("percept", text, self.state.now, urgency=percept.urgency))
        self.life.witness("perception", "noticed", {"source": percept.source, "text": percept.text})
        if percept.urgency >= _URGENT and item in self.workspace.winners(self.state.now):
            self.chooser.pending.append(urges.news(self.state, percept.source, percept.text, percept.urgency))

    def think(self, thought: str) -> None:
        self.workspace.add(Item("thought", thought, self.state.now))

    def overhear(self, words: str) -> None:
        """Takes a turn that is still going."""
        self._words = words
        self.rules.hear(words, whole=False)
        self._run_rules()
        if self._forward:
            self._corrections.overhear(words)

    def consider(self, text: str) -> Considered:
        """Changes nothing, so it can be done at a pause, before the turn is surely over."""
        if not self._considered or self._considered.text != text:
            corrects = not self.off & {"rules", "initiative"}
            contradicts = self._corrections.find(text) if corrects else None
            self._considered = Considered(text, *feelings.of(text), contradicts)
        return self._considered

    def hear(self, turn: Considered, spoken: bool) -> None:
        """Takes a turn as it ends, before it is known whether it asks for an action."""
        text, now = turn.text, self.state.now
        self.state.hear()
        self.stranger = self.taciturn = False
        self._feel(turn)
        self.workspace.add(Item("turn", text[:_QUOTED], now, urgency=1, emotion=abs(turn.valence)))
        self.drives.sate("connection", now, 0.5)
        self.drives.sate("helpfulness" if text.endswith("?") else "curiosity", now, 0.3)
        if spoken:  # a cut-in cannot wait for the model
            self._apply_rules(text)
        self.end_turn()

    def take_as_talk(self, turn: Considered, spoken: bool) -> None:
        """The turn asked for no action."""
        text = turn.text
        self.notice_plans(text)
        self.topic = text[:_QUOTED] if len(terms(text[:_QUOTED])) > 1 else self.topic
        if self.chooser.taken(chooser.ANSWERED, self.time):
            self.mood.move(0.2, openness=0.9)
            self.save()
        self._corrections.contest(turn.contradicts, text)
        if not spoken:
            self._apply_rules(text)
            self.rules.end_turn()

    def notice_plans(self, text: str) -> None:
        if "follow-ups" not in self.off and not self.life.off_record:
            follow_ups.hear(self.commitments, text, self.time, self.life.embed)

    def end_turn(self) -> None:
        self.rules.end_turn()
        self._words, self._considered = "", None

    # What the model is told

    def news(self, text: str | None = None, memories: list[Recollection] | None = None) -> list[Item]:
        """The winners that the model has not had yet. Given a turn, what goes with it competes too."""
        now, newcomers = self.state.now, []
        if text is not None:
            asked = float(asks_about_past(text))
            newcomers = [Item("memory", m.text, now, urgency=asked, memory=m) for m in memories or []]
            newcomers += self.faces.bound(text, self.consider(text).valence)
        won = self.workspace.winners(now, text, newcomers)
        early = text is None and self.workspace.on  # only the turn shows whether a thought bears on it
        return [i for i in won if not (i.told or i.kind == "turn" or (early and i.kind == "thought"))]

    def tell(self, items: list[Item]) -> None:
        for item in items:
            item.told = True
            if item.kind in ("memory", "bound"):
                self.workspace.add(item)
            if item.kind == "bound":
                self.faces.bind()
        if items:
            self.life.witness("judgment", "attended", {"items": [item.kind for item in items]})

    @property
    def limits(self) -> list[Limit]:
        return [] if "checks" in self.off else [each.value for each in self.commitments.of(Limit)]

    @property
    def hushed(self) -> bool:
        preferences = self.preferences
        return (
            not preferences.initiative
            or self.time.timestamp() < preferences.quiet_until
            or preferences.in_quiet_hours(self.time)
        )

    # Whether to speak

    def choose(self, cutting_in: bool = False) -> Verdict | None:
        if not cutting_in:
            return self.chooser.choose(self.arising(), self.time)
        if not (self.chooser.pending or self.commitments.all):
            return None
        chosen = self.chooser.choose((urge for source in self.sources for urge in source()), self.time)
        return chosen if chosen and chosen.urge.cuts_in else None

    def arising(self) -> Iterator[Urge]:
        state = self.state
        for source in self.sources:
            yield from source()
        if "initiative" in self.off:
            return
        if "follow-ups" not in self.off and self.commitments.all:
            may_ask = Limit("questions") not in self.limits
            yield from follow_ups.urges(self.commitments, state, self.time, may_ask)
        yield from urges.greeting(state, self.stranger)
        ruled = "rules" not in self.off and any(
            each.value == state.face for each in self.rules.conditions("looks")
        )
        if self.faces.remarkable and not ruled:  # a rule on that face says all that they want said
            yield from urges.expression(state, self.workspace.latest("bound"))
        if not self.taciturn:
            since = max(state.talked_at, state.present_since, self._hushed_at)
            yield from urges.small_talk(state, since, *self._hungriest())

    def objection(self, urge: Urge, line: str) -> str | None:
        """Why a line that the model has worded should not be spoken after all."""
        if any(self.meaning.about(line, each.value.words) for each in self.commitments.of(Subject)):
            return "you asked to drop that subject"
        if "initiative" in self.off:
            return None
        if urge.key == "offered" and self.taciturn:
            return "it is not the moment for small talk"
        against = self.chooser.objection(urge, line)
        if urge.key == "offered" and not (verdict := self.chooser.verdict(urge, self.time)).passes:
            return against or verdict.against
        return against

    def spoke(self, urge: Urge, line: str) -> None:
        self.chooser.spoke(urge, line)
        if urge.drive == "autonomy":
            self.workspace.drop(self.workspace.latest("pattern"))

    def question(self) -> tuple[Request, Callable[[str, str | None], None]] | None:
        """What to ask the model about the turn in progress, if it is time to, and who takes the answer."""
        return None if "rules" in self.off else self._judge.question(self._words, uninvited=self._forward)

    @property
    def _forward(self) -> bool:
        return self.preferences.initiative >= _FORWARD and not self.off & {"rules", "initiative"}

    def _apply_rules(self, text: str) -> None:
        self.rules.hear(text, whole=True)
        self._run_rules()

    def _run_rules(self) -> None:
        if self.commitments.all and "rules" not in self.off:
            self.chooser.pending.extend(self.rules.fire())

    def _hungriest(self) -> tuple[str, str]:
        """The drive that would make small talk now, and what it has to go on."""
        now, asked = self.state.now, self.topic.endswith("?")
        if focus := self.workspace.focus(now):
            grounds = dict.fromkeys(("curiosity", "helpfulness"), f"Let's focus on {focus}.")
        else:
            grounds = {"connection": ""}
            if self.topic:
                grounds |= dict.fromkeys(
                    ("competence",) if asked else ("curiosity", "helpfulness"), self.topic
                )
            for drive, kind in ("self-expression", "thought"), ("autonomy", "pattern"):
                grounds |= {drive: item.text} if (item := self.workspace.latest(kind)) else {}
        drive = max(grounds, key=lambda name: self.drives.pull(name, now))
        return drive, grounds[drive]

    def _feel(self, turn: Considered) -> None:
        valence, arousal = turn.valence, turn.arousal
        self.mood.move(0.5 * abs(valence), valence=float(valence > 0), confidence=0.55 + 0.4 * valence)
        self.mood.move(0.3 * arousal, arousal=1, coherence=0.4)
        if self.topic:
            self.mood.move(0.12, focus=min(2 * self.meaning.likeness(turn.text, self.topic) + 0.2, 1))
