"""Works out the erasures for what the owner asked, stores them, and counts the memories that will go."""

from collections.abc import Mapping
from datetime import datetime
from pathlib import Path

from assistant.life import asking, traces
from assistant.life.asking import Asked
from assistant.life.echoes import Echoes
from assistant.life.erasing import HERE, Opened, resolve
from assistant.life.matching import Match, Search, gathered, ticked
from assistant.memory.erasing import Erasure
from assistant.memory.store import Memory
from assistant.record.forget import passages


def deletion(life: Opened, id: int) -> int:
    target = life.memory.get(id)
    erasure = traces.plan_to_delete(life.record.folder, life.memory, target).erasure if target else Erasure()
    resolve(life.memory, {HERE: erasure})
    return len(erasure.memories)


def forgetting(lives: Mapping[str, Opened], search: Search, asked: Asked) -> int:
    found = {n: search.matches(n, life.memory, passages(life.record.folder)) for n, life in lives.items()}
    if asked.keys is not None:
        chosen = ticked((each for matches in found.values() for each in matches), asked.keys)
        found = {name: [m for m in found[name] if m.named or m.key in chosen] for name in found}
    plans = {name: for_matches(life.record.folder, life.memory, found[name]) for name, life in lives.items()}
    plans[HERE].erasure.turns += asked.moments
    resolve(lives[HERE].memory, {name: plan.erasure for name, plan in plans.items()})
    return sum(len(p.held.memories) + len(p.held.commitments) + len(p.held.musings) for p in plans.values())


def again(lives: Mapping[str, Opened], now: datetime) -> int:
    """For what was asked just before a kill."""
    erased = 0
    for name, life in lives.items():
        if not (asked := asking.left_in(life.memory)):
            continue
        then = {n: each for n, each in lives.items() if n != name} | {HERE: life}  # before any `--fresh`
        text, whole = asked.words(then.values())
        if asked.delete:
            erased += deletion(life, asked.delete)
        elif text.strip() or asked.moments:
            erased += forgetting(then, Search(text, asked.moments, whole, now), asked)
        else:
            resolve(life.memory, {HERE: Erasure()})
    return erased


def for_matches(folder: Path, memory: Memory, matches: list[Match]) -> traces.Plan:
    """A turn that is named by its moment takes its echoes along."""
    held = gathered(matches)
    if named := gathered(each for each in matches if each.named).memories:
        held.add(Echoes(folder, memory, named).found())
    return traces.plan(folder, memory, held)
