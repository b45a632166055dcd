"""What the menu of actions adds to the wait for a plain typed answer's first word.

python -m bench.menu
"""

import argparse
import time
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from statistics import median

from assistant.models.cancel import Cancel
from assistant.models.request import Request
from bench.asking import Asker, add_model_flags
from bench.requests import START
from perception.percepts import Turn

_WARM_UP = "Hello there."
_TURNS = (
    "Who wrote Middlemarch?",
    "I had a lovely walk by the river.",
    "Why is the sea salty?",
    "My neighbour has a new puppy.",
    "What goes well with lentils?",
    "I slept badly last night.",
    "Is a tomato a fruit?",
    "The film was much too long.",
    "How do bees find flowers?",
    "I think I prefer autumn.",
)


class _Timed(Asker):
    first_word = 0.0

    def stream(self, request: Request, cancel: Cancel) -> Iterator[str]:
        for piece in super().stream(request, cancel):
            if self.written[-1].partition("say:")[2].strip() and not self.first_word:
                self.first_word = time.monotonic()
            yield piece

    def waits(self, off: frozenset[str]) -> list[float]:
        self.options, waits = replace(self.options, off=off), []
        with self.talk(START) as (stage, _):
            for text in (_WARM_UP, *_TURNS):
                began, self.first_word = time.monotonic(), 0.0
                stage.post(Turn(stage.now, text))
                stage.run(stage.now + 12)
                waits += [self.first_word - began] * bool(self.first_word and text != _WARM_UP)
        return waits


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_model_flags(parser)
    with ExitStack() as exits:
        asker = _Timed(parser.parse_args(), exits, sentences=1)
        menu, bare = asker.waits(frozenset()), asker.waits(frozenset({"requests"}))
    for name, waits in ("With the menu", menu), ("With --off requests", bare):
        print(f"{name}: median {median(waits):.2f} s over {len(waits)} answers")
    print(f"Added: {median(menu) - median(bare):.2f} s (target 0.25)")


if __name__ == "__main__":
    main()
