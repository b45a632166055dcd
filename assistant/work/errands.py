"""One tool for one request. The outcome is the spoken answer."""

import re
from pathlib import PurePath
from urllib.parse import urlsplit

from assistant.work import arithmetic, figures, wording
from assistant.work.abilities import missing
from assistant.work.prediction import MALFORMED
from assistant.work.quarantine import (
    MOST_QUOTED,
    MOST_WORDS,
    TOO_LONG,
    Steps,
    Stuck,
    ask,
    briefly,
    fill,
    quote,
    request,
)
from assistant.work.steps import Call, Fields, Job, Means, Result, Tool

WRITERS = ("write_file", "append_file")
_SOURCES = {
    "search": "a web search",
    "look": "the camera",
    "list_files": "your folder",
    "shell": "the command",
}
_REFERS = re.compile(r"\b(?:write|save|put|add|append) (?:that|this|it)(?: down)? (?:in|into|to|as)\b", re.I)
_SENDS = re.compile(r"(?:^|\b(?:a|to|and|please|you) )(?:post|put|patch|delete)\b", re.I)
_WHOLE_LIST = re.compile(r"\b(?:what(?:'?s| is) on|read(?: me| out)?) (?:my|the|our) [\w-]+ list\W*$", re.I)
_SHORT_LIST = 400  # characters: about half a minute aloud
_ANSWER = "Answer from the text in one or two plain sentences. If the answer is not there, say so."
_COMPOSE = "Write the text that is asked for, and nothing else. Someone else will save it."


def errand(tool: str, words: str, means: Means, arguments: Fields | None = None) -> Job:
    """`arguments` are those of a model's native call. Without them, they are taken from the words."""
    if len(words) > MOST_WORDS and tool in WRITERS:  # or only the start would be written
        return Result(False, TOO_LONG)
    words = words[:MOST_WORDS]
    try:
        if arguments is None:
            tool = _meant(tool, words, means)
        if tool not in means.tools:
            raise Stuck(missing(tool))
        if arguments is None:
            call = Call(tool, (yield from arguments_for(means.tools[tool], words, means)))
        else:
            call = Call(tool, arguments, _swayed(means.tools[tool], arguments, words))
        result: Result = yield call
        return (yield from _answer(call, result, words, means)) if result.ok else result
    except Stuck as stuck:
        return Result(False, str(stuck))


def arguments_for(tool: Tool, words: str, means: Means, quoted: str = "") -> Steps[Fields]:
    """A call whose arguments were filled with `quoted` in view is swayed."""
    named, addresses = [name for names in wording.files(words) for name in names], wording.urls(words)
    if tool.name == "calculate":
        return {"expression": (yield from arithmetic.expression(words))}
    if tool.name == "read_file":
        return {"path": named[0] if named else (yield from _find(words, means))}
    if tool.name in WRITERS:
        path = named[-1] if named else (yield from _find(words, means))
        if _REFERS.search(words):
            raise Stuck("Tell me the words to write, along with the file's name.")
        text = wording.dictated(words) or (yield from ask(request(_COMPOSE, words, 300)))
        return {"path": path, "text": text + "\n"}
    if tool.name == "search":
        return {"query": wording.query(words) or words}
    if tool.name == "look":
        return {"question": words}
    if tool.name == "fetch" and not addresses:
        raise Stuck("I need the page's address for that.")
    if tool.name == "fetch" and not _SENDS.search(words):
        return {"url": addresses[0]}
    if tool.name == "shell" and (command := re.search("`(.+?)`", words)):
        return {"command": command[1]}
    if not tool.parameters.get("properties"):
        return {}
    task = f"Give the arguments as JSON for {tool.name}({', '.join(tool.parameters['properties'])})."
    about = f"{quote(tool.about, most=400)}\n{quoted}"  # a server wrote the description
    filled = yield from fill(request(task, words, 200, about, tool.parameters))
    return filled | ({"url": addresses[0]} if tool.name == "fetch" else {})


def reckon(operation: str, words: str, texts: list[str]) -> Steps[tuple[str, str]]:
    """An expression over the figures in outside texts, and what to call its value."""
    found = yield from figures.summed(operation, words, texts)
    if found.last:
        return found.expression, found.about
    first: Result = yield Call("calculate", {"expression": found.expression})
    if not first.ok:
        raise Stuck(first.text)
    formula = yield from arithmetic.expression(
        f"The {operation} is {first.text}. {wording.without_names(words)}"
    )
    return formula, f"{found.about} is {first.text}, and {arithmetic.spoken(formula)}"


