"""Breaks a request into tasks. The model sees the user's words and its own tasks, never what a tool gave."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import PurePath

from assistant.text.wording import folded, stems, terms
from assistant.work import briefs, limits, naming
from assistant.work.abilities import BUILT_IN
from assistant.work.briefs import Brief, Mismatch, one_of, row
from assistant.work.quarantine import MOST_WORDS, mention, shape
from assistant.work.steps import SOURCES, WRITERS, Call, Fields, JobContext, Result, Steps, Stuck, Tool

ANSWER = "Work out the answer"
_MOST_STEPS = 8  # in one reply of the model's
_NOTES = "notes.txt"  # what "my notes" are until the folder has some
_NO_DICTATION = ("", "that", "this", "it")  # the model says what these stand for
_ON_FILES = ("read_file", "list_files", "calculate", *WRITERS)
_PLANS = {
    "sort a.csv and keep it as b.txt": [["read", "a.csv"], ["answer"], ["write", "b.txt"]],
    "note that down in diary.md": [["that"], ["append", "diary.md"]],
    "put back soon in c.txt": [["text", "back soon"], ["write", "c.txt"]],
    "email Jo a slogan, no rush": [["think", "a slogan"], ["cannot", "email Jo"], ["no_hurry", "no rush"]],
    "what's the most in d.csv": [["read", "d.csv"], ["answer"]],
}
_BRIEF = Brief("Turn each request into its steps, as JSON.", {k: {"steps": v} for k, v in _PLANS.items()})


@dataclass(frozen=True)
class Plan:
    tasks: list[Fields]
    limits: list[list[str]]  # as `limits.stated` takes them
    beyond: str = ""  # the words for a part that no tool does


class _NoText(Stuck):
    """A plan writes a file, and does not say what."""


def task(text: str, tool: str, /, **arguments: object) -> Fields:
    """Besides the real tools, there are "think" and "query"."""
    return {"text": text, "tool": tool, "status": "waiting", "result": "", "arguments": arguments}


def linked(wanted: list[Fields], earlier: list[Fields]) -> list[Fields]:
    """The earlier tasks that are done, then those to do, each after the ones whose results it may need."""
    tasks = [each for each in earlier if each["status"] == "done"]
    done = [(each["text"], each["tool"]) for each in tasks]
    for each in wanted:
        if (each["text"], each["tool"]) not in done:
            used = {before for other in tasks for before in other["after"]}
            after = [] if each["tool"] in SOURCES else [t["id"] for t in tasks if t["id"] not in used]
            number = 1 + max((int(other["id"]) for other in tasks), default=0)
            tasks.append(each | {"id": str(number), "after": after})
    return tasks


def reads_it_all(tool: str, words: str, arguments: Fields | None) -> bool:
    """Whether an errand has to be planned from the words, since its one call may not be all they ask."""
    if tool not in _ON_FILES:
        return False
    named, given = naming.files(words[:MOST_WORDS]), arguments or {}
    if tool in WRITERS:
        return named != [given.get("path")] or folded(str(given.get("text", ""))) in _NO_DICTATION
    return tool == "read_file" or bool(named)


def plan(words: str, context: JobContext, tried: list[Fields], question: bool = False) -> Steps[Plan]:
    """A `question` of one file and one other word, such as "read", leaves nothing for a model to plan."""
    named, urls = naming.files(words), naming.urls(words)
    listed: Result = (yield Call("list_files")) if "list_files" in context.tools else Result(False, "")
    described = naming.described(words, (listed.text.splitlines() if listed.ok else []))[:3]
    if not any(PurePath(name).stem.lower() == "notes" for name in described):
        described += naming.described(words, [_NOTES])
    files = named + described
    if question and len(files) == 1 and len(terms(naming.without_names(words))) <= 1 + len(described):
        return Plan([task(f"Read {files[0]}", "read_file", path=files[0]), task(ANSWER, "query")], [])
    if question and not files:
        raise Stuck("I couldn't tell which file you meant. Say it again with its name, such as notes.txt.")
    lines = [words + f" ({', '.join(described)})" * bool(described)]
    lines += [f"{each['status']}: {each['text']}" for each in tried if each["status"] != "waiting"][-6:]
    needed = (named or files[:1] * question) + urls
    schema = _schema(files, urls, context.tools, question and len(files) == 1)
    text, checked = "\n".join(lines), partial(_checked, words, needed, context)
    try:
        return (yield from briefs.state(_BRIEF, text, schema, checked))
    except _NoText:  # it is asked again, in a form that cannot leave that out
        what = {"anyOf": [row(one_of("that")), row(one_of("text", "think"), {"type": "string"})]}
        schema = shape(steps=row(what, row(one_of("write", "append"), one_of(*files))))
        return (yield from briefs.state(_BRIEF, text, schema, checked))


def _schema(files: list[str], urls: list[str], tools: Mapping[str, Tool], read_only: bool) -> Fields:
    """A file or an address can only be one of the user's."""
    added = [name for name in tools if name not in (*BUILT_IN, "calculate")]
    bare = ["answer", "that", "copy", "calculate", *({"list_files", "look"} & tools.keys())]
    worded = ["think", "text", "search", "cannot", *limits.KINDS, *({"shell"} & tools.keys()), *added]
    kinds = [row(one_of(*sorted(bare))), row(one_of(*worded), {"type": "string"})]
    kinds += [row(one_of("read", *["write", "append"] * (not read_only)), one_of(*files))] if files else []
    kinds += [row(one_of("fetch"), one_of(*urls))] if urls else []
    return shape(steps={"type": "array", "items": {"anyOf": kinds}, "minItems": 1, "maxItems": _MOST_STEPS})


