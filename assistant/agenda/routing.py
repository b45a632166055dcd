"""Which tool a turn asks for, worked out without a call to the model."""

import re
from collections.abc import Mapping

from assistant.agency.steps import Tool
from assistant.memory.wording import stems
from assistant.mind.meaning import Meaning

_BUILT_IN = {"read": "read_file", "write": "write_file"}  # the other tasks have their tool's name
_OURS = {"calculate", "search", "fetch", "look", "shell", "list_files", "append_file", *_BUILT_IN.values()}
_FITS = 0.45  # likeness of a turn to what an added tool says that it does


def built_in(task: str) -> str:
    return _BUILT_IN.get(task, task)


def added(text: str, tools: Mapping[str, Tool], meaning: Meaning) -> str | None:
    """A tool of an MCP server's or a plugin's that the turn names, or plainly describes."""
    fits = {}
    for name in tools.keys() - _OURS:
        words = re.sub(r"[\W_]+", " ", name)
        named = set() < stems(words) <= stems(text) and (len(stems(words)) > 1 or "tool" in stems(text))
        fits[name] = named + meaning.likeness(text, f"{words}: {tools[name].about}")
    return max(sorted(fits), key=fits.__getitem__) if fits and max(fits.values()) >= _FITS else None
