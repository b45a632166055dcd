"""Breaks a goal into tasks. It sees the user's words and its own tasks, never what a tool returned."""

import re
from contextlib import suppress

from assistant.work import arithmetic, figures, wording
from assistant.work.errands import WRITERS
from assistant.work.quarantine import Steps, Stuck, fill, request, shape
from assistant.work.steps import Fields, Means

MOST_TASKS = 6  # taken from one reply of the model's
ANSWER = "Work out the answer"
SOURCES = ("read_file", "list_files", "search", "fetch", "look")  # they need no earlier result
_CUES = {  # a small model uses every tool it is offered, so these are offered only on a cue
    "calculate": r"\d", "list_files": r"\b(?:files|folder)\b", "read_file": r"\b(?:file|notes|list)\b",
    "look": r"\b(?:camera|holding|wearing|see)\b", "shell": r"\b(?:run|command|shell)\b",
    "fetch": "(?!)", "write_file": "(?!)", "append_file": "(?!)",
}  # fmt: skip
_SEARCH = re.compile(
    r"\b(?:search(?! (?:my|through|FILE))|look up|google|online|the (?:web|internet))\b", re.I
)
_SUM = re.compile(
    r"\b(?:calculate|compute|how (?:much|many|long|far))\b|\d ?(?:%|percent|times|divided)", re.I
)
_COPY = re.compile(r"\bcopy (?:(?:the|of|my|file|contents?|text) )*FILE (?:to|into|as)\b", re.I)
_DEED = re.compile(
    r"(?:^|[,.] |\b(?:and|then|please|you) )"
    r"(e-?mail|send|text|book|buy|order|phone|post|print|delete|upload|pay) "
    r"(?!me\b|of\b)(?:it|them|that|the|my|an?|FILE|(?-i:[A-Z])\w+)\b",
    re.I,
)


def sketch(words: str) -> list[Fields]:
    """The tasks that the words plainly ask for. The goal is met only if each is done."""
    read, write = wording.files(words)
    bare = wording.without_names(words)
    tasks = [_task(f"Read {path}", "read_file", path=path) for path in read]
    tasks += [_task(f"Fetch {url}", "fetch", url=url) for url in wording.urls(words)]
    if not tasks and _SEARCH.search(bare):
        tasks.append(_task(f"Search for {wording.query(words)}", "search", query=wording.query(words)))
    operations, problem = figures.operations(words), sum_in(words)
    if read and operations:
        tasks += [_task(f"Work out the {name}", "calculate") | {"operation": name} for name in operations]
    elif re.search(r"\d", problem) and (operations or _SUM.search(bare) or arithmetic.plain(problem)):
        tasks.append(_task("Work out the figure", "calculate"))
    elif len(tasks) == 1 and _COPY.search(bare):
        pass  # what was read is written as it is
    elif tasks or (write and not wording.dictated(words)):
        tasks.append(_task(ANSWER, "think"))
    tool = "append_file" if wording.appends(words) else "write_file"
    return tasks + [_task(f"Write the result to {path}", tool, path=path) for path in write]


def sum_in(words: str) -> str:
    """The words less what is to be done with the answer."""
    rest = r"(?:,|,? and|,? then|\.) (?:then )?"
    rest += r"(?:tell me|let me know|get back|write|save|put) (?!how|what)[^.?]*"
    return arithmetic.digits(re.sub(rest, "", wording.without_names(words), flags=re.I))


def deed(words: str) -> str:
    """Something asked for that no built-in tool does, such as "email"."""
    match = _DEED.search(wording.without_names(words))
    return match[1].lower() if match else ""


def unnamed_file(words: str) -> bool:
    asked = re.search(r"\b(?:write|put|save|store)\b.* (?:in|into|to|as) (?:\w+ ){1,2}file\b", words, re.I)
    return bool(asked) and not wording.files(words)[1]


def plan(words: str, means: Means, earlier: list[Fields]) -> Steps[list[Fields]]:
    """The earlier tasks that are done, then those to do, each after the ones whose results it may need."""
    wanted = sketch(words)
    added = [name for name in means.tools if name not in (*_CUES, "search")]
    said = set(re.findall(r"[a-z]{4,}", words.lower()))
    named = any(said & set(re.findall(r"[a-z]{4,}", name.lower())) for name in added)
    if not wanted or named or (added and deed(words)):
        proposed = yield from _propose(words, means, earlier)
        needed = {task["tool"] for task in wanted} - {"think"}
        middle = [task for task in wanted if task["tool"] == "calculate"]
        middle += [task for task in proposed if task["tool"] not in needed]
        if not middle or middle[-1]["tool"] in SOURCES:
            middle.append(_task(ANSWER, "think"))
        first, last = ([task for task in wanted if task["tool"] in tools] for tools in (SOURCES, WRITERS))
        wanted = first + middle + last
    tasks = [task for task in earlier if task["status"] == "done"]
    done = [(task["text"], task["tool"]) for task in tasks]
    for task in wanted:
        if (task["text"], task["tool"]) not in done:
            used = {before for other in tasks for before in other["after"]}
            after = (
                [] if task["tool"] in SOURCES else [other["id"] for other in tasks if other["id"] not in used]
            )
            number = 1 + max((int(other["id"]) for other in tasks), default=0)
            tasks.append(task | {"id": str(number), "after": after})
    return tasks


def _propose(words: str, means: Means, earlier: list[Fields]) -> Steps[list[Fields]]:
    offered = ["think", *(name for name in means.tools if re.search(_CUES.get(name, ""), words, re.I))]
    step = shape(text={"type": "string", "maxLength": 80}, tool={"type": "string", "enum": offered})
    most = MOST_TASKS - 2 if offered[1:] else 2
    schema = shape(tasks={"type": "array", "items": step, "minItems": 1, "maxItems": most})
    task = f"Plan the goal in as few short tasks as you can, as JSON. Each uses one of: {', '.join(offered)}."
    tried = [f"{other['status']}: {other['text']}" for other in earlier if other["status"] != "waiting"]
    with suppress(Stuck, KeyError, TypeError):  # with no usable plan, the goal is a single thought
        reply = yield from fill(request(task, "\n".join([words, *tried[-MOST_TASKS:]]), 200, schema=schema))
        steps = reply["tasks"][:MOST_TASKS]
        return [_task(str(step["text"])[:120], step["tool"]) for step in steps if step["tool"] in offered]
    return []


def _task(text: str, tool: str, **arguments: str) -> Fields:
    return {"text": text, "tool": tool, "status": "waiting", "result": "", "arguments": arguments}
