"""Does one task, checks what came of it, and keeps the line that the outcome may say of it."""

import math
from dataclasses import replace
from pathlib import PurePath

from assistant.text.wording import folded
from assistant.work import arguments, arithmetic, naming, planning, table_answers, tables
from assistant.work.abilities import CUT_SHORT
from assistant.work.prediction import MALFORMED
from assistant.work.quarantine import MOST_QUOTED, ask, briefly, quote, request
from assistant.work.readback import confirmed, in_money, source
from assistant.work.steps import SOURCES, WRITERS, Call, Fields, JobContext, Result, Steps, Stuck
from assistant.work.sum_wording import worked_out

_ANSWER = "Answer from the text in one or two plain sentences. If the answer is not there, say so."
_THINK = "Do the task in at most three plain sentences. Give only the result."
_DRAFT = "Write the text that the goal asks for, briefly, and nothing else. Someone else will save it."
_CELL_MARKS = {".csv": ",", ".tsv": "\t"}


def holds(write: Call) -> Steps[bool | None]:
    """Whether the file has what that call writes. None if it is too long to tell."""
    held: Result = yield Call("read_file", {"path": write.arguments["path"]})
    if held.text.endswith(CUT_SHORT):
        return None
    text, written = held.text.split(), str(write.arguments["text"]).split()
    return held.ok and (text[len(text) - len(written) :] if write.tool == "append_file" else text) == written


