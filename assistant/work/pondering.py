"""Thinks hard: grows a tree of model calls in three directions, then sums it up from the leaves."""

import re
from collections import deque
from copy import deepcopy
from dataclasses import dataclass, replace

from assistant.models.request import Request
from assistant.work.arithmetic import digits
from assistant.work.quarantine import MOST_WORDS, Steps, briefly, request
from assistant.work.steps import Fields, Job, Means, Result, Show

_DIRECTIONS = {
    "context": "Name the wider context, and one assumption that may be wrong.",
    "alternatives": "Name a different option or view, and when it is better.",
    "detail": "Give one concrete detail, example or step.",
}
_GROW = "Help to think a question through. Reply with one short, plain sentence that adds something new."
_SUM_UP = "Combine the notes into two short, plain sentences that bear on the question."
_ANSWER = "Answer the question in three or four plain spoken sentences, using the notes. Conclusion first."
_NODE_TOKENS, _ANSWER_TOKENS = 70, 160  # the most that a call may write
# A call's time, in nodes. An answer was seen to take three, and one more is kept back while the tree grows.
_SUMMARY_TAKES, _ANSWER_TAKES, _SPARE = 2, 3, 1
_FAILURES = 2  # calls in a row, after which the model is taken to be down
_BUDGET = re.compile(
    r"\b(?:(?:in|under|within|using|with|at most|no more than|max) )*(\d{1,9})(k?) tokens\b", re.I
)


@dataclass(frozen=True)
class _Mode:
    name: str = "default"
    depth: int = 3
    calls: int = 20
    tokens: int = 100_000
    seconds: float = 1800.0  # the user may keep the model busy for long


def ponder(words: str, means: Means) -> Job:
    words = " ".join(words[:MOST_WORDS].split())
    tree = _Tree(words, _mode(words), means)
    yield tree.show("grow", words)
    yield from tree.grow()
    return (yield from tree.answer())


def _mode(words: str) -> _Mode:
    manner = r"\b(?:think|ponder|mull|consider|reflect)\w* (?:\w+ ){{0,2}}?(?:{0})\b"
    manner += r"|(?:^|, |\bbe |a )(?:{0})\b|\b(?:{0})\W*$"
    if budget := _BUDGET.search(digits(words)):
        return _Mode("capped", tokens=min(int(budget[1]) * (1000 if budget[2] else 1), _Mode.tokens))
    if re.search(manner.format("quick|quickly|briefly|fast"), words, re.I):
        return _Mode("fast", depth=2, seconds=60.0)
    if re.search(r"\b(?:thorough(?:ly)?|in depth|exhaustively|take your time|every angle)\b", words, re.I):
        return _Mode("thorough", calls=52)  # the whole tree: 39 nodes and 13 summaries
    return _Mode()


def _size(text: str) -> int:
    """In tokens, a little over: runners share no tokenizer."""
    return len(text.encode()) * 2 // 7 + 5


class _Tree:
    def __init__(self, words: str, mode: _Mode, means: Means) -> None:
        self._mode, self._means, self._began = mode, means, means.clock()
        self._nodes: list[Fields] = [
            {"id": "0", "parent": None, "direction": "question", "text": words, "summary": ""}
        ]
        self._calls = self._tokens = self._failures = 0
        self._fault = "That limit leaves no room to think."
        self._question = f"Question: {_BUDGET.sub('', words)}"
        self._recalled = [f"I said earlier: {line[:200]}" for line in means.recall(words)[:2]]

    def show(self, phase: str, text: str) -> Show:
        state = {"text": self._nodes[0]["text"], "mode": self._mode.name, "nodes": deepcopy(self._nodes)}
        state |= {"calls": self._calls, "most_calls": self._mode.calls, "seconds": round(self._seconds(), 1)}
        return Show(phase, text, state | {"tokens": self._tokens, "most_tokens": self._mode.tokens})

    def grow(self) -> Steps[None]:
        """Breadth first, for as long as the summing up can still be paid for."""
        queue = deque([(self._nodes[0], 1)])
        while queue:
            parent, depth = queue.popleft()
            for direction, prompt in _DIRECTIONS.items():
                about = [f"So far: {parent['text']}", "Go deeper into that."] if parent["parent"] else []
                asked = request(
                    _GROW, "\n".join([*self._recalled, self._question, *about, prompt]), _NODE_TOKENS
                )
                parents = {node["parent"] for node in self._nodes[1:]} | {parent["id"]}
                if not self._affords(asked, len(parents)):
                    return
                text = yield from self._ask(replace(asked, temperature=0.7), 2)
                if text and all(text != node["text"] for node in self._nodes):
                    node = {"id": str(len(self._nodes)), "parent": parent["id"], "direction": direction}
                    self._nodes.append(node | {"text": text, "summary": ""})
                    if depth < self._mode.depth:
                        queue.append((self._nodes[-1], depth + 1))
                    yield self.show("grow", text)

    def answer(self) -> Job:
        root = self._nodes[0]
        for node in reversed(self._nodes):  # a child always comes after its parent
            notes = [
                child["summary"] or child["text"] for child in self._nodes if child["parent"] == node["id"]
            ]
            if node is root:
                lines = [*self._recalled, *(f"- {note}" for note in notes), self._question]
                asked = request(_ANSWER, "\n".join(lines), _ANSWER_TOKENS)
            elif notes:
                lines = [self._question, *(f"- {note}" for note in [node["text"], *notes])]
                asked = request(_SUM_UP, "\n".join(lines), _NODE_TOKENS)
            else:
                continue
            if self._affords(asked, int(node is not root)):
                node["summary"] = yield from self._ask(asked, 4)
            if node is root and not node["summary"] and notes:
                root["summary"] = f"I had to stop early. So far: {' '.join(briefly(n, 1) for n in notes)}"
            yield self.show("synthesise", node["summary"])
        return Result(
            bool(root["summary"]), root["summary"] or f"I couldn't think that through. {self._fault}"
        )

    def _seconds(self) -> float:
        return self._means.clock() - self._began

    def _affords(self, asked: Request, summaries: int) -> bool:
        """Whether there is room for this call, and for so many summaries after it."""
        summary = (
            _size(self._question + _ANSWER + "".join(self._recalled)) + 4 * _NODE_TOKENS + _ANSWER_TOKENS
        )
        tokens = sum(_size(message["content"]) for message in asked.messages) + asked.max_tokens
        pace = self._seconds() / max(self._calls, 1)
        nodes = _ANSWER_TAKES + (_SUMMARY_TAKES * summaries - 1 + _SPARE if summaries else 0)
        return (
            self._failures < _FAILURES
            and self._calls + 1 + summaries <= self._mode.calls
            and self._tokens + tokens + summaries * summary <= self._mode.tokens
            and self._seconds() + pace * nodes < self._mode.seconds
        )

    def _ask(self, asked: Request, sentences: int) -> Steps[str]:
        reply: Result = yield asked
        self._calls += 1
        self._tokens += sum(_size(message["content"]) for message in asked.messages)
        self._tokens += min(_size(reply.text), asked.max_tokens) if reply.ok else 0
        text = briefly(reply.text, sentences) if reply.ok else ""
        self._failures = 0 if text else self._failures + 1
        if not text:
            self._fault = "The model gave me nothing." if reply.ok else reply.text
        return text
