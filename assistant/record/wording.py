"""An entry's fields in words that its owner knows, for the transcript and the inspection page."""

from collections.abc import Mapping
from typing import Any

from assistant.record.entry import VOUCHER

_REASONS = {
    "greeting": "saying hello",
    "expression": "noticed your expression",
    "event": "coming up",
    "follow_up": "following up",
    "rule": "you asked for this",
    "correction": "a correction",
    "result": "about some work",
    "thought": "a thought",
    "idle": "after a quiet spell",
}
_KEPT = {
    "item": "an item on a list",
    "reminder": "a reminder",
    "rule": "a rule",
    "limit": "a limit on its answers",
    "follow_up": "something to ask about",
    "subject": "a subject to leave alone",
    "unread": "your words, to look at again",
}
_CONTROLS = {
    "initiative": "how often it speaks up",
    "quiet_hours": "quiet hours",
    "not_now": "Not now",
    "resume": "Resume",
    "remove": "Remove",
    "unfocus": "Stop focusing",
    "web": "Use the web",
    "examine": "Ask it",
}
_SETTINGS = ("initiative", "quiet_hours", "mood")  # the controls whose value means something to a reader
_STATES = {"awake": "awake", "dream": "dreaming", "rest": "resting"}
_FACES = {"angry": "cross", "disgust": "put off", "fear": "worried", "surprise": "surprised"}
_OUTCOMES = {"failed": "not done", "asked": "it asked you first"}
_NOTHING_TO_ADD = ("start", "stop", "heartbeat", "cut", "attended", "step", "examination")


def plainly(kind: str, content: Mapping[str, Any]) -> str | None:
    """What the fields add to the entry's `text`. None if they are not known, and must be shown as stored."""
    match kind, content:
        case "heard", _:
            return "spoken aloud" if content.get("spoken") else ""
        case "say", _:
            return "" if content.get("reason", "reply") == "reply" else _named(_REASONS, content["reason"])
        case "did", _:
            return _OUTCOMES.get(str(content.get("outcome")), "")
        case "urge" | "lapsed" | "held", _:
            reason = _named(_REASONS, content.get("reason", ""))
            return ", ".join(filter(None, [reason, str(content.get("why") or "")]))
        case "expression", {"label": label}:
            return "out of view" if label == "away" else _named(_FACES, label)
        case "state", {"state": state}:
            return _named(_STATES, state)
        case "kept", {"what": what}:
            return _named(_KEPT, what)
        case "steered", {"name": name, "value": value}:
            chosen = f"{value:.0%}" if name == "initiative" and isinstance(value, int | float) else value
            return _named(_CONTROLS, name) + (f", set to {chosen or 'none'}" if name in _SETTINGS else "")
        case "recalled", {"ids": [*ids]}:
            return _some(len(ids), "memory", "memories")
        case "spent", {"level": level}:
            return f"{level} of 100 left"
        case "judged", {"whether": whether, "yes": yes}:
            return f"“{whether}”: {'yes' if yes else 'no'}"
        case "company", {"present": present}:
            return "someone came" if present else "they left"
        case "off the record", {"on": on}:
            return "began" if on else "ended"
        case "clock", {"jumped": int(seconds)}:
            minutes = _some(round(abs(seconds) / 60), "minute", "minutes")
            return f"{minutes} {'forward' if seconds > 0 else 'back'}"
        case "call", {"tool": tool, "arguments": {**given}}:
            return ", ".join(map(str, [tool, *given.values()]))
        case ("result", {"tool": source}) | ("noticed", {"source": source}):
            return f"from {source}"
        case _, {"entries": int(entries), "memories": int(memories)}:
            return f"{_some(entries, 'entry', 'entries')} and {_some(memories, 'memory', 'memories')} erased"
        case _, {"tombstones": [*erased]} if kind == VOUCHER:
            return f"{_some(len(erased), 'entry', 'entries')} erased"
    return "" if kind in _NOTHING_TO_ADD or content.keys() <= {"text", "salt", "replaces"} else None


def _named(names: Mapping[str, str], name: object) -> str:
    return names.get(str(name), str(name).replace("_", " "))


def _some(count: int, one: str, many: str) -> str:
    return f"{count:,} {one if count == 1 else many}"
