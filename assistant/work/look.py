"""Asks a model that can see about the newest camera frame."""

from typing import TYPE_CHECKING, Protocol

from assistant.messages import Problem
from assistant.models.cancel import Cancel
from assistant.models.request import Request
from assistant.work.abilities import Ability, missing, texts
from assistant.work.steps import Fields, Tool

if TYPE_CHECKING:
    from assistant.models.chat import Chat

_CAMERA_OFF = "The camera is off, so I cannot see. Turn it on with the switch on the page."
_SYSTEM = "Answer the question about this webcam picture in one or two sentences. Say only what is visible."
_TOKENS = 120  # two long sentences
_SECONDS = 120.0  # a picture takes long to read on a CPU


class Eyes(Protocol):
    @property
    def seeing(self) -> bool: ...

    def jpeg(self) -> bytes | None: ...


def looking(chat: "Chat", eyes: Eyes | None) -> Ability:
    def why_not() -> str:
        return missing("look") if not chat.sees else "" if eyes and eyes.seeing else _CAMERA_OFF

    def asks(given: Fields) -> str | None:
        to = f"{chat.runner.model} at {chat.runner.url}"
        return None if chat.runner.local else f"Send a camera picture to {to}?\n{given['question']}"

    def run(given: Fields, _: bool) -> str:
        if not (jpeg := eyes and eyes.jpeg()):
            raise Problem(_CAMERA_OFF)
        messages = [{"role": "system", "content": _SYSTEM}, {"role": "user", "content": given["question"]}]
        try:
            return "".join(chat.stream(Request(messages, _TOKENS, 0.2, jpeg=jpeg), Cancel())).strip()
        except Problem:  # which may quote the server
            raise Problem("The model did not manage to look at the picture.") from None

    about = "Looks through the camera, and answers a question about what is in view."
    tool = Tool("look", about, texts("question"), harmless=chat.runner.local)
    return Ability(tool, run, asks, _SECONDS, why_not=why_not)
