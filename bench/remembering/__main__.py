"""How well it answers from memory.

python -m bench.remembering [--tuning]
python -m bench.remembering --pace
python -m bench.remembering --people
python -m bench.remembering --locomo LOCOMO.json [--questions 150] [--systems pipeup top-ten latest]

The lives were written by a model that had not seen the code. Only `--tuning` shows any reply.
"""

import argparse
from contextlib import ExitStack
from pathlib import Path

from bench.asking import Asker, add_model_flags
from bench.remembering import lives, locomo, pace, people

_SYSTEMS = ["pipeup", "top-ten", "latest"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_model_flags(parser)
    parser.add_argument("--pace", action="store_true")
    parser.add_argument("--people", action="store_true")
    parser.add_argument("--locomo", type=Path)
    parser.add_argument("--questions", type=int, default=150)
    parser.add_argument("--systems", nargs="+", choices=_SYSTEMS, default=_SYSTEMS)
    given = parser.parse_args()
    with ExitStack() as exits:
        asker = Asker(given, exits, sentences=1)
        if given.locomo:
            locomo.run(asker, given.locomo, given.questions, given.tuning, given.systems)
        elif given.pace:
            pace.run(asker)
        elif given.people:
            people.run(asker)
        else:
            lives.run(asker, given.tuning)


if __name__ == "__main__":
    main()
