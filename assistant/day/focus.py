"""A focus session: one task until some time, with check-ins, and with other remarks held back."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from functools import partial

from assistant.day import tasks
from assistant.day.lists import TO_DO, Lists
from assistant.initiative.commitment_kinds import Session
from assistant.initiative.commitments import Kept
from assistant.initiative.faces import UNHAPPY
from assistant.initiative.mind import Mind, Talked
from assistant.initiative.urges import Urge, span
from assistant.text.person import yours
from assistant.text.wording import joined
from assistant.times.moments import spoken
from assistant.times.phrases import exactly

_VALUE = 2.0  # as a reminder's
_QUOTED = 16  # words of an answer; a longer one is not read back
# The rest are in seconds.
_STALE = 300.0  # after which a check-in that could not be spoken is passed over
_TOO_NEAR_THE_END = 120.0  # for a check-in, at most
_TOLD_LATE = 3600.0  # for which the end of a session waits for them
_AN_ANSWER = 240.0  # after a check-in, within which whatever they say is about the task
_LONG_FROWN = 180.0


class Focus:
    def __init__(self, mind: Mind, lists: Lists) -> None:
        self._mind, self._state, self._commitments, self._lists = mind, mind.state, mind.commitments, lists
        self.clear()

    def clear(self) -> None:
        self._answer: Talked | None = None  # the latest that they have said of the task
        self._read: Talked | None = None
        self._asked_at = self._began_at = 0.0
        self.ticked: list[str] = []  # the tasks that were finished since it began

    @property
    def session(self) -> Kept[Session] | None:
        """It may be over, and wait for them to hear that."""
        return next(iter(self._commitments.of(Session)), None)

    @property
    def running(self) -> Session | None:
        kept = self.session
        return kept.value if kept and self._mind.time < kept.value.until else None

    def begin(self, session: Session, said: str, moment: str | None) -> Kept[Session]:
        self._commitments.remove(*(each.id for each in self._commitments.of(Session)))
        self.clear()
        self._read, self._began_at = self._mind.talked, self._state.now
        return self._commitments.add(session, said, moment)

    def end(self, kept: Kept[Session]) -> str:
        """Ends it early, and says what came of it."""
        self._commitments.remove(kept.id)
        return self._summary(kept.value, min(self._mind.time, kept.value.until))

    def tick(self) -> None:
        kept, talked = self.session, self._mind.talked
        self._state.focusing = kept is not None and self._mind.time < kept.value.until
        if kept and (self._mind.time - kept.value.until).total_seconds() > _TOLD_LATE:
            self._commitments.remove(kept.id)
        elif kept and talked and talked is not self._read:
            self._read = talked
            answers = self._began_at < self._asked_at <= talked.at < self._asked_at + _AN_ANSWER
            if answers or tasks.closeness(talked.text, kept.value.task, self._mind.meaning) > 0:
                self._answer = talked

    def shown(self) -> dict[str, object]:
        """Its share of the `agenda` event."""
        if not (kept := self.session) or not (session := self.running):
            return {"focus": None}
        fields = {"text": session.task, "until": session.until.isoformat(), "every": session.every}
        return {"focus": {"id": str(kept.id), **fields}}

    def urges(self) -> Iterator[Urge]:
        """What they asked for. With no page open, these become notifications."""
        state, now, kept = self._state, self._mind.time, self.session
        busy = state.talking or state.typing or state.in_meeting
        if not kept or busy or (state.audience and not state.present):
            return
        session = kept.value
        if now >= session.until:
            line = f"{self._summary(session, session.until)}{self._last_heard()} What did you get done?"
            ended = f"your focus session ended at {spoken(session.until)}"
            yield replace(
                self._urge(kept, "end", ended, line), done=partial(self._commitments.remove, kept.id)
            )
        elif session.every and not self._hushed_since(kept.at):
            number, late = divmod((now - session.starts).total_seconds(), session.every)
            left = (session.until - now).total_seconds()
            in_time = late < min(_STALE, session.every / 2) and left > min(
                _TOO_NEAR_THE_END, session.every / 2
            )
            if number > session.checked and in_time:
                yield self._check_in(kept, int(number), left)

    def frown(self) -> Iterator[Urge]:
        state, kept = self._state, self.session
        lasted = state.now - max(state.face_since, state.talked_at)
        unhappy = self._mind.faces.remarkable and state.face in UNHAPPY
        if kept and self.running and unhappy and lasted >= _LONG_FROWN:
            yield Urge(
                "expression",
                f"frown {kept.id}",
                "to see whether you are stuck",
                (f"your face has read as “{state.face}” for {span(lasted)}", "you are in a focus session"),
                0.95,
                state.now + 1,
                line=f"You seem to have been frowning for a while. Are you stuck{on(kept.value.task)}?",
                timely=True,
                moment=kept.moment,
            )

    def _hushed_since(self, start: float) -> bool:
        """A quiet that they asked for together with the check-ins is no reason to drop those."""
        wishes = self._mind.preferences
        return self._mind.time.timestamp() < wishes.quiet_until and wishes.quiet_from > start + 1

    def _check_in(self, kept: Kept[Session], number: int, left: float) -> Urge:
        session, answer = kept.value, self._answer
        opening = f"{_length(left)} left{on(session.task)}."
        asked = f"you asked for a check-in every {exactly(session.every)}"
        urge = replace(
            self._urge(kept, str(number), asked, opening), done=partial(self._checked, kept, number)
        )
        if not session.checked and not answer:
            return replace(urge, line=f"{opening} How is it going?")
        if not answer or (
            session.checked and answer.at < self._asked_at
        ):  # they left the last one unanswered
            return urge
        return replace(
            urge,
            cue=f'[They last said: "{answer.text}" Ask one short question that follows that up.]',
            opening=opening,
            line=f"{opening}{self._last_heard()} Where are you now?",
            subject=session.task,
            moment=answer.moment,
        )

    def _urge(self, kept: Kept[Session], occasion: str, why: str, line: str) -> Urge:
        return Urge(
            "reminder",
            f"focus {kept.id} {kept.value.until} {occasion}",
            "to keep you on track, as you asked",
            (why, f"you said “{kept.said}”"),
            _VALUE,
            self._state.now + _STALE,
            line=line,
            asked_at=self._mind.time.timestamp(),
            ignores_bars=True,
            moment=kept.moment,
        )

    def _checked(self, kept: Kept[Session], number: int) -> None:
        self._asked_at = self._state.now
        for each in self._commitments.of(Session):
            if each.id == kept.id:
                self._commitments.change(each, replace(each.value, checked=number))

    def _summary(self, session: Session, end: datetime) -> str:
        ticked = [yours(each) for each in self.ticked if not self._lists.has(TO_DO, each)]  # or it was undone
        line = f"That's {_length((end - session.starts).total_seconds())}{on(session.task)}."
        return line + f" You ticked off {joined(ticked)}." * bool(ticked)

    def _last_heard(self) -> str:
        short = self._answer and len(self._answer.text.split()) <= _QUOTED
        return f" Earlier you said, “{self._answer.text.rstrip('.')}”." if self._answer and short else ""


def on(task: str) -> str:
    """As in "an hour on the report". Only quotation marks let a verb follow."""
    first, words = task.lower().partition(" ")[0], yours(task)
    a_thing = (
        first in ("the", "my", "our", "this", "these", "some") or first.endswith("ing") or " " not in task
    )
    return task and (f" on {words}" if a_thing else f" on “{words}”")


def _length(seconds: float) -> str:
    return exactly(60 * round(seconds / 60) or seconds)
