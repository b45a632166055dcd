"""A model's Markdown as plain words: `speakable` for the voice, `readable` for the page.

Both are given a reply piece by piece, so a mark may have lost its partner, and a Markdown parser would
leave it in. Every pattern here is bounded or cannot backtrack, which keeps the time linear.
"""

import html
import re

import emoji

_TIMES = {
    "en": "times", "de": "mal", "es": "por", "fr": "fois", "it": "per", "nl": "keer", "pl": "razy",
    "pt": "vezes", "ru": "умножить на", "sv": "gånger", "zh": "乘",
}  # fmt: skip

# Marks inside code and URLs are swapped for Unicode noncharacters while the real markup is removed.
_MARKS = "*_~`[]()#>-+|\\•"
_STAND_INS = "".join(chr(0xFDD0 + i) for i in range(len(_MARKS)))
_HIDE, _SHOW = str.maketrans(_MARKS, _STAND_INS), str.maketrans(_STAND_INS, _MARKS)
_JOINER = "\u200d"
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff\ufdd0-\ufdef]")

_FENCE = re.compile(r"(`{3,9}+|^~{3,9}+)(?:[\w+#-]*+\r?\n)?(.*?)(?:\1|\Z)", re.S | re.M)
_CODE = re.compile(r"(?<!`)(``?)([^`\n]++)\1")
_ESCAPE = re.compile(r"(?<![\w:])\\([*_`\[\]#])|\\([*`])|(?<=\w)\\(_)")
_LINK = re.compile(r'!?\[([^\[\]]*+)\]\(((?:[^\s()]|\([^\s()]*+\))*+)(?: "[^"\n]{0,200}")?\)')
_ADDRESS = r"\b(?:(?:https?|ftp|file)://|www\.)(?:[^\s<>()\"\u3000-\u303f\uff00-\uff65]|\([^\s()]*+\))+"
_URL = re.compile(rf"{_ADDRESS}(?<![.,;:!?'”’*_\]])", re.I)
_LINE_MARKS = re.compile(r"^[ \t]*+(?:(?:[-*+•◦▪‣]|#{1,6}|>++(?! \d))(?:[ \t]++|$)|\[[ xX]\] )++", re.M)
_RULE = re.compile(r"^(?=[^\n]*?(?:---|\*\*\*|___|===))[-*_=|: \t]++$", re.M)
_TABLE_ROW = re.compile(r"^\|(.*)\|[ \t]*+$", re.M)
_PAIRED = re.compile(r"(?<![\d*])(\*\*|~~)(?=\S)([^*~\n]{1,200})(?<=\S)\1")
_OPENING = re.compile(r"(?<![^\s(\[\"'“‘—])(?:[*_]{1,3}+|~~)(?=[^\s.*_])")
_CLOSING = re.compile(r"(?<=[^\s*_])(?:[*_]{1,3}+|~~)(?=[\s.,;:!?)\]\"'”’—]|$)")
_PRODUCT = re.compile(r"(?:(?<=[\d)])|(?<=\b[a-zA-Z]))(?: \* (?=[-$\d(]|[a-zA-Z]\b)|\*(?=[\d(]|[a-z]\b))")
_POWER = re.compile(r"(?<=\d)(?: \*\* |\*\*)(?=\d)")

_ASIDE = re.compile(
    r"(?<![\w*])(?:\*(?=\w)([^*\n]{1,80})\*|_([^_\n]{1,80})_|[(\[]([\w ,]{1,60})[)\]])(?![\w*])"
)
_GESTURE = re.compile(
    r"(?:\w+ly )?(?:(?:smil|chuckl|giggl|paus|wav)(?:e|es|ing)|(?:nod|grin|shrug|hug)(?:s|[dng]ing)?"
    r"|(?:laugh|sigh|wink|gasp|cough|yawn|frown|smirk|blush)(?:e?s|ing|ter)?|whispers|leans|tilts"
    r"|clears throat|(?:takes a )?deep breath)(?:$|,| (?!(?:is|are|can|will|helps?|the|it|for)\b))",
    re.I,
)
_ACTION = re.compile(
    r"(?:\w+ly )?(?!(?:yes|always|perhaps|sometimes|thanks|was|has|does|\w+thing)\b)"
    r"[a-z]+(?:[^\Wsui]s\b|ing \w)"
)
_IN_A_CLAUSE = re.compile(
    r"\b(?:an?|the|my|your|his|her|their|s?he|i|we|they|is|are|was|to|just|of|and) $", re.I
)

