"""Notes from a file: plain text, Markdown or JSON Lines."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from itertools import pairwise
from pathlib import Path

from dateutil import parser
from markdown_it import MarkdownIt
from markdown_it.token import Token

from assistant.memory.decoding import decoded
from assistant.memory.markup import without_tags
from assistant.memory.recollection import Note
from assistant.messages import Problem

MOST_BYTES = 50_000_000
MOST_NOTES = 200_000
MOST_CHARACTERS = 20_000  # in one note
_WRAPPED_CHARACTERS, _WIDEST = 60, 120  # an editor breaks lines at a length between these
_DANGLING = ("a", "an", "the", "and", "or", "but", "of", "my", "our", "your", "their", "because")
_STOPS = (".", "!", "?")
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
    notes = []
    try:
        for line, note in reader(re.split(r"\r\n|\r|\n", decoded(data))):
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
    lines = [" ".join(_COLOUR.sub("", line).split()) for line in lines]
    start = 0
    for end in range(1, len(lines) + 1):
        if end < len(lines) and _may_run_on(lines[end - 1], lines[end]):
            continue
        run = [_BULLET.sub("", lines[start]), *lines[start + 1 : end]]
        # Without a capital and a stop, these are as likely to be notes that were jotted down one to a line.
        sentence = not run[0][:1].islower() and run[-1].rstrip("\"'’”)").endswith(_STOPS)
        cuts = [at for at in range(1, len(run)) if not (sentence or _dangles(run[at - 1]))]
        for since, until in pairwise([0, *cuts, len(run)]):
            if any(map(str.isalnum, text := " ".join(run[since:until]))):
                yield first + start + since, Note(text)
        start = end


def _may_run_on(line: str, following: str) -> bool:
    if not _WRAPPED_CHARACTERS <= len(line) <= _WIDEST or line.endswith(_STOPS) or _BULLET.match(following):
        return False
    word = following.partition(" ")[0]  # "iPhone" may well begin a note
    return (word[:1].islower() and word.islower()) or (word[:1].isalnum() and _dangles(line))


def _dangles(line: str) -> bool:
    """Whether no note would end like this."""
    return line.endswith(",") or line.rpartition(" ")[2] in _DANGLING


def _tokens(text: str) -> Iterator[Token]:
    """The parser leaves what is inside a block of HTML unread, so that is read again without its tags."""
    inside = MarkdownIt("commonmark", {"html": False}).enable("table")
    for token in MarkdownIt("commonmark").enable("table").parse(text):
        if token.type == "html_block":
            for each in inside.parse(without_tags(token.content)):
                yield each.copy(map=token.map, level=token.level + each.level)
        else:
            yield token


def _markdown(lines: list[str]) -> Iterator[tuple[int, Note]]:
    """A note for each paragraph, item and table row, after the headings and items that it is under."""
    if lines[0].strip() == "---" and "---" in lines[1:]:  # front matter
        end = lines.index("---", 1) + 1
        lines = [""] * end + lines[end:]
    tokens = list(_tokens("\n".join(lines)))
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
