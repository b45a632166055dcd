"""Eight idle hours with a model that always has something new to say, and the time that a decision takes.

python -m bench.deciding
"""

import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from assistant.lab.stage import Stage
from assistant.loop import Options
from assistant.messages import Event
from assistant.models.cancel import Cancel
from assistant.models.embedder import Embedder
from assistant.models.request import Request
from assistant.record.home import Home
from assistant.text.terminal import Bars
from perception.percepts import Expression, Tick, Turn

MOST_UTTERANCES, MOST_CALLS, MOST_SECONDS = 4, 100, 0.005
SUBJECTS = ["otters", "jazz", "volcanoes", "chess", "bread", "comets", "trains", "moss", "opera", "kites"]
STANDING = [
    *(f"Interrupt me whenever I say {word}." for word in SUBJECTS),
    *(f"Remind me in {hours} hours to stretch." for hours in range(2, 12)),
    "My interview is at 3.",
    "Keep your answers under ten words.",
]


class Eager:
    calls = 0

    def stream(self, request: Request, cancel: Cancel) -> Iterator[str]:
        self.calls += 1
        subject = SUBJECTS[self.calls % len(SUBJECTS)]
        yield f"thought: {subject.title()} again.\nsay: {subject.title()}, fact {self.calls}."


@contextmanager
def staged(model: Eager, events: list[Event]) -> Iterator[Stage]:
    def wall(at: float) -> datetime:
        return datetime(2027, 1, 4, 9, tzinfo=UTC) + timedelta(seconds=at)

    with TemporaryDirectory() as folder, Home(Path(folder)) as home:
        stage = Stage(model, events.append, wall, Options(), home, Embedder(Bars()))
        with closing(stage):
            stage.post(Expression(0, "neutral"))
            yield stage


def main() -> None:
    model, events, times = Eager(), list[Event](), []
    with staged(model, events) as stage:
        stage.run(8 * 3600)
    utterances = len({event["utterance"] for event in events if event["type"] == "say"})
    print(f"Eight idle hours: {utterances} utterances and {model.calls} model calls")

    with staged(Eager(), []) as stage:
        for text in STANDING:
            stage.post(Turn(stage.now, text))
            stage.run(stage.now + 10)
        stage.post(Expression(stage.now, "sad"))
        while stage.now < 900 and stage.loop:
            stage.run(stage.now + 1)
            began = time.perf_counter()
            stage.loop.handle(Tick(stage.now))
            times.append(time.perf_counter() - began)
    median, slow, worst = np.percentile(times, [50, 99, 100])
    print(f"A whole tick, with {len(STANDING)} things standing: median {1000 * median:.2f} ms, ", end="")
    print(f"99th percentile {1000 * slow:.2f} ms, worst {1000 * worst:.2f} ms of {len(times)}")
    sys.exit(utterances > MOST_UTTERANCES or model.calls > MOST_CALLS or bool(slow > MOST_SECONDS))


if __name__ == "__main__":
    main()
