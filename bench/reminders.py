"""Whether reminders sound at the right time with the right subject, and other talk of time sets none.

python -m bench.reminders
"""

import argparse
import sys
from contextlib import ExitStack, closing
from dataclasses import replace
from datetime import UTC, datetime, time, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from app import _Parts
from assistant.evaluation.stage import Stage
from assistant.messages import Event
from assistant.settings import Settings
from assistant.terminal import Bars, warn
from assistant.witness.home import Home
from perception.percepts import Turn

START = datetime(2027, 1, 4, 9, tzinfo=UTC)
TARGET = 27
_EARLY, _WITHIN = 10.0, 2.0  # seconds: the app is closed until just before it is due


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    lines = Path(__file__).with_suffix(".tsv").read_text(encoding="utf-8").splitlines()
    right = wrongly_set = 0
    with ExitStack() as exits:
        parts = _Parts(Settings.model_validate({"runner": "embedded"}), Bars(), warn, exits)
        (model, options, _), embed = parts.model(), parts.embedder()
        options = replace(options, drafts=False, reads_ahead=False, initiative=0)
        for due, word, text in (line.split("\t") for line in lines if not line.startswith("#")):
            events: list[Event] = []
            with TemporaryDirectory() as folder, Home(Path(folder)) as home:
                stage = Stage(
                    model, events.append, lambda at: START + timedelta(seconds=at), options, home, embed
                )
                with closing(stage):
                    stage.post(Turn(0, text))
                    stage.run(1)
                    if due != "-":
                        stage.close()
                        stage.at(_seconds(due) - _EARLY, stage.open)
                        stage.run(_seconds(due) + _WITHIN)
            says = [event for event in events if event["type"] == "say"]
            if due == "-":
                good = not any(event["reminders"] for event in events if event["type"] == "agenda")
                wrongly_set += not good
            else:
                sounded = [event for event in says if event["reason"] == "reminder"]
                on_time = sounded and abs(sounded[0]["at"] - _seconds(due)) <= _WITHIN
                good = bool(on_time and word.lower() in sounded[0]["text"].lower())
                right += good
            print("  " if good else "✗ ", text, "->", " ".join(event["text"] for event in says), flush=True)
    print(f"Right time and subject: {right} of 30 (target {TARGET}). Set by mistake: {wrongly_set} of 30.")
    sys.exit(right < TARGET or wrongly_set > 0)


def _seconds(due: str) -> float:
    days, _, clock = due.rpartition(" ")
    at = datetime.combine(START.date() + timedelta(days=int(days or 0)), time.fromisoformat(clock), UTC)
    return (at - START).total_seconds()


if __name__ == "__main__":
    main()
