"""What a job has spent and tried. Errands, goals and ponders are all held to their limits here."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any

from assistant.models.request import Request
from assistant.work import reflection
from assistant.work.limits import Limits
from assistant.work.reflection import Attempt
from assistant.work.steps import Fields, JobContext, Result, Show, Steps, Stuck


def size(text: str) -> int:
    """In tokens, a little over: runners share no tokenizer."""
    return len(text.encode()) * 2 // 7 + 5


def prompt_size(request: Request) -> int:
    return sum(size(message["content"]) for message in request.messages)


class Progress:
    def __init__(self, state: Fields, limits: Limits, context: JobContext) -> None:
        """`state` is the job's own, and may be one from before a restart."""
        self.state, self.limits, self._context = state, limits, context
        self.steps, self.calls, self.tokens = (
            int(state.get(name, 0)) for name in ("steps", "calls", "tokens")
        )
        self.attempts: list[Attempt] = []
        self._began = context.clock() - float(state.get("seconds", 0))
        self._noticed: list[str] = state.get("noticed", [])

    @property
    def seconds(self) -> float:
        return self._context.clock() - self._began

    @property
    def fault(self) -> str:
        """Why the last attempt failed, if it did."""
        return next((last.result.text for last in self.attempts[-1:] if not last.result.ok), "")

    def counted(self, steps: Steps[Result]) -> Steps[Result]:
        """The same steps, with each call of the model counted, and refused beyond a limit."""
        sent: Any = None
        try:
            while True:
                step = steps.send(sent)
                if isinstance(step, Request) and not self.affords(prompt_size(step) + step.max_tokens):
                    sent = Result(False, "That limit leaves no room to think.")
                    continue
                sent = yield step
                if isinstance(step, Request):
                    self.calls += 1
                    self.tokens += prompt_size(step) + min(size(sent.text), step.max_tokens) * sent.ok
        except StopIteration as end:
            outcome: Result = end.value
            return outcome

    def affords(self, tokens: int, calls: int = 1) -> bool:
        return self.calls + calls <= self.limits.calls and self.tokens + tokens <= self.limits.tokens

    def keep_limits(self) -> None:
        """Between two steps."""
        if self.steps >= self.limits.steps:
            raise Stuck(f"I reached the limit of {self.limits.steps} steps. {self.fault}".strip())
        if self.seconds >= self.limits.seconds:
            raise Stuck(f"I ran out of time. {self.fault}".strip())

    def show(self, phase: str, text: str) -> Show:
        limits = self.limits
        self.state |= {"steps": self.steps, "calls": self.calls, "tokens": self.tokens}
        self.state |= {
            f"most_{name}": getattr(limits, name) for name in ("steps", "calls", "tokens", "seconds")
        }
        self.state |= {
            "seconds": round(self.seconds, 1),
            "priority": limits.priority,
            "noticed": self._noticed,
        }
        return Show(phase, text, deepcopy(self.state))

    def trouble(self, waiting: Sequence[str]) -> str | None:
        """`waiting` holds the tools of the steps to come."""
        return reflection.trouble(self.attempts, waiting) if self._context.reflects else None

    def notice(self, trouble: str, at: str, stop: bool = False) -> Steps[None]:
        """Each kind of trouble is worked around once."""
        stop = stop or trouble == reflection.CASCADING or trouble in self._noticed
        self._noticed.append(trouble)
        yield self.show("reflect", f"Noticed {trouble}, at: {at}")
        if stop:
            raise Stuck(f"I stopped because of {trouble}. {self.fault}".strip())
