"""Waking, dreaming and resting, and the budget for background thinking that rest restores."""

from collections.abc import Callable

from assistant.life.life import Life
from assistant.memory import dreams
from assistant.models.queue import ModelCall, ModelQueue, Priority, Reply
from assistant.models.request import Request
from assistant.record import heartbeat

_FULL = 100.0
_THOUGHT, _DREAM_PASS = 0.5, 2.0  # vitality
_RECOVERY = {"awake": 1 / 120, "dream": 0.0, "rest": 1 / 6}  # a second; ten minutes' rest restores it all
_RESTED = 50.0  # vitality at which an open panel is worth waking for
_LULL = 10.0  # seconds of silence before it sums up the talk while awake
_MOST_CHARACTERS = 4000  # of a pass's reply that are read


class Sleep:
    def __init__(
        self,
        life: Life,
        send: Callable[..., None],
        model: ModelQueue,
        revise: Callable[[], Request | None],
        idle: float,
        rest: float,
    ) -> None:
        """`revise` puts a new self-description into the prompt, and may want the runner to read it."""
        self._revise = revise
        self.vitality = _FULL
        self._life, self._send, self._model, self._idle, self._rest = life, send, model, idle, rest
        self._now = self._active_at = self._since = self._beat_at = self._dreamed = 0.0
        self._gap = heartbeat.FIRST
        self._news = True  # the user has said something since the last dream, or may have before this run
        self._unreflected = False
        self._passes: list[str] = []
        self._call: ModelCall | None = None

    def clear(self) -> None:
        """Drops the call, which holds the user's words. Its pass is asked for afresh."""
        self._model.cancel(self._call)
        self._call = None

    def pass_time(self, now: float) -> None:
        self.vitality = min(_FULL, self.vitality + (now - self._now) * _RECOVERY[self._life.state])
        self._now = now
        if self._life.state == "rest" and now - self._beat_at >= self._gap:
            self._beat_at, self._gap = max(self._beat_at + self._gap, now - 1), heartbeat.after(self._gap)
            self._life.witness("vitality", "heartbeat", {"level": round(self.vitality), "next": self._gap})

    def note_activity(self, why: str, news: bool = False) -> None:
        """Something was said or changed."""
        self.clear()
        self._active_at, self._passes = self._now, []
        self._news |= news
        self._unreflected |= news
        if self._life.state != "awake":
            lasted = self._now - self._since
            dreamed, rested = (lasted, 0.0) if self._life.state == "dream" else (self._dreamed, lasted)
            self._news |= self._life.state == "dream"  # it has still to finish that one
            self._enter("awake", why=why, dreamed=round(dreamed, 1), rested=round(rested, 1))

    def can_think(self) -> bool:
        return self.vitality >= _THOUGHT

    def thinks(self) -> None:
        self._spend("thought", _THOUGHT)

    def occupies(self, watched: bool, due: str | None, crowded: bool) -> bool:
        """Takes a silent moment to dream or rest, if it is time to.

        `due` is why the loop would speak. `crowded` says that old talk will soon leave the prompt.
        """
        state, quiet = self._life.state, self._now - self._active_at
        if state == "rest":
            wanted = due or ("the thoughts are open" if watched and self.vitality >= _RESTED else None)
            if wanted and self._now - self._since >= self._rest:
                self.note_activity(wanted)
        elif state == "awake" and not due and not self._passes:
            if quiet >= self._idle and not (watched and self.can_think()):
                self._fall_asleep()
            elif (self._life.identified or crowded) and self._unreflected and quiet >= _LULL:
                self._passes, self._unreflected = ["summary", *["revision"] * self._life.identified], False
        if self._call is None:
            self._next_pass()
        return self._life.state != "awake" or self._call is not None

    def _answered(self, reply: Reply) -> None:
        self._call, name = None, self._passes.pop(0)
        life, text = self._life, reply.text[:_MOST_CHARACTERS]
        if reply.error:
            life.witness("world", "error", {"text": reply.error})
        elif name != "revision":
            with life.carefully():
                for change in dreams.reflect(life.memory, text, life.wall(), revise=self._may_revise()):
                    life.witness("self", name, {"text": change})

    def _fall_asleep(self) -> None:
        self._dreamed = 0.0
        if self._news:
            self._news, self._passes = False, ["summary", "revision"]
            self._enter("dream")
        else:
            self._enter("rest")

    def _next_pass(self) -> None:
        while self._passes:
            if request := self._request(self._passes[0]):
                self._spend(self._passes[0], _DREAM_PASS)
                self._call = self._model.ask(request, Priority.DREAM, self._answered)
                return
            self._passes.pop(0)
        if self._life.state == "dream":
            self._dreamed = self._now - self._since
            self._enter("rest")

    def _request(self, name: str) -> Request | None:
        if name == "revision":
            return self._revise()
        with self._life.carefully():
            if self._life.remembers and not self._life.off_record:
                return dreams.request(self._life.memory)
        return None

    def _may_revise(self) -> bool:
        return self._life.identified or self._life.state == "dream"

    def _spend(self, on: str, cost: float) -> None:
        self.vitality = max(0.0, self.vitality - cost)
        self._life.witness("vitality", "spent", {"on": on, "cost": cost, "level": round(self.vitality)})

    def _enter(self, state: str, **fields: object) -> None:
        self._life.state, self._since, self._beat_at = state, self._now, self._now
        self._gap = heartbeat.FIRST
        self._send("state", state=state, **fields)
