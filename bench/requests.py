"""How real requests are read, and how often other sentences cause a deed.

python -m bench.requests DATA [--requests N] [--others N] [--timers N] [--tuning]

Half of the sentences are set aside by their hash. Those are what it scores, and it never shows their misses.
"""

import argparse
from collections import defaultdict
from contextlib import ExitStack
from datetime import UTC, datetime
from pathlib import Path

from assistant.messages import Event
from assistant.text.numerals import numbers
from assistant.text.wording import stems
from bench.asking import Asker, add_model_flags, latest, share
from bench.request_data import Sentence, sentences
from perception.percepts import Turn

START = datetime(2027, 1, 4, 9, tzinfo=UTC)
_LASTS = 20.0  # virtual seconds in which a turn is answered


def scores(sentence: Sentence, events: list[Event]) -> dict[str, bool]:
    dids = [event for event in events if event["type"] == "did"]
    if not sentence.actions:
        changed = any("id" in each for each in dids)
        return {"Other sentences that caused any action": bool(dids), "  and changed something": changed}
    agendas = (event["reminders"] for event in events if event["type"] == "agenda")
    due = [datetime.fromisoformat(each["due"]) for each in max(agendas, key=len)]
    if sentence.seconds:
        right = [(each - START).total_seconds() for each in due] == [sentence.seconds]
        return {"Timers of the right length": right}
    right = bool(dids) and all(each["action"] in sentence.actions for each in dids)
    found = {"Requests read rightly": right, f"  of {sentence.source}": right}
    if due and (hour := _hour(sentence.time)):
        found["Times right, where one was marked and set"] = due[0].hour % 12 == hour % 12
    if sentence.subject and (kept := [each for each in dids if "id" in each]):
        found["Subjects right, where one was marked and kept"] = bool(
            stems(sentence.subject) & stems(str(kept))
        )
    return found


def _hour(marked: str) -> int | None:
    """Only of a plain clock time, which needs none of the product's own reading."""
    first, *rest = numbers(marked).split() or [""]
    plain = (
        first.isdigit()
        and int(first) <= 12
        and all(w in ("am", "pm", "o'clock") or w.isdigit() for w in rest)
    )
    return int(first) if plain else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    for name in "requests", "others", "timers":
        parser.add_argument(f"--{name}", type=int, default=200, help="how many")
    add_model_flags(parser)
    given = parser.parse_args()
    half = [each for each in sentences(given.data / "requests") if each.set_aside != given.tuning]
    groups = (
        [each for each in half if each.actions and not each.seconds][: given.requests],
        [each for each in half if not each.actions][: given.others],
        [each for each in half if each.seconds][: given.timers],
    )
    with ExitStack() as exits:
        asker = Asker(given, exits, sentences=1)  # nothing after an answer's first sentence can cause a deed
        for group in filter(None, groups):
            totals: dict[str, list[bool]] = defaultdict(list)
            for sentence in group:
                with asker.talk(START) as (stage, events):
                    stage.post(Turn(0, sentence.text))
                    stage.run(_LASTS)
                found = scores(sentence, events)
                for name, result in found.items():
                    totals[name].append(result)
                totals["  read with no model"].append(not asker.written)
                if given.tuning and any(result != bool(sentence.actions) for result in found.values()):
                    print(f"- {sentence.text} -> {asker.written} {latest(events, 'say')['text']}", flush=True)
            print("\n".join(share(name, results) for name, results in totals.items()), flush=True)


if __name__ == "__main__":
    main()
