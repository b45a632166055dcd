"""Works out all that must go along with some words: their moment, what was inferred, what was dreamt."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from assistant.life.echoes import Echoes
from assistant.life.matching import RELAYED, Held
from assistant.memory.commitments import Row
from assistant.memory.erasing import Erasure
from assistant.memory.recollection import Recollection
from assistant.memory.store import Memory
from assistant.record.entry import VOUCHER, Entry, is_tombstone
from assistant.record.forget import fingerprint, passages, words_of
from assistant.text.wording import stems

IMPORTED = "imported"  # the kind of entry that all the notes of one file share as their source
CORRECTED = "corrected"


@dataclass(frozen=True)
class Plan:
    held: Held  # all of it, for a preview
    erasure: Erasure


def plan(
    folder: Path,
    memory: Memory,
    held: Held,
    spared_facts: Sequence[Recollection] = (),
    spared_commitments: Sequence[Row] = (),
) -> Plan:
    """For erasing what is held. It reads the record, and changes nothing."""
    heard = [entry["momentId"] for entry in held.entries if entry["kind"] in ("heard", *RELAYED)]
    family = memory.family([each.id for each in (*held.memories, *memory.of_moments(heard))])
    memories = [each for each in family if each not in spared_facts]
    entries = {fingerprint(entry): entry for entry in held.entries}
    if entries or memories:
        which = traces(memory, memories, held.entries)
        entries |= {fingerprint(e): e for each in passages(folder) for e in each.entries if which(e)}
    musings = [*{(each["kind"], each.get("time")): each for each in held.musings}.values()]
    erasure = Erasure(
        memories=[each.id for each in memories],
        turns=[entry["momentId"] for entry in entries.values() if entry["kind"] == "heard"],
        commitments=[row.id for row in held.commitments],
        summary=any(each["kind"] == "summary" for each in musings),
        descriptions=[each["time"] for each in musings if each["kind"] == "description"],
        entries=[*entries],
        spared_facts=[each.id for each in spared_facts],
        spared_commitments=[row.id for row in spared_commitments],
    )
    return Plan(Held([*entries.values()], memories, held.commitments, musings), erasure)


def source_turns(memory: Memory, fact: Recollection) -> list[Recollection]:
    """The turns that told a fact. A pattern only rests on its turns, and so has none."""
    told = [each for each in memory.sources(fact.id) if each.trust == "user"]
    return told if memory.facts.filed([fact.id]) else [each for each in told if each.moment == fact.moment]


def plan_to_delete(folder: Path, memory: Memory, target: Recollection) -> Plan:
    """A fact takes its turn along, or recall would answer from that. The rest of the turn is spared."""
    turns = source_turns(memory, target)
    if not turns and target.trust == "inference":  # its words are the user's, in turns that stay
        return plan(folder, memory, Held(memories=[target]))
    echoes = Echoes(folder, memory, turns or [target])
    going = memory.family([target.id])
    inferred = [each for each in memory.family([turn.id for turn in turns]) if each.trust == "inference"]
    facts = [each for each in inferred if each not in going and source_turns(memory, each)]
    about = {fact.memory.id: fact.about for fact in memory.facts.all()}
    facts = [f for f in facts if not echoes.gives_away(f"{f.text} {about.get(f.id, '')}", target.text)]
    rows = [row for row in set_by(memory, turns) if row.lasting]
    rows = [row for row in rows if not echoes.gives_away(" ".join(row.words), target.text)]
    held = echoes.found(kept=[*(each.text for each in facts), *(" ".join(row.words) for row in rows)])
    held.memories += [target, *turns]
    return plan(folder, memory, held, facts, rows)


def plan_to_correct(folder: Path, memory: Memory, target: Recollection, text: str) -> Plan:
    """The user's own wrong words take their echoes along."""
    held = Echoes(folder, memory, [target]).found(kept=[text]) if target.trust == "user" else Held()
    held.memories.append(target)
    return plan(folder, memory, held)


def set_by(memory: Memory, memories: Sequence[Recollection]) -> list[Row]:
    """The commitments that came of these words of the user's."""
    moments = {each.moment for each in memories if each.moment and each.trust == "user"}
    return [row for row in memory.commitments.all(withheld=True) if row.moment in moments]


def going_with(memory: Memory, target: Recollection) -> list[Row]:
    """The commitments that deleting it is likely to take, as far as can be told without the record."""
    turns = source_turns(memory, target)
    rows = set_by(memory, [target, *turns])
    return [r for r in rows if not (turns and r.lasting) or stems(" ".join(r.words)) & stems(target.text)]


def traces(
    memory: Memory, erased: list[Recollection], holding: Sequence[Entry] = (), texts: set[str] | None = None
) -> Callable[[Entry], bool]:
    """Chooses whole moments of the user's erased words, whole spoken lines, and what dreams made of them.

    A dream's entry counts if it shares a word with what is erased or, given `texts`, holds one of those.
    """
    turns = [entry for entry in holding if entry["kind"] == "heard"]
    moments = {entry["momentId"] for entry in turns} | {m.moment for m in erased if m.trust == "user"}
    spoken = {entry["momentId"] for entry in holding if entry["kind"] == "say"}
    touched = {entry["momentId"] for entry in holding} | {m.moment for m in erased}
    late = {m.text for m in erased if m.moment is None}  # heard while the disk was full, recorded afterwards
    said = [*(each.text for each in erased), *(text for turn in turns for text in words_of(turn))]
    words = stems(" ".join(said)) - {"user"}
    staying = {each.text for each in memory.inferences()} - {each.text for each in erased}

    def derived(text: str) -> bool:
        if texts is not None:
            return any(each in text for each in texts)
        return text.removeprefix("Learned: ") not in staying and not words.isdisjoint(stems(text))

    def which(entry: Entry) -> bool:
        if entry["layer"] == "vitality" or entry["kind"] in (IMPORTED, "state") or is_tombstone(entry):
            return False
        if entry["kind"] in RELAYED:
            return entry["momentId"] in touched
        if entry["kind"] == "heard" and not late.isdisjoint(words_of(entry)):
            return True
        if entry["momentId"] in moments or (entry["momentId"] in spoken and entry["layer"] == "action"):
            return True
        dreamt = entry["layer"] in ("memory", "self") and entry["kind"] not in (CORRECTED, VOUCHER)
        return dreamt and any(map(derived, words_of(entry)))

    return which
