"""Plays whole days on the real model, and writes each out for a reader to grade.

python -m bench.days --out FOLDER [--tuning] [--no-thoughts] [--model-url URL] [DAY...]

A week from bench/days/weeks may be given in place of a day.
"""

import argparse
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from assistant.lab.replay import Replay
from assistant.lab.scenes import read_expectations, read_scene
from assistant.messages import Event
from assistant.models.cancel import Cancel
from assistant.models.request import Request
from assistant.record.home import Home
from bench.asking import add_model_flags
from bench.initiative import Player


class _Unthinking(Player):
    """It leaves out private thoughts, and reading ahead, which take a third of the time."""

    def stream(self, request: Request, cancel: Cancel) -> Iterator[str]:
        skipped = not request.max_tokens or request.opening.startswith("thought:")
        return iter(()) if skipped else super().stream(request, cancel)


def _sheet(day: Path, events: list[Event], wall: Callable[[float], datetime]) -> Iterator[str]:
    speaking = None
    for event in events:
        start = f"\n{wall(event['at']):%a %H:%M:%S}"
        match event:
            case {"type": "say", "utterance": number} if number == speaking:
                yield f" {event['text']}"
            case {"type": "say", "reason": reason, "utterance": speaking}:
                yield f"{start} {'reply' if reason == 'reply' else f'UNPROMPTED ({reason})'}: {event['text']}"
            case {"type": "thought"}:
                yield f"{start} THOUGHT: {event['text']} [source: {event.get('source')}]"
            case {"type": "expression"}:
                yield f"{start} face: {event['label']}"
            case {"type": "heard" | "did" | "error" as kind}:
                yield f"{start} {'user' if kind == 'heard' else kind}: {event['text']}"
    for each in read_expectations(day):
        yield f"\nMOMENT {wall(each.start):%H:%M:%S} to {wall(each.end):%H:%M:%S}: {each.judge}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("days", nargs="*", type=Path)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--no-thoughts", action="store_true", help="where only the replies are graded")
    add_model_flags(parser)
    given = parser.parse_args()
    given.out.mkdir(parents=True, exist_ok=True)
    usual = Path(__file__).with_name("tuning" if given.tuning else "aside").glob("*.jsonl")
    with ExitStack() as exits:
        kind = _Unthinking if given.no_thoughts else Player
        player = kind({"model": given.model, "model_url": given.model_url}, exits)
        for day in given.days or sorted(usual):
            events: list[Event] = []
            player.calls = 0
            with TemporaryDirectory() as folder, Home(Path(folder)) as home:
                replay = Replay(read_scene(day), player, player, player.options, home, events.append)
                try:
                    replay.run()
                finally:  # an hour's play is worth keeping, even if it is stopped
                    sheet = "".join(_sheet(day, events, replay.wall))
                    (given.out / f"{day.stem}.txt").write_text(sheet, "utf-8")
            print(f"{day.stem}: {player.calls} model calls", flush=True)


if __name__ == "__main__":
    main()
