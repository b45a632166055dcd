"""Makes outside content harmless enough to show to a model."""

import re
import unicodedata

_MARKS = str.maketrans("<>[]{}|`", "‹›()();'")
_LABEL = re.compile(r"\b(say|thought|system|user|assistant|request|goal|task|question)[ *_]{0,3}:", re.I)


def defuse(text: str) -> str:
    """The text with nothing left that could pass for a label, a bracketed cue or a chat template's token."""
    seen = (c for c in unicodedata.normalize("NFKC", text) if c.isspace() or c.isprintable())
    return _LABEL.sub(r"\1 -", "".join(seen).translate(_MARKS))
