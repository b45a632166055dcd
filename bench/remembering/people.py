"""Which turns that name someone known go to the memory, if the language model finds no request in them."""

from collections import Counter
from datetime import datetime
from pathlib import Path

from assistant.memory.recollection import Note
from bench.asking import Asker

_PATHS = dict.fromkeys(("recall", "recap", "describe"), "the memory alone")
_PATHS["recall_someone"] = "the memory, and then the conversation"


def run(asker: Asker) -> None:
    counts: Counter[tuple[str, str]] = Counter()
    now = datetime(2027, 1, 4, 9).astimezone()
    for line in Path(__file__).with_suffix(".tsv").read_text(encoding="utf-8").splitlines():
        label, name, turn = line.split("\t")
        with asker.talk(now) as (stage, _):
            memory = stage.life.memory
            memory.add([Note(f"{name} came round at the weekend", now)], now)
            memory.facts.add(f"{name} came round.", name, "people", memory.recent()[0])
            assert stage.loop
            made = stage.loop._reader.at_once(turn, None) or stage.loop._reader.overlooked(turn)
            counts[label, next((_PATHS[each.name] for each in made if each.name in _PATHS), "elsewhere")] += 1
    for (label, path), count in sorted(counts.items()):
        print(f"{label}: {count} to {path}")
