"""Which turns that name someone known go to the memory, before any language model has read them."""

from datetime import datetime
from pathlib import Path

from assistant.memory.recollection import Note
from bench.asking import Asker, share


def run(asker: Asker) -> None:
    recalled: dict[str, list[bool]] = {"recall": [], "other": []}
    now = datetime(2027, 1, 4, 9).astimezone()
    for line in Path(__file__).with_suffix(".tsv").read_text(encoding="utf-8").splitlines():
        label, name, turn = line.split("\t")
        with asker.talk(now) as (stage, _):
            memory = stage.life.memory
            memory.add([Note(f"{name} came round at the weekend", now)], now)
            memory.facts.add(f"{name} came round.", name, "people", memory.recent()[0])
            assert stage.loop
            made = stage.loop._reader.at_once(turn, None)
            recalled[label].append(any(call.name in ("recall", "recap", "describe") for call in made))
    print(share("Questions about them that go to the memory", recalled["recall"]))
    print(share("Other turns that go there too", recalled["other"]))
