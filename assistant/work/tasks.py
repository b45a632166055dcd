"""Does a graph of tasks: observe, recall, plan, decide, act, remember and check, until it is over.

A goal is planned by the model. An errand is the same with its one call given, and no second try.
"""

from copy import deepcopy
from dataclasses import replace
from graphlib import TopologicalSorter
from itertools import takewhile

from assistant.work import acting, limits, planning, reflection
from assistant.work.abilities import missing
from assistant.work.arguments import swayed
from assistant.work.limits import Limits
from assistant.work.progress import Progress
from assistant.work.quarantine import MOST_WORDS, TOO_LONG
from assistant.work.readback import confirmed
from assistant.work.reflection import Attempt
from assistant.work.steps import SOURCES, WRITERS, Call, Fields, JobContext, Result, Steps, Stuck

_KEPT = 1500  # characters of a result that the state holds; a longer one is made again after a restart
_OWN_PRIORITY = 0.1
_NO_TOOL = ("think", "query")


def begin(words: str, own: bool = False, plan: list[Fields] | None = None) -> Fields:
    """The state of a new goal. `own` is for one that a drive started."""
    return {
        "text": " ".join(words.split())[: MOST_WORDS + 1],
        "criteria": [task["text"] for task in plan or ()],
        "priority": _OWN_PRIORITY if own else Limits.priority,
        "most_steps": Limits.steps,
        "most_seconds": Limits.seconds,
        "tasks": planning.linked(plan or [], []),
        "own": own,
    }


def pursue(state: Fields, context: JobContext) -> Steps[Result]:
    """Works on a state from `begin`, or takes up the one in the latest `Show`."""
    if state["own"]:
        context = replace(
            context, tools={name: each for name, each in context.tools.items() if each.harmless}
        )
    return _Graph(deepcopy(state), context).start()


def errand(tool: str, words: str, context: JobContext, arguments: Fields | None = None) -> Steps[Result]:
    """Without `arguments`, they are taken from the words. The outcome is the spoken answer."""
    words = words if tool in WRITERS else words[:MOST_WORDS]  # or only the start would be written
    plan = []
    if not planning.reads_it_all(tool, words, arguments):
        plan = [planning.task(f"Use {tool}", tool, **arguments or {})]
        plan[0]["swayed"] = tool in context.tools and swayed(context.tools[tool], arguments or {}, words)
        if tool not in ("calculate", "list_files", "look", *WRITERS):
            plan.append(planning.task(planning.ANSWER, "think"))
    return _Graph(begin(words, plan=plan), context, errand=tool).start()


