"""Thinks hard: grows a tree of model calls in three directions, then sums it up from the leaves."""

from collections import deque
from contextlib import suppress
from dataclasses import replace

from assistant.models.request import Request
from assistant.work import limits, reflection
from assistant.work.briefs import one_of, row
from assistant.work.limits import Limits
from assistant.work.progress import Progress, prompt_size, size
from assistant.work.quarantine import MOST_WORDS, briefly, fill, request, shape
from assistant.work.reflection import Attempt
from assistant.work.steps import Fields, JobContext, Result, Steps, Stuck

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
_DEPTH, _FAST_DEPTH = 3, 2
_USUAL = Limits(calls=20, seconds=1800.0)  # the user may keep the model busy for long
_FAST_SECONDS = 60.0
_WHOLE_TREE = 53  # calls: the mode, 39 nodes and 13 summaries
_MANNER = "Quote any words on how fast or how long to think, as JSON. The topic does not count."
_MANNERS = (
    *("Think hard about how to run fast", '{"limits":[]}'),
    *("have a quick think about tea", '{"limits":[["hurry","quick"]]}'),
    *("ponder jam in depth", '{"limits":[["no_hurry","in depth"]]}'),
    *("mull it over in 900 tokens", '{"limits":[["most_tokens","900 tokens"]]}'),
)


def ponder(words: str, context: JobContext) -> Steps[Result]:
    words = " ".join(words[:MOST_WORDS].split())
    root = {"id": "0", "parent": None, "direction": "question", "text": words, "summary": ""}
    state: Fields = {"text": words, "mode": "default", "nodes": [root]}
    progress = Progress(state, _USUAL, context)
    return progress.counted(_Tree(progress, context).run())


def _mode(words: str) -> Steps[tuple[str, Limits]]:
    limit = row(one_of("hurry", "no_hurry", "most_tokens", "most_time"), {"type": "string"})
    schema, chosen = shape(limits={"type": "array", "items": limit, "maxItems": 2}), _USUAL
    with suppress(Stuck, LookupError, TypeError, ValueError, AttributeError):  # the usual limits will do
        reply = yield from fill(request(_MANNER, words, 40, schema=schema, shown=_MANNERS))
        chosen = limits.stated(_USUAL, words, reply["limits"])
    if chosen.tokens < _USUAL.tokens:
        return "capped", chosen
    if chosen.priority > _USUAL.priority:
        return "fast", replace(chosen, seconds=min(chosen.seconds, _FAST_SECONDS))
    if chosen.priority < _USUAL.priority:
        return "thorough", replace(chosen, calls=_WHOLE_TREE)
    return "default", chosen


class _Tree:
    def __init__(self, progress: Progress, context: JobContext) -> None:
        self._progress, words = progress, progress.state["text"]
        self._nodes: list[Fields] = progress.state["nodes"]
        self._question = f"Question: {words}"
        self._recalled = [f"I said earlier: {line[:200]}" for line in context.recall(words)[:2]]

    @property
    def _fault(self) -> str:
        return self._progress.fault or "That limit leaves no room to think."

    def run(self) -> Steps[Result]:
        progress, words = self._progress, self._nodes[0]["text"]
        yield progress.show("grow", words)
        progress.state["mode"], progress.limits = yield from _mode(words)
        progress.tokens = 0  # a budget is for thinking, and not for reading the budget
        with suppress(Stuck):  # it sums up what it has
            yield from self._grow()
        return (yield from self._answer())

    def _grow(self) -> Steps[None]:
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
                    if depth < (_FAST_DEPTH if self._progress.state["mode"] == "fast" else _DEPTH):
                        queue.append((self._nodes[-1], depth + 1))
                    yield self._progress.show("grow", text)
                if trouble := self._progress.trouble(["think"]):
                    yield from self._progress.notice(trouble, parent["text"])

    def _answer(self) -> Steps[Result]:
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
            yield self._progress.show("synthesise", node["summary"])
        return Result(
            bool(root["summary"]), root["summary"] or f"I couldn't think that through. {self._fault}"
        )

    def _affords(self, asked: Request, summaries: int) -> bool:
        """Whether there is room for this call, and for so many summaries after it."""
        progress = self._progress
        summary = size(self._question + _ANSWER + "".join(self._recalled)) + 4 * _NODE_TOKENS + _ANSWER_TOKENS
        pace = progress.seconds / max(progress.calls, 1)
        nodes = _ANSWER_TAKES + (_SUMMARY_TAKES * summaries - 1 + _SPARE if summaries else 0)
        return (
            reflection.trouble(progress.attempts, ()) != reflection.CASCADING
            and progress.affords(prompt_size(asked) + asked.max_tokens + summaries * summary, 1 + summaries)
            and progress.seconds + pace * nodes * bool(progress.attempts) < progress.limits.seconds
        )

    def _ask(self, asked: Request, sentences: int) -> Steps[str]:
        reply: Result = yield asked
        text = briefly(reply.text, sentences) if reply.ok else ""
        fault = "The model gave me nothing." if reply.ok else reply.text
        self._progress.attempts.append(Attempt(None, Result(bool(text), text or fault)))
        return text
