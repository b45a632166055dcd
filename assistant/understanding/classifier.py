"""What kind of thing a clause is, and how it feels: kernel ridge regression on `examples.txt`.

MiniLM knows paraphrases, but hardly tells "be quiet" from "don't be quiet" or "he won't be quiet". Words and
their order do, so the likeness of two clauses is taken from both.
"""

import hashlib
import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from assistant.memory.recollection import Embed
from assistant.messages import Problem
from assistant.models.downloads import cache_dir, once
from assistant.times.lengths import numbers
from assistant.understanding.signs import FILE, URL
from assistant.understanding.teaching import ACTION

_Array = NDArray[np.float32]
_EXAMPLES = Path(__file__).with_name("examples.txt")
_VERSION = 4  # of the features and the kernel: raise it with any change to them, since fits are cached
_RIDGE = 0.05  # chosen by cross-validation, like the weights in `_kernel`
_FILLER = re.compile(r"^(?:(?:oh|ok|okay|hey|um+|uh+|so|and|but|also|well|actually|pipeup|alright) )+(?=\S)")
_SUBJECTS = re.split(
    " ", "i im ive ill my he hes she shes they we it its the our his her that thats there people"
)
_ORDER = re.compile(
    rf"(?<!\bi )(?<!he )(?<!they )(?<!to )(?<!'ll )(?:{ACTION.pattern})|\byou to\b|\bplease\b"
)
_KINDS = {  # words that stand for each other, so that one example teaches them all
    word: kind
    for kind, words in {
        "IF": "if when whenever anytime everytime once",
        "SPAN": "second seconds sec secs minute minutes min mins hour hours bit while",
        "NOT": "dont not never no stop quit wont cant",
        "THEY": "he she they him her them his their people everyone hes shes theyre",
        "KIN": "mom mum dad mother father wife husband son daughter friend brother sister boss baby partner "
        "grandma grandpa roommate neighbour neighbor kid kids toddler coworker colleague teacher",
        "PAST": "was were had did told said asked used ago yesterday last went got",
        "WH": "what whats how why who where which",
        "CAN": "can could would will",
        "HUSH": "quiet silent silence hush shush shh peace mute",
        "TALK": "talk talking speak speaking chat chatting chatter comments remarks",
        "BOTHER": "interrupt interrupting interruptions disturb bother bothering bug bugging pester distract",
        "ANSWER": "answer answers reply replies response responses",
        "NUDGE": "remind nudge ping poke prod buzz alert notify wake",
        "ALARM": "reminder reminders timer timers alarm alarms countdown",
        "UNDO": "cancel delete remove scrap ditch drop clear abort",
        "SUM": "times plus minus divided multiplied percent squared",
        "SHORT": "short shorter brief briefer concise terse",
    }.items()
    for word in words.split()
}


@dataclass(frozen=True)
class Verdict:
    scores: dict[str, float]  # by the headings in the examples: about 1 for a sure yes, and 0 for a no
    valence: float
    arousal: float


class Classifier:
    def __init__(self, embed: Embed | None) -> None:
        self._embed = embed
        # The probe tells one embedder's fit from another's.
        probe = np.round(embed(["be quiet"]), 2).tobytes() if embed else b""
        key = hashlib.sha256(_examples().digest + probe).hexdigest()[:16]
        if key not in _fits:
            _fits[key] = _cached_fit(f"reading-{_VERSION}-{key}.npz", embed)
        self._vectors, self._weights = _fits[key]

    def __call__(self, clause: str) -> Verdict:
        text, examples = _plain(clause), _examples()
        meaning = self._vectors @ self._embed([text])[0] if self._embed else None
        *scores, valence, arousal = (_kernel(examples.likeness(text), meaning) @ self._weights).tolist()
        return Verdict(dict(zip(examples.labels, scores, strict=True)), valence, arousal)


