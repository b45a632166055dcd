"""What a client may send over the socket, and the one line that says why a message is refused."""

import base64
from typing import Annotated, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    TypeAdapter,
    ValidationError,
    field_validator,
    model_validator,
)

from assistant.messages import Problem
from assistant.web.steering import Steering

MAX_TEXT_CHARACTERS = 8_000  # a few pages: more would not fit a small model's context
MAX_JPEG_BYTES = 2_000_000  # a full-HD frame at top quality; the page sends about 20 kB
MAX_MESSAGE_BYTES = 8_000_000  # over a minute of 48 kHz sound in one frame; more closes the socket
_MAX_CAUSE_CHARACTERS = 300  # a cause may quote the message, which may be huge


class _Strict(BaseModel):
    model_config = ConfigDict(strict=True, frozen=True, allow_inf_nan=False)


class Text(_Strict):
    type: Literal["text"]
    text: str
    id: str | None = Field(default=None, max_length=64)

    @field_validator("text")
    @classmethod
    def _has_words(cls, text: str) -> str:
        if len(text) > MAX_TEXT_CHARACTERS:
            raise ValueError(f"is over {MAX_TEXT_CHARACTERS:,} characters; send it in parts")
        if not text.strip():
            raise ValueError("is empty")
        return text.strip()


class Listen(_Strict):
    type: Literal["listen"]
    rate: int = Field(ge=8_000, le=384_000)


class Frame(_Strict):
    type: Literal["frame"]
    jpeg: bytes

    @field_validator("jpeg")
    @classmethod
    def _decode(cls, encoded: bytes) -> bytes:
        try:
            jpeg = base64.b64decode(encoded, validate=True)
        except ValueError:
            raise ValueError("is not base64") from None
        if len(jpeg) > MAX_JPEG_BYTES:
            raise ValueError(f"is over {MAX_JPEG_BYTES:,} bytes; send a smaller picture")
        if not jpeg.startswith(b"\xff\xd8"):
            raise ValueError("is not a JPEG picture")
        return jpeg


class Progressed(_Strict):
    type: Literal["played"]
    utterance: int = Field(ge=0)
    seconds: float = Field(ge=0)


class Hold(_Strict):
    type: Literal["hold"]
    held: bool


class ShowPanel(_Strict):
    type: Literal["panel"]
    open: bool


class Choose(_Strict):
    type: Literal["choose"]
    name: Literal["paused", "by_name", "voice", "silent", "off_record"]
    value: bool | Annotated[str, Field(max_length=500)]

    @model_validator(mode="after")
    def _fits_the_name(self) -> Self:
        if isinstance(self.value, str) != (self.name == "voice"):
            wanted = "a string" if self.name == "voice" else "true or false"
            raise ValueError(f"the value of {self.name} must be {wanted}")
        return self


class Steered(Steering):
    type: Literal["steer"]


class Signal(_Strict):
    type: Literal["mute", "blind", "typing", "here"]


Incoming = Text | Listen | Frame | Progressed | Hold | ShowPanel | Choose | Steered | Signal
_ADAPTER: TypeAdapter[Incoming] = TypeAdapter(Annotated[Incoming, Field(discriminator="type")])


def parse(raw: str) -> Incoming:
    """Pydantic's parser also refuses JSON that is nested more than 200 deep."""
    try:
        return _ADAPTER.validate_json(raw)
    except ValidationError as error:
        raise Problem(" ".join(_cause(error)[:_MAX_CAUSE_CHARACTERS].split())) from None


def _cause(error: ValidationError) -> str:
    first = error.errors(include_input=False)[0]
    detail = first["msg"].removeprefix("Value error, ")
    match first["type"], first["loc"]:
        case "union_tag_invalid", _:
            kinds = first["ctx"]["expected_tags"]
            return f"Unknown message type {first['ctx']['tag'][:40]!r}; use one of {kinds}."
        case "json_invalid", _:
            return f"The message was refused. {detail}."
        case "value_error", (kind, field):
            return f'The "{kind}" message was refused: "{field}" {detail}.'
        case _, (kind, field, *_):
            return f'The "{kind}" message was refused: "{field}": {detail}.'
        case _, (kind,):
            return f'The "{kind}" message was refused: {detail}.'
    return 'A message must be a JSON object with a "type".'
