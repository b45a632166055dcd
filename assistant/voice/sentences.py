"""Cuts streamed text into sentences, and into shorter phrases when the voice would otherwise wait.

Sentence libraries want the whole text. These rules can also answer "too early to tell".
"""

import re

from assistant.voice.speakable import speakable

_RUN_ON = 300  # characters: about 20 s of speech, and as long as a voice should take in one piece
_LONGEST = 2000  # characters: past this even a link or one endless word is cut
_SHORTEST_CLAUSE = 2  # words: one word and a comma is over before the next piece can be ready
_PATIENCE = 1  # words beyond the minimum to wait for a natural break


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Abbreviations, by what shows that the sentence ended there: nothing, a capital, a word in _OPENERS.
_TITLES = _words("mr mrs ms mx dr prof rev fr capt sgt lt col gov sen hon mt mme mlle sra hr")
_LEADING = _TITLES | _words("e.g i.e vs cf viz approx incl z.b bzw")
_TRAILING = _words(
    "a.m p.m etc usw al jan feb apr jun jul aug sep sept oct nov dec mon tue tues thu thur thurs fri "
    "min mins sec hrs oz lb lbs ft tsp tbsp vol pp ch ca est ext"
)
_IN_NAMES = _words("st jr sr inc ltd co corp dept ave rd blvd")
_OPENERS = _words(
    "a an the i it he she we you they this that these those there then but and so if what when where who "
    "why how is are do does did can would let my your our his her their in on for please now yes no"
)
_AFTER_A_TIME = re.compile(r"(?:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|Eastern|Pacific|[A-Z]{1,3}T|UTC)$")
# Words that lean on the next one: a pause is natural before a joint, and after none of these.
_JOINTS = _words(
    "a an the and but or nor so yet because although though while whereas if unless until when since that "
    "which as than of to in on at by for with without from about into onto over under after before between "
    "through during against among around across behind near toward towards upon within"
)
_LEANING = _JOINTS | _words("my your his her its our their whose")
_NUMBER = re.compile(
    r".*\d.*|[-+*/=×$€£]|(?:\w+-)?(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|[mb]illion|point)"
)

_CLOSERS = "\"'”’»)]*_」』）"
_AROUND = _CLOSERS + "“‘«([.,;:!?…"
_CLOSE = f"[{re.escape(_CLOSERS)}]*+"
_CJK = "\u3040-\u30ff\u4e00-\u9fff"
_STOP = re.compile(rf"(?<![.!?…])([.!?…؟।]++)({_CLOSE})(?=\s)|[。！？]++{_CLOSE}(?=.)|\n", re.S)
_CLAUSE_END = re.compile(rf"(?:[,;:—–，、；：。！？]|--|([.!?…؟।]++))({_CLOSE})$")
_WORD = re.compile(r"[^\s—，、；：。！？]++[—，、；：。！？]*+|\S")
_FENCE = re.compile(r"((?<!`)`{3,}+|^~{3,}+)[^`~]\Z")
# Links, code and emphasis, whether closed or still open. A lone mark is forgotten after a while.
_MARKUP = re.compile(
    r"\[[^\[\]]{0,300}+(?:\]\((?:[^()\n]|\([^()\n]*+\)?)*+(?:\)|\Z)|\]|\Z)|`[^`\n]{0,200}+(?:`|\Z)"
    r"|(?<![\w*])(\*{1,3}+|_{1,2}+|~~)[^\s*_.][^*_~\n]{0,120}+(?:\1|[*_~]?.?\Z)"
    r"|<[a-z/][^<>\n]{0,120}+(?:>|\Z)|(?:https?:|www\.)\S*(?:[^\s.,;:!?。，！？]|\Z)"
)


class Sentences:
    """The sentences of one stream. The split does not depend on how the stream is chunked."""

    def __init__(self) -> None:
        self._text = ""  # the unfinished sentence
        self._taken = 0  # how much of it `phrase` has given out
        self._settled = 0  # no stop before here ends it
        self._fence = ""  # the mark that will close the open code fence

    @property
    def waiting(self) -> str:
        """The part of the unfinished sentence that has not been given out."""
        return self._text[self._taken :]

    def feed(self, text: str) -> list[str]:
        """The sentences that this text completes."""
        pieces = []
        for character in text:  # one at a time, so that no decision can see further in a larger chunk
            if self._text or not character.isspace():
                self._text += character
                while (end := self._end()) is not None:
                    pieces.append(self._cut(end))
        return [piece for piece in pieces if piece]

    def flush(self) -> list[str]:
        """What is left at the end of the stream."""
        pieces = [] if self._fence else self.feed("\n")
        self._fence = ""
        rest = self._cut(len(self._text))
        return [*pieces, rest] if rest else pieces

    def phrase(self, min_words: int) -> str | None:
        """Takes the longest start of the unfinished sentence that ends at a natural break, if any does."""
        if self._fence:
            return None
        text = self._text
        words = list(_WORD.finditer(text, self._taken))
        whole = sum(word.end() < len(text) and any(map(str.isalnum, word[0])) for word in words)
        for word in reversed(words):
            end = word.end()
            if _in_markup(text, end):
                continue
            if _ends_clause(text, end):
                needed = min(min_words, _SHORTEST_CLAUSE)
            elif _may_pause(text, end, anywhere=whole >= min_words + _PATIENCE):
                needed = min_words
            else:
                continue
            piece = text[self._taken : end].strip()
            if _count(speakable(piece)) >= max(needed, 1):
                self._taken = end
                return piece
        return None

    def _end(self) -> int | None:
        text = self._text
        if self._fence:
            if len(text) <= 2 * len(self._fence) or not text.endswith(self._fence):
                return None
            self._fence = ""
            return len(text)
        if text[-2:-1] in ("`", "~") and (fence := _FENCE.search(text)):
            self._fence = fence[1]
            return fence.start()
        for stop in _STOP.finditer(text, self._settled):
            verdict = not _in_markup(text, stop.end()) and _ends_sentence(text, stop)
            if verdict:
                return stop.end()
            if verdict is None:
                break
            self._settled = stop.end()
        return _break_run_on(text) if len(text) > _RUN_ON else None

    def _cut(self, end: int) -> str:
        piece, rest = self._text[self._taken : end].strip(), self._text[end:].lstrip()
        self._taken = max(0, self._taken - (len(self._text) - len(rest)))
        self._text, self._settled = rest, 0
        return piece


