"""Requests for a tool, and for work that takes many steps."""

from dataclasses import replace
from functools import partial

from assistant.requests import counting_days
from assistant.requests.context import Context
from assistant.requests.table import Action, Did, Words, action, done, failed
from assistant.text.wording import folded
from assistant.work import arithmetic, planning, readback, units
from assistant.work.steps import Fields, Tool

_FILES = ("read_file",)
_WILL_DO = "Okay, I'll work on that and tell you when I have it."
_SHOWN = 120  # characters of a request that are read back


@action(
    examples={"what's 15% of 80": '"15% of 80"'},
    templates=[
        "[what's|whats|what is|how much is|calculate|work out] {sum:sum}",
        f"how many ({units.NAMES})[s] [are|is] [there] in {{sum:plain}} ({units.NAMES})[s]",
    ],
    needs="tools",
)
def calculate(context: Context, sum: str) -> Did | None:
    """Works out a sum whose numbers they gave."""
    if line := units.converted(context.said):
        return done("Converted the units", line[0].upper() + line[1:])
    if days := counting_days.counted(context):
        return days
    plain = folded(sum) in folded(context.said) and arithmetic.plain(sum)
    return _errand(
        replace(context, last_line=_figures(context)), "calculate", {"expression": plain} if plain else None
    )


def _figures(context: Context) -> str:
    """The words that hold the number which "that" would mean. Of a sum, it is the result."""
    if total := readback.result_in(context.last_line):
        return f"{arithmetic.TOTAL} {total}."
    return context.said_before if arithmetic.numbers_in(context.said_before) else context.last_line


@action(
    examples={"what does trip.txt say about the train": '"trip.txt"'},
    templates=["(read|summarise|summarize) {path:file} [to me|for me]", "what does {path:file} say"],
    needs="tools",
    tools=_FILES,
)
def read_file(context: Context, path: str) -> Did | None:
    """Answers any question on a file, or on its figures."""
    return _errand(context, "read_file", {"path": path} if "." in path else None)


@action(
    templates=["(what|which) files (are there|do I have)", "list (my|the) files"], needs="tools", tools=_FILES
)
def list_files(context: Context) -> Did | None:
    """Names the files in the folder."""
    return _errand(context, "list_files", {})


@action(
    examples={"stick oats in pantry.txt": '"pantry.txt", "oats"'},
    templates=["(add|append|put) {text:plain} (to|in|into) {path:file}"],
    needs="tools",
    tools=_FILES,
)
def append_file(context: Context, path: str, text: Words) -> Did | None:
    """Adds a line to a file."""
    return _errand(
        context, "append_file", {"path": path, "text": f"{text}\n"} if text and "." in path else None
    )


@action(examples={"keep that as memo.txt": ""}, needs="tools", tools=_FILES)
def write_file(context: Context) -> Did | None:
    """Saves words, or its last answer, in a file."""
    return _errand(context, "write_file", None)


@action(
    templates=["search (the web|the internet|online) for {query:plain}"], needs="tools", tools=("search",)
)
def search(context: Context, query: Words) -> Did | None:
    """Searches the web, when told to."""
    return _errand(context, "search", {"query": query} if query else None)


@action(templates=["(fetch|open) {url:url}"], needs="tools", tools=("fetch",))
def fetch(context: Context, url: str) -> Did | None:
    """Reads a web address that they gave."""
    return _errand(context, "fetch", None)  # the job takes the address from their words


@action(templates=["run the command {command:anything}"], needs="tools", tools=("shell",))
def shell(context: Context, command: str) -> Did | None:
    """Runs a shell command, after a yes on the page."""
    return _errand(context, "shell", {"command": command.strip("`")} if command else None)


@action(templates=["what am I holding"], needs="tools", tools=("look",))
def look(context: Context) -> Did | None:
    """Looks through the camera at what they show."""
    return _errand(context, "look", None)


@action(
    examples={"total up rent.csv and save it in owed.txt": ""},
    templates=[
        "(work out|add up) {task:anything} and tell me when you have it",
        "(work out|add up) {task:anything} and (write|save) (it|the total) (to|in) {path:file}",
    ],
    needs="tools",
    tools=(*_FILES, "search"),
)
def goal(context: Context) -> Did | None:
    """Takes on a job of several steps."""
    return None if context.jobs.planned(context.said) else _take_on(context, "goal", _WILL_DO)


@action(
    event="goal",
    templates=[
        "(add up|total|work out the total (of|in)) [the (numbers|figures) in] {source:file} "
        "and (write|save) (it|the total) (to|in) {path:file}"
    ],
    needs="tools",
    tools=_FILES,
)
def total_to_file(context: Context, source: str, path: str) -> Did:
    # With no docstring it is not on the menu. Its wording is a whole plan, so it needs no model.
    plan = [
        planning.task(f"Read {source}", "read_file", path=source),
        planning.task("Work out the total", "query", select="sum"),
        planning.task(f"Write the result to {path}", "write_file", path=path),
    ]
    return _take_on(context, "goal", _WILL_DO, plan)


@action(templates=["think (hard|deeply|carefully|thoroughly|quickly) about {topic:anything}"], needs="tools")
def ponder(context: Context) -> Did:
    """Thinks something through at length, when told to think hard."""
    return _take_on(context, "ponder", "Okay, I'll think it through and come back to you.")


@action(templates=["stop (working on|thinking about) {which:plain}"], needs="tools")
def stop_work(context: Context, which: Words) -> Did:
    """Stops its long job or thinking."""
    if not (live := context.jobs.asked_for):
        return failed("I'm not working on anything at the moment.")
    job = max(reversed(live), key=lambda each: context.mind.meaning.likeness(which, each.text))
    context.jobs.runner.cancel(job)
    return done("Stopped the work", f"Okay, I've stopped work on “{job.text:.{_SHOWN}}”")


@action(
    templates=["(how's|how is) (that|the work|the job) (going|coming along)", "any progress"], needs="tools"
)
def progress(context: Context) -> Did | None:
    """Tells how its long job is going."""
    if not (live := context.jobs.asked_for):
        return None
    wait = " It needs your yes on the page." * any(each.question for each in live)
    return done("Still working", f"I'm still working on “{live[-1].text:.{_SHOWN}}”{wait}")


def row_for(tool: Tool) -> Action:
    """For a plugin's tool or an MCP server's. A server's description is outside content, and is left out."""
    about = tool.about if tool.trusted else "Uses this tool."
    name = "_" * tool.name[0].isdigit() + tool.name.replace("-", "_")
    run = partial(_errand, tool=tool.name, arguments=None)
    return Action(name, about, (), run, tool.name, needs="tools", tools=(tool.name,))


def _errand(context: Context, tool: str, arguments: Fields | None) -> Did | None:
    """Without arguments, the job works them out. It reports for itself when it is over."""
    refusal = context.jobs.errand(tool, context.said, arguments, last_line=context.last_line)
    return failed(refusal) if refusal else None


def _take_on(context: Context, kind: str, line: str, plan: list[Fields] | None = None) -> Did:
    refusal = context.jobs.take_on(kind, context.said, context.last_line, plan)
    return failed(refusal) if refusal else done("Started work on it", line)
