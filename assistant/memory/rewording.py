"""Carries the words that a correction changed over to the things that quoted them."""

from collections.abc import Callable
from difflib import SequenceMatcher
from itertools import groupby


def rewording(old: str, new: str) -> Callable[[str], str]:
    """Makes in any text the swaps and cuts that turn `old` into `new`. Added words have no sure place."""
    before, after = _runs(old), _runs(new)
    changes = SequenceMatcher(None, _folded(before), _folded(after)).get_opcodes()
    swaps = [(_folded(before[a:b]), after[c:d]) for kind, a, b, c, d in changes if kind == "replace"]
    swaps += [(_folded(_trimmed(before[a:b])), []) for kind, a, b, _, _ in changes if kind == "delete"]
    swaps = [(gone, put) for gone, put in swaps if any(map(str.isalnum, gone))]

    def reword(text: str) -> str:
        runs, at, result = _runs(text), 0, []
        folded = _folded(runs)
        while at < len(runs):
            fitting = (swap for swap in swaps if folded[at : at + len(swap[0])] == swap[0])
            gone, put = next(fitting, ([runs[at]], [runs[at]]))
            result += put
            at += len(gone)
        return text if result == runs else " ".join("".join(result).split()) or text

    return reword


def _runs(text: str) -> list[str]:
    """Words, and what lies between them."""
    return ["".join(run) for _, run in groupby(text, str.isalnum)]


def _trimmed(runs: list[str]) -> list[str]:
    """From the first word to the last."""
    return runs[not runs[0].isalnum() : len(runs) - (not runs[-1].isalnum())]


def _folded(runs: list[str]) -> list[str]:
    return [run.casefold() for run in runs]
