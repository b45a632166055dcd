"""A rehearsal: it asks one question at a time, and times the answers. Its cut-ins end with it."""

import math
from collections.abc import Callable
from functools import partial

from assistant.day import coaching, delivery, interviewing, role_play
from assistant.day.delivery import LONG_PAUSE, Answer
from assistant.initiative.commitment_kinds import Rule
from assistant.initiative.commitments import Kept
from assistant.initiative.mind import Mind
from assistant.models.queue import ModelCall, ModelQueue, Priority, Reply
from assistant.models.request import Request

_FOR_GOOD = ("always", "from now on", "for good")  # a rule taught with these words outlasts it
_MOST_ANSWERS, _MOST_CHARACTERS = 40, 20_000  # that are kept, and of one of them
# The rest are in seconds.
_RULES_BELONG = 3600  # from its start, within which a cut-in that is taught belongs to it
_PATIENCE = 3.0  # of silence before a spoken answer is taken to be over
_STILL_RECENT = 900.0
_LAPSES = 300.0  # of silence, after which it asks no more


class Rehearsal:
    def __init__(self, mind: Mind, model: ModelQueue, say: Callable[[str], None]) -> None:
        self._mind, self._state, self._preferences = mind, mind.state, mind.preferences
        self._model, self._say = model, say
        self._call: ModelCall | None = None
        self._heard_at = 0.0
        self._question = ""  # the last that it asked
        self._ask_at = self._stopped_at = math.inf  # when the next is due; when their voice last stopped
        self.clear()

    def clear(self) -> None:
        self.stop()
        self._subject, self._in_role, self._part = "", False, ""
        self._answers: list[Answer] = []

    @property
    def on(self) -> bool:
        return self._state.rehearsing

    @property
    def answered(self) -> bool:
        """There is something recent to give feedback on."""
        return self.recent and any(each.text for each in self._answers)

    @property
    def recent(self) -> bool:
        return bool(self._answers) and self._state.now - self._heard_at < _STILL_RECENT

    @property
    def asking(self) -> bool:
        """A question is on its way."""
        return self._ask_at < math.inf

    @property
    def rules(self) -> list[Kept[Rule]]:
        """Left standing, "stop me after a minute" would nag for ever."""
        cut_ins = [each for each in self._mind.commitments.of(Rule) if each.value.then.kind == "cut_in"]
        cut_ins = [each for each in cut_ins if not any(words in each.said.lower() for words in _FOR_GOOD)]
        return [each for each in cut_ins if 0 <= each.at - self._preferences.rehearsing_from < _RULES_BELONG]

    def begin(self, said: str, asks_first: bool, in_role: bool = False) -> None:
        """A second try is about the same thing, whatever words ask for it. `in_role` is for a hard talk."""
        now = self._mind.time.timestamp()
        if now - self._preferences.rehearsing_from >= _RULES_BELONG:
            self._preferences.rehearsing_from, self._subject = now, ""
            self._mind.save()
        self.stop()
        again = self._answers and (self._in_role or not in_role)
        self._subject = max(said, self._subject, key=len) if again else said
        self._in_role = in_role if self._subject == said else self._in_role
        self._answers, self._part, self._state.rehearsing = [], "", True
        self._ask_at = self._state.now if asks_first else math.inf

    def hear(self, text: str) -> None:
        """Words that come before the next question are more of the same answer."""
        state, goes_on = self._state, self.asking and bool(self._answers)
        self._heard_at = state.now
        if not goes_on:
            self._answers = [*self._answers[-_MOST_ANSWERS:], Answer(self._question)]
        answer, stretches = self._answers[-1], state.stretches
        answer.text = f"{answer.text} {text}".strip()[:_MOST_CHARACTERS]
        answer.spoken_words += len(text.split()) * bool(stretches)
        stopped = self._stopped_at if goes_on else math.inf
        for start, end in stretches:
            gap, stopped = max(start - stopped, 0), end
            answer.pauses += [gap] * (gap >= LONG_PAUSE)
            answer.seconds += end - start + gap * (gap < LONG_PAUSE)
        self._stopped_at = stretches[-1][1] if stretches else math.inf
        self._cancel()
        self._ask_at = self._stopped_at + _PATIENCE if stretches else state.now

    def tick(self) -> None:
        state, due = self._state, self._state.now >= self._ask_at
        began = self._preferences.rehearsing_from
        if self.on and state.silence > _LAPSES and not state.talking:
            self.stop()
        elif (
            began and not self.on and self._mind.time.timestamp() - began >= _RULES_BELONG
        ):  # they walked off
            self._mind.commitments.remove(*(each.id for each in self.rules))
            self._preferences.rehearsing_from = 0.0
            self._mind.save()
        elif state.talking:
            self._cancel()
        elif self._call:
            return
        elif due and self._in_role and not self._answers:
            self._ask(role_play.OPENING)
        elif self.on and self._in_role and not self._part:  # while they think of their first line
            self._call = self._model.ask(role_play.casting(self._subject), Priority.ERRAND, self._cast)
        elif due:
            self._call = self._model.ask(self._request(), Priority.ERRAND, self._written)

    def stop(self) -> None:
        """It asks no more. The answers stay, for feedback."""
        self._cancel()
        self._ask_at = self._stopped_at = math.inf
        self._question, self._state.rehearsing = "", False

    def coach(self) -> tuple[Request, Callable[[str], str]] | None:
        """A call for the model's opinion of this try, and what makes a line of its reply."""
        answers = [each for each in self._answers if each.text]
        request = coaching.request(self._subject, answers)
        return (request, partial(coaching.opinion, answers=answers)) if request else None

    def feedback(self) -> str:
        """Ends this try. It is empty if there was no answer."""
        self.stop()
        answers = [each for each in self._answers if each.text]
        if not answers:
            return ""
        line = delivery.feedback(answers, self._preferences.last_try, self._in_role)
        self._answers = [Answer("")]
        if not self._mind.life.off_record:
            self._preferences.last_try = delivery.measured(answers)
            self._mind.save()
        return line

    def end(self) -> None:
        self._preferences.rehearsing_from = 0.0
        self._mind.save()
        self.clear()

    def _request(self) -> Request:
        if self._in_role:
            return role_play.request(self._part, self._answers)
        return interviewing.request(self._subject, self._answers)

    def _cast(self, reply: Reply) -> None:
        self._call, self._part = None, role_play.part("" if reply.error else reply.text)

    def _written(self, reply: Reply) -> None:
        checked = role_play.line if self._in_role else interviewing.question
        self._ask(checked("" if reply.error else reply.text, self._subject, self._answers))

    def _ask(self, question: str) -> None:
        self._call, self._ask_at, self._question = None, math.inf, question
        self._say(question)

    def _cancel(self) -> None:
        self._model.cancel(self._call)
        self._call = None
