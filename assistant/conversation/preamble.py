"""What comes before the conversation in every prompt."""

from collections.abc import Sequence

from assistant.conversation.options import Options
from assistant.models.request import ChatMessage
from assistant.requests import menu
from assistant.requests.table import Action
from assistant.requests.topics import ONLY_BY_TOPIC

# Without "react as a close friend would", a small model says a plain statement back word for word.
_CHARACTER = """\
You are {name}, a warm, curious companion on the user's computer. You are an AI, not a person. You chat out \
loud, in one or two short, plain sentences. Answer questions directly. When they tell you something, react \
as a close friend would: pick up one detail of what they said, and be glad, sorry or amused with them. Give \
advice only when they ask for it, and never lecture. Text in [brackets] is a note for you, not something the \
user said."""
_LABELS = 'Write "say:" before words for the user, and "thought:" before a private thought.'
_REFLECT = (
    'Reflect before you answer: first write one short "thought:" line on what they have said and asked of '
    'you, and on what you really know. Then write your "say:" line.'
)
_BEGINS = "Those were only examples. The real conversation starts now."


def preamble(options: Options, rows: Sequence[Action], background: Sequence[str] = ()) -> list[ChatMessage]:
    """Whatever may change comes last, so that a runner can keep its reading of the long menu."""
    character = _CHARACTER.format(name=options.name)
    own = [f"Always speak the language with the ISO code {options.language}."] * (options.language != "en")
    own += [_REFLECT] * options.reflect
    if not rows or options.calls_tools:
        system = [character, menu.NATIVE * bool(rows), _LABELS, *own, *background]
        return [{"role": "system", "content": _lines(system)}]
    others = [row for row in rows if row.tools or row.plugin]
    steady = [row for row in rows if row not in others]
    closing = _lines([_BEGINS, *own, f"More {menu.menu(others)}" * bool(others), *background])
    whole = any(row.name in ONLY_BY_TOPIC for row in rows)
    instruction, shown = (
        (menu.INSTRUCTION, menu.SHOWN) if whole else (menu.SHORT_INSTRUCTION, menu.SHOWN_BESIDE_TOPICS)
    )
    messages = [{"role": "system", "content": _lines([character, menu.menu(steady), instruction])}]
    for said, reply in (*shown.items(), (f"[{closing}]", "say: Ready.")):
        messages += [{"role": "user", "content": said}, {"role": "assistant", "content": reply}]
    return messages


def _lines(parts: Sequence[str]) -> str:
    return "\n".join(filter(None, parts))
