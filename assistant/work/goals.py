"""A goal: observe, recall, plan, decide, act, remember and check, until it is met or cannot be."""

import math
import re
from copy import deepcopy
from dataclasses import replace
from graphlib import TopologicalSorter
from itertools import takewhile

from assistant.times.lengths import duration
from assistant.work import arithmetic, errands, planning, reflection, wording
from assistant.work.abilities import CUT_SHORT, missing
from assistant.work.errands import WRITERS
from assistant.work.quarantine import (
    MOST_QUOTED,
    MOST_WORDS,
    TOO_LONG,
    Steps,
    Stuck,
    ask,
    briefly,
    quote,
    request,
)
from assistant.work.reflection import Attempt
from assistant.work.steps import Call, Fields, Job, Means, Result, Show

STEPS, MOST_STEPS = 12, 50  # by default, room for a plan and a second try; and the most that may be asked for
SECONDS = 900.0  # it includes waiting for a yes, and for the user to stop talking
KEPT = 1500  # characters of a result that the state holds; a longer one is read again after a restart
_LIMIT = re.compile(
    r",? ?\b(?:(?:(?:with)?in|using|use|take|spend)(?: at most| no more than| under)?|at most|no more than)"
    r" (\d{1,6}) steps\b"
    r"|,? ?\b(?:within|in under|(?:spend|take|in) (?:at most|no more than)|(?:give up|stop) after)"
    r" ((?:\w+ ){1,3}?(?:sec|min|hour)\w*)",
    re.I,
)
_THINK = "Do the task in at most three plain sentences. Give only the result."
_DRAFT = "Write the text that the goal asks for, briefly, and nothing else. Someone else will save it."


def begin(words: str, own: bool = False) -> Fields:
    """The state of a new goal. `own` is for one that a drive started."""
    words = " ".join(words.split())[: MOST_WORDS + 1]
    limits = _LIMIT.findall(arithmetic.digits(words))
    relaxed = re.search(
        r"\b(?:no (?:rush|hurry)|not urgent|low priority|when you (?:can|get a))", words, re.I
    )
    urgent = re.search(r"\b(?:urgent|asap|right away|(?:high|top) priority|as soon as)", words, re.I)
    return {
        "text": words,
        "criteria": [task["text"] for task in planning.sketch(_aim(words))] or ["Have an answer"],
        "priority": 0.1 if own else 0.3 if relaxed else 0.9 if urgent else 0.5,
        "steps": 0,
        "most_steps": min(next((int(steps) for steps, _ in limits if steps), STEPS), MOST_STEPS),
        "seconds": 0.0,
        "most_seconds": next((duration(time) for _, time in limits if time), None) or SECONDS,
        "tasks": [],
        "own": own,
        "noticed": [],
    }


def pursue(state: Fields, means: Means) -> Job:
    """Works on a state from `begin`, or takes up the one in the latest `Show`."""
    if state["own"]:
        means = replace(means, tools={name: tool for name, tool in means.tools.items() if tool.harmless})
    goal = _Goal(deepcopy(state), means)
    try:
        yield from goal.run()
    except Stuck as stuck:
        outcome = goal.outcome(str(stuck))
    else:
        outcome = goal.outcome()
    yield goal.show("decide", "Complete" if outcome.ok else "Fail")
    return outcome


def _aim(words: str) -> str:
    """The words less their limits, whose numbers are no part of a sum."""
    counted = arithmetic.digits(words)
    return _LIMIT.sub("", counted) if _LIMIT.search(counted) else words


