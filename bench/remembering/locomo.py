"""Asks LoCoMo's questions of the loop, and of the same model with two plain kinds of context.

Each conversation is added as dated notes, as `pipeup remember` would, so no facts are written from it.
"""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from assistant.memory.notes import read_notes
from assistant.memory.recollection import Note, Recollection
from assistant.models.cancel import Cancel
from assistant.models.request import Request
from bench.asking import Asker
from bench.recall import turns
from bench.remembering import scoring
from bench.remembering.lives import answer

_TASK = "Answer in one short sentence, from these dated lines. If they do not say, answer: I don't know."
_LATEST_CHARACTERS = 6000  # about the room that the product has for its history
_ANSWER_SECONDS = 14.0


def run(asker: Asker, file: Path, count: int, tuning: bool, systems: list[str]) -> None:
    samples = json.loads(file.read_text(encoding="utf-8"))
    usable = [each for sample in samples for each in sample["qa"] if each["category"] <= 4]
    chosen = sorted(usable, key=lambda each: hashlib.sha256(each["question"].encode()).digest())
    chosen = chosen[-count:] if tuning else chosen[:count]
    grades: Counter[tuple[str, str]] = Counter()
    for sample in samples:
        questions = [each for each in sample["qa"] if each in chosen]
        for system, question, reply in _replies(asker, sample, questions, systems):
            grade = scoring.of_locomo(reply, question["question"], str(question["answer"]))
            grades[system, grade] += 1
            grades[system, "by quoting"] += grade == "right" and scoring.QUOTES in reply.lower()
            if tuning:
                print(f"{system} {grade}: {question['question']} [{question['answer']}] {reply}", flush=True)
        for system in systems:
            counts = ", ".join(f"{grades[system, each]} {each}" for each in (*scoring.GRADES, "by quoting"))
            print(f"So far, {system}: {counts}", flush=True)


def _replies(
    asker: Asker, sample: dict[str, Any], questions: list[dict[str, Any]], systems: list[str]
) -> Iterator[tuple[str, dict[str, Any], str]]:
    notes = _notes(sample)
    assert notes[-1].time
    now = (notes[-1].time + timedelta(days=1)).astimezone()
    lengths = [len(each.text) for each in notes]
    latest = next(notes[at:] for at in range(len(notes)) if sum(lengths[at:]) <= _LATEST_CHARACTERS)
    with asker.talk(now) as (stage, events):
        stage.life.memory.add(notes, now)
        found = [stage.life.memory.recall(each["question"], 10) for each in questions]
        for system in systems:
            for each, top_ten in zip(questions, found, strict=True):
                if system == "pipeup":
                    reply = answer(stage, events, each["question"], _ANSWER_SECONDS)
                    stage.run(stage.now + _ANSWER_SECONDS)
                else:
                    reply = _plainly(asker, latest if system == "latest" else top_ten, each["question"])
                yield system, each, reply


def _notes(sample: dict[str, Any]) -> list[Note]:
    with TemporaryDirectory() as folder:
        file = Path(folder) / "notes.jsonl"
        file.write_text("\n".join(map(json.dumps, turns(sample).values())), encoding="utf-8")
        return read_notes(file)


def _plainly(asker: Asker, context: Sequence[Note | Recollection], question: str) -> str:
    lines, day = [], ""
    for each in sorted(context, key=lambda each: str(each.time)):
        assert each.time
        if day != (day := f"[{each.time.day} {each.time:%B %Y}]"):
            lines.append(day)
        lines.append(each.text)
    case = "\n".join([*lines, "", f"Question: {question}"])
    messages = [{"role": "system", "content": _TASK}, {"role": "user", "content": case}]
    return "".join(asker.stream(Request(messages, 48, temperature=0), Cancel()))
