"""What a dream asks of the model, and how little of the answer it believes. The loop makes the calls."""

import re
from datetime import datetime

from assistant.memory.store import Memory
from assistant.models.request import Request
from assistant.text.wording import folded, sentences, stems

_LOOKED_AT = 200  # of the newest turns; older ones stay as episodes
_MOST_LINES, _MOST_CHARACTERS, _LINE_CHARACTERS = 12, 560, 200  # a batch of about 150 tokens
_SUMMARY_CHARACTERS, _DESCRIPTION_CHARACTERS = 240, 160  # both are read with every prompt
_GROUNDED = 0.6  # the share of a summary's or description's words that must come from the talk
_SAME = 0.6  # the share of words in common at which a description is not new

_SUMMARY = "Sum up what the user said in one short sentence, in their own words. Add nothing."
_SUMMARY_EXAMPLE = (
    "- My uncle keeps bees.\n- How is honey made?\n- I'm flying to Oslo in June",
    "Summary: The user talked about their uncle's bees, honey and flying to Oslo.",
)
_MANNER = "Copy word for word how the user wants you to talk. Never use a synonym. "
_MANNER_EXAMPLE = "\n- Please stop using slang", "Manner: I should stop using slang.\n"

_WISH = re.compile(
    r"\b(?:call me|(?:keep|make) (?:it|your|them)|(?:don't|do not|stop|never) (?:be|\w+ing|ask|say|use"
    r"|call|give)|be (?:more|less|brief|blunt|direct|honest|gentle)|(?:when|if|want|like|prefer|need) you"
    r"|your (?:answers|replies)"
    r"|you(?:'re| are)? (?:talk|too|should)|(?:short|shorter|longer|brief) (?:answers|replies))\b"
)
_NATURE = re.compile(
    r"conscious|sentien|aware|alive|\bsoul|\bbod(?:y|ies)|human|\bperson\b|\breal\b|\bfeel|emotion|\bai\b|machine|robot"
)
_NEGATION = re.compile(r"n't\b|\b(?:not|never|no longer|cannot|no(?= \w))\b")
_FRAME = stems("user named called name currently talked asked discussed spoke should wants likes prefers")


def request(memory: Memory) -> Request | None:
    """Asks for a summary of new talk, and for a manner if the user wished for one. None with no new talk."""
    if not (lines := _talk(memory)):
        return None
    if not any(_WISH.search(folded(line)) for line in lines):
        return _request(_SUMMARY, _SUMMARY_EXAMPLE, lines, "Summary: The", 70)
    example = _SUMMARY_EXAMPLE[0] + _MANNER_EXAMPLE[0], _MANNER_EXAMPLE[1] + _SUMMARY_EXAMPLE[1]
    return _request(_MANNER + _SUMMARY, example, lines, "Manner: I should", 100)


def reflect(memory: Memory, reply: str, time: datetime, revise: bool = True) -> list[str]:
    """Keeps the reply's summary and manner where the talk bears them out. Returns a line for each."""
    lines, changes = _talk(memory), []
    manner = reply.partition("Manner:")[2].partition("\n")[0]
    summary = "\n".join(line.partition("Manner:")[0] for line in reply.splitlines())
    talk = " ".join(lines)
    kept = [s for s in sentences(summary.strip().removeprefix("Summary:")) if _mostly_from(s, talk)][:2]
    if summary := " ".join(_within(kept, _SUMMARY_CHARACTERS)):
        memory.summary = summary
        changes.append(f"Summary: {summary}")
    wishes = " ".join(line for line in lines if _WISH.search(folded(line)))
    for new in sentences(manner)[:1] if revise else []:
        current = [s for latest in memory.descriptions()[-1:] for s in sentences(latest.text)]
        others = [s for s in current if _overlap(s, new) < _SAME]
        repeats = any(_negated(s) == _negated(new) for s in current if s not in others)
        allowed = new.startswith("I ") and not _NATURE.search(folded(new)) and _mostly_from(new, wishes)
        if allowed and not repeats and len(new) <= _DESCRIPTION_CHARACTERS:
            description = " ".join(reversed(_within([new, *reversed(others)], _DESCRIPTION_CHARACTERS)))
            memory.describe(description, time)
            changes.append(f"Self-description: {description}")
    memory.mark_read("summary")
    return changes


def _request(task: str, example: tuple[str, str], lines: list[str], opening: str, tokens: int) -> Request:
    roles = "system", "user", "assistant", "user"
    contents = task, *example, "\n".join(f"- {line}" for line in lines)
    messages = [{"role": role, "content": content} for role, content in zip(roles, contents, strict=True)]
    return Request(messages, tokens, temperature=0.0, opening=opening, background=True, examples=3)


def _talk(memory: Memory) -> list[str]:
    unread, confided = memory.unread("summary", _LOOKED_AT), memory.facts.confided
    turns = [m.text for m in unread if not (m.superseded_by or m.moment in confided) and stems(m.text)]
    lines = [" ".join(turn.split())[:_LINE_CHARACTERS] for turn in turns[:_MOST_LINES]]
    return _within(lines, _MOST_CHARACTERS)[::-1]


def _within(lines: list[str], characters: int) -> list[str]:
    return [line for i, line in enumerate(lines) if len(" ".join(lines[: i + 1])) <= characters]


def _mostly_from(sentence: str, talk: str) -> bool:
    """Whether a whole sentence takes most of its words from the talk, and every name and number."""
    claimed, heard = stems(sentence) - _FRAME, stems(talk)
    exact = stems(" ".join(re.findall(r"(?<= )[A-Z\d]\w*", sentence))) - _FRAME
    shared = len(claimed & heard) / max(len(claimed), 1)
    return sentence.endswith((".", "!", '."')) and exact <= heard and shared >= _GROUNDED


def _negated(text: str) -> bool:
    return bool(_NEGATION.search(folded(text)))


def _overlap(one: str, other: str) -> float:
    first, second = stems(one) - _FRAME, stems(other) - _FRAME
    return len(first & second) / max(len(first | second), 1)
