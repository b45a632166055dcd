"""Scores the model on a batch of lessons. What precedes a reply is read by the plain model, as in use."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from assistant.models.tuning import MARK
from teaching.granite import Granite, Memory, Rows
from teaching.lessons import Lesson, Message

_REPLIES = 10  # in a batch, at least
_END = "<|end_of_text|>"
_UNSCORED = -1


class _Token(NamedTuple):
    id: int
    lesson: int
    position: int
    reply_begins: int = 0  # the position from which the adapter is on
    target: int = _UNSCORED


def grouped(lessons: Sequence[Lesson]) -> Iterator[list[Lesson]]:
    group: list[Lesson] = []
    for at, lesson in enumerate(lessons, 1):
        group.append(lesson)
        if at == len(lessons) or sum(each.learnt for one in group for each in one) >= _REPLIES:
            yield group
            group = []


class Task:
    """A prompt, which is read once for all the lessons that follow it."""

    def __init__(self, model: Granite, tokenizer: Tokenizer, prompt: Sequence[Message]) -> None:
        self._model, self._tokenizer = model, tokenizer
        ids = torch.tensor(tokenizer.encode(_written(prompt)).ids)
        self._length, positions = len(ids), torch.arange(len(ids))
        self._prompt: list[Memory] = []
        self._prompt = self._read(ids, Rows(positions, positions[:, None] >= positions))

    def loss(self, group: list[Lesson]) -> Tensor:
        before, replies = self._tokens(group)
        ids, lesson, position, _, _ = torch.tensor(before).T
        sees = (lesson[:, None] == lesson) & (position[:, None] >= position)
        read = self._read(ids, self._after_the_prompt(position, sees))

        ids, own_lesson, own_position, begins, targets = torch.tensor(replies).T
        sees_before = (own_lesson[:, None] == lesson) & (begins[:, None] > position)
        same_reply = (own_lesson[:, None] == own_lesson) & (begins[:, None] == begins)
        sees_own = same_reply & (own_position[:, None] >= own_position)
        rows = self._after_the_prompt(own_position, torch.cat([sees_before, sees_own], 1))
        x, scored = self._model.embed(ids), targets != _UNSCORED
        for at in range(self._model.layers):
            x, _ = self._model.layer(at, x, rows, [self._prompt[at], read[at]], adapted=True)
        return functional.cross_entropy(self._model.logits(x[scored]), targets[scored])

    def _tokens(self, group: list[Lesson]) -> tuple[list[_Token], list[_Token]]:
        """Those that the plain model reads, and those that the adapter has a hand in."""
        before: list[_Token] = []
        replies: list[_Token] = []
        encode = self._tokenizer.encode
        bridge = encode(f"{MARK}{_END}\n{_opening('assistant')}").ids
        for number, lesson in enumerate(group):
            for at in (at for at, each in enumerate(lesson) if each.learnt):
                # llama.cpp starts the adapter one token before the mark.
                *earlier, last = encode(_written(lesson[:at]).removesuffix(f"{_END}\n")).ids
                wanted, begins = encode(lesson[at].content + _END).ids, len(earlier)
                pairs = zip([last, *bridge, *wanted[:-1]], [_UNSCORED] * len(bridge) + wanted, strict=True)
                replies += [_Token(id, number, begins + n, begins, to) for n, (id, to) in enumerate(pairs)]
            before += [_Token(id, number, position) for position, id in enumerate(earlier)]
        return before, replies

    def _after_the_prompt(self, positions: Tensor, sees: Tensor) -> Rows:
        return Rows(positions + self._length, functional.pad(sees, (self._length, 0), value=True))

    def _read(self, ids: Tensor, rows: Rows) -> list[Memory]:
        x, memories = self._model.embed(ids), []
        for at in range(self._model.layers):
            x, memory = self._model.layer(at, x, rows, self._prompt[at : at + 1], adapted=False)
            memories.append(memory)
        return memories


def _opening(role: str) -> str:
    return f"<|start_of_role|>{role}<|end_of_role|>"


def _written(messages: Sequence[Message]) -> str:
    return "".join(f"{_opening(each.role)}{each.content}{_END}\n" for each in messages)
