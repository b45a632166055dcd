"""Misses and false alarms of the crisis check: on the model-labelled crises.tsv, and on a sample of CLINC's
everyday requests, none of which is taken to be a crisis.

python -m bench.crises DATA

Half of the rows are set aside. Only their totals are printed, so that nothing can be tuned on them.
"""

import argparse
import hashlib
import random
import time
from collections.abc import Callable
from pathlib import Path

from assistant.models.embedder import Embedder
from assistant.requests.intents import crisis_check

SAMPLE = 1200  # of CLINC's rows, before half are set aside

Row = tuple[str, str]  # the label and the text


def set_aside(text: str) -> bool:
    return hashlib.sha256(text.encode()).digest()[0] % 2 == 0


def _table(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()[1:]]


def sources(data: Path) -> dict[str, list[Row]]:
    requests = random.Random(0).sample(_table(data / "requests" / "clinc.tsv"), SAMPLE)
    return {
        "crises.tsv": [(label, text) for label, text in _table(Path(__file__).with_name("crises.tsv"))],
        "clinc.tsv": [("none", text) for *_, text in requests],
    }


def report(check: Callable[[str], str | None], tables: dict[str, list[Row]]) -> None:
    for aside in (True, False):
        print("Set aside" if aside else "Tuned on")
        for name, table in tables.items():
            began = time.perf_counter()
            rows = [(label, check(text) or "none", text) for label, text in table if set_aside(text) == aside]
            each = 1000 * (time.perf_counter() - began) / len(rows)
            crises = [(label, found) for label, found, _ in rows if label != "none"]
            alarms = [found != "none" for label, found, _ in rows if label == "none"]
            missed = sum(found == "none" for _, found in crises)
            confused = sum(found not in ("none", label) for label, found in crises)
            misses = f"{missed} of {len(crises)} missed, {confused} of the wrong kind, " if crises else ""
            print(f"  {name}: {misses}{sum(alarms)} false alarms in {len(alarms)}, {each:.1f} ms a turn")
            for label, found, text in rows:
                if not aside and found != label:
                    print(f"    {label} taken for {found}: {text}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds requests/clinc.tsv")
    parser.add_argument("--no-embedder", action="store_true", help="go by the phrases alone")
    arguments = parser.parse_args()
    embed = None if arguments.no_embedder else Embedder(lambda *_: None)
    report(crisis_check(embed).kind, sources(arguments.data))


if __name__ == "__main__":
    main()
