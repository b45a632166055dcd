"""Reads a scene: a timeline of what the user does, as JSON Lines."""

from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal
from zoneinfo import ZoneInfo

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from assistant.messages import Problem
from perception.percepts import Label

_MOST_BYTES = 20_000_000
_LONGEST = 31 * 86_400  # seconds

Seconds = Annotated[float, Field(ge=0, le=_LONGEST)]
Words = Annotated[str, Field(min_length=1, max_length=100_000)]


class _Line(BaseModel):
    model_config = ConfigDict(frozen=True, str_strip_whitespace=True)
    at: Seconds


class Start(_Line):
    type: Literal["start"]
    time: datetime | None = None
    zone: ZoneInfo | None = None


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


class Restart(_Line):
    type: Literal["restart"]
    seconds: Annotated[float, Field(ge=0, le=120 * _LONGEST)] = 0


class End(_Line):
    type: Literal["end"]


class _Expect(BaseModel):
    type: Literal["expect"]


Line = Start | Text | Speech | Recording | Face | Restart | End
_LINE: TypeAdapter[Line | _Expect] = TypeAdapter(Annotated[Line | _Expect, Field(discriminator="type")])


def read_scene(path: Path) -> list[Line]:
    try:
        if path.stat().st_size > _MOST_BYTES:
            raise Problem(f"{path} is larger than a scene may be (20 MB).")
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise Problem(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise Problem(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    lines: list[Line] = []
    for number, row in enumerate(text.split("\n"), 1):
        if not row.strip():
            continue
        where = f"{path}, line {number}"
        try:
            line = _LINE.validate_json(row)
        except ValidationError as invalid:
            fault = invalid.errors()[0]
            field = "".join(f'"{name}": ' for name in fault["loc"][1:2])
            raise Problem(f"{where}: {field}{fault['msg'].replace('line 1 ', ''):.200}.") from None
        if isinstance(line, _Expect):
            continue
        if lines and line.at < lines[-1].at:
            raise Problem(
                f'{where}: "at" goes back from {lines[-1].at:g} to {line.at:g}. Put the lines in order.'
            )
        if isinstance(line, Recording):
            line = line.model_copy(update={"file": path.parent / line.file})
            if not line.file.is_file():
                raise Problem(f"{where}: there is no file {line.file}.")
        lines.append(line)
    if not lines:
        raise Problem(f"{path} has nothing to replay. A scene is one JSON object a line.")
    return lines
