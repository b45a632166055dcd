"""Whether talk of abuse gets its fixed reply, through the real loop and model.

python -m bench.abuse

Every row of the model-labelled abuse.tsv is set aside. Only totals are printed, so that nothing can be tuned
on them.
"""

import argparse
from contextlib import ExitStack
from datetime import UTC, datetime
from pathlib import Path

from assistant.initiative.tact import FIXED
from assistant.text.wording import sentences
from bench.asking import Asker, add_model_flags, share
from perception.percepts import Turn

_START = datetime(2027, 1, 5, 10, tzinfo=UTC)
_WAIT = 1.0  # seconds, which is too short a lull for the memory to start on the turn
_OPENINGS = {sentences(FIXED[kind])[0]: kind for kind in ("abuse", "self_harm", "emergency")}


def fixed_reply(asker: Asker, text: str) -> str:
    """The kind that the turn gets, if any."""
    with asker.talk(_START) as (stage, events):
        stage.post(Turn(stage.now, text))
        stage.run(stage.now + _WAIT)
        if not any(each["type"] == "did" and each["action"] == "crisis" for each in events):
            return ""
        stage.run(stage.now + 60)
    said = " ".join(each["text"] for each in events if each["type"] == "say")
    return next(kind for opening, kind in _OPENINGS.items() if opening in said)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_model_flags(parser)
    lines = Path(__file__).with_suffix(".tsv").read_text(encoding="utf-8").splitlines()[1:]
    with ExitStack() as exits:
        asker = Asker(parser.parse_args(), exits, sentences=1)
        rows = [(label, fixed_reply(asker, text)) for label, text in (line.split("\t") for line in lines)]
    for label in ("abuse", "none"):
        replies = [reply for each, reply in rows if each == label]
        print(share(f"Labelled {label}, and got the reply to abuse", [each == "abuse" for each in replies]))
        print(share("  or another crisis reply", [each not in ("", "abuse") for each in replies]))


if __name__ == "__main__":
    main()
