"""How well and how quickly memory recalls.

python -m bench.recall LOCOMO.json [--conversations 4] [--memories 100000]

Quality is the share of each question's evidence turns among the first ten recalled (categories 1 to 4).
For speed, each memory joins two real sentences of those conversations, and its vector is the normalised sum
of their real vectors. Queries are the real questions, embedded as they are asked.
"""

import argparse
import json
import random
import re
import tempfile
import time
from collections.abc import Sequence
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import numpy as np
import psutil
from numpy.typing import NDArray

from assistant.memory.notes import read_notes
from assistant.memory.recollection import Embed, Note
from assistant.memory.store import Memory
from assistant.models.embedder import Embedder
from assistant.text.wording import sentences

NOW = datetime(2027, 1, 4, 9)
SENTENCES, QUERIES, BATCH = 2500, 200, 5000


def turns(sample: dict[str, Any]) -> dict[str, dict[str, str]]:
    talk = sample["conversation"]
    return {
        turn["dia_id"]: {"text": f"{turn['speaker']}: {turn['text']}", "time": talk[f"{name}_date_time"]}
        for name in talk
        if re.fullmatch(r"session_\d+", name)
        for turn in talk[name]
    }


def quality(sample: dict[str, Any], embed: Embed | None, folder: Path) -> list[float]:
    said, notes = turns(sample), folder / "notes.jsonl"
    notes.write_text("\n".join(json.dumps(turn) for turn in said.values()), encoding="utf-8")
    memory = Memory(folder / "memory.sqlite", embed)
    memory.add(read_notes(notes), NOW)
    shares = []
    for question in sample["qa"]:
        evidence = [
            said[id]["text"] for id in re.findall(r"D\d+:\d+", str(question["evidence"])) if id in said
        ]
        if evidence and question["category"] <= 4:
            found = {each.text for each in memory.recall(question["question"], 10)}
            shares.append(sum(text in found for text in evidence) / len(evidence))
    memory.close()
    return shares


def fill(path: Path, samples: list[dict[str, Any]], embed: Embed, count: int) -> None:
    chance = random.Random(0)
    real = sorted(
        {s for sample in samples for turn in turns(sample).values() for s in sentences(turn["text"])}
    )
    real = chance.sample(real, min(SENTENCES, len(real), count))
    vectors = dict(zip(real, embed(real), strict=True))

    def summed(texts: Sequence[str]) -> NDArray[np.float32]:
        sums = np.array([sum(vectors[part] for part in text.split("\n")) for text in texts], np.float32)
        return np.asarray(sums / np.linalg.norm(sums, axis=1, keepdims=True), np.float32)

    memory = Memory(path, summed)
    for start in range(0, count, BATCH):
        times = (NOW - timedelta(minutes=5 * (count - i)) for i in range(start, min(start + BATCH, count)))
        memory.add([Note("\n".join(chance.sample(real, 2)), when) for when in times], NOW)
    memory.close()


def speed(path: Path, embed: Embed, questions: list[str]) -> None:
    resident, started = psutil.Process().memory_info().rss, time.perf_counter()
    memory = Memory(path, embed)
    print(f"opening: {time.perf_counter() - started:.2f} s for {path.stat().st_size / 1e6:.0f} MB")
    for name, call in {
        "recall": lambda text: memory.recall(text, 10),
        "relevant": lambda text: memory.relevant(text, None, 300),
        "heard": lambda text: memory.heard(text, NOW, None),
    }.items():
        took = []
        for question in questions:
            started = time.perf_counter()
            call(question)
            took.append(1000 * (time.perf_counter() - started))
        print(
            "{}: median {:.1f} ms, 95% {:.1f}, most {:.1f}".format(name, *np.percentile(took, [50, 95, 100]))
        )
    now = psutil.Process().memory_info().rss
    print(f"resident: {now / 1e6:.0f} MB, {(now - resident) / 1e6:.0f} MB more than before opening")
    started = time.perf_counter()
    memory.forget(questions[0])
    print(f"forgetting: {time.perf_counter() - started:.1f} s")
    memory.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("locomo", type=Path)
    parser.add_argument("--conversations", type=int, default=4)
    parser.add_argument("--memories", type=int, default=100_000)
    arguments = parser.parse_args()
    samples = json.loads(arguments.locomo.read_text(encoding="utf-8"))
    embed, everything = Embedder(lambda *_: None), []
    for number, sample in enumerate(samples[: arguments.conversations], 1):
        with tempfile.TemporaryDirectory() as folder:
            shares = quality(sample, embed, Path(folder))
        print(f"conversation {number}: recall@10 {np.mean(shares):.3f} over {len(shares)} questions")
        everything += shares
    if everything:
        print(f"all: recall@10 {np.mean(everything):.3f} over {len(everything)} questions")
    if arguments.memories:
        questions = [each["question"] for sample in samples for each in sample["qa"]]
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "memory.sqlite"
            fill(path, samples, embed, arguments.memories)
            speed(path, embed, random.Random(0).sample(questions, min(QUERIES, len(questions))))


if __name__ == "__main__":
    main()
