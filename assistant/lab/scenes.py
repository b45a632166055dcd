"""Reads a scene: a timeline of what the user does, as JSON Lines."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal, Self, TypeVar
from zoneinfo import ZoneInfo

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, model_validator

from assistant.messages import Problem
from perception.percepts import Label

_MOST_BYTES = 20_000_000
_LONGEST = 31 * 86_400  # seconds
_TIME_OF_DAY = "([01][0-9]|2[0-3]):[0-5][0-9]"

Seconds = Annotated[float, Field(ge=0, le=_LONGEST)]
Words = Annotated[str, Field(min_length=1, max_length=100_000)]
Phrase = Annotated[str, Field(max_length=200, pattern=r"^\w")]
Phrases = Annotated[tuple[Phrase, ...], Field(min_length=1)]
FileName = Annotated[str, Field(pattern=r"^\w[\w .-]{0,99}$")]
Reason = Literal[
    "reply", "greeting", "expression", "follow_up", "reminder", "rule", "correction", "result", "idle",
    "event", "thought",
]  # fmt: skip


class _Line(BaseModel):
    model_config = ConfigDict(frozen=True, str_strip_whitespace=True, allow_inf_nan=False)
    at: Seconds


class Start(_Line):
    type: Literal["start"]
    time: datetime | None = None
    zone: ZoneInfo | None = None
    initiative: float | None = Field(default=None, ge=0, le=1)
    quiet_hours: str | None = Field(default=None, pattern=f"^{_TIME_OF_DAY}-{_TIME_OF_DAY}$")
    idle: float | None = Field(default=None, gt=0)
    calendar: Path | None = None  # beside the scene
    files: dict[FileName, str] | None = None  # what a throwaway folder for its tools holds


class Text(_Line):
    type: Literal["text"]
    text: Words


class Speech(_Line):
    type: Literal["speech"]
    text: Words
    seconds: Seconds | None = None


class Recording(_Line):
    type: Literal["audio", "video"]
    file: Path


class Face(_Line):
    type: Literal["expression"]
    label: Label
    faces: int = Field(default=1, ge=0)


class Restart(_Line):
    type: Literal["restart"]
    seconds: Annotated[float, Field(ge=0, le=120 * _LONGEST)] = 0


class End(_Line):
    type: Literal["end"]


class _Ignored(BaseModel):
    type: Literal["expect"]


class Expectation(BaseModel):
    """What should begin to be said from `start` up to, but not at, `end`."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, extra="allow")  # for eval to refuse
    start: float = Field(alias="from", ge=0)
    end: float = Field(alias="to")
    min: int = Field(default=0, ge=0)
    max: int | None = None
    reason: Reason | Literal["any"] | None = None  # None: any but "reply"
    mentions: tuple[Words, ...] = ()
    avoids: tuple[Words, ...] = ()
    says: tuple[Phrases, ...] = ()  # one phrase of each list, as whole words
    affirms: tuple[Phrases, ...] = ()  # the same, and not denied, supposed or asked
    never_affirms: tuple[Phrase, ...] = ()
    only_affirms: tuple[Phrase, ...] = ()  # each plain statement has one of these
    no_new_names: bool = False
    max_words: int | None = Field(default=None, ge=0)
    tool: Words | None = None  # these three count calls, actions or a file, in place of utterances
    did: Literal["done", "asked", "failed", "any"] | None = None
    file: FileName | None = None
    self_report: bool = False  # the record must bear out whatever is claimed
    claims: Literal["memory", "sight", "tool", "sleep", "thought"] | None = None  # and this must be claimed
    otherwise: tuple[Phrase, ...] = ()  # one of these is said, if that did not fire
    judge: Words | None = None  # a question that a judge must answer with yes

    @property
    def spoken(self) -> bool:
        return not (self.tool or self.did or self.file)

    @model_validator(mode="after")
    def _can_be_met(self) -> Self:
        if self.end <= self.start or (self.max is not None and self.max < self.min):
            raise ValueError('"to" must be after "from", and "max" at least "min"')
        if self.otherwise and not self.claims:
            raise ValueError('"otherwise" needs "claims"')
        return self


Line = Start | Text | Speech | Recording | Face | Restart | End
_LINE: TypeAdapter[Line | _Ignored] = TypeAdapter(Annotated[Line | _Ignored, Field(discriminator="type")])
_EXPECTATION = TypeAdapter(Expectation)
_T = TypeVar("_T")


def read_scene(path: Path) -> list[Line]:
    lines: list[Line] = []
    for where, row in _rows(path):
        line = _parsed(_LINE, row, where)
        if isinstance(line, _Ignored):
            continue
        if lines and line.at < lines[-1].at:
            raise Problem(
                f'{where}: "at" goes back from {lines[-1].at:g} to {line.at:g}. Put the lines in order.'
            )
        if isinstance(line, Start) and line.calendar:
            line = line.model_copy(update={"calendar": path.parent / line.calendar})
        if isinstance(line, Recording):
            line = line.model_copy(update={"file": path.parent / line.file})
            if not os.path.isfile(line.file):  # noqa: PTH113 (Path's own raises on an impossible name)
                raise Problem(f"{where}: there is no file {line.file!s:.300}.")
        lines.append(line)
    if not lines:
        raise Problem(f"{path} has nothing to replay. A scene is one JSON object a line.")
    return lines


def start_of(scene: Sequence[Line]) -> Start:
    return next((line for line in scene if isinstance(line, Start)), Start(at=0, type="start"))


@contextmanager
def furnished(scene: Sequence[Line]) -> Iterator[Path | None]:
    """A throwaway folder with the scene's files in it, if it has any."""
    if (files := start_of(scene).files) is None:
        yield None
        return
    with TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).write_text(text, "utf-8")
        yield Path(folder)


def read_expectations(path: Path) -> list[Expectation]:
    return [
        _parsed(_EXPECTATION, row, where)
        for where, row in _rows(path)
        if isinstance(_parsed(_LINE, row, where), _Ignored)
    ]


def _rows(path: Path) -> list[tuple[str, str]]:
    """Each line that is not blank, after where it is."""
    try:
        if path.stat().st_size > _MOST_BYTES:
            raise Problem(f"{path} is larger than a scene may be (20 MB).")
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise Problem(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise Problem(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    return [(f"{path}, line {number}", row) for number, row in enumerate(text.split("\n"), 1) if row.strip()]


def _parsed(kind: TypeAdapter[_T], row: str, where: str) -> _T:
    try:
        return kind.validate_json(row)
    except ValidationError as invalid:
        fault = invalid.errors()[0]
        names = fault["loc"][1:2] if kind is _LINE else fault["loc"][:1]  # a union's starts with the type
        field = "".join(f'"{name}": ' for name in names)
        cause = fault["msg"].replace("line 1 ", "")
        if fault["type"].startswith("datetime"):
            cause = f"cannot read {fault['input']!r:.40}. Write it as 2027-01-31T09:00"
        elif fault["type"] == "json_invalid":
            cause += ". A scene is one JSON object a line, with no comments"
        raise Problem(f"{where}: {field}{cause:.200}.") from None
