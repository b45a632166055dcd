"""Plays each life to the loop, with a restart between its days, and grades the answers."""

import json
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

from assistant.lab.stage import Stage
from assistant.messages import Event
from bench.asking import Asker
from bench.remembering import scoring
from perception.percepts import Turn

_OPEN_FOR = 55.0  # seconds before a day's first turn and after any turn; two turns are a minute apart or more


def run(asker: Asker, tuning: bool) -> None:
    file = Path(__file__).with_name("tuning.jsonl" if tuning else "aside.jsonl")
    grades: Counter[tuple[str, str]] = Counter()
    quoted = 0
    for life in map(json.loads, file.read_text(encoding="utf-8").splitlines()):
        told = [line["tell"] for line in life["lines"] if "tell" in line]
        for question, reply in _answers(asker, life["lines"]):
            grade = scoring.of_life(reply, question, told)
            grades.update([(question["kind"], grade), ("all", grade)])
            quoted += grade == "right" and scoring.QUOTES in reply.lower()
            if tuning:
                print(f"{grade:8} {question['ask']} -> {reply}", flush=True)
    for kind in sorted({kind for kind, _ in grades}):
        print(f"{kind}: {', '.join(f'{grades[kind, grade]} {grade}' for grade in scoring.GRADES)}")
    print(f"Right by quoting a memory: {quoted}")


def answer(stage: Stage, events: list[Event], turn: str, seconds: float = _OPEN_FOR) -> str:
    before = len(events)
    stage.post(Turn(stage.now, turn))
    stage.run(stage.now + seconds)
    return " ".join(e["text"] for e in events[before:] if e["type"] == "say" and e["reason"] == "reply")


def _answers(asker: Asker, lines: list[dict[str, Any]]) -> Iterator[tuple[dict[str, Any], str]]:
    start = day = datetime.fromisoformat(lines[0]["time"])
    with asker.talk(start.astimezone()) as (stage, events):
        for line in lines:
            time = datetime.fromisoformat(line["time"])
            at = (time - start).total_seconds()
            if time.date() != day.date():
                stage.close()
                stage.at(at - _OPEN_FOR, stage.open)
            day = time
            stage.run(at)
            reply = answer(stage, events, line.get("tell") or line["ask"])
            if "ask" in line:
                yield line, reply
        facts, tellings = stage.life.memory.facts.all(), sum("tell" in line for line in lines)
        print(f"{len(facts)} facts were written from {tellings} turns that told something.", flush=True)