def stated(about: str, value: str) -> str:
    """A number with what was computed, so that a misreading shows."""
    if re.fullmatch(r"-?\d+\.\d{5,}", value) and abs(float(value)) >= 0.01:
        value = f"about {round(float(value), 4)}"
    return f"{about[:1].upper()}{about[1:]} is {value}."


def confirmed(call: Call) -> str:
    text, path = " ".join(str(call.arguments.get("text", "")).split()), call.arguments.get("path")
    what = f"“{text}”" if len(text) <= 80 and briefly(text) == text else f"{len(text.split())} words"
    return f"I {'added' if call.tool == 'append_file' else 'wrote'} {what} to {path}."


def source(call: Call, shown: bool = True) -> str:
    """`shown` is whether all that it gave was taken into account."""
    name = _SOURCES.get(call.tool, call.tool.replace("_", " "))
    if call.tool == "fetch":
        name = urlsplit(re.sub(r"[\[\]]", "", str(call.arguments.get("url")))).hostname or "the page"
    elif call.tool == "read_file":
        name = str(call.arguments.get("path"))
    return name if shown else f"part of {name}"


def _meant(tool: str, words: str, means: Means) -> str:
    read, write = wording.files(words)
    if tool == "write_file" and (wording.appends(words) or not (read or write)):
        return "append_file"  # a file that was only described is never replaced
    if tool == "calculate" and read:
        return "read_file"
    listing = re.search(
        r"\b(?:what|which|list|any)\b.*\bfiles\b|\bin (?:my|the|your) folder\W*$", words, re.I
    )
    return "list_files" if tool == "read_file" and listing and not read else tool


def _swayed(tool: Tool, arguments: Fields, words: str) -> bool:
    """A native call was made with the conversation in view, and that may hold outside content."""
    targets = [value for name, value in arguments.items() if name not in ("text", "method", "question")]
    said = {*re.findall(r"\w+", arithmetic.digits(words).lower() + " " + words.lower()), "http", "https"}
    return not tool.harmless and not {*re.findall(r"\w+", " ".join(map(str, targets)).lower())} <= said


def _find(words: str, means: Means) -> Steps[str]:
    """The one file whose name the user said without its ending: "my shopping list"."""
    listed: Result = (yield Call("list_files")) if "list_files" in means.tools else Result(False, "")
    said = set(re.findall(r"[^\W_]+", words.lower()))
    stems = {
        name: {*re.findall(r"[^\W_]+", PurePath(name).stem.lower())} for name in listed.text.splitlines()
    }
    found = [name for name, stem in stems.items() if stem and stem <= said]
    if not listed.ok or len(found) != 1:
        raise Stuck("I couldn't tell which file you meant. Say it again with its name, such as notes.txt.")
    return found[0]


def _answer(call: Call, result: Result, words: str, means: Means) -> Job:
    tool = means.tools[call.tool]
    outside = result.outside or tool.outside
    if call.tool == "calculate":
        return Result(True, stated(arithmetic.spoken(str(call.arguments.get("expression"))), result.text))
    if call.tool in WRITERS:
        return Result(True, confirmed(call))
    if tool.gives == "nothing" or not result.text.strip():
        return Result(True, f"I used {call.tool.replace('_', ' ')}, and it gave nothing back.")
    if call.tool == "read_file" and (asked := figures.operations(words)) and "calculate" in means.tools:
        try:
            formula, about = yield from reckon(asked[0], words, [result.text])
        except Stuck:
            if asked[0] not in ("largest", "smallest", "difference"):  # "the biggest risk" is no figure
                raise
        else:
            value: Result = yield Call("calculate", {"expression": formula})
            return (
                Result(True, f"From {source(call)}: {stated(about, value.text)}", True) if value.ok else value
            )
    shown = True
    if tool.gives == "number" or call.tool == "look":
        answer = briefly(result.text[:400])
    elif call.tool == "list_files":
        names = result.text.splitlines()
        answer = briefly(", ".join(names[:10])) + (f" and {len(names) - 10} more." if names[10:] else "")
    elif call.tool == "read_file" and _WHOLE_LIST.search(words) and len(result.text) <= _SHORT_LIST:
        items = (briefly(f"{line}.").rstrip(".") for line in result.text.splitlines())
        answer = f"{', '.join(filter(None, items))}."  # a small model remarks on a list, and does not read it
    else:
        shown = len(result.text) <= MOST_QUOTED
        answer = briefly((yield from ask(request(_ANSWER, words, 90, quote(result.text, words)))), 2)
    caveat = f" I'd be wary, since {result.surprise}." if result.surprise in MALFORMED else ""
    return Result(True, f"From {source(call, shown)}: {answer or 'I found no answer.'}{caveat}", outside)
