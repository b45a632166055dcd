"""Which of a runner's models suits a companion: a small one for chat, that answers without thinking first."""

import math

_NOT_FOR_CHAT = ("embed", "rerank", "bert", "bge-", "minilm", "whisper", "tts")
_SPECIALISTS = ("code", "sql", "math", "guard", "ocr", "llava", "moondream", "translat", "-base")
_BEST_BYTES = 2.5e9  # a 4B model in four bits; smaller ones misread, and larger ones keep people waiting
_FOR_THINKING = 1.0  # as much as being twice or half that size
_FOR_NO_SIZE = 2.0


def for_chat(name: str) -> bool:
    return not any(word in name.lower() for word in _NOT_FOR_CHAT)


def is_specialist(name: str) -> bool:
    return any(word in name.lower() for word in _SPECIALISTS)


def rank(name: str, size: object = None, thinks: bool = False) -> tuple[bool, float]:
    """The lowest is the best. `size` is in bytes, if the runner gave it."""
    off = abs(math.log2(size / _BEST_BYTES)) if isinstance(size, int) and size > 0 else _FOR_NO_SIZE
    return is_specialist(name), off + _FOR_THINKING * thinks
