"""What the model is asked: pure functions of the history, the cues and the budget.

The start of the prompt stays the same, so that a runner can keep it cached.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from assistant.conversation import notes
from assistant.conversation.history import Line, alternating, newest, shortened, tainted
from assistant.conversation.options import Options
from assistant.conversation.owed import Owed
from assistant.conversation.preamble import preamble
from assistant.initiative import checks
from assistant.initiative.attention import Item
from assistant.initiative.commitment_kinds import Limit
from assistant.initiative.mood import Effects
from assistant.initiative.urges import Urge
from assistant.models.request import ChatMessage, Request
from assistant.requests import menu
from assistant.requests.shortlist import Shortlist
from assistant.requests.table import Action
from assistant.requests.topics import AFTER_HARM, GO_AHEAD, HARM, TOPICS
from assistant.text.wording import needs_little, only_tells

_INSIST = '[Answer them aloud, starting with "say:".]'
_STILL_OWED = "[Now answer their last message.]"
_UP_TO_YOU = '[Silence. If it is worth speaking now, start with "say:". If not, start with "thought:".]'

_REMARK_TOKENS = 48
_SENTENCES = 2  # of a remark, and of a reply where nothing was asked that needs more
_READING = 1 / 3  # of the temperature, where a turn is read: chance must not choose a deed
# These are added to the logit of "do". A small model leans to it for talk, and away from it for a loose rule.
_MOST_BIAS = 1.5  # either way, by how like a request the turn is
_BIAS_PER_LEAD, _LEAD_IN_DOUBT = 10.0, 0.07  # of the shortlist
_AFTER_AGREEING = 2.5
_LOOSER = 0.2  # added to the temperature for what is not an answer


@dataclass(frozen=True)
class Material:
    """All that a prompt is made from."""

    options: Options
    rows: list[Action]  # the menu, which is empty with `--off requests`
    schemas: tuple[dict[str, Any], ...]  # the same, for a model that makes native calls
    background: tuple[str, ...]  # its description of itself, and the summary of earlier talk
    lines: tuple[Line, ...]
    room: int  # tokens, for those lines
    note: str  # the cues that come before whatever is added next
    turn: str  # the user's latest
    recent: str  # the user's words that a call's arguments may be made of
    shortlist: Callable[[], Shortlist]  # for that turn; only a reading needs it
    by_topics: bool  # most actions are read by `topics.py`, and are not on the menu
    is_set: str  # the reminders and lists, in a few words
    limits: list[Limit]
    mood: Effects
    thought: Item | None  # its latest


def reply(material: Material, owed: Owed) -> Request:
    """Unless a topic is to read the turn, how the model does so is in `owed.reads`:

    - "either": it may act or talk.
    - "again": the same, but leaning towards a deed, since it began by agreeing to something.
    - "alone": the same, but it sees nothing besides the turn.
    - "deeds": it must act.
    - "": it can only talk.
    """
    reads, turn = owed.reads, owed.question or material.turn
    if owed.lead:
        return owed.lead.request()
    if reads == "alone" or (reads == "deeds" and tainted(material.lines)):
        is_set = notes.bracketed([f"set now: {material.is_set or 'nothing'}"] * (not material.by_topics))
        alone = shortened(Line("user", f"{is_set} {turn}".lstrip()), material.room).text
        messages = [*_prefix(material), {"role": "user", "content": alone}]
        return replace(_answer(material, turn, "", reads), messages=messages, apart=True)
    if owed.retried and material.options.reflect and material.thought:
        cue = f"{notes.bracketed(notes.attended([material.thought]))} {_INSIST}"
        return _answer(material, material.turn, cue, reads)
    something_came_after = material.lines and not material.lines[-1].time
    cue = _STILL_OWED if something_came_after else ""
    if not reads and (owed.line or owed.question):
        part = f'this part: "{owed.question}"' if owed.question else "the rest of their message."
        cue = f"[That is dealt with. Now answer only {part}]"
    cue = f"{cue} {notes.bracketed([owed.hint])}".strip() if owed.hint else cue
    return _answer(material, turn, _INSIST if owed.retried else cue, reads)


def draft(material: Material, with_notes: str) -> Request:
    """The request that `reply` would make if the material's turn were over."""
    return _answer(material, material.turn, material.note + with_notes, "either")


