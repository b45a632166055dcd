"""Every setting, once. A flag overrides a PIPEUP_* variable, which overrides a key in config.toml."""

import argparse
import difflib
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args, get_origin

import tomlkit
from platformdirs import user_data_path
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from assistant.messages import Problem
from assistant.record.files import explained, save

Mechanism = Literal[
    "account", "attention", "checks", "drives", "follow-ups", "initiative", "memory", "mood", "prediction",
    "reflection", "requests", "rules", "sleep", "tools",
]  # fmt: skip
MODEL = ("runner", "model", "model_url")  # together they choose the language model
_Given = dict[str, tuple[Any, str]]  # each value, with where it came from
_WANTED = {
    "language": "Give a code such as en or de",
    "quiet_hours": "Give two times, as in 22:00-08:00",
    "allow_origin": "Give one site with no path, as in https://notes.example.org",
    "public_url": "Give an address with no path, as in https://pipeup.example.org",
}
_REPEATABLE = ("off", "allow_origin", "calendar")
_PLACE = r"(\[[0-9a-f:.]+\]|[a-z0-9._-]+)(:\d{1,5})?"
_MOST_CONFIG_BYTES = 1_000_000
_CONFIG_ONLY = ("shell", "mcpServers")  # they run programs, so no flag or inherited variable may set them


def _listed(value: Any) -> Any:
    return [name.strip() for name in value.split(",") if name.strip()] if isinstance(value, str) else value


