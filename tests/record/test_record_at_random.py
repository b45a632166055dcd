"""What holds for the record whatever is written to it, and whatever then happens to the file."""

from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import given, settings
from hypothesis import strategies as st

from assistant.record.entry import from_line, is_tombstone, storable
from assistant.record.home import Home
from assistant.record.reading import entries
from assistant.record.record import Record
from assistant.record.verify import verify

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=12),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner, max_size=3),
    max_leaves=5,
)
STEPS = st.lists(st.tuples(st.sampled_from(["add", "add", "erase", "kill", "tear"]), VALUES), max_size=10)


def opened(folder):
    return Record(folder, lambda: datetime(2027, 1, 4, tzinfo=UTC))


@contextmanager
def after(steps):
    """The record's file, and what each entry should hold: nothing, if it was erased."""
    with TemporaryDirectory() as path, Home(Path(path)) as home:
        file, record, wanted = home.path / "record.jsonl", opened(home.path), {}
        for number, (step, value) in enumerate([("add", "first"), *steps]):
            if step == "add":
                entry = record.append("self", "thought", {"it": value}, state="awake", mode="witnessing")
                wanted[entry["seq"]] = [storable(value)]
            elif step == "erase":
                seq = list(wanted)[number % len(wanted)]
                record.redact(lambda entry, seq=seq: entry["seq"] == seq)
                wanted[seq] = []
            else:
                if step == "tear":
                    file.write_bytes(file.read_bytes() + file.read_bytes()[: 7 * number])
                record = opened(home.path)  # without closing, as after a kill
        record.close()
        yield file, wanted


@settings(max_examples=60)
@given(STEPS)
def test_after_any_writes_erasures_and_crashes_it_verifies_and_holds_what_it_should(steps):
    with after(steps) as (file, wanted):
        assert verify(file).ok
        thoughts = [entry for entry in entries(file.parent) if entry["kind"] == "thought"]
        assert {e["seq"]: [] if is_tombstone(e) else [e["content"]["it"]] for e in thoughts} == wanted


@settings(max_examples=60)
@given(STEPS, st.randoms(use_true_random=False))
def test_any_bit_flipped_or_line_removed_is_noticed(steps, chance):
    with after(steps) as (file, _):
        whole = file.read_bytes()
        lines = whole.splitlines(keepends=True)
        for _ in range(8):
            harmed = bytearray(whole)
            harmed[chance.randrange(len(whole))] ^= 1 << chance.randrange(8)
            file.write_bytes(harmed)
            same = [*map(from_line, harmed.splitlines())] == [*map(from_line, lines)]  # as 1e-9 and 1E-9 are
            assert verify(file).ok == same
        del lines[chance.randrange(len(lines))]
        file.write_bytes(b"".join(lines))
        assert not verify(file).ok
