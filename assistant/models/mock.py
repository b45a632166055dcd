"""A scripted stand-in for a language model, for trying the page and the wiring. It understands nothing."""

from collections.abc import Iterator
from itertools import count

from assistant.models.cancel import Cancel
from assistant.models.request import Request

_REMARKS = (
    "Hello! I am a scripted stand-in, not a real model.",
    "This is where a real model would check in.",
    "Another scripted remark, to show that I can speak first.",
)
_THOUGHTS = (
    "I wonder what a real model would think.",
    "I wonder if they know this is a script.",
    "I wonder what comes next.",
)


class Mock:
    def __init__(self) -> None:
        self._remarks, self._thoughts = count(), count()

    def stream(self, request: Request, cancel: Cancel) -> Iterator[str]:
        if request.opening.startswith("thought:") or "thought:" in request.choices:
            yield f"thought: {_THOUGHTS[next(self._thoughts) % len(_THOUGHTS)]}"
        elif request.background and request.opening.startswith("say:"):
            yield f"say: {_REMARKS[next(self._remarks) % len(_REMARKS)]}"
        elif not request.background:
            yield "say: I heard you, but I am only a script.\nthought: A real model would have answered."