class Actor:
    def __init__(self, state: Fields, context: JobContext, brief: bool) -> None:
        """`brief` is for an errand, whose answer the user is waiting for."""
        self._state, self._tools, self._brief = state, context.tools, brief
        self._name, self._earlier = context.name, context.last_reply * brief
        self.whole: dict[str, str] = {}  # results in full, by task
        self.recalled: list[str] = []

    @property
    def _words(self) -> str:
        return str(self._state.get("aim", self._state["text"]))

    def text(self, task: Fields) -> str:
        return str(self.whole.get(task["id"], task.get("kept", "")))

    def call_for(self, task: Fields, inputs: list[Fields]) -> Steps[Call]:
        """Targets come from the user's words or the plan. Results give only numbers and text to write."""
        name, given, swayed = task["tool"], task["arguments"], bool(task.get("swayed"))
        if name in WRITERS:
            return Call(name, given | {"text": self._to_write(task, inputs)}, swayed)
        if given:
            return Call(name, given, swayed or (task["outside"] and name not in SOURCES))
        words = self._words if self._brief or name == "calculate" else f"{self._words}\nTask: {task['text']}"
        words = naming.without_names(words) if name == "calculate" else words
        filled = yield from arguments.for_tool(self._tools[name], words, self._quoted(inputs), self._earlier)
        return Call(name, filled, task["outside"])

    def act(self, task: Fields, call: Call | None, inputs: list[Fields]) -> Steps[Result]:
        if call:
            return (yield from self._use(task, call))
        self._check_not_empty(inputs)
        read = [each for each in inputs if each["tool"] == "read_file"]
        saved = any(t["tool"] in WRITERS and task["id"] in t["after"] for t in self._state["tasks"])
        if task["tool"] == "query":
            files = {each["arguments"]["path"]: self.text(each) for each in read}
            words = self._words.replace(self._name, "")
            if found := (yield from table_answers.answer(words, files, saved, task["arguments"])):
                task["line"] = f"From {self._origin(read)}: {found.line}"
                return Result(True, found.text)
        return (yield from self._think(task, inputs, saved))

    def _use(self, task: Fields, call: Call) -> Steps[Result]:
        result: Result = yield call
        if not result.ok:
            return result
        if call.tool in WRITERS and (yield from holds(call)) is False:
            return Result(False, "I tried to save it, but the file does not hold what I wrote.")
        task["line"] = self._line(call, result)
        return replace(result, outside=result.outside or self._tools[call.tool].outside)

    def _line(self, call: Call, result: Result) -> str:
        if call.tool == "calculate":
            formula = str(call.arguments.get("expression"))
            return worked_out(formula, result.text, self._words) + in_money(self._words, formula, result.text)
        if call.tool in WRITERS:
            return confirmed(call)
        if call.tool == "look" and self._brief:
            return f"From {source(call)}: {briefly(result.text[:400])}"
        if call.tool == "list_files" and self._brief:
            names = result.text.splitlines()
            more = f" and {len(names) - 10} more." if names[10:] else ""
            return f"From {source(call)}: {briefly(', '.join(names[:10])) or 'There are no files.'}{more}"
        if call.tool in SOURCES:
            return ""
        return f"I used {call.tool.replace('_', ' ')}. {briefly(result.text[:200], 1)}".strip()

    def _think(self, task: Fields, inputs: list[Fields], saved: bool) -> Steps[Result]:
        sources = inputs if self._brief else [each for each in inputs if each["tool"] in SOURCES]
        if self._brief and sources and not any(self.text(each).strip() for each in sources):
            task["line"] = f"I used {sources[0]['tool'].replace('_', ' ')}, and it gave nothing back."
            return Result(True, "")
        text = "\n".join([*(f"I said earlier: {line}" for line in self.recalled), f"Goal: {self._words}"])
        text += f"\nTask: {task['text']}" * (task["text"] != planning.ANSWER)
        asked = request(_DRAFT if saved else _THINK, text, 300 if saved else 130, self._quoted(inputs))
        if self._brief and sources and not saved:
            asked = request(_ANSWER, self._words, 90, self._quoted(inputs))
        try:
            thought = yield from ask(asked)
        except Stuck as stuck:
            return Result(False, str(stuck))
        thought = "\n".join(line.removeprefix("> ") for line in thought.splitlines())
        if not (line := briefly(thought, 1 if self._state["own"] else 2 if self._brief else 3)):
            return Result(False, "I came up with no answer.")
        if task["tool"] == "query":
            _check_no_figures_made(thought if saved else line, self._words, [*map(self.text, inputs)])
        origin = f"From {self._origin(sources, MOST_QUOTED // len(inputs))}: " if sources else ""
        wary = [f" I'd be wary, since {t['surprise']}." for t in sources if t.get("surprise") in MALFORMED]
        task["line"] = "" if saved and self._brief else origin + line + "".join(wary[:1])
        return Result(True, thought)

    def _to_write(self, task: Fields, inputs: list[Fields]) -> str:
        given = task["arguments"]
        copies = "text" not in given and bool(inputs) and inputs[-1]["tool"] in SOURCES
        if "text" not in given:
            self._check_not_empty(inputs)
        text = str(given["text"]) if "text" in given else self.text(inputs[-1])
        if text.endswith(CUT_SHORT):
            raise Stuck("That is too long for me to copy in full.")
        text = text.removesuffix("\n") + "\n"
        mark = _CELL_MARKS.get(PurePath(str(given.get("path"))).suffix.lower())
        return tables.without_formulas(text, mark) if mark and not copies else text

    def _check_not_empty(self, inputs: list[Fields]) -> None:
        """Or the model would make something up."""
        sources = [each for each in inputs if each["tool"] in SOURCES]
        if sources and all(t["tool"] != "list_files" and not self.text(t).strip() for t in sources):
            raise Stuck(f"There was nothing in {self._origin(sources)}.")

    def _quoted(self, inputs: list[Fields]) -> str:
        inputs = inputs[-4:]
        return "\n".join(quote(self.text(task), self._words, MOST_QUOTED // len(inputs)) for task in inputs)

    def _origin(self, sources: list[Fields], most: float = math.inf) -> str:
        """`most` is how many characters of each were taken into account."""
        names = (source(Call(t["tool"], t["arguments"]), len(self.text(t)) <= most) for t in sources)
        return " and ".join(dict.fromkeys(names))


def _check_no_figures_made(thought: str, words: str, texts: list[str]) -> None:
    """What a model adds up or sorts by itself is too often wrong to be passed on."""
    whole = "\n".join(texts)
    if not arithmetic.numbers_in(thought) - {1} <= arithmetic.numbers_in(f"{words}\n{whole}"):
        raise Stuck("My answer had a figure that is not in the file, so I don't trust it.")
    lines = [folded(line) for line in thought.splitlines() if line.strip()]
    if lines[1:] and {*lines} <= {*map(folded, whole.splitlines())}:
        raise Stuck("I couldn't check that I had picked and ordered those lines rightly, so I left it.")
