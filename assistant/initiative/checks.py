"""Standing limits on what it says: how to ask for them, check them, and meet them when the model will not."""

import re
from collections.abc import Sequence

from assistant.initiative.commitment_kinds import Limit
from assistant.text.wording import sentences

_CLAUSE_END = re.compile(r".*\w(?=[,;:]| (?:and|but|so|because|which|while) )", re.S)


def describe(limit: Limit) -> str:
    """As an order, for the model and the page."""
    match limit.kind:
        case "words" | "sentences":
            return f"Use at most {limit.most} {limit.kind.removesuffix('s' * (limit.most == 1))}."
        case "questions":
            return "Ask no questions."
    return f"Never say “{limit.phrase}”."


def broken(line: str, limits: Sequence[Limit]) -> list[Limit]:
    return [limit for limit in limits if _met(line, limit) != line]


def mended(line: str, limits: Sequence[Limit]) -> str:
    """The line with whatever breaks a limit left out, which may be all of it."""
    for limit in sorted(limits, key=lambda limit: limit.kind in ("words", "sentences")):
        line = _met(line, limit)
    return line


def _met(line: str, limit: Limit) -> str:
    parts = sentences(line)
    match limit.kind:
        case "sentences" if len(parts) > limit.most:
            return " ".join(parts[: limit.most])
        case "questions" if "?" in line:
            return " ".join(part for part in parts if "?" not in part)
        case "phrase":
            rest, found = re.subn(rf",? ?\b{re.escape(limit.phrase)}\b", "", line, flags=re.I)
            return rest.lstrip(" ,.!") if found else line
        case "words" if len(line.split()) > limit.most:
            start = " ".join(line.split()[: limit.most + 1])
            if whole := sentences(start)[:-1]:
                return " ".join(whole)
            clause = _CLAUSE_END.match(start + " ")
            kept = clause[0].split() if clause and len(clause[0].split()) > limit.most / 2 else start.split()
            return " ".join(kept[: limit.most]).rstrip(",;:") + "."
    return line
