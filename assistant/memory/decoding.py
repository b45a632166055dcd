"""The text of a file of notes. One that could be read in two ways is refused, and never guessed at."""

import codecs
from collections.abc import Iterator
from contextlib import suppress

_MARKS = {  # UTF-32's first, since one of them begins with UTF-16's
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
# These have the same bytes in Windows-1250 as in Windows-1252, or bytes that no text there would hold.
_SHARED = "áâäçéëíîóôöúüßšžÁÂÄÇÉËÍÎÓÔÖÚÜŠŽ€„…‹›‘’“”•–—™\xa0\xad§©«»®°´µ·×÷²¢¡"
_BY_A_NUMBER = "£¥¼½¾¹³±ºª"  # elsewhere they may be Polish, Slovak or Romanian letters
_WESTERN = "àãåæèêìïñòõøùûœÿÀÃÅÆÈÊÌÏÑÒÕØÙÛŒ¿£¥¼½¾¹³±ºª"  # in Windows-1250 these are other letters
# There these would read as "Ł5", "ŕ" for a word, "ăo", "ˇ" and "ń" before a vowel, which nobody writes.
_PROOFS = (*(f"£{digit}" for digit in range(10)), " à ", "ão", "¡", "ña", "ñe", "ño")
_MEND = "Save it as UTF-8: in Notepad, choose File, Save As, and UTF-8 under Encoding."


def decoded(data: bytes) -> str:
    """Raises ValueError, naming the line at fault."""
    marked = next((name for mark, name in _MARKS.items() if data.startswith(mark)), None) or _wide(data)
    try:
        text = data.decode(marked or "utf-8")
    except UnicodeDecodeError as error:
        # Some sound UTF-8 shows that the rest is damaged, or was added by another program.
        if marked or not data.decode(errors="ignore").isascii():
            line = data[: error.start].decode(marked or "utf-8", "replace").count("\n") + 1
            raise ValueError(f"line {line}: this is not {(marked or 'utf-8').upper()}. {_MEND}") from None
        text = _western(data)
    for sign in ("\0", "\x1b$"):  # the second begins Japanese in ISO-2022, which passes for ASCII
        if sign in text:
            line = text.count("\n", 0, text.index(sign)) + 1
            raise ValueError(f"line {line}: this is not text that can be read. {_MEND}")
    return text.lstrip("\ufeff")


def _wide(data: bytes) -> str | None:
    """UTF-16 without its mark shows only in Latin script, where every other byte is zero."""
    halves = {"utf-16-be": data[::2], "utf-16-le": data[1::2]}
    return next((name for name, half in halves.items() if half.count(0) > len(half) / 2), None)


def _western(data: bytes) -> str:
    """Windows-1252, where no other common encoding gives a likely reading."""
    text = data.decode("cp1252", "replace")
    at = min(next(_foreign(text), len(text)), next(_japanese(data), len(text)))
    if at < len(text):
        raise ValueError(
            f"line {len(data[: at + 1].splitlines())}: the file is not UTF-8, and this could be Windows-1252,"
            f" Windows-1250, Shift-JIS or another encoding, each with different letters. {_MEND}"
        )
    return text


def _foreign(text: str) -> Iterator[int]:
    """Where it may be in another alphabet."""
    certain = _SHARED + _WESTERN * any(proof in text for proof in _PROOFS)
    for at, character in enumerate(text):
        if character.isascii():
            continue
        by_a_number = any(map(str.isdecimal, text[max(at - 1, 0) : at + 3]))
        known = character in certain or (character in _BY_A_NUMBER and by_a_number)
        crowded = sum("¡" <= each <= "ÿ" for each in text[at : at + 3]) == 3  # as in Cyrillic or Chinese
        if crowded or not known:
            yield at


def _japanese(data: bytes) -> Iterator[int]:
    """Where it may be Shift-JIS. So may a curly apostrophe, but Japanese seldom joins on to a Latin word."""
    at, joined = 0, False
    with suppress(UnicodeError):
        for character in data.decode("shift_jis"):
            size = len(character.encode("shift_jis"))
            if size > 1 and not joined:
                yield at
            at, joined = at + size, character.isascii() and character.isalnum()
