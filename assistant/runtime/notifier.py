"""Shows a line as a desktop notification."""

import asyncio
import html
import logging
import sys
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

from perception.lane import Lane

_PATIENCE = 10.0  # seconds


class Notifier:
    def __init__(self, name: str, notice: Callable[[str], None]) -> None:
        self._name, self._notice, self._lane = name, notice, Lane("notifier")
        self._runner = asyncio.Runner()  # the connection to the desktop belongs to one event loop
        logging.getLogger("desktop_notifier").setLevel(logging.ERROR)  # its warnings quote the line

    def __call__(self, text: str) -> None:
        """Never blocks."""
        self._lane(partial(self._show, text))

    def _show(self, text: str) -> None:
        try:
            shown = self._runner.run(asyncio.wait_for(self._send(text), _PATIENCE))
        except Exception:  # each system fails in its own way
            shown = False
        if not shown:
            self._notice("A desktop notification could not be shown, so keep a page open for reminders.")

    @cached_property
    def _desktop(self) -> Any:
        from desktop_notifier import DesktopNotifier

        return DesktopNotifier(self._name, app_icon=None)

    async def _send(self, text: str) -> bool:
        shown: list[bool] = []
        body = html.escape(text, quote=False) if sys.platform == "linux" else text  # its desktops read markup
        await self._desktop.send(self._name, body, on_dispatched=lambda: shown.append(True))
        return bool(shown)
