"""Takes in what happens, and keeps every mechanism that bears on speaking up to date."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from assistant.initiative import chooser, feelings, judgement, preferences, urges
from assistant.initiative.attention import Item, Workspace
from assistant.initiative.commitment_kinds import Limit
from assistant.initiative.commitments import Commitments, Subject
from assistant.initiative.confiding import Confiding
from assistant.initiative.contradictions import Pair
from assistant.initiative.corrections import Corrections
from assistant.initiative.drives import Drives
from assistant.initiative.faces import Faces
from assistant.initiative.meaning import Meaning
from assistant.initiative.mood import Effects, Mood
from assistant.initiative.plan_reader import PlanReader
from assistant.initiative.rules import Rules
from assistant.initiative.situation import Situation
from assistant.initiative.threshold import Verdict
from assistant.initiative.urges import Urge
from assistant.life.life import Life
from assistant.memory.recollection import Recollection
from assistant.messages import Noticed
from assistant.models.queue import ModelQueue
from assistant.remembering.learning import Learner
from assistant.safety.outside import defuse
from assistant.text.wording import asks_about_past, terms
from perception.percepts import Label

_CUTS_IN_FROM = 0.7  # the slider's level from which it listens for a reason of its own to cut in
_QUOTED = 160  # characters of the user's words in the workspace or a cue
_MOST_RAISED = 100
_URGENT = 0.5  # a plugin's percept below this is only something to know


@dataclass(frozen=True)
class Considered:
    text: str
    valence: float  # how the words feel, from -1 to 1
    arousal: float  # how heated they are, from 0 to 1
    suspect: Pair | None  # what it might go against


@dataclass(frozen=True)
class Talked:
    """A turn that asked for no action."""

    text: str
    at: float
    valence: float
    moment: str | None


class Mind:
    def __init__(
        self,
        life: Life,
        off: frozenset[str],
        model: ModelQueue,
        send: Callable[..., None],
        changed: Callable[..., None],
    ) -> None:
        """`send` emits an event. `changed` is told the kinds of event whose view is out of date."""
        self.life, self.off, self.send, self.changed = life, off, send, changed
        self.state = Situation()
        self.preferences, self._save = preferences.kept(life)
        self.commitments, self.meaning = (
            Commitments(life, partial(changed, "agenda", "attend")),
            Meaning(life.embed),
        )
        self.workspace = Workspace("attention" not in off, self.meaning)
        self.drives, self.mood = Drives("drives" not in off), Mood("mood" not in off, self.preferences.mood)
        self.rules = Rules(self.commitments, self.state, self.mood, self.meaning)
        self.chooser = chooser.Chooser(self.state, self.preferences, self.drives, self.meaning, send)
        self.stranger = True  # they have never spoken
        self.time = life.wall()
        self.faces = Faces(life, self.state, self.preferences, self.save, self.commitments, self.workspace)
        self._corrections = Corrections(life, self.chooser, self.state, self.meaning, self.mood, model)
        self.plans = PlanReader(self.commitments, self.meaning, model)
        self.learner, self.confiding = Learner(life, model), Confiding(life)
        self._judge = judgement.Judge(self.state, self.rules, self.chooser, life, model)
        self._was_quiet = False
        self.clear()

    def clear(self) -> None:
        """Lets go of all the user's words."""
        self.workspace.clear()
        self.chooser.clear()
        self.meaning.clear()
        self.rules.clear()
        self.rules.end_turn()
        self._judge.stop()
        self.topic = self._words = ""  # the latest turn that was about something; the turn so far
        self.talked: Talked | None = None  # the latest
        self.taciturn = False  # no small talk until they speak again
        self._considered: Considered | None = None
        self._corrections.clear()
        self.plans.clear()
        self.learner.clear()
        self.commitments.clear()

    def wake(self) -> None:
        """It has just been started."""
        self.drives.sate("rest", self.state.now)
        self.changed("manner")

    def reload(self) -> None:
        self.commitments.load()
        self.confiding.reload()

    def save(self) -> None:
        """Stores the preferences, after any change to them."""
        self._save()
        self.changed("manner")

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
        if self._was_quiet != (quiet := self.time.timestamp() < self.preferences.quiet_until):
            self._was_quiet = quiet
            self.changed("manner")
        state.tick()
        self.faces.tick()
        if "follow-ups" not in self.off:
            self.plans.tick()
        self.learner.tick(state.now, state.silence)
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
        if self._cuts_in_unasked:
            self._corrections.overhear(words)

    def consider(self, text: str) -> Considered:
        """Changes nothing, so it can be done at a pause, before the turn is surely over."""
        if not self._considered or self._considered.text != text:
            corrects = not self.off & {"rules", "initiative"}
            suspect = self._corrections.suspect(text) if corrects else None
            self._considered = Considered(text, *feelings.of(text), suspect)
        return self._considered

    def hear(self, turn: Considered, spoken: bool) -> None:
        """Takes a turn as it ends, before it is known whether it asks for an action."""
        text, now = turn.text, self.state.now
        self.state.hear(spoken)
        self._corrections.drop()  # they may be putting it right themselves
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
        self.talked = Talked(text[:_QUOTED], self.state.now, turn.valence, self.life.turn)
        self.topic = text[:_QUOTED] if len(terms(text[:_QUOTED])) > 1 else self.topic
        if self.chooser.taken(chooser.ANSWERED, self.time):
            self.mood.move(0.2, openness=0.9)
            self.save()
        self._corrections.check(turn.suspect, text)
        if not spoken:
            self._apply_rules(text)
            self.rules.end_turn()

    def notice_plans(self, text: str) -> None:
        if "follow-ups" not in self.off and not self.life.off_record:
            self.plans.hear(text, self.time)

    def end_turn(self) -> None:
        self.rules.end_turn()
        self._judge.stop()
        self._words, self._considered = "", None

    def judge_turn(self) -> None:
        """Asks the model about the turn in progress, if it is time to."""
        if "rules" not in self.off:
            self._judge.ask(self._words, uninvited=self._cuts_in_unasked)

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

    def avoids(self, text: str) -> bool:
        """Whether it is about a subject that they asked it to drop."""
        return any(self.meaning.about(text, each.value.words) for each in self.commitments.of(Subject))

    @property
    def hushed(self) -> bool:
        preferences = self.preferences
        return (
            not preferences.initiative
            or self.time.timestamp() < preferences.quiet_until
            or preferences.in_quiet_hours(self.time)
        )

    @property
    def effects(self) -> Effects:
        """What the mood does to how the model is asked."""
        return self.mood.effects

    @property
    def pace(self) -> float:
        """Of the voice."""
        return self.effects.pace * self.preferences.pace

    @property
    def latest_thought(self) -> Item | None:
        return self.workspace.latest("thought")

    # What becomes of a line

    def begin_remark(self, verdict: Verdict) -> None:
        urge, because = verdict.urge, verdict.because()
        scores = {name: because[name] for name in ("score", "threshold")}
        self.life.begin(urge.reason, urge.percepts[0], urge.moment, **scores)

    def hold(self, line: str, why: str, verdict: Verdict | None = None) -> None:
        self.chooser.hold(line, why, verdict)

    def spoke(self, urge: Urge, line: str) -> None:
        if not urge.done:  # one that has something to settle waits until it has been heard
            self.chooser.spend(urge)
        self.chooser.spoke(urge, line)
        if urge.drive == "autonomy":
            self.workspace.drop(self.workspace.latest("pattern"))

    def settle(self, urge: Urge) -> None:
        """Enough of its line has been heard."""
        self.chooser.spend(urge)
        if urge.done:
            urge.done()

    def raise_once(self, key: str) -> None:
        """That occasion is dealt with, even across a restart."""
        if key not in self.preferences.raised:
            self.preferences.raised = [*self.preferences.raised, key][-_MOST_RAISED:]
            self.save()

    def was_cut_off(self) -> None:
        self.mood.move(0.1, confidence=0.2, arousal=0.2)

    @property
    def _cuts_in_unasked(self) -> bool:
        return self.preferences.initiative >= _CUTS_IN_FROM and not self.off & {"rules", "initiative"}

    def _apply_rules(self, text: str) -> None:
        self.rules.hear(text, whole=True)
        self._run_rules()

    def _run_rules(self) -> None:
        if self.commitments.all and "rules" not in self.off:
            self.chooser.pending.extend(self.rules.fire())

    def _feel(self, turn: Considered) -> None:
        valence, arousal = turn.valence, turn.arousal
        self.mood.move(0.5 * abs(valence), valence=float(valence > 0), confidence=0.55 + 0.4 * valence)
        self.mood.move(0.3 * arousal, arousal=1, coherence=0.4)
        if self.topic:
            self.mood.move(0.12, focus=min(2 * self.meaning.likeness(turn.text, self.topic) + 0.2, 1))
