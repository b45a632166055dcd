"""How well turns are read for requests, on the model-labelled turns in understanding.jsonl.

python -m bench.understanding
"""

import json
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import numpy as np

from assistant.models.embedder import Embedder
from assistant.terminal import Bars
from assistant.understanding.intents import Focus, Intent, Lift, Limit, Quiet, Reminder, Teach
from assistant.understanding.reading import Reader

NOW = datetime(2027, 3, 9, 10, tzinfo=UTC)  # the labels' times are on this day
LOOSE = {"about", "line"}  # details that need only contain the label; the others must equal it

Details = dict[str, Any]


def _details(intent: Intent) -> Details:
    match intent:
        case Quiet(until):
            today = until and timedelta(0) < until - NOW < timedelta(days=1)
            return {"kind": "quiet", "until": f"{until:%H:%M}" if today else until}
        case Teach((first, *_), then):
            when = {"when": first.kind, "words": first.value, "about": first.value, "seconds": first.seconds}
            return {"kind": "teach", **when, "then": then.kind, "line": then.value}
        case Limit(kind, most, phrase):
            return {"kind": "limit", "of": kind, "most": most, "words": phrase}
        case Lift(about, every):
            return {"kind": "lift", "about": about, "every": every}
        case Focus(topic):
            return {"kind": "focus", "about": topic}
        case Reminder():
            return {"kind": "reminder"}
    return {"kind": getattr(intent, "kind", "teach")}


def _fits(found: Details, wanted: Details) -> bool:
    found = {name: value.lower() if isinstance(value, str) else value for name, value in found.items()}
    return all(
        value in found.get(name, "") if name in LOOSE else value == found.get(name)
        for name, value in wanted.items()
    )


def main() -> None:
    rows = Path(__file__).with_suffix(".jsonl").read_text("utf-8").splitlines()
    reader = Reader(Embedder(Bars()))
    reader.read("Warming up.", NOW)
    kinds, details, false, wrong, seconds = [], [], [], 0, []
    for turn in map(json.loads, rows):
        began = time.perf_counter()
        intents = reader.read(turn["text"], NOW).intents
        seconds.append(time.perf_counter() - began)
        found, wanted = [_details(intent) for intent in intents], turn["want"]
        same_kinds = sorted(one["kind"] for one in found) == sorted(one["kind"] for one in wanted)
        right = same_kinds and all(any(_fits(one, label) for one in found) for label in wanted)
        if wanted:
            kinds.append(same_kinds)
            details.append(right)
            wrong += bool(found) and not same_kinds
        else:
            false.append(not right)
        if not right:
            print(f"  {turn['text']}\n    wanted {wanted}\n    got {list(intents)}")
    print(f"Requests of the right kind: {sum(kinds)} of {len(kinds)}; {wrong} were taken for another kind")
    print(f"With the right detail too: {sum(details)} of {len(details)}")
    print(f"False commands: {sum(false)} in {len(false)} turns that asked for none")
    print(f"Time a turn: median {1000 * np.median(seconds):.1f} ms, worst {1000 * max(seconds):.1f} ms")


if __name__ == "__main__":
    main()