def _ends_sentence(text: str, stop: re.Match[str]) -> bool | None:
    """None: it depends on words that have not arrived."""
    marks, before, after = stop[1], text[: stop.start()], text[stop.end() :].lstrip(" \t\"'“‘(*")
    if not marks:
        return True
    if marks != ".":
        trails_off = marks[-1] in ".…"
        quoted = bool(stop[2].strip("*_"))  # "Why?" she asked.
        if trails_off or quoted:
            return not after[0].islower() if after else None
        return True
    written = _last_word(before)
    word = written.lower()
    if word in _LEADING or _is_list_number(before, word):
        return False
    if not word or (written in ("No", "Fig") and " " in before) or word == "fig":
        return after[0].isupper() if after else None
    if word not in _TRAILING | _IN_NAMES and not re.fullmatch(r"(?:[^\W\d]{1,2}\.){0,4}[a-zа-я]", word):
        return True
    following = re.match(r"(\w*+)(.)", after, re.S)
    if following is None:
        return None
    if word in _TRAILING:
        return following[1][:1].isupper() and not _AFTER_A_TIME.match(following[1])
    is_initial = len(following[1]) == 1 and following[2] == "."
    return following[1].istitle() and following[1].lower() in _OPENERS and not is_initial


def _is_list_number(before: str, word: str) -> bool:
    if not (word.isdecimal() and len(word) <= 2):
        return False
    lead = before.removesuffix(word).rstrip(" *#-")
    return not lead or (word == "1" and lead.endswith(":")) or f" {int(word) - 1}. " in f" {lead}"


def _last_word(text: str) -> str:
    return text.rpartition(" ")[2].lstrip(_AROUND)


def _in_markup(text: str, position: int) -> bool:
    """Judged on the text up to here, with a space after it to show whether a span is still open."""
    text = text[:position]
    if text.endswith(("http:", "https:", "www.")):
        return True
    return any(span.end() > position for span in _MARKUP.finditer(text + " "))


def _ends_clause(text: str, end: int) -> bool:
    mark = _CLAUSE_END.search(text, max(0, end - 8), end)
    if mark is None:
        return False
    before = text[: mark.start()]
    if end == len(text) and (before[-1:].isdigit() or "://" in _last_word(before) or text.endswith("]")):
        return False  # 3.14, 1,000, 10:30 or an address may be on its way
    if mark[1] != ".":
        return True
    stop = _STOP.match(text[:end] + " ", mark.start())
    return bool(stop and _ends_sentence(stop.string, stop))


def _may_pause(text: str, end: int, anywhere: bool) -> bool:
    """Whether a pause after this word, which has no punctuation to ask for one, would sound natural."""
    before, following = text[:end].split(), "".join(text[end:].split()[:1])
    word = before[-1].strip(_AROUND).lower()
    if end == len(text) or word in _LEANING or word in _LEADING:
        return False
    if _NUMBER.fullmatch(word):
        return following in _JOINTS and following not in ("a", "and", "to", "of")  # two and a half
    if following in _JOINTS:
        return True
    if before[-1].endswith(".") or (word != "i" and before[-1][0].isupper() and following[:1].isdigit()):
        return False  # an initial, or May 5
    for name in reversed(before):
        if not name[0].isupper():
            break
        if name.rstrip(".").lower() in _TITLES:
            return anywhere and following[:1].islower()
    return anywhere


def _count(words: str) -> int:
    """Chinese and Japanese have no spaces, and about two characters a word."""
    return len(re.findall(rf"[{_CJK}]{{1,2}}|[^\s{_CJK}]*\w[^\s{_CJK}]*", words))


def _break_run_on(text: str) -> int | None:
    """After the last clause if that leaves a fair piece, else after the last word."""
    if len(text) >= _LONGEST:
        return len(text)
    if not re.match(rf"[\s{_CJK}]", text[-1]):
        return None
    spans = [span.span() for span in _MARKUP.finditer(text + " ")]
    bare = text
    for start, end in spans:
        bare = bare[:start] + "x" * (end - start) + bare[end:]
    for pattern, earliest in ((r"(?s).*(?:[,;:]\s|[—，、；])", _RUN_ON // 3), (rf"(?s).*[\s{_CJK}]", 0)):
        if found := re.compile(pattern).match(bare, earliest, len(text)):
            return found.end()
    return None