class _Examples:
    """The examples, indexed by their words."""

    def __init__(self, source: str) -> None:
        self.digest = hashlib.sha256(source.encode()).digest()
        rows = [
            (_plain(text), *heading.split())
            for heading, body in re.findall(r"^\[(.+)\]\n([^[]*)", re.sub(r"(?m)^#.*", "", source), re.M)
            for text in re.split(r"[|\n]", body)
            if text.strip()
        ]
        self.texts = [row[0] for row in rows]
        self.labels = sorted({row[1] for row in rows})
        self.targets = np.array(
            [[*(row[1] == label for label in self.labels), float(row[2]), float(row[3])] for row in rows],
            np.float32,
        )
        found = defaultdict(list)
        for number, text in enumerate(self.texts):
            for feature in _features(text):
                found[feature].append(number)
        self._holders = {feature: np.array(holders) for feature, holders in found.items()}
        self._norms = np.sqrt([sum(map(self._rarity, _features(text))) for text in self.texts])

    def _rarity(self, feature: str) -> float:
        return float((len(self._holders.get(feature, ())) + 3) ** -0.25)

    def likeness(self, text: str) -> _Array:
        """The cosine between this text's words and each example's."""
        shared, features = np.zeros(len(self.texts)), _features(text)
        for feature in features & self._holders.keys():
            shared[self._holders[feature]] += self._rarity(feature)
        return np.asarray(shared / self._norms / sum(map(self._rarity, features)) ** 0.5, np.float32)


_fits: dict[str, tuple[_Array, _Array]] = {}


@cache
def _examples() -> _Examples:
    return _Examples(_EXAMPLES.read_text(encoding="utf-8"))


def _plain(text: str) -> str:
    """As a transcript would have it, so that typing and speech are read alike."""
    text = re.sub(FILE, "the file", re.sub(URL, "the url", text.lower().replace("’", "'")))
    text = re.sub(r"(?<=[\d)]) ?[-+*/x×÷^] ?(?=[\d(])", " times ", text).replace("%", " percent")
    words = re.findall(r"\w+(?:'\w+)?", numbers(text))
    return _FILLER.sub("", " ".join(words))


def _features(text: str) -> set[str]:
    words = ["^", *re.sub(r"\d+", "0", text.replace("'", "")).split(), "$"]
    kinds = [_KINDS.get(word, word) for word in words]
    stems = (f"{word[:4]}~" for word in words if len(word) > 3)
    # How a clause opens, and whether it holds an order, tell a request from a story. They count thrice.
    opening = "SUBJECT" if words[1] in _SUBJECTS else kinds[1] if kinds[1] in ("IF", "WH", "CAN") else "OTHER"
    order = bool(_ORDER.search(text))
    shapes = (f"{n} {shape}" for n in range(3) for shape in ((opening, order), (order, "IF" in kinds)))
    return {*words[1:], *kinds[1:], *stems, *shapes, *map(" ".join, (*pairwise(words), *pairwise(kinds)))}


def _kernel(words: _Array, meaning: _Array | None) -> _Array:
    if meaning is None:
        return np.asarray((words + words**2) / 2, np.float32)
    near = np.exp(1.5 * (meaning - 1))
    return np.asarray(0.3 * words + 0.6 * near + 0.1 * words * meaning, np.float32)


def _fit(embed: Embed | None) -> tuple[_Array, _Array]:
    examples = _examples()
    vectors = embed(examples.texts) if embed else np.zeros(0, np.float32)
    words = np.array([examples.likeness(text) for text in examples.texts])
    gram = _kernel(words, vectors @ vectors.T if embed else None) + _RIDGE * np.eye(len(words))
    return np.asarray(vectors, np.float32), np.asarray(np.linalg.solve(gram, examples.targets), np.float32)


def _cached_fit(name: str, embed: Embed | None) -> tuple[_Array, _Array]:
    # A cache that is damaged or cannot be written only costs the seconds that it would have saved.
    with suppress(Problem, OSError, ValueError, KeyError, EOFError, BadZipFile):
        path = once(name, lambda partial: np.savez(partial, *_fit(embed)))
        with path.open("rb") as file, np.load(file) as stored:
            return stored["arr_0"], stored["arr_1"]
    with suppress(OSError):
        (cache_dir() / name).unlink()
    return _fit(embed)