class _Graph:
    def __init__(self, state: Fields, context: JobContext, errand: str = "") -> None:
        self._state, self._context, self._errand = state, context, errand
        given = Limits(state["most_steps"], seconds=state["most_seconds"], priority=state["priority"])
        self._progress = Progress(
            state, replace(given, tokens=state.get("most_tokens", given.tokens)), context
        )
        self._show = self._progress.show
        self._actor = acting.Actor(state, context, brief=bool(errand))

    def start(self) -> Steps[Result]:
        return self._progress.counted(self._to_the_end())

    def _to_the_end(self) -> Steps[Result]:
        try:
            yield from self._run()
        except Stuck as stuck:
            outcome = self._outcome(str(stuck))
        else:
            outcome = self._outcome()
        yield self._show("decide", "Complete" if outcome.ok else "Fail")
        return outcome

    def _run(self) -> Steps[None]:
        state = self._state
        if len(state["text"]) > MOST_WORDS:  # its end may hold what it is for
            raise Stuck(TOO_LONG)
        yield from self._take_up()
        while True:
            yield self._show("observe", f"{len(self._tasks('done'))} of {len(state['tasks'])} tasks done")
            if state["tasks"] and self._tasks("done") == state["tasks"]:
                if state.get("beyond"):
                    raise Stuck(f"I found no way to do this part: “{state['beyond']}”.")
                return
            self._progress.keep_limits()
            recalled = [] if self._errand else self._context.recall(state["text"])
            self._actor.recalled = [line[:200] for line in recalled[:3]]
            yield self._show("recall", f"Memories that bear on it: {len(self._actor.recalled)}")
            if not state["tasks"]:
                yield from self._plan()
            elif not self._ready():
                yield self._show("decide", "Replan")
                for failed in self._tasks("failed"):
                    failed["status"] = "waiting"
            yield self._show("plan", "; ".join(task["text"] for task in self._tasks("waiting")))
            if task := self._ready():
                yield from self._do(task)
                yield from self._check(task)

    def _outcome(self, why_not: str = "") -> Result:
        """What was done comes from fixed lines, each kept when its task succeeded."""
        done = self._tasks("done")
        thoughts = [task for task in done if task["tool"] == "think"]
        whole = done == self._state["tasks"]
        told = [task for task in done if task["tool"] != "think" or (task is thoughts[-1] and whole)]
        if self._errand and thoughts:
            told = [task for task in told if task["tool"] in (*_NO_TOOL, *WRITERS)]
        title = self._state["text"].split()
        about = f"“{' '.join(title[:12]).rstrip('.,?!')}{'…' * bool(title[12:])}”"
        lead = f"I couldn't finish {about}. {why_not}" if why_not else f"About {about}:"
        lead = "Here's a tip." if self._state["own"] and not why_not else lead
        lines = [why_not if self._errand else lead, *dict.fromkeys(task.get("line") for task in told)]
        outside = any(task.get("outside") for task in self._state["tasks"])
        listed = [
            text for task in done if task["tool"] == "query" and "\n" in (text := self._actor.text(task))
        ]
        return Result(not why_not, " ".join(filter(None, lines)), outside, in_full="".join(listed[-1:]))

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
        for task in self._state["tasks"]:
            if "operation" in task and task["status"] != "done":  # as version 1 of the home has it
                task |= {"tool": "query", "status": "waiting", "arguments": {}}
        unfinished = self._tasks("done") != self._state["tasks"]
        for task in self._tasks("running"):
            task["status"] = "waiting"
            if task["tool"] in WRITERS:
                call = Call(task["tool"], task["arguments"])
                if (yield from acting.holds(call)):
                    task.update(status="done", line=confirmed(call))
            elif self._changes(task):
                task.update(status="failed", result="I was closed midway, and can't tell if it went through.")
        for task in self._tasks("failed"):
            if self._changes(task):
                raise Stuck(task["result"])
        for task in self._tasks("done") if unfinished else ():
            if task.get("cut") and task["tool"] in (*SOURCES, *_NO_TOOL):
                task["status"] = "waiting"
        if any(
            t["tool"] in WRITERS and not (t["after"] or "text" in t["arguments"])
            for t in self._tasks("waiting")
        ):
            self._state["tasks"] = []  # version 1 did not keep a dictation, so it is read again

    def _changes(self, task: Fields) -> bool:
        tool = self._context.tools.get(task["tool"])
        return bool(tool and not tool.harmless and tool.name not in SOURCES)

    def _check_tools(self, tasks: list[Fields]) -> None:
        for tool in (task["tool"] for task in tasks):
            if tool not in (*_NO_TOOL, *self._context.tools):
                own = "On my own I only use tools that change nothing."
                raise Stuck(own if self._state["own"] else missing(tool))

    def _plan(self) -> Steps[None]:
        state, progress = self._state, self._progress
        if state["tasks"]:
            yield self._show("decide", "Replan")
        question = self._errand in ("read_file", "calculate", "list_files")
        plan = yield from planning.plan(state["text"], self._context, state["tasks"], question)
        self._check_tools(plan.tasks)
        progress.limits = limits.stated(progress.limits, state["text"], plan.limits)
        for kind, part in plan.limits:  # their numbers are no part of a sum
            if kind.startswith("most") and limits.stated(Limits(), state["text"], [[kind, part]]) != Limits():
                state["aim"] = str(state.get("aim", state["text"])).replace(part, "")
        state["tasks"] = planning.linked(plan.tasks, state["tasks"])
        state["beyond"] = plan.beyond
        state["criteria"] = [task["text"] for task in state["tasks"]]

    def _do(self, task: Fields) -> Steps[None]:
        tool, progress = task["tool"], self._progress
        yield self._show("decide", f"{'Think' if tool == 'think' else 'Use ' + tool}: {task['text']}")
        self._check_tools([task])
        progress.steps += 1
        inputs = [other for other in self._tasks("done") if task["after"] and other["tool"] not in WRITERS]
        task["outside"] = bool(task.get("outside")) or any(other.get("outside") for other in inputs)
        call = None if tool in _NO_TOOL else (yield from self._actor.call_for(task, inputs))
        if call and self._context.reflects and reflection.repeats(call, progress.attempts):
            result = [attempt.result for attempt in progress.attempts if attempt.call == call][-1]
            yield from progress.notice(reflection.REPEATED, task["text"], stop=not result.ok)
        else:
            task |= {"status": "running"} | ({"arguments": call.arguments} if call else {})
            yield self._show("act", task["text"])
            try:
                result = yield from self._actor.act(task, call, inputs)
            except Stuck as stuck:  # a second try would end the same way
                task |= {"status": "failed", "result": str(stuck)[:200]}
                raise
        progress.attempts.append(Attempt(call, result))
        self._actor.whole[task["id"]] = result.text
        task |= {"status": "done" if result.ok else "failed", "result": result.text[:200]}
        task |= {"kept": result.text[:_KEPT], "cut": len(result.text) > _KEPT, "surprise": result.surprise}
        task["outside"] |= result.outside
        yield self._show("remember", task["result"])

    def _check(self, task: Fields) -> Steps[None]:
        unmet = [other["text"] for other in self._state["tasks"] if other["status"] != "done"]
        yield self._show("check", f"Still to do: {'; '.join(unmet)}" if unmet else "Every criterion is met")
        if task["status"] == "failed" and (self._errand or self._changes(task)):
            raise Stuck(self._progress.fault)  # a change was refused or may be half done
        if found := self._progress.trouble([other["tool"] for other in self._tasks("waiting")]):
            yield from self._progress.notice(found, task["text"])
        if found == reflection.STALLED:
            yield from self._plan()
        elif found == reflection.IDLE:
            yield self._show("decide", "Replan")
            for idle in list(takewhile(lambda other: other["tool"] == "think", self._tasks("waiting"))):
                self._state["tasks"].remove(idle)
                for other in self._state["tasks"]:
                    if idle["id"] in other["after"]:
                        other["after"].remove(idle["id"])
                        other["after"] += idle["after"]