_TAG = re.compile(
    r"</?(?:a|b|i|u|s|p|em|br|hr|ul|ol|li|h[1-6]|div|span|strong|code|pre|img|su[bp]|script|speak|break)"
    r"(?: [^<>=]{1,40}=[^<>]{0,300}| )?/?>",
    re.I,
)
_ENTITY = re.compile(r"&(?:amp|lt|gt|quot|apos|nbsp|#39);")
_DECORATION = re.compile(
    r"(?<!\S)(?:[:;]-?[()DP]|<3)(?![^\s.,!?])|[*`_•★☆✓✗♪♫\ufe0f\u2500-\u25ff]|[(<]\s?[)>]"
)


def family(language: str) -> str:
    """The "en" of "en-GB" or "en_US"."""
    return language.replace("_", "-").partition("-")[0].lower()


def speakable(text: str, language: str = "en") -> str:
    """The words to say, or "" if there are none. Ordinary prose comes back untouched."""
    language = family(language)
    words = _FENCE.sub(" ", _UNPRINTABLE.sub("", text))
    words = _LINK.sub(r"\1", _hide_code(words))
    words = _URL.sub("", words.replace("\r\n", "\n"))
    words = _TAG.sub(" ", _drop_emoji(words))
    words = _POWER.sub(" to the power of " if language == "en" else " ^ ", words)
    words = _URL.sub("", _unmark(words).translate(_SHOW))  # again, for an address inside code
    words = _PRODUCT.sub(f" {_TIMES.get(language, '×')} ", words)
    words = _DECORATION.sub(" ", _ENTITY.sub(lambda entity: html.unescape(entity[0]), words))
    if not any(character.isalnum() for character in words):
        return ""
    return text if words == text else _tidy(words)


def readable(text: str) -> str:
    """The text to show: no Markdown or stage directions, but addresses, emoji, symbols and code stay."""
    words = _FENCE.sub(lambda fence: fence[2].translate(_HIDE), _UNPRINTABLE.sub("", text))
    words = _LINK.sub(_spell_out, _hide_code(words))
    words = _URL.sub(lambda url: url[0].translate(_HIDE), words)
    return _unmark(words).translate(_SHOW).strip()


def _drop_emoji(text: str) -> str:
    """Part by part, as the library takes quadratic time on a chain of joiners. Some scripts need theirs."""
    text = _JOINER.join(emoji.replace_emoji(part, " ") for part in text.split(_JOINER))
    return text.replace(f" {_JOINER}", " ")


def _hide_code(text: str) -> str:
    text = _CODE.sub(lambda code: code[2].translate(_HIDE), text)
    return _ESCAPE.sub(lambda escape: escape[0][1].translate(_HIDE), text)


def _spell_out(link: re.Match[str]) -> str:
    label, address = link.groups()
    if not _URL.match(address):
        return link[0]  # handlers[0](event) is no link
    return address if label in ("", address) else f"{label} ({address})"


def _unmark(text: str) -> str:
    text = _LINE_MARKS.sub("", _RULE.sub("", text))
    text = _TABLE_ROW.sub(lambda row: ", ".join(cell.strip() for cell in row[1].split("|")), text)
    text = _ASIDE.sub(lambda aside: "\0" if _is_stage_direction(aside) else aside[0], text)
    text = text.replace(" \0", "").replace("\0", "")
    return _CLOSING.sub("", _OPENING.sub("", _PAIRED.sub(r"\2", text)))


def _is_stage_direction(aside: re.Match[str]) -> bool:
    """Tells "*smiles*" from "*really*": a known gesture, or any "*does something*" between sentences."""
    before = aside.string[max(0, aside.start() - 8) : aside.start()]
    after = aside.string[aside.end() : aside.end() + 3].lstrip(" ")
    if _IN_A_CLAUSE.search(before):
        return False
    if _GESTURE.match(aside[0][1:-1]):
        return True
    alone = before.rstrip(" ")[-1:] in ".!?…\n" and (after[:1] in "\n" or after[0].isupper())
    return alone and bool(_ACTION.match(aside[1] or ""))


def _tidy(text: str) -> str:
    """Closes the gaps that removals left."""
    lines = (" ".join(line.split()) for line in text.splitlines())
    text = re.sub(r" (?=[.,;:!?](?:\s|$))", "", "\n".join(filter(None, lines)))
    return re.sub(r"^[.,;:!?]++\s|[,:](?=\.(?:\s|$))", "", text)
