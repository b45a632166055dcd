"""Reads the lessons, and puts each after the very prompt that Pipeup gives for its task."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from itertools import groupby
from pathlib import Path

from assistant.day import role_play
from assistant.initiative import plans
from assistant.models.request import ChatMessage
from assistant.remembering import answers, extracting
from assistant.requests.topics import OF_ACTION

FOLDER = Path(__file__).with_name("lessons")
_ROLES = {">": "user", "<": "assistant"}


@dataclass(frozen=True)
class Message:
    role: str
    content: str
    learnt: bool = False


Lesson = list[Message]


def prompts() -> dict[str, list[ChatMessage]]:
    """For each task, the messages that come before a lesson."""
    return {
        "times": OF_ACTION["remind"].request("").messages[:-1],
        "lists": OF_ACTION["list_add"].request("").messages[:-1],
        "facts": extracting.request("", "").messages[:-1],
        "answers": answers.request("", [], date.min).messages[:-1],
        "plans": plans.request("").messages[:-1],
        "casts": role_play.casting("").messages[:-1],
        "roles": role_play.request("", []).messages[:-1],
    }


def lessons(task: str, folder: Path = FOLDER) -> Iterator[Lesson]:
    for text in (folder / f"{task}.txt").read_text("utf-8").strip().split("\n\n"):
        runs = groupby(text.strip().splitlines(), key=lambda line: line[0])
        yield [Message(_ROLES[mark], "\n".join(e[2:] for e in lines), mark == "<") for mark, lines in runs]