class _Goal:
    def __init__(self, state: Fields, means: Means) -> None:
        self._state, self._means, self._words = state, means, _aim(state["text"])
        self._began = means.clock() - state["seconds"]
        self._attempts: list[Attempt] = []
        self._whole: dict[str, str] = {}  # results in full, by task
        self._recalled: list[str] = []

    def run(self) -> Steps[None]:
        if len(self._state["text"]) > MOST_WORDS:  # its end may hold what it is for
            raise Stuck(TOO_LONG)
        yield from self._take_up()
        while True:
            yield self.show(
                "observe", f"{len(self._tasks('done'))} of {len(self._state['tasks'])} tasks done"
            )
            if self._state["tasks"] and self._tasks("done") == self._state["tasks"]:
                return
            self._keep_limits()
            self._recalled = [line[:200] for line in self._means.recall(self._words)[:3]]
            yield self.show("recall", f"Memories that bear on it: {len(self._recalled)}")
            if not self._ready():
                yield from self._plan()
            yield self.show("plan", "; ".join(task["text"] for task in self._tasks("waiting")))
            if task := self._ready():
                yield from self._do(task)
                yield from self._check(task)

    def show(self, phase: str, text: str) -> Show:
        self._state["seconds"] = round(self._means.clock() - self._began, 1)
        return Show(phase, text, deepcopy(self._state))

    def outcome(self, why_not: str = "") -> Result:
        """What was done comes from fixed lines, each kept when its call succeeded."""
        done = self._tasks("done")
        thoughts = [task for task in done if task["tool"] == "think"]
        told = [task for task in done if task["tool"] != "think" or (task is thoughts[-1] and not why_not)]
        title = re.sub(r",? (?:and|then) (?:tell me|let me know)\b.*", "", self._state["text"]).split()
        about = f"“{' '.join(title[:12]).rstrip('.,?!')}{'…' * bool(title[12:])}”"
        lead = f"I couldn't finish {about}. {why_not}" if why_not else f"About {about}:"
        lines = [task["line"] for task in told if task.get("line")]
        outside = any(task.get("outside") for task in self._state["tasks"])
        return Result(not why_not, " ".join([lead, *dict.fromkeys(lines)]), outside)

    def _tasks(self, status: str) -> list[Fields]:
        return [task for task in self._state["tasks"] if task["status"] == status]

    def _ready(self) -> Fields | None:
        tasks = {task["id"]: task for task in self._state["tasks"]}
        graph = TopologicalSorter({name: task["after"] for name, task in tasks.items()})
        graph.prepare()
        free: list[Fields] = []
        while names := graph.get_ready():
            free += [tasks[name] for name in names if tasks[name]["status"] == "waiting"]
            graph.done(*(name for name in names if tasks[name]["status"] == "done"))
        return min(free, key=lambda task: int(task["id"]), default=None)

    def _take_up(self) -> Steps[None]:
        """Settles what a restart left half done."""
        for task in self._tasks("running"):
            task["status"] = "waiting"
            if task["tool"] in WRITERS and "read_file" in self._means.tools:
                held: Result = yield Call("read_file", {"path": task["arguments"]["path"]})
                text, written = held.text.strip(), task["arguments"]["text"].strip()
                if held.ok and (text.endswith(written) if task["tool"] == "append_file" else text == written):
                    task.update(status="done", line=errands.confirmed(Call(task["tool"], task["arguments"])))
            elif self._changes(task):
                task.update(status="failed", result="I was closed midway, and can't tell if it went through.")
        for task in self._tasks("failed"):
            if self._changes(task):
                raise Stuck(task["result"])
        for task in self._tasks("done") if self._tasks("done") != self._state["tasks"] else ():
            if task.get("cut") and task["tool"] in planning.SOURCES:
                task["status"] = "waiting"

    def _changes(self, task: Fields) -> bool:
        tool = self._means.tools.get(task["tool"])
        return bool(tool and not tool.harmless and tool.name not in planning.SOURCES)

    def _keep_limits(self) -> None:
        if self._state["steps"] >= self._state["most_steps"]:
            raise Stuck(f"I reached the limit of {self._state['most_steps']} steps. {self._fault()}".strip())
        if self._state["seconds"] >= self._state["most_seconds"]:
            raise Stuck(f"I ran out of time. {self._fault()}".strip())

    def _fault(self) -> str:
        return next((last.result.text for last in self._attempts[-1:] if not last.result.ok), "")

    def _cannot(self, tool: str) -> str:
        if self._state["own"]:
            return "On my own I only use tools that change nothing."
        if tool == "look":  # it is off for either of two reasons
            return "I can't look at anything: that needs the camera and a model that can see."
        return missing(tool)

    def _plan(self) -> Steps[None]:
        for task in planning.sketch(self._words):
            if task["tool"] not in ("think", *self._means.tools):
                raise Stuck(self._cannot(task["tool"]))
        if planning.unnamed_file(self._words):
            raise Stuck("I need the name of the file to write, such as notes.txt.")
        if self._state["tasks"]:
            yield self.show("decide", "Replan")
        tasks = yield from planning.plan(self._words, self._means, self._state["tasks"])
        self._state["tasks"] = tasks
        deed = planning.deed(self._words)
        if deed and not any(self._changes(task) and task["tool"] not in WRITERS for task in tasks):
            raise Stuck(f"I found no tool to {deed} anything with.")

    def _do(self, task: Fields) -> Steps[None]:
        thinks, call = task["tool"] == "think", None
        yield self.show("decide", f"{'Think' if thinks else 'Use ' + task['tool']}: {task['text']}")
        self._state["steps"] += 1
        inputs = [other for other in self._tasks("done") if task["after"] and other["tool"] not in WRITERS]
        sources = [other for other in inputs if other["tool"] in planning.SOURCES]
        empty = all(other["tool"] != "list_files" and not self._text(other).strip() for other in sources)
        if sources and empty:  # the model would make something up
            raise Stuck(f"There was nothing in {self._origin(sources)}.")
        task["outside"] = any(other.get("outside") for other in inputs)
        try:
            call = None if thinks else (yield from self._call(task, inputs))
        except Stuck as stuck:
            result = Result(False, str(stuck))
        else:
            result = yield from self._act(task, call, inputs)
        self._attempts.append(Attempt(call, result))
        self._whole[task["id"]] = result.text
        task |= {"status": "done" if result.ok else "failed", "result": result.text[:200]}
        task |= {"kept": result.text[:KEPT], "cut": len(result.text) > KEPT}
        task["outside"] |= result.outside
        task["line"] = self._line(task, call, result, inputs) if result.ok else ""
        yield self.show("remember", task["result"])

    def _act(self, task: Fields, call: Call | None, inputs: list[Fields]) -> Job:
        if call and self._means.reflects and reflection.repeats(call, self._attempts):
            before = [attempt.result for attempt in self._attempts if attempt.call == call][-1]
            yield from self._notice(reflection.REPEATED, task, stop=not before.ok)
            return before
        task |= {"status": "running", "arguments": call.arguments if call else {}}
        yield self.show("act", task["text"])
        if call:
            result: Result = yield call
            return replace(
                result, outside=result.outside or (result.ok and self._means.tools[call.tool].outside)
            )
        drafts = any(
            other["tool"] in WRITERS and task["id"] in other["after"] for other in self._state["tasks"]
        )
        text = "\n".join([*(f"I said earlier: {line}" for line in self._recalled), f"Goal: {self._words}"])
        text += f"\nTask: {task['text']}" * (task["text"] != planning.ANSWER)
        try:
            asked = request(_DRAFT if drafts else _THINK, text, 300 if drafts else 130, self._quoted(inputs))
            thought = yield from ask(asked)
        except Stuck as stuck:
            return Result(False, str(stuck))
        return Result(True, thought) if briefly(thought) else Result(False, "I came up with no answer.")

    def _call(self, task: Fields, inputs: list[Fields]) -> Steps[Call]:
        """Targets come from the user's words or the plan. Results give only numbers and text to write."""
        name = task["tool"]
        if name not in self._means.tools:
            raise Stuck(self._cannot(name))
        if name == "calculate":
            if "operation" in task:
                texts = [self._text(other) for other in inputs if other["tool"] in planning.SOURCES]
                formula, task["about"] = yield from errands.reckon(task["operation"], self._words, texts)
            else:
                formula = yield from arithmetic.expression(planning.sum_in(self._words), self._quoted(inputs))
                task["about"] = arithmetic.spoken(formula)
            return Call(name, {"expression": formula})
        if name in WRITERS:
            sums = [f"{other['operation']}: {other['kept']}" for other in inputs if "operation" in other]
            text = self._text(inputs[-1]) if inputs else wording.dictated(self._words) or ""
            if text.endswith(CUT_SHORT):
                raise Stuck("That is too long for me to copy in full.")
            text = "\n".join(sums) if sums[1:] else text.removesuffix("\n")
            return Call(name, {"path": task["arguments"]["path"], "text": f"{text}\n"})
        if name in planning.SOURCES and task["arguments"]:
            return Call(name, task["arguments"])
        words = task["text"] if name == "search" else f"{self._words}\nTask: {task['text']}"
        arguments = yield from errands.arguments_for(
            self._means.tools[name], words, self._means, self._quoted(inputs)
        )
        return Call(name, arguments, swayed=task["outside"])

    def _text(self, task: Fields) -> str:
        return str(self._whole.get(task["id"], task.get("kept", "")))

    def _quoted(self, inputs: list[Fields]) -> str:
        inputs = inputs[-4:]
        return "\n".join(quote(self._text(task), self._words, MOST_QUOTED // len(inputs)) for task in inputs)

    def _origin(self, sources: list[Fields], most: float = math.inf) -> str:
        """`most` is how many characters of each were taken into account."""
        names = (
            errands.source(Call(task["tool"], task["arguments"]), len(self._text(task)) <= most)
            for task in sources
        )
        return " and ".join(dict.fromkeys(names))

    def _line(self, task: Fields, call: Call | None, result: Result, inputs: list[Fields]) -> str:
        """What the outcome may say of a task that succeeded."""
        sources = [other for other in inputs if other["tool"] in planning.SOURCES]
        most = math.inf if call else MOST_QUOTED // max(len(inputs), 1)
        origin = f"From {self._origin(sources, most)}: " if sources else ""
        if not call:
            return origin + briefly(result.text)
        if call.tool == "calculate":
            return origin + errands.stated(task["about"], result.text)
        if call.tool in WRITERS:
            return errands.confirmed(call)
        if call.tool in planning.SOURCES:
            return ""
        return f"I used {call.tool.replace('_', ' ')}. {briefly(result.text[:200], 1)}".strip()

    def _check(self, task: Fields) -> Steps[None]:
        done = [other["text"] for other in self._tasks("done")]
        unmet = [criterion for criterion in self._state["criteria"] if criterion not in done]
        finished = len(done) == len(self._state["tasks"])
        yield self.show("check", "Every criterion is met" if finished else f"Still to do: {'; '.join(unmet)}")
        if task["status"] == "failed" and self._changes(task):
            raise Stuck(self._fault())  # it was refused or may be half done, so it is never tried again
        found = reflection.trouble(self._attempts, self._state["tasks"]) if self._means.reflects else None
        if found:
            yield from self._notice(found, task, stop=found == reflection.CASCADING)
        if found == reflection.STALLED:
            yield from self._plan()
        elif found == reflection.IDLE:
            yield self.show("decide", "Replan")
            for idle in list(takewhile(lambda other: other["tool"] == "think", self._tasks("waiting"))):
                self._state["tasks"].remove(idle)
                for other in self._state["tasks"]:
                    if idle["id"] in other["after"]:
                        other["after"].remove(idle["id"])
                        other["after"] += idle["after"]

    def _notice(self, found: str, task: Fields, stop: bool) -> Steps[None]:
        """Each kind of trouble is worked around once."""
        stop = stop or found in self._state["noticed"]
        self._state["noticed"].append(found)
        yield self.show("reflect", f"Noticed {found}, at: {task['text']}")
        if stop:
            raise Stuck(f"I stopped because of {found}. {self._fault()}".strip())
