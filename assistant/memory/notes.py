"""Notes from a file: plain text, Markdown or JSON Lines."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from charset_normalizer import from_bytes
from dateutil import parser
from markdown_it import MarkdownIt

from assistant.memory.recollection import Note
from assistant.messages import Problem

MOST_BYTES = 50_000_000
MOST_NOTES = 200_000
MOST_CHARACTERS = 20_000  # in one note
_WRAPPED_CHARACTERS = 60  # a line this long that stops mid-sentence was broken by an editor
# Without a list, a few accents in a short Western file are taken for another alphabet.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_COLOUR = re.compile(r"\x1b\[[\d;]*m")  # left by text copied from a terminal
_BULLET = re.compile(r"^(?:[-*•]|\d{1,3}[.)])\s+")


def read_notes(path: Path) -> list[Note]:
    """All of a file's notes, or a Problem that names the line at fault."""
    reader = {".txt": _plain, ".md": _markdown, ".markdown": _markdown, ".jsonl": _jsonl}.get(
        path.suffix.lower()
    )
    if not reader:
        raise Problem(f"Cannot read notes from {path}. Save them as .txt, .md or .jsonl.")
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise Problem(f"Could not read {path} ({error.strerror}). Check the name.") from error
    if len(data) > MOST_BYTES:
        raise Problem(f"{path} is over {MOST_BYTES // 10**6} MB. Split it.")
    decoded = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0, preemptive_behaviour=False).best()
    if decoded is None or "\0" in str(decoded):
        raise Problem(f"{path} is not text that can be read. Save it as UTF-8.")
    notes = []
    try:
        for line, note in reader(re.split(r"\r\n|\r|\n", str(decoded).lstrip("\ufeff"))):
            if len(note.text) > MOST_CHARACTERS:
                raise ValueError(f"line {line}: a note is over {MOST_CHARACTERS:,} characters. Split it.")
            notes.append(note)
    except ValueError as error:
        raise Problem(f"{path}, {error}") from error
    if not 0 < len(notes) <= MOST_NOTES:
        raise Problem(f"{path} holds {len(notes):,} notes. Give a file with 1 to {MOST_NOTES:,}.")
    return notes


def _plain(lines: list[str], first: int = 1) -> Iterator[tuple[int, Note]]:
    """A note for each line, with the lines of a wrapped sentence joined."""
    found: list[tuple[int, str]] = []
    previous = ""
    for number, line in enumerate((" ".join(_COLOUR.sub("", line).split()) for line in lines), first):
        unfinished = previous and not previous.endswith((".", "!", "?"))
        if (
            unfinished
            and len(previous) >= _WRAPPED_CHARACTERS
            and line[:1].isalnum()
            and not _BULLET.match(line)
        ):
            found[-1] = found[-1][0], f"{found[-1][1]} {line}"
        elif any(map(str.isalnum, line)):
            found.append((number, _BULLET.sub("", line)))
        previous = line if found else ""
    return ((number, Note(text)) for number, text in found)


def _markdown(lines: list[str]) -> Iterator[tuple[int, Note]]:
    """A note for each paragraph, item and table row, after the headings and items that it is under."""
    if lines[0].strip() == "---" and "---" in lines[1:]:  # front matter
        end = lines.index("---", 1) + 1
        lines = [""] * end + lines[end:]
    tokens = MarkdownIt("commonmark").enable("table").parse("\n".join(lines))
    above: dict[int, str] = {}  # by depth: headings are 1 to 6, and items deeper
    columns: list[str] = []
    cells: list[str] = []
    for opener, token in zip([None, *tokens], tokens, strict=False):
        line = token.map[0] + 1 if token.map else 0
        parts = ("\n" if part.type.endswith("break") else part.content for part in token.children or [])
        text, depth = "".join(parts) if token.children else token.content, 7 + token.level
        if token.type == "thead_close":
            columns, cells = cells, []
        elif token.type == "inline" and opener and opener.tag in ("th", "td"):
            cells.append(text)
        elif token.type == "inline" and opener and opener.type == "heading_open":
            above = {d: t for d, t in above.items() if d < int(opener.tag[1])} | {int(opener.tag[1]): text}
        elif token.type == "table_close":
            columns = []
        elif token.type in ("inline", "fence", "code_block") or (token.type == "tr_close" and columns):
            if token.type == "tr_close":
                text, cells = ", ".join(f"{a}: {b}" for a, b in zip(columns, cells, strict=False) if b), []
            above = {d: t for d, t in above.items() if d < (depth if columns == [] else 7)}
            context = "".join(f"{t.rstrip(':')}: " for t in above.values() if t)
            yield from ((n, Note(context + note.text)) for n, note in _plain(text.split("\n"), line))
            if token.level > 1 and len(text) <= _WRAPPED_CHARACTERS:
                above[depth] = " ".join(text.split())


def _jsonl(lines: list[str]) -> Iterator[tuple[int, Note]]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            entry = json.loads(line.lstrip("\ufeff"))
        except (ValueError, RecursionError):
            entry = None
        fields = (
            {key.strip().lower(): value for key, value in entry.items()} if isinstance(entry, dict) else {}
        )
        if not isinstance(text := fields.get("text"), str) or not text.strip():
            raise ValueError(f'line {number}: this is not a note. Write each line as {{"text": "..."}}.')
        try:
            yield number, Note(text, _time(fields.get("time")))
        except (ValueError, OverflowError, OSError) as error:
            cause = error if type(error) is ValueError else "is not a date"
            raise ValueError(
                f"line {number}: the time {str(fields['time'])[:40]!r} {cause}. Write it as 2027-01-31T09:00."
            ) from error


def _time(value: object) -> datetime | None:
    if value is None or not (text := str(value).strip()):
        return None
    if re.fullmatch(r"\d{9,10}(\.\d+)?|\d{12,13}", text) and not re.fullmatch(r"(19|20)\d{10}", text):
        return datetime.fromtimestamp(float(text) / (1000 if float(text) > 1e11 else 1), UTC)
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    # Read it twice, with other guesses for what is left unsaid. Only a full, plain date comes out the same.
    day_first = not text[:4].isdecimal()
    first = parser.parse(text, default=datetime(2000, 1, 1), tzinfos=_zone)
    second = parser.parse(text, default=datetime(2004, 3, 2), tzinfos=_zone, dayfirst=day_first)
    if first != second:
        raise ValueError("could mean more than one day")
    return first


def _zone(name: str | None, offset: int | None) -> int | None:
    if name and offset is None:
        raise ValueError("names a zone that could mean more than one offset")
    return offset