def _one_or_more(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _origin(value: Any) -> Any:
    """As a browser writes it."""
    if not isinstance(value, str):
        return value
    value = value.strip().lower().rstrip("/")
    return value.removesuffix(":443" if value.startswith("https:") else ":80")


_Origin = Annotated[str, Field(pattern=rf"^[a-z][a-z0-9+.-]*://{_PLACE}$"), BeforeValidator(_origin)]
_WebOrigin = Annotated[str, Field(pattern=rf"^https?://{_PLACE}$"), BeforeValidator(_origin)]


class _McpServer(BaseModel):
    """In the shape other clients use. Keys that only they know are ignored."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    command: str | None = None
    args: list[str] = []
    env: dict[str, str] = {}
    cwd: str | None = None
    url: str | None = Field(None, pattern="^https?://")
    headers: dict[str, str] = {}
    type: str | None = None
    disabled: bool = False

    @model_validator(mode="after")
    def _reached_one_way(self) -> Self:
        if bool(self.command) == bool(self.url):
            raise ValueError("give either a command or a url")
        return self


class Settings(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", coerce_numbers_to_str=True, str_strip_whitespace=True
    )

    home: Path = Field(
        user_data_path("pipeup", appauthor=False),
        description="the folder for the record, the memory and config.toml, which cannot itself set this",
    )
    host: str = Field("127.0.0.1", description="address to serve on; beyond loopback it needs --token")
    port: int = Field(8711, ge=0, le=65535, description="port to serve on; 0 picks a free one")
    token: str | None = Field(None, description="a secret that every request must carry")
    public_url: _WebOrigin | None = Field(
        None, description="the address at which a reverse proxy serves it; needs --token"
    )
    allow_origin: Annotated[list[_Origin], BeforeValidator(_listed)] = Field(
        [], description="a site whose pages may use the proxy; repeatable"
    )
    depth: Literal["full", "light"] = Field(
        "full", description="light only records the proxy's exchanges, with no waking and no memory"
    )
    no_inject: bool = Field(False, description="do not tell the model that a proxied exchange is recorded")
    no_browser: bool = Field(False, description="do not open the page")
    text_only: bool = Field(False, description="load no hearing, voice or sight")
    no_camera: bool = Field(False, description="load no sight")
    model: str | None = Field(None, description="a server's model, a GGUF file, a hub repository or a folder")
    model_url: str | None = Field(None, description="an OpenAI-compatible server to use")
    runner: Literal["auto", "embedded"] = Field("auto", description="auto looks for a running server first")
    mock: bool = Field(False, description="use a scripted stand-in for the language model")
    language: str = Field(
        "en", pattern=r"^[a-z]{2,3}$", description="the language of hearing, answers and the default voice"
    )
    whisper: str | None = Field(
        None,
        description="hear with this size of Whisper (tiny, base, small), or a CTranslate2 model's folder",
    )
    voice: str | None = Field(
        None, description="a Piper voice id or .onnx file, or gtts (sends text to Google)"
    )
    audio: Literal["page", "system"] = Field(
        "page", description="system uses the computer's default microphone and speakers, even with no page"
    )
    camera: str | None = Field(
        None, description="a camera's index or a video file that loops, in place of the page's camera"
    )
    name: str = Field("Pipeup", min_length=2, max_length=40, description="what it is called")
    by_name: bool = Field(False, description="answer speech only when named, or in an ongoing exchange")
    fresh: bool = Field(
        False, description="begin a new record and memory, and keep the old ones in the home's lives folder"
    )
    off_record: bool = Field(False, description="start off the record")
    retention: float | None = Field(
        None,
        gt=0,
        le=36_500,
        description="forget what is older than this many days, including rules and dated notes",
    )
    idle: float = Field(300, gt=0, description="seconds with nothing said or changed before it sleeps")
    rest: float = Field(120, ge=0, description="seconds that it then rests before any remark of its own")
    identified: bool = Field(
        False, description="let it revise its self-description while awake, and not only in dreams"
    )
    reflect: bool = Field(False, description="tell the model to reflect before each answer, which is slower")
    initiative: float | None = Field(
        None, ge=0, le=1, description="set the page's slider, from 0 (only when asked) to 1 (chatty)"
    )
    quiet_hours: str | None = Field(
        None,
        pattern=r"^(([01]?\d|2[0-3]):[0-5]\d ?- ?([01]?\d|2[0-3]):[0-5]\d)?$",
        description="when it does not speak first, as in 22:00-08:00",
    )
    calendar: Annotated[list[str], BeforeValidator(_one_or_more)] = Field(
        [], repr=False, description="an .ics file or address to read your day from; repeatable"
    )
    no_notifications: bool = Field(False, description="give no desktop notifications while no page is open")
    folder: Path | None = Field(None, description="the one folder in which it may read and write files")
    web: bool = Field(False, description="let it search, fetch and reach MCP servers that have a url")
    search_url: str | None = Field(
        None,
        description="a SearXNG /search address with JSON on, or a Wikipedia's /w/rest.php/v1/search/page",
    )
    allow_hosts: Annotated[list[str], BeforeValidator(_listed)] = Field(
        [], description="private hosts that it may fetch from, on any port, with commas between"
    )
    tool_calls: Literal["auto", "native", "routed"] = Field(
        "auto", description="native lets the model call tools itself; auto does where it was trained to"
    )
    shell: bool = Field(False, strict=True, description="let it run shell commands")
    mcpServers: dict[str, _McpServer] = Field({}, repr=False, description="the MCP servers to use")
    off: Annotated[list[Mechanism], BeforeValidator(_listed)] = Field(
        [], description=f"switch a mechanism off ({', '.join(get_args(Mechanism))}); repeatable"
    )

    @property
    def servers(self) -> dict[str, dict[str, Any]]:
        """The MCP servers to start."""
        return {name: each.model_dump() for name, each in self.mcpServers.items() if not each.disabled}


_FLAGGED = {name: field for name, field in Settings.model_fields.items() if name not in _CONFIG_ONLY}


def add_flags(parser: argparse.ArgumentParser) -> None:
    for name, field in _FLAGGED.items():
        action = "store_true" if field.annotation is bool else "append" if name in _REPEATABLE else "store"
        parser.add_argument(_flag(name), action=action, default=argparse.SUPPRESS, help=field.description)


def manual() -> str:
    """The table in docs/settings.md."""
    lines = ["| Setting | What it is for |", "|---|---|"]
    for name, field in Settings.model_fields.items():
        shown = f"`{_flag(name)}`" if name in _FLAGGED else f"`{name}`, only in `config.toml`"
        about = str(field.description)
        if get_origin(field.annotation) is Literal:
            shown = f"`{_flag(name)} " + r"\|".join(get_args(field.annotation)) + "`"
        if field.default and name != "home":  # which differs from one computer to the next
            about += f" (default `{field.default}`)"
        lines.append(f"| {shown} | {about} |")
    return "\n".join(lines)


class Sources:
    """Where the settings come from. Only the file can change while Pipeup runs."""

    def __init__(self, flags: Mapping[str, Any], environ: Mapping[str, str]) -> None:
        self._given: _Given = {}
        for name in _FLAGGED:
            if flags.get(name) is not None:
                self._given[name] = flags[name], _flag(name)
            elif value := environ.get(f"PIPEUP_{name.upper()}"):
                self._given[name] = value, f"PIPEUP_{name.upper()}"
        self.fixed = {name: source for name, (_, source) in self._given.items()}
        home = self._given["home"][0] if "home" in self._given else Settings.model_fields["home"].default
        self._config = Path(home).expanduser() / "config.toml"

    def load(self, changes: Mapping[str, Any] | None = None) -> Settings:
        """As they are, or as they would be after `store`."""
        given, config = dict(self._given), self._config
        stored = _read(config) | dict(changes or {})
        passed_over = self._passed_over({key.replace("-", "_"): value for key, value in stored.items()})
        for key, value in stored.items():
            if (name := key.replace("-", "_")) == passed_over:
                continue
            if changes and name in changes:
                if changes[name] is not None:
                    given.setdefault(name, (changes[name], name))
            else:
                given.setdefault(name, (value, f"{key} in {config}"))
        return _validated(given, config)

    def store(self, changes: Mapping[str, Any]) -> None:
        """None removes a key. The rest of the file stays as its owner wrote it."""
        self.load(changes)
        with explained(f"save {self._config}"):
            config = self._config.resolve()  # a link to it stays a link
            text = config.read_bytes().decode("utf-8-sig") if config.exists() else ""
            document = tomlkit.parse(text)
            for name, value in changes.items():
                key = next((key for key in document if key.replace("-", "_") == name), name)
                if value is None:
                    document.pop(key, None)
                else:
                    document[key] = value
            save(config, tomlkit.dumps(document).encode())

    def _passed_over(self, stored: Mapping[str, Any]) -> str | None:
        """The file's key, if any, that belongs to another runner than a flag or variable asks for."""
        url, model = (self._given.get(name, (None,))[0] for name in ("model_url", "model"))
        if url and (stored.get("runner") == "embedded" or stored.get("model_url", url) != url):
            return "model"
        return "model_url" if str(model).lower().endswith(".gguf") else None


def _validated(given: _Given, config: Path) -> Settings:
    values = {name: value for name, (value, _) in given.items()}
    try:
        return Settings.model_validate(values | ({"home": config.parent} if "home" in values else {}))
    except ValidationError as invalid:
        error = invalid.errors()[0]
        name = str(error["loc"][0])
        if name == "mcpServers" and len(error["loc"]) > 1:  # the value is not quoted, since it may hold a key
            place, mend = ".".join(map(str, error["loc"])), error["msg"].removeprefix("Value error, ")
            raise Problem(f"{place} in {config} is wrong: {mend}.") from None
        if error["type"] == "extra_forbidden":
            near = difflib.get_close_matches(name.lower(), Settings.model_fields, 1)
            mend = f"Did you mean {near[0]}?" if near else "See pipeup --help."
            raise Problem(f"{given[name][1]} is not a setting. {mend}") from None
        wanted = _WANTED.get(name, error["msg"])
        raise Problem(f"{given[name][1]} cannot be {error['input']!r:.60}. {wanted}.") from None


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _read(config: Path) -> dict[str, Any]:
    try:
        if config.stat().st_size > _MOST_CONFIG_BYTES:
            raise Problem(f"{config} is larger than 1 MB, which no list of settings is.")
        return tomllib.loads(config.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return {}
    except UnicodeDecodeError:
        raise Problem(f"{config} is not UTF-8 text. Save it as UTF-8.") from None
    except (OSError, tomllib.TOMLDecodeError, RecursionError) as error:
        raise Problem(f"Cannot read {config}: {getattr(error, 'strerror', None) or error}.") from None
