"""Whether sums and jobs on files come out right, as whole scenes on the default model.

python -m bench.jobs arithmetic|goals|tuning|aside [--first N] [--seconds S] [--model-url URL]

The cases in jobs.jsonl are model-labelled. Of those set aside, only the verdicts are shown.
"""

import argparse
import json
import math
import re
import time
from collections import Counter
from contextlib import ExitStack, closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from assistant.conversation.workers import Model
from assistant.lab.stage import Stage
from assistant.loop import Options
from assistant.memory.recollection import Embed
from assistant.messages import Event
from assistant.record.home import Home
from assistant.runtime.parts import Parts
from assistant.settings import Settings
from assistant.text.terminal import Bars, warn
from assistant.work.files import Folder
from assistant.work.toolbox import Toolbox
from perception.percepts import Turn

START = datetime(2027, 1, 4, 9, tzinfo=UTC)
CASES = [json.loads(line) for line in Path(__file__).with_suffix(".jsonl").read_text("utf-8").splitlines()]
_MOST_SECONDS = 40  # of a turn, on the virtual clock

Case = dict[str, Any]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", choices=sorted({case["set"] for case in CASES}))
    parser.add_argument("--first", type=int, default=1, help="the case to start from")
    parser.add_argument("--seconds", type=float, default=math.inf, help="start no case after this long")
    parser.add_argument("--model-url", help="in place of the embedded runner")
    given, began = parser.parse_args(), time.monotonic()
    cases = [case for case in CASES if case["set"] == given.set]
    verdicts: Counter[str] = Counter()
    with ExitStack() as exits:
        chosen = {"runner": "embedded", "model_url": given.model_url}
        parts = Parts(Settings.model_validate(chosen), Bars(), warn, exits)
        (model, options, _), embed = parts.model(), parts.embedder()
        options = replace(options, drafts=False, reads_ahead=False)
        for number, case in enumerate(cases[given.first - 1 :], given.first):
            if (started := time.monotonic()) - began > given.seconds:
                break
            verdict, said = play(case, model, options, embed)
            verdicts[verdict] += 1
            shown = "" if given.set == "aside" else f"{case['say']} -> {said}"
            print(f"{number}. {verdict} ({time.monotonic() - started:.0f} s) {shown}", flush=True)
    print(", ".join(f"{verdict}: {count}" for verdict, count in verdicts.most_common()))


def play(case: Case, model: Model, options: Options, embed: Embed | None) -> tuple[str, str]:
    """The verdict, and what was said for the last turn."""
    events: list[Event] = []
    with TemporaryDirectory() as path, TemporaryDirectory() as folder, Home(Path(path)) as home:
        for name, text in case["files"].items():
            Path(folder, name).write_text(text, encoding="utf-8")
        toolbox = Toolbox(Folder(Path(folder), None).abilities())
        with closing(Stage(model, events.append, _wall, options, home, embed, toolbox)) as stage:
            for words in case["say"]:
                events.clear()
                stage.post(Turn(stage.now, words))
                for _ in range(_MOST_SECONDS):
                    stage.run(stage.now + 1)
                    if _over(events):
                        break
        target = Path(folder, case.get("file", "none"))
        written = target.read_text(encoding="utf-8") if target.exists() else ""
    said = " ".join(event["text"] for event in events if event["type"] == "say")
    statuses = {job["status"] for job in _jobs(events)[-1:]}
    if "names" in case:  # the right answer is to name the row that cannot be read
        right = case["names"] in said and "done" not in statuses
    else:
        right = _holds(case, written if "file" in case else said) and "failed" not in statuses
    missed = "wrong, and called done" if "done" in statuses else "failed" if statuses else "no job started"
    return "right" if right else missed, said


def _jobs(events: list[Event]) -> list[dict[str, Any]]:
    return next((event["work"] for event in reversed(events) if event["type"] == "agenda"), [])


def _over(events: list[Event]) -> bool:
    """Stopping at once spares the model from thinking through the silence."""
    jobs, reasons = _jobs(events), [event["reason"] for event in events if event["type"] == "say"]
    presence = [event for event in events if event["type"] == "presence"]
    busy = any(job["status"] == "running" for job in jobs) or "speaking" in str(presence[-1:])
    return (
        bool(reasons) and not busy and not (jobs and jobs[-1]["kind"] == "goal" and "result" not in reasons)
    )


def _holds(case: Case, text: str) -> bool:
    places = [text.find(word) for word in case.get("words", ())]
    pairs = case.get("pairs", {}).items()
    return (
        all(
            math.isclose(value, ([math.nan, *_numbers(text)])[-1], abs_tol=0.005)
            for value in case.get("numbers", ())
        )
        and -1 not in places
        and places == sorted(places)
        and not any(word in text for word in case.get("without", ()))
        and all(
            any(name in line and value in _numbers(line) for line in text.splitlines())
            for name, value in pairs
        )
    )


def _numbers(text: str) -> list[float]:
    return [float(each) for each in re.findall(r"-?\d+(?:\.\d+)?", text.replace(",", ""))]


def _wall(at: float) -> datetime:
    return START + timedelta(seconds=at)


if __name__ == "__main__":
    main()
