"""Puts turns to the real loop and model on the virtual clock, each talk in a home of its own."""

import argparse
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from assistant.lab.stage import Stage
from assistant.messages import Event
from assistant.models.cancel import Cancel
from assistant.models.request import Request
from assistant.record.home import Home
from assistant.runtime.parts import Parts
from assistant.settings import Settings
from assistant.text.terminal import Bars, warn


def add_model_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", help="in place of the default")
    parser.add_argument("--model-url", help="in place of the embedded runner")
    parser.add_argument(
        "--tuning", action="store_true", help="use the half that is not set aside, and show misses"
    )


class Asker:
    """It makes no remark and has no thought, since those take most of the time and are not being measured."""

    def __init__(self, given: argparse.Namespace, exits: ExitStack, sentences: int | None = None) -> None:
        """`sentences` ends each spoken answer early."""
        chosen = {"runner": "embedded", "model": given.model, "model_url": given.model_url}
        parts = Parts(Settings.model_validate(chosen), Bars(), warn, exits)
        (self._model, options, _), self.embed = parts.model(), parts.embedder()
        self.options = replace(options, drafts=False, reads_ahead=False, initiative=0, idle=1e9)
        self._sentences = sentences
        self.written: list[str] = []  # by the model, in the current talk
        self.first_words_at = 0.0  # of the first answer since this was last set to 0

    def stream(self, request: Request, cancel: Cancel) -> Iterator[str]:
        if request.opening.startswith("thought:"):
            return
        self.written.append("")
        sentences = (not request.background and self._sentences) or request.sentences
        for piece in self._model.stream(replace(request, sentences=sentences), cancel):
            self.written[-1] += piece
            if piece and not (request.background or self.first_words_at):
                self.first_words_at = time.perf_counter()
            yield piece

    @contextmanager
    def talk(self, start: datetime) -> Iterator[tuple[Stage, list[Event]]]:
        events: list[Event] = []
        self.written = []
        with TemporaryDirectory() as folder, Home(Path(folder)) as home:
            stage = Stage(
                self,
                events.append,
                lambda at: start + timedelta(seconds=at),
                self.options,
                home,
                self.embed,
            )
            with closing(stage):
                yield stage, events


def latest(events: list[Event], kind: str) -> Event:
    return next(event for event in reversed(events) if event["type"] == kind)


def share(name: str, results: list[bool]) -> str:
    return f"{name}: {sum(results)} of {len(results)} ({sum(results) / max(len(results), 1):.1%})"
