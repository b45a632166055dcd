"""What memory adds to the start of a plain answer, beside `--off memory` in the same run."""

import json
import time
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path
from statistics import mean, median

from assistant.lab.stage import Stage
from assistant.messages import Event
from bench.asking import Asker
from bench.remembering.lives import answer

_PLAIN = (
    "nice weather today", "how do I get a wine stain out", "tell me a joke", "I'm a bit tired",
    "what's the capital of Peru", "work was busy", "how far away is the moon", "the dog wants a walk",
    "thanks for that", "I might watch a film later", "why is the sky blue", "my back is a bit better",
)  # fmt: skip


def run(asker: Asker) -> None:
    """The memory holds the tuning lives' turns. The first answer, which reads the prompt, is left out."""
    lives = map(json.loads, Path(__file__).with_name("tuning.jsonl").read_text(encoding="utf-8").splitlines())
    told = [line["tell"] for life in lives for line in life["lines"] if "tell" in line]
    usual = asker.options
    for name, off in (("With memory", usual.off), ("--off memory", usual.off | {"memory"})):
        asker.options, now, took = replace(usual, off=off), datetime.now().astimezone(), []
        with asker.talk(now) as (stage, events):
            for turn in told:
                stage.life.memory.facts.mark_read(
                    stage.life.memory.heard(turn, now - timedelta(days=3), None)
                )
            for turn in ("hello", *_PLAIN):
                took.append(_first_words(asker, stage, events, turn))
        print(f"{name}: median {median(took[1:]):.2f} s, mean {mean(took[1:]):.2f} s")


def _first_words(asker: Asker, stage: Stage, events: list[Event], turn: str) -> float:
    asker.first_words_at, started = 0.0, time.perf_counter()
    answer(stage, events, turn, seconds=10)
    return asker.first_words_at - started
