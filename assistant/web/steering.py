"""What a page may set the mind's controls to, over the socket or from the inspection page."""

import re
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

_HOURS = re.compile(r"((?:[01][0-9]|2[0-3]):[0-5][0-9])-(?!\1)(?:[01][0-9]|2[0-3]):[0-5][0-9]")


class Steering(BaseModel):
    model_config = ConfigDict(strict=True, frozen=True, allow_inf_nan=False)

    name: Literal[
        "initiative", "quiet_hours", "not_now", "resume", "mood", "remove", "unfocus",
        "allow", "refuse", "cancel", "web", "examine", "undo",
    ]  # fmt: skip
    value: float | Annotated[str, Field(max_length=64)] = ""

    @model_validator(mode="after")
    def _fits_the_name(self) -> Self:
        name, value = self.name, self.value
        if name == "initiative":
            fits, wanted = not isinstance(value, str) and 0 <= value <= 1, "a number from 0 to 1"
        elif name == "quiet_hours":
            fits = value == "" or bool(_HOURS.fullmatch(str(value)))
            wanted = 'two different times like "22:00-08:00", or "" for none'
        elif name == "mood":
            fits, wanted = isinstance(value, str), 'the name of a preset, or "" to reset'
        elif name in ("web", "examine"):
            fits, wanted = value in (0, 1), "1 or 0"
        elif name in ("remove", "allow", "refuse", "cancel", "undo"):
            fits, wanted = isinstance(value, str) and value != "", "an id, as a string"
        else:
            fits, wanted = value == "", "left out"
        if not fits:
            raise ValueError(f"the value of {name} must be {wanted}")
        return self
