"""A reminder or a warning goes to the desktop while no page is open, and a warning also during a meeting."""

from collections import deque
from collections.abc import Sequence

from assistant.initiative.mind import Mind
from assistant.initiative.reasons import Source

_GRACE = 15.0  # seconds without a page, since one may only be reloading or about to open
_MOST_KEPT = 200


class Unattended:
    def __init__(self, mind: Mind, sources: Sequence[Source]) -> None:
        self._mind, self._sources = mind, sources
        self._sent: deque[str] = deque(maxlen=_MOST_KEPT)

    def tick(self) -> None:
        """Nobody may have seen a notification, so its urge stands, and is spoken if a page opens in time."""
        mind, state = self._mind, self._mind.state
        no_page = not state.audience and state.now - state.audience_since >= _GRACE
        if not (no_page or state.in_meeting):
            return
        for urge in (urge for source in self._sources for urge in source() if urge.key not in self._sent):
            if (urge.reason == "reminder" and no_page) or (urge.reason == "event" and not mind.hushed):
                self._sent.append(urge.key)
                # The desktop keeps its notifications, where nothing could erase them.
                mind.send(
                    "notify", text="Open the page to see what is due." if mind.life.off_record else urge.line
                )
