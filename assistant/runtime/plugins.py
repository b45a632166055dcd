"""Installed plugins, found by their entry points: sources of percepts, tools, actions and observers."""

import json
import re
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib.metadata import EntryPoint, entry_points
from queue import Full, Queue
from typing import Any

from assistant.messages import Emit, Event, Noticed
from assistant.requests.added import row_of
from assistant.requests.table import Action
from assistant.work.abilities import Ability, from_function
from perception.percepts import Clock, Post

_LONGEST_TEXT = 300  # characters: a percept shares a small budget of tokens with everything else
_MOST_PERCEPTS, _WITHIN = 10, 60.0  # seconds; from one source, so that it cannot crowd out the user
_BREATHER = 0.01  # seconds after dropping one, so that a source in a tight loop does not take a core
_MOST_WAITING = 1000  # events that an observer may fall behind by before it misses some


class Plugins:
    """Each plugin is loaded and run on a thread of its own, so that none can hold up the conversation."""

    def __init__(self, clock: Clock, post: Post, notice: Callable[[str], None]) -> None:
        self._clock, self._post, self._notice = clock, post, notice

    def start(self) -> list[Emit]:
        """Returns the observers, to be told every event."""
        for entry in entry_points(group="pipeup.percepts"):
            self._run(entry, partial(self._perceive, entry.name))
        observers: list[Emit] = []
        for entry in entry_points(group="pipeup.observers"):
            waiting: Queue[str] = Queue(_MOST_WAITING)
            self._run(entry, partial(_observe, waiting))
            observers.append(partial(_offer, waiting))
        return observers

    def add_tools(self, add: Callable[[Ability], None]) -> list[threading.Thread]:
        """Gives `add` each tool once it has loaded, on the threads that it returns."""
        return [
            self._run(each, partial(_add_tool, add, each.name)) for each in entry_points(group="pipeup.tools")
        ]

    def add_actions(self, add: Callable[[Action], None]) -> list[threading.Thread]:
        """Likewise for the rows that they add to the table of actions."""

        def declare(name: str, function: Callable[..., object]) -> None:
            add(row_of(name, function))

        return [self._run(each, partial(declare, each.name)) for each in entry_points(group="pipeup.actions")]

    def _run(self, entry: EntryPoint, use: Callable[[Any], None]) -> threading.Thread:
        def guarded() -> None:
            try:
                use(entry.load())
            except BaseException as error:  # a plugin's sys.exit() too
                self._notice(
                    f"The plugin {entry.name} raised {error!r:.200} and is disabled. Mend or uninstall it."
                )

        thread = threading.Thread(target=guarded, name=f"plugin {entry.name}", daemon=True)
        thread.start()
        return thread

    def _perceive(self, name: str, source: Callable[[], Any]) -> None:
        posted: deque[float] = deque(maxlen=_MOST_PERCEPTS)
        percepts = source()
        if isinstance(percepts, str):  # which would be noticed a letter at a time
            raise TypeError("a source must yield its texts, not return one")
        for percept in percepts:
            text, urgency = _checked(percept)
            now = self._clock()
            if len(posted) == _MOST_PERCEPTS and 0 <= now - posted[0] < _WITHIN:  # a restart resets the clock
                time.sleep(_BREATHER)
            elif text:
                posted.append(now)
                self._post(Noticed(now, name, text, urgency))


def _add_tool(add: Callable[[Ability], None], name: str, function: Callable[..., Any]) -> None:
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name):  # all that OpenAI takes
        raise ValueError("a tool's name must be up to 64 letters, digits, dashes and underscores")
    add(from_function(name, function))


def _checked(percept: object) -> tuple[str, float]:
    match (percept, 0.0) if isinstance(percept, str) else percept:
        case (str(text), int(urgency) | float(urgency)) if 0 <= urgency <= 1:
            printable = "".join(char if char.isprintable() else " " for char in text[:_LONGEST_TEXT])
            return " ".join(printable.split()), float(urgency)
    raise TypeError("a percept must be a text, or a text and an urgency from 0 to 1")


def _offer(waiting: Queue[str], event: Event) -> None:
    """Events wait as JSON, so that an observer shares nothing with the assistant thread."""
    if event["type"] != "audio" and not waiting.full():
        with suppress(Full):
            waiting.put_nowait(json.dumps(event))


def _observe(waiting: Queue[str], observer: Emit) -> None:
    while True:
        observer(json.loads(waiting.get()))
