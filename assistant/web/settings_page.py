"""The settings that a page may change, and their routes. They are kept in the home's config.toml."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from flask import Blueprint, Flask, abort, request
from platformdirs import user_documents_path
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from assistant.messages import Problem
from assistant.models import ollama
from assistant.models.runners import DEFAULTS, Addresses
from assistant.models.servers import api_url, is_loopback
from assistant.record.files import explained
from assistant.settings import MODEL, Settings, Sources
from assistant.voice.voices import LANGUAGES, speaks
from assistant.web import model_list
from assistant.web.refusals import refuse_plainly

_MOST_BYTES = 10_000  # every setting at its longest, escaped
_AT_A_START = (*MODEL, "language", "no_camera", "folder")  # a change to these waits for a restart
_SHOWN = {*_AT_A_START, "off_record", "retention", "text_only"}


class _Changes(BaseModel):
    """All that a page can set, so never a program to run, a path, the address served on or the token."""

    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False, str_strip_whitespace=True)

    runner: str | None = Field(None, max_length=20)
    model: str | None = Field(None, max_length=200)
    model_url: str | None = Field(None, max_length=500)
    language: str | None = Field(None, max_length=20)
    retention: int | float | None = None
    no_camera: bool = False
    off_record: bool = False
    by_name: bool = False
    web: bool = False
    folder: bool = False  # whether to use the one folder on offer
    confirmed: bool = False


class _Unconfirmed(Problem):
    """The change erases something, or sends something away. The text says what."""


class SettingsPage:
    """`running` is what this start was made with. `retain` applies a retention period, and waits for it."""

    def __init__(
        self,
        sources: Sources,
        running: Settings,
        retain: Callable[[float | None], None],
        restart: Callable[[], None],
        addresses: Addresses = DEFAULTS,
        folder: Path | None = None,
    ) -> None:
        self._sources, self._running, self._retain, self._restart = sources, running, retain, restart
        self._addresses, self._folder = addresses, folder or user_documents_path() / "Pipeup"
        self._lock = threading.Lock()
        self._in_force = {name: getattr(running, name) for name in (*_AT_A_START, "retention")}

    def shown(self) -> dict[str, Any]:
        stored = self._sources.load()
        return {
            "values": stored.model_dump(mode="json", include=_SHOWN),
            "fixed": self._fixed(stored),
            "waiting": [name for name, value in self._in_force.items() if getattr(stored, name) != value],
            "languages": list(dict.fromkeys([*LANGUAGES, stored.language])),
            "folder": str(stored.folder or self._folder),
            "calendars": [_calendar_name(place) for place in self._running.calendar],
        }

    def models(self) -> list[model_list.Offer]:
        fixed = self._fixed(self._sources.load())
        if "model" in fixed:
            return []
        probes = "runner" not in fixed or self._running.runner == "auto"
        return [*(model_list.running(self._addresses) if probes else ()), *model_list.EMBEDDED]

    def change(self, raw: bytes) -> None:
        changes = _read(raw)
        confirmed = changes.pop("confirmed", False)
        with self._lock:
            stored = self._sources.load()
            fixed = self._fixed(stored)
            if "model" in changes and "runner" in fixed:
                changes.pop("runner", None)
            if taken := [name for name in changes if name in fixed]:
                raise Problem(f"That is set by {fixed[taken[0]]}. Start Pipeup without it to choose here.")
            if "folder" in changes:
                changes["folder"] = str(self._folder) if changes["folder"] else None
            if "language" in changes and not speaks(stored.voice, changes["language"] or "en"):
                changes["voice"] = None
            wanted = self._sources.load(changes)
            if changes.keys() & MODEL:
                _check_model(wanted)
            warnings = _warnings(stored, wanted)
            if "folder" in changes and stored.folder not in (None, self._folder):
                warnings.append(
                    f"This takes {stored.folder} out of config.toml, and a page cannot put it back."
                )
            if warnings and not confirmed:
                raise _Unconfirmed(" ".join(warnings))
            if changes.get("folder"):
                with explained(f"make {self._folder}"):
                    self._folder.mkdir(parents=True, exist_ok=True)
            self._sources.store(changes)
            if "retention" in changes:
                self._retain(wanted.retention)
                self._in_force["retention"] = wanted.retention

    def keep_voice(self, name: str) -> None:
        with self._lock:
            if "voice" not in self._sources.fixed and speaks(name, self._sources.load().language):
                self._sources.store({"voice": name})

    def restart(self) -> None:
        with self._lock:  # an erasure ends first
            self._sources.load()  # a file that was since spoilt by hand would stop the start
            self._restart()

    def _fixed(self, stored: Settings) -> dict[str, str]:
        """For each setting that a page cannot change for good, what sets it."""
        fixed = dict(self._sources.fixed)
        for name in (
            "initiative",
            "quiet_hours",
        ):  # a page keeps these in the memory, which the file overrides
            if getattr(stored, name) is not None:
                fixed.setdefault(name, "config.toml")
        by = fixed.get("model_url") or fixed.get("model")
        if by := by or (fixed.get("mock", "mock in config.toml") if stored.mock else None):
            fixed |= dict.fromkeys(MODEL, by)
        return fixed


def add_preferences(app: Flask, current: Callable[[], SettingsPage | None]) -> None:
    routes = Blueprint("settings", __name__, url_prefix="/settings")

    def settings_page() -> SettingsPage:
        if request.method == "POST" and not request.is_json:
            abort(415, "Send JSON, with Content-Type: application/json.")
        request.max_content_length = _MOST_BYTES
        return current() or abort(503, "Pipeup is still starting.")

    routes.add_url_rule("", "shown", lambda: settings_page().shown())
    routes.add_url_rule("/models", "models", lambda: settings_page().models())

    @routes.post("")
    def change() -> dict[str, Any]:
        try:
            settings_page().change(request.get_data())
        except _Unconfirmed as question:
            return {"confirm": str(question)}
        return settings_page().shown()

    @routes.post("/restart")
    def restart() -> dict[str, Any]:
        settings_page().restart()
        return {}

    refuse_plainly(routes)
    app.register_blueprint(routes)


def _read(raw: bytes) -> dict[str, Any]:
    """A value that is empty or false takes its key out of the file."""
    try:
        given = _Changes.model_validate_json(raw).model_dump(exclude_unset=True)
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        name = f"{first['loc'][0]!r:.60}" if first["loc"] else "That"
        if first["type"] == "extra_forbidden":
            raise Problem(f"{name} cannot be set from a page. Use config.toml.") from None
        raise Problem(f"{name} was refused: {first['msg']}.") from None
    return {name: None if value is False or value == "" else value for name, value in given.items()}


def _calendar_name(place: str) -> str:
    """An address opens the calendar to anyone who has it, so only its host is shown."""
    if "://" not in place:
        return f"{Path(place).name.partition('?')[0]:.40}"
    try:
        return f"From {urlsplit(place).hostname or 'an address'}"
    except ValueError:
        return "From an address"


def _check_model(wanted: Settings) -> None:
    if wanted.model_url:
        api_url(wanted.model_url, "The address")
    elif wanted.model not in (None, *(offer["model"] for offer in model_list.EMBEDDED)):
        raise Problem("Choose one of the models on offer, or give an address. Any other needs --model.")


def _warnings(stored: Settings, wanted: Settings) -> list[str]:
    warnings = []
    if wanted.model_url and (wanted.model_url, wanted.model) != (stored.model_url, stored.model):
        url = api_url(wanted.model_url, "The address")
        if not is_loopback(url) or ollama.sounds_remote(wanted.model or ""):
            place = "that model's provider" if is_loopback(url) else url.split("/")[2]
            warnings.append(
                f"Your conversation, with the memories that bear on it, will leave this computer for {place}."
            )
    if wanted.retention and wanted.retention < (stored.retention or float("inf")):
        days = f"{wanted.retention:g} day{'s' * (wanted.retention != 1)}"
        warnings.append(
            f"All talk, memories, dated notes and rules older than {days} will be erased, "
            "now and from now on. This cannot be undone."
        )
    return warnings
