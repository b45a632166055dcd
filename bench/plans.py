"""How well plans, changes to plans and contradictions are read, on the model-labelled plans.tsv.

python -m bench.plans

All the rows are set aside. Only their totals are printed, so that nothing can be tuned on them.
"""

import argparse
import csv
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from datetime import datetime, timedelta
from pathlib import Path
from statistics import median
from zoneinfo import ZoneInfo

from assistant.initiative import contradictions
from assistant.initiative.meaning import Meaning
from assistant.initiative.plan_reader import Change, looks
from assistant.initiative.plans import Plan
from assistant.memory.recollection import Recollection
from assistant.models.cancel import Cancel
from assistant.models.request import Request
from assistant.runtime.parts import Parts
from assistant.settings import Settings
from assistant.text.terminal import Bars, warn

NOW = datetime(2026, 3, 3, 8, 10, tzinfo=ZoneInfo("Europe/London"))  # a Tuesday
STARTS = NOW.replace(day=4, hour=15, minute=0)  # of the plan that a turn may change

Notice = Callable[[str], list[Plan]]
Revise = Callable[[Plan, str, datetime], Plan | None]
Contradicts = Callable[[Recollection, str], bool]


def is_right(row: dict[str, str], notice: Notice, revise: Revise, contradicts: Contradicts) -> bool:
    label, turn = row["label"], row["turn"]

    def on_time(plan: Plan) -> bool:
        return f"{plan.starts:%a %H}".startswith(row["starts"])

    if label in ("clash", "fits"):
        memory = Recollection(1, "episode", row["before"], NOW - timedelta(hours=1), None, "user")
        return contradicts(memory, turn) == (label == "clash")
    if label == "none":
        return not notice(turn)
    if label == "plan":
        found, names = notice(turn), row["names"].split("|")
        return len(found) == 1 and on_time(found[0]) and any(n in found[0].subject.lower() for n in names)
    subject, hours = row["before"].split("|")
    plan = Plan(subject, STARTS, STARTS + timedelta(hours=1), "", NOW)
    after = revise(plan, turn, NOW + timedelta(hours=int(hours)))
    if label == "moved":
        return after is not None and on_time(after)
    return after == (plan if label == "kept" else None)


def report(notice: Notice, revise: Revise, contradicts: Contradicts) -> None:
    results = defaultdict(list)
    with Path(__file__).with_suffix(".tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            results[row["label"]].append(is_right(row, notice, revise, contradicts))
    for label, right in results.items():
        print(f"{label}: {sum(right)} of {len(right)} right")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", help="in place of the default")
    chosen = Settings.model_validate({"runner": "embedded", "model": parser.parse_args().model})
    with ExitStack() as exits:
        parts = Parts(chosen, Bars(), warn, exits)
        model, embed = parts.model()[0], parts.embedder()
        seconds: list[float] = []

        def ask(request: Request) -> str:
            began = time.perf_counter()
            reply = "".join(model.stream(request, Cancel()))
            seconds.append(time.perf_counter() - began)
            return reply

        def read(known: list[Plan], text: str, now: datetime) -> Change | None:
            changes = (then(ask(request)) for request, then in looks(known, text, now, Meaning(embed)))
            return next(filter(None, changes), None)

        def notice(text: str) -> list[Plan]:
            change = read([], text, NOW)
            return change.new if change else []

        def revise(plan: Plan, text: str, now: datetime) -> Plan | None:
            change = read([plan], text, now)
            return next(iter(change.new), None) if change and change.old else plan

        def contradicts(memory: Recollection, text: str) -> bool:
            pair = contradictions.closest(text, [memory], Meaning(embed))
            if not pair or not contradictions.clash(ask(contradictions.request(pair)), pair, NOW):
                return False
            return contradictions.is_slip(ask(contradictions.tone_request(pair)))

        report(notice, revise, contradicts)
        print(f"{len(seconds)} calls: median {median(seconds):.1f} s, longest {max(seconds):.1f} s")


if __name__ == "__main__":
    main()
