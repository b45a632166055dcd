"""Loose talk over several turns: what was done, what was stored, and what rang.

python -m bench.loose_talk --out FILE [--most N] [--tuning]

Half of the talks in loose_talk.jsonl are set aside by the hash of their name. The transcript goes to FILE,
for a reader to judge whether each claim of a deed was true: the product's own check cannot be its own judge.
"""

import argparse
import hashlib
import json
from collections import defaultdict
from contextlib import ExitStack
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from assistant.messages import Event
from bench.asking import Asker, add_model_flags, latest, share
from perception.percepts import Turn

Talk = dict[str, Any]
_LEEWAY = 90.0  # seconds, since the labels are to the minute
_EVENTS = {"yes": "forget", "off_record": "record", "on_record": "record", "why": "explain"}  # for the labels


def scores(talk: Talk, start: datetime, events: list[Event]) -> dict[str, list[bool]]:
    def time(text: str) -> datetime:
        return datetime.fromisoformat(text).replace(tzinfo=start.tzinfo)

    def same(wanted: list[Talk], found: list[tuple[datetime, str]]) -> bool:
        return len(wanted) == len(found) and all(
            any(
                abs((at - time(each["due"])).total_seconds()) <= _LEEWAY
                and any(word in text.lower() for word in each["about"] or [""])
                for at, text in found
            )
            for each in wanted
        )

    results: dict[str, list[bool]] = defaultdict(list)
    ends = [*(turn["at"] for turn in talk["turns"][1:]), talk["end"]]
    for turn, end in zip(talk["turns"], ends, strict=True):
        did = {e["action"] for e in events if e["type"] == "did" and turn["at"] <= e["at"] < end}
        wanted = {_EVENTS.get(each, each) for each in turn["does"]}
        results["Turns with the right actions" if wanted else "Turns rightly left as talk"].append(
            did == wanted
        )
    lines: dict[int, tuple[datetime, str]] = {}
    for each in (e for e in events if e["type"] == "say" and e["reason"] == "reminder"):
        at, text = lines.get(each["utterance"], (start + timedelta(seconds=each["at"]), ""))
        lines[each["utterance"]] = at, f"{text} {each['text']}"
    agenda, quiet = latest(events, "agenda"), latest(events, "manner")["quiet_until"]
    waiting = [(datetime.fromisoformat(each["due"]), each["text"]) for each in agenda["reminders"]]
    items = [item["text"].lower() for each in agenda["lists"] for item in each["items"]]
    wanted_items = [word for each in talk["lists"].values() for word in each]
    quiets = [(datetime.fromisoformat(quiet), "")] if quiet else []
    states = {
        "rang": (talk["rang"], lines, same(talk["rang"], [*lines.values()])),
        "reminders left": (talk["waiting"], waiting, same(talk["waiting"], waiting)),
        "lists": (
            wanted_items,
            items,
            len(items) == len(wanted_items) and all(word in " ".join(items) for word in wanted_items),
        ),
        "quiet": (
            talk["quiet_until"],
            quiets,
            same([{"due": talk["quiet_until"], "about": []}] if talk["quiet_until"] else [], quiets),
        ),
    }
    results["Talks that ended with everything right"].append(all(right for *_, right in states.values()))
    for name, (expected, found, right) in states.items():
        results[f"  {name}, where there should be or were any"] += [right] * bool(expected or found)
    return results


def transcript(talk: Talk, events: list[Event]) -> str:
    labels = {"heard": "USER", "say": "  says", "did": "  did"}
    lines = [f"## {talk['name']}, from {talk['start']}"]
    for event in (each for each in events if each["type"] in labels):
        deed = f" {event['action']} ({event['outcome']})" if event["type"] == "did" else ""
        lines.append(
            f"{event['at']:.0f} {labels[event['type']]}{deed}: {event.get('written', event['text'])}"
        )
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--most", type=int, help="how many talks")
    add_model_flags(parser)
    given = parser.parse_args()
    talks = map(json.loads, Path(__file__).with_suffix(".jsonl").read_text(encoding="utf-8").splitlines())
    half = [t for t in talks if (hashlib.sha256(t["name"].encode()).digest()[0] % 2 == 0) != given.tuning]
    totals: dict[str, list[bool]] = defaultdict(list)
    with ExitStack() as exits, given.out.open("w", encoding="utf-8") as out:
        asker = Asker(given, exits)
        for talk in half[: given.most]:
            start = datetime.fromisoformat(talk["start"]).replace(tzinfo=ZoneInfo(talk["zone"]))
            with asker.talk(start) as (stage, events):
                for turn in talk["turns"]:
                    stage.run(turn["at"])
                    stage.post(Turn(stage.now, turn["text"]))
                stage.run(talk["end"])
            found = scores(talk, start, events)
            for name, results in found.items():
                totals[name] += results
            print(transcript(talk, events), file=out, flush=True)
            if given.tuning:
                print(f"Model: {asker.written}\nScores: {dict(found)}", file=out, flush=True)
    print("\n".join(share(name, results) for name, results in totals.items()))


if __name__ == "__main__":
    main()