def _checked(words: str, needed: list[str], context: JobContext, reply: Fields) -> Plan:
    steps: list[list[str]] = [step for n, step in enumerate(reply["steps"]) if step not in reply["steps"][:n]]
    for name in needed:
        if not any(step[1:] == [name] for step in steps):
            raise Mismatch(f"The plan left out {name}.")
    if any(step[0] == "read" for step in steps):  # a small model then adds other sources unasked
        steps = [step for step in steps if step[0] not in SOURCES[1:] or _asked_for(step, words)]
        # It also writes to the file that it read, which needs that file to be named again.
        once = [step[1] for step in steps if step[0] == "read" and words.count(step[1]) < 2]
        steps = [step for step in steps if step[0] not in ("write", "append") or step[1] not in once]
        steps.sort(key=lambda step: step[0] != "read")
    targets = [step[1] for step in steps if step[0] in ("write", "append")]
    tasks: list[Fields] = []
    dictated: Fields = {}  # the text for the next write, where no task gives it
    copies, outside = ["copy"] in steps and _asked_for(["copy"], words), False
    for kind, what in ((*step, "")[:2] for step in steps if step[0] not in (*limits.KINDS, "copy")):
        if kind == "text" and (folded(what) in _NO_DICTATION or what in targets):
            kind, what = "that", ""
        if kind == "that" and tasks:  # it is the result of those
            continue
        if kind in ("text", "cannot") and not (what := naming.quoted_from(words, what)):
            raise Mismatch("The plan had words that were not in the request.")
        if kind == "cannot":
            continue
        if kind == "that" and not context.last_reply:
            raise Stuck("I haven't said anything to save. Tell me the words, along with the file's name.")
        if kind in ("text", "that"):
            dictated, outside = {"text": what or context.last_reply}, kind == "that"
        elif kind in ("write", "append"):
            if not (tasks or dictated):
                raise _NoText("I couldn't tell what to write.")
            tasks += [] if dictated or (copies and len(tasks) == 1) else _answered(tasks)
            if dictated and tasks and tasks[-1]["tool"] not in WRITERS:
                raise Mismatch("The plan did not save the answer.")
            # A file that was only described is never replaced.
            tool = "write_file" if kind == "write" and what in naming.files(words) else "append_file"
            tasks.append(task(f"Write the result to {what}", tool, path=what, **dictated))
            tasks[-1]["outside"] = outside
        else:
            tasks += _tasks(kind, what, tasks)
            dictated = {}
    if not any(each["tool"] in WRITERS for each in tasks):
        if dictated and not tasks:
            raise Stuck("I need the name of the file to write, such as notes.txt.")
        tasks += _answered(tasks)
    beyond = next((mention(step[1]) for step in steps if step[0] == "cannot"), "")
    return Plan(tasks, [step for step in steps if step[0] in limits.KINDS], beyond)


def _asked_for(step: list[str], words: str) -> bool:
    """Whether the user said the step's own name."""
    return step[0] == "fetch" or (step[0] != "look" and stems(step[0]) <= stems(words))


def _tasks(kind: str, what: str, before: list[Fields]) -> list[Fields]:
    if kind == "read":
        return [task(f"Read {what}", "read_file", path=what)]
    if kind == "fetch":
        return [task(f"Fetch {what}", "fetch", url=what)]
    if kind == "search":
        return [task(f"Search for {what[:120]}", "search", query=what[:120])]
    # Whatever is asked of a file goes to a query first, since a model's own sums and sorting are not sound.
    on_files = before and before[-1]["tool"] in ("read_file", "query")
    if (kind == "answer" and before) or (on_files and kind in ("think", "calculate")):
        return _answered(before)
    return [] if kind == "answer" else [task(what[:120] or f"Use {kind.replace('_', ' ')}", kind)]


def _answered(tasks: list[Fields]) -> list[Fields]:
    """The task that is still needed for there to be an answer, if one is."""
    if tasks and tasks[-1]["tool"] not in SOURCES:
        return []
    return [task(ANSWER, "query" if tasks and tasks[-1]["tool"] == "read_file" else "think")]
