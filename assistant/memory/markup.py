"""A block of HTML in a Markdown file, as the Markdown that it shows."""

from html.parser import HTMLParser

_UNSEEN = ("script", "style")
_LINES = ("p", "div", "br", "li", "tr", "dt", "dd", "blockquote", "pre", "h1", "h2", "h3", "h4", "h5", "h6")
_HEADING = "\n\n###### "  # the lowest, so that a summary stands under the file's own headings


def without_tags(html: str) -> str:
    """The summary of a `<details>` becomes a heading, which an empty one ends."""
    reader = _Reader()
    reader.feed(html)
    reader.close()
    return "".join(reader.parts)


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._unseen = self._summary = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._unseen = tag in _UNSEEN
        if tag == "summary":
            self._summary = True
            self.parts.append(_HEADING)
        elif "@" in tag or ":" in tag:  # an address in angle brackets
            self.parts.append(self.get_starttag_text() or "")
        elif tag in _LINES and not self._summary:
            self.parts.append("\n\n")

    def handle_endtag(self, tag: str) -> None:
        self._unseen = False
        self._summary &= tag not in ("summary", "details")
        if tag == "details":
            self.parts.append(f"{_HEADING}\n\n")
        elif tag in ("td", "th"):
            self.parts.append(" ")
        elif tag in ("summary", *_LINES) and not self._summary:
            self.parts.append("\n\n")

    def handle_data(self, data: str) -> None:
        if not self._unseen:
            self.parts.append(data.replace("\n", " ") if self._summary else data)
