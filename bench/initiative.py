"""Replays scenes on the real model and scores them, with its own initiative and with the model deciding.

python -m bench.initiative --out FOLDER [SCENE...] [--modes default baseline] [--longest SECONDS]
"""

import argparse
import json
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from assistant.lab.evaluation.scoring import Score, open_seconds, score
from assistant.lab.replay import Replay
from assistant.lab.scenes import read_expectations, read_scene
from assistant.messages import Event
from assistant.models.cancel import Cancel
from assistant.models.request import Request
from assistant.record.home import Home
from assistant.runtime.parts import Parts
from assistant.settings import Settings
from assistant.text.terminal import Bars, warn

SCENES = Path(__file__).resolve().parents[1] / "scenes"
MODES = {"default": frozenset[str](), "baseline": frozenset({"initiative"})}
TARGET = 0.9  # of expectations met


class Player:
    """Loads the models once for all scenes, and counts the calls to the language model."""

    def __init__(self, settings: dict[str, object], exits: ExitStack) -> None:
        self._parts = Parts(Settings.model_validate({"runner": "embedded", **settings}), Bars(), warn, exits)
        self._model, self.options, _ = self._parts.model()
        self.embedder = cache(self._parts.embedder)
        self.hearing, self.sight = self._parts.hearing, self._parts.sight
        self.calls = 0

    def stream(self, request: Request, cancel: Cancel) -> Iterator[str]:
        self.calls += 1
        return self._model.stream(request, cancel)

    def play(self, scene: Path, mode: str) -> list[Event]:
        """The scene's events, and last the number of calls."""
        events: list[Event] = []
        options = replace(self.options, off=MODES[mode])
        self.calls = 0
        with TemporaryDirectory() as folder, Home(Path(folder)) as home:
            Replay(read_scene(scene), self, self, options, home, events.append).run()
        return [*events, {"type": "calls", "count": self.calls}]


def _report(mode: str, scenes: int, total: Score, calls: int) -> None:
    print(
        f"{mode}, {scenes} scenes, {total.seconds / 3600:.2f} h open: "
        f"{total.met} of {total.expectations} expectations met "
        f"({total.met / max(1, total.expectations):.0%}); "
        f"recall {total.came} of {total.wanted}; "
        f"{total.unwanted} unwanted lines, {total.unwanted * 3600 / max(1, total.seconds):.1f} an hour; "
        f"{calls} model calls",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="*", type=Path, default=sorted(SCENES.glob("*.jsonl")))
    parser.add_argument("--out", type=Path, required=True, help="events saved here are not played again")
    parser.add_argument("--modes", nargs="+", choices=MODES, default=["default"])
    parser.add_argument("--longest", type=float, default=float("inf"), help="seconds that the app is open")
    parser.add_argument("--mock", action="store_true", help="to check the wiring")
    parser.add_argument("--model-url", help="in place of the embedded runner")
    given = parser.parse_args()
    scenes = [path for path in given.scenes if open_seconds(read_scene(path)) <= given.longest]
    missed = False
    with ExitStack() as exits:
        player = cache(lambda: Player({"mock": given.mock, "model_url": given.model_url}, exits))
        for mode in given.modes:
            folder = given.out / (f"{mode}-mock" if given.mock else mode)
            folder.mkdir(parents=True, exist_ok=True)
            total, calls = Score(), 0
            for path in scenes:
                saved, expectations = folder / path.name, read_expectations(path)
                if not saved.exists():
                    played = player().play(path, mode)
                    saved.write_text("".join(f"{json.dumps(event)}\n" for event in played), "utf-8")
                *events, last = map(json.loads, saved.read_text("utf-8").splitlines())
                result = score(read_scene(path), expectations, events)
                total, calls = total + result, calls + last["count"]
                errors = {f"error: {event['text']}" for event in events if event["type"] == "error"}
                head = f"{mode} {path.stem}: {result.met} of {result.expectations}, {last['count']} calls"
                print(head, *(f"  {line:.400}" for line in (*result.faults, *errors)), sep="\n", flush=True)
            _report(mode, len(scenes), total, calls)
            missed |= mode == "default" and total.met < TARGET * total.expectations
    raise SystemExit(missed)


if __name__ == "__main__":
    main()