def rewriting(request: Request, line: str, limits: list[Limit]) -> Request:
    """The request that gave a line, carried on, so that the runner's cache still serves."""
    more = [
        {"role": "assistant", "content": f"say: {line}"},
        {"role": "user", "content": f"[Say that again. {' '.join(map(checks.describe, limits))}]"},
    ]
    return replace(
        request, messages=[*request.messages, *more], opening="say:", grammar="", deed_bias=0, tools=()
    )


def warm_up(material: Material, now: datetime) -> list[Request]:
    """Only what every start has, so that a long life starts as quickly as a new one."""
    first = {"role": "user", "content": f"[{notes.clock(now, None)}]"}
    topics = (*TOPICS, HARM, AFTER_HARM, GO_AHEAD) if material.by_topics else ()
    short = [replace(topic.request("…"), max_tokens=0) for topic in topics]
    return [Request([*_prefix(material), first], 0, prefix=_prefix(material)), *short]


def read_ahead(material: Material, so_far: str) -> Request:
    return replace(_request(material, (material.note + so_far).strip() or "…", 0), background=True)


def remark(material: Material, urge: Urge) -> Request:
    opening = f"say: {urge.opening * _english(material)}".strip()
    return _unprompted(material, urge.cue + notes.orders(material.limits), _REMARK_TOKENS, opening)


def anything(material: Material) -> Request:
    """Leaves it to the model whether to speak."""
    return replace(_unprompted(material, _UP_TO_YOU, _REMARK_TOKENS, ""), choices=("say:", "thought:"))


def _answer(material: Material, turn: str, last: str, reads: str) -> Request:
    reflects = material.options.reflect and _INSIST not in last
    request = _request(material, last, material.mood.length, "thought:" if reflects else "say:")
    request = replace(request, sentences=_SENTENCES if _english(material) and needs_little(turn) else None)
    if not (reads and material.rows):
        return request
    if material.schemas:
        return replace(request, opening="", sentences=None, tools=material.schemas)
    start = menu.DEEDS if reads == "deeds" else menu.EITHER
    start = rf'"thought: " [^\n]+ "\n" ({start})' if reflects else start
    shortlist = material.shortlist() if material.options.steerable else Shortlist()
    # The model has claimed a deed, so a shortlist that only leant towards talk may be wrong.
    if reads == "deeds" and not shortlist.sure and shortlist.lead <= 0:
        shortlist = Shortlist()
    if (
        shortlist.chatter and _english(material) and only_tells(turn)
    ):  # a third sentence is a guess or a lecture
        request = replace(request, sentences=_SENTENCES)
    rows = [row for row in material.rows if row.name not in shortlist.ruled_out]
    return replace(
        request,
        opening="",
        grammar=menu.grammar(rows, f"{material.recent} {turn}", start, must_choose=shortlist.has_action),
        deed_bias=_deed_bias(reads, shortlist.lead) * material.options.steerable,
        temperature=request.temperature * _READING,
    )


def _deed_bias(reads: str, lead: float) -> float:
    if reads == "either":
        return min(max(_BIAS_PER_LEAD * (lead - _LEAD_IN_DOUBT), -_MOST_BIAS), _MOST_BIAS)
    return _AFTER_AGREEING if reads == "again" else 0.0


def _unprompted(material: Material, cue: str, max_tokens: int, opening: str) -> Request:
    request = _request(material, material.note + cue, max_tokens, opening)
    return replace(request, temperature=request.temperature + _LOOSER, background=True, sentences=_SENTENCES)


def _request(material: Material, last: str, max_tokens: int, opening: str = "") -> Request:
    lines = [*material.lines, *([Line("user", last)] if last else [])]
    lines[-1] = shortened(lines[-1], material.room)
    start = preamble(material.options, material.rows, material.background)
    messages = [*start, *alternating(newest(lines, material.room))]
    return Request(messages, max_tokens, material.mood.temperature, opening, prefix=_prefix(material))


def _prefix(material: Material) -> list[ChatMessage]:
    """It holds nothing of the user's, so a runner may save it."""
    return preamble(material.options, material.rows)


def _english(material: Material) -> bool:
    return material.options.language == "en"
