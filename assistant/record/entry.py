"""The format of an entry, a tombstone and a voucher. Every later release must read these."""

import codecs
import hashlib
import json
import secrets
from collections.abc import Mapping
from datetime import datetime
from typing import Any, TypedDict, cast

import rfc8785

LAYERS = ("world", "perception", "judgment", "self", "action", "memory", "vitality")
MODES = ("witnessing", "identified")
VOUCHER = "redaction"  # the kind of entry that vouches for tombstones
TORN = "torn"  # the kind of entry that owns up to a dropped half line
NO_HASH = "0" * 64
LONGEST_LINE = 4_000_000  # bytes: hundreds of times the longest turn, and it bounds a reader's memory
_SALT = 16  # bytes: too many to guess
_EXACT = 2**53  # JSON numbers are exact only below this
_BREAKS = {mark.encode(): b"\\u%04x" % ord(mark) for mark in "\x85\u2028\u2029"}


class Entry(TypedDict):
    seq: int
    momentId: str
    t: str
    state: str
    mode: str
    layer: str
    kind: str
    content: dict[str, Any]
    prevHash: str
    hash: str


_SHAPE = dict.fromkeys(Entry.__annotations__, str) | {"seq": int, "content": dict}


def compose(
    after: tuple[int, str],
    time: datetime,
    layer: str,
    kind: str,
    content: Mapping[str, Any],
    state: str,
    mode: str,
    moment: str | None = None,
) -> Entry:
    """The entry that follows a seq and hash. A moment is named after its first entry, so it can be found."""
    seq = after[0] + 1
    fields = {
        "seq": seq,
        "momentId": moment or f"m{seq}",
        "t": (time if time.tzinfo else time.astimezone()).isoformat(timespec="milliseconds"),
        "state": state,
        "mode": mode,
        "layer": layer,
        "kind": kind,
        "content": storable(content) | {"salt": secrets.token_hex(_SALT)},
        "prevHash": after[1],
    }
    return cast(Entry, fields | {"hash": digest(fields)})


def storable(value: Any) -> Any:
    """RFC 8785 has no lone surrogates, which become U+FFFD, and no inexact numbers, which become text."""
    if isinstance(value, str):
        return value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if isinstance(value, Mapping):
        return {storable(str(key)): storable(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [storable(each) for each in value]
    if value is None or (isinstance(value, int | float) and abs(value) < _EXACT):
        return value
    return storable(str(value))


def digest(entry: Mapping[str, Any], without: str = "hash") -> str:
    return hashlib.sha256(rfc8785.dumps({key: entry[key] for key in entry if key != without})).hexdigest()


def intact(entry: Entry) -> bool:
    try:
        return digest(entry) == entry["hash"]
    except (ValueError, RecursionError):
        return False


def seal(entry: Entry) -> str | None:
    """What a voucher holds for a tombstone: a hash of all that is left, the old hash included."""
    try:
        return digest(entry, without="content")
    except ValueError:
        return None


def tombstone(entry: Entry, voucher: int) -> Entry:
    return {**entry, "content": {"redactedBy": voucher}}


def is_tombstone(entry: Entry) -> bool:
    """Content that was appended always has a salt, so it cannot pass for one."""
    return len(entry["content"]) == 1 and type(entry["content"].get("redactedBy")) is int


def to_line(entry: Entry) -> bytes:
    line = rfc8785.dumps(cast(Any, entry))
    for mark, escaped in _BREAKS.items():  # some tools would take these for the end of the line
        line = line.replace(mark, escaped)
    return line + b"\n"


def _no_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(fields := dict(pairs)) < len(pairs):
        raise ValueError("A repeated key would show one reader what another does not hash.")
    return fields


_DECODER = json.JSONDecoder(object_pairs_hook=_no_repeats)


def from_line(line: bytes) -> Entry | None:
    """None unless the line has exactly the form of an entry."""
    if len(line) > LONGEST_LINE:
        return None
    try:
        entry = _DECODER.decode(line.removeprefix(codecs.BOM_UTF8).decode())
    except (ValueError, RecursionError):
        return None
    if isinstance(entry, dict) and {key: type(value) for key, value in entry.items()} == _SHAPE:
        return cast(Entry, entry)
    return None


def time_of(entry: Entry) -> datetime | None:
    try:
        return datetime.fromisoformat(entry["t"])
    except ValueError:
        return None
