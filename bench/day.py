"""A day of mixed use on the virtual clock, through the real loop, record, memory, embedder and file tools.

python -m bench.day [--hours 24]

The model is scripted. Every hour follows one programme in new words, so that early and late hours compare.
"""

import argparse
import random
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from assistant.lab.stage import Stage
from assistant.loop import Options
from assistant.messages import Audience, Event, Panel
from assistant.models.cancel import Cancel
from assistant.models.embedder import Embedder
from assistant.models.request import Request
from assistant.record.home import Home
from assistant.record.reading import entries
from assistant.record.verify import verify
from assistant.text.terminal import Bars
from assistant.work.files import Folder
from assistant.work.toolbox import Toolbox
from bench.wear import as_fast, flat, held
from perception.percepts import Expression, Turn

START = datetime(2027, 1, 4, 7, tzinfo=UTC)
HOUR = 3600
WARM_UP = 2  # hours, by which the history is full and every mechanism has run
WORDS = {
    "who": "Priya Tomas Ingrid Malik Rosa Kenji Odile Bram Noor Felix Greta Hugo",
    "thing": "garden budget novel bicycle kitchen thesis website piano roof podcast mural greenhouse",
    "place": "Leeds Porto Ghent Turin Bergen Lyon Cork Graz Malmo Split",
    "how": "slow tricky cheap noisy lovely odd tiring simple muddled promising",
    "event": "interview exam audition presentation",
    "filler": "basically literally actually honestly",
}
TURN_EVERY = 40  # seconds. Odd turns are typed and even ones spoken.
TURNS = (
    "I spent the morning on the {thing} with {who}, and it was {how}.",
    "Remind me in 20 minutes to call {who} about the {thing}.",
    "{who} moved to {place} last spring and says it is {how}.",
    "Stop me when I say {filler}.",
    "So the {thing} is {filler} the {how} part of the whole plan for {place}.",
    "What did I tell you about {who}?",
    "What's {number} times 37?",
    "I have an {event} in 30 minutes and I'm nervous about it.",
    "Read takings.txt, add up the figures and write the total to sum.txt.",
    "Yes.",
    "My favourite town is {place}.",
    "No, I meant that the {thing} is {how}.",
    "Do you think the {thing} is too {how}?",
    "Check on me in 10 minutes.",
    "I keep wondering whether {who} would like the {thing} in {place}.",
    "Why did you say that?",
)
MUST_HAPPEN = ("say reply", "say reminder", "say rule", "cut", "thought", "state dream", "state rest")


def worded(pattern: str, chance: random.Random) -> str:
    words = {name: chance.choice(options.split()) for name, options in WORDS.items()}
    return pattern.format(number=chance.randrange(12, 900), **words)


class Scripted:
    def __init__(self) -> None:
        self._chance = random.Random(1)

    def stream(self, request: Request, cancel: Cancel) -> Iterator[str]:
        if not request.max_tokens:
            return
        if request.schema or "No" in request.choices:
            line = "{{}}" if request.schema else "No"
        elif "thought:" in (request.opening[:8], *request.choices):
            line = "thought: Perhaps {who} finds the {thing} in {place} {how}."
        elif request.background and not request.opening.startswith("say:"):
            line = "The user talked about the {thing} and about {who} in {place}."
        else:
            line = "say: The {thing} sounds {how}. What does {who} make of {place}?\nthought: It is {how}."
        yield from (f"{word} " for word in worded(line, self._chance).split(" "))


def live_an_hour(stage: Stage, chance: random.Random) -> list[float]:
    """Returns the processor seconds from each turn's beginning until its answer has been heard."""
    began, costs = stage.now, []
    stage.post(Audience(began, True))
    stage.post(Expression(began, "neutral"))
    for number, pattern in enumerate(TURNS, 1):
        stage.run(began + number * TURN_EVERY)
        before, text = time.process_time(), worded(pattern, chance)
        if number % 2:
            stage.post(Turn(stage.now, text))
        if not number % 2 or number == 5:
            stage.speak(stage.now + number % 2, text)  # the fifth is said again, over the answer
        stage.run(stage.now + TURN_EVERY / 2)
        costs.append(time.process_time() - before)
    for minute, message in (
        (12, Expression(began + 12 * 60, chance.choice(["sad", "happy", "angry"]))),
        (15, Expression(began + 15 * 60, "neutral")),
        (16, Panel(began + 16 * 60, True)),
        (19, Panel(began + 19 * 60, False)),
        (42, Expression(began + 42 * 60, "away")),
        (50, Audience(began + 50 * 60, False)),
    ):
        stage.run(began + minute * 60)
        stage.post(message)
    stage.run(began + HOUR)
    return costs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hours", type=int, default=24)
    hours = parser.parse_args().hours
    if hours < WARM_UP + 2:
        parser.error(f"give at least {WARM_UP + 2} hours")
    seen: Counter[str] = Counter()

    def count(event: Event) -> None:
        seen[f"{event['type']} {event.get('reason', event.get('state', ''))}".strip()] += 1

    def wall(at: float) -> datetime:
        return START + timedelta(seconds=at)

    samples, turns, whole, chance = [], [], [], random.Random(0)
    with TemporaryDirectory() as path, TemporaryDirectory() as folder, Home(Path(path)) as home:
        Path(folder, "takings.txt").write_text("310\n275\n412\n98\n", encoding="utf-8")
        toolbox = Toolbox(Folder(Path(folder), None).abilities())
        with closing(Stage(Scripted(), count, wall, Options(), home, Embedder(Bars()), toolbox)) as stage:
            for hour in range(1, hours + 1):
                before = time.process_time()
                turns.append(live_an_hour(stage, chance))
                whole.append(time.process_time() - before)
                samples.append(held(psutil.Process()))
                print(f"Hour {hour}: {whole[-1]:.1f} s of processor, {samples[-1]}", file=sys.stderr)
        kinds, verdict = Counter(entry["kind"] for entry in entries(home.path)), verify(home.path)
        stored = sum(file.stat().st_size for file in home.path.iterdir())
        worked = Path(folder, "sum.txt").exists()

    print(f"Events: {dict(sorted(seen.items()))}\nRecorded: {dict(sorted(kinds.items()))}")
    print(f"{verdict.message} The home holds {stored / 1e6:.1f} MB.")
    if missing := [kind for kind in MUST_HAPPEN if not seen[kind]] + ["a goal's file"] * (not worked):
        print(f"The day lacked: {', '.join(missing)}")
    quarter = max(1, (hours - WARM_UP) // 4)
    first, last = slice(WARM_UP, WARM_UP + quarter), slice(-quarter, None)
    met = [
        flat("The process", samples[WARM_UP:]),
        as_fast(
            "Processor time a turn",
            *([cost for hour in turns[end] for cost in hour] for end in (first, last)),
        ),
        as_fast("Processor time an hour", whole[first], whole[last]),
    ]
    sys.exit(bool(missing or seen["error"]) or not (verdict.ok and all(met)))


if __name__ == "__main__":
    main()
