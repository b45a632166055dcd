"""The forms of English verbs, so that a word list need give only one."""

import re
from collections.abc import Iterator
from typing import Literal

from assistant.safety.lexicon import Lexicon

Form = Literal["base", "past", "ing"]  # "past" is also the participle


class Verbs:
    """The verbs that the phrases under a heading start with."""

    def __init__(self, lexicon: Lexicon, heading: str) -> None:
        irregular = {base: past for base, *past in map(str.split, lexicon.entries["irregular"])}
        self._bases: dict[tuple[str, Form], str] = {}
        for base in {verb for entry in lexicon.entries[heading] for verb in entry.split()[0].split("/")}:
            stems = _stems(base)
            regular = [re.sub(r"(?<=[^aeiou])y$", "i", stem) + "ed" for stem in stems]
            self._bases[base, "base"] = base
            self._bases |= {(past, "past"): base for past in irregular.get(base, regular)}
            self._bases |= {(f"{stem}ing", "ing"): base for stem in stems}

    def __iter__(self) -> Iterator[str]:
        return (word for word, _ in self._bases)

    def uninflected(self, text: str, *forms: Form) -> str:
        """The `plain` text with its first word in the base form, or "" if that has none of these forms."""
        word, space, rest = text[1:].partition(" ")
        bases = (self._bases[word, form] for form in forms if (word, form) in self._bases)
        return next((f" {base}{space}{rest}" for base in bases), "")


def _stems(base: str) -> list[str]:
    """Whether a last letter doubles depends on stress, so both spellings are taken."""
    if base.endswith("e") and len(base) > 2:
        return [base[:-1]]
    return [base, base + base[-1]] if re.search(r"[^aeiou][aeiou][^aeiouwxy]$", base) else [base]
