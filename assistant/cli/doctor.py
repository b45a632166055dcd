"""`pipeup doctor`: tries each part for real, and says how to mend what fails."""

import shutil
import socket
from collections.abc import Callable
from typing import Protocol

from assistant.conversation.workers import Model
from assistant.lab.replay import Parts as Senses
from assistant.loop import Options
from assistant.messages import Problem
from assistant.models import system
from assistant.models.cancel import Cancel
from assistant.models.request import Request
from assistant.settings import Settings
from assistant.voice.voices import GTTS_NOTICE, Voice

_DRIVER_TOOLS = {"nvidia-smi": "NVIDIA", "amd-smi": "AMD", "rocm-smi": "AMD"}


class Parts(Senses, Protocol):
    def model(self) -> tuple[Model, Options, dict[str, object]]: ...

    def voice(self, name: str | None) -> Voice: ...


class _NotFetched(BaseException):
    """Not an Exception, so that it passes through the downloaders' own error handling."""


def no_downloads(what: str, done: int, total: int) -> None:
    """A progress callback that stops a download as it begins: a check should not fetch gigabytes."""
    raise _NotFetched


def examine(chosen: Settings, parts: Parts) -> int:
    """Prints a line for each check, and returns 1 if any failed."""
    checks: dict[str, Callable[[], str]] = {
        "Port": lambda: _port(chosen),
        "Language model": lambda: _model(parts),
    }
    if not chosen.text_only:
        checks["Hearing"] = lambda: _hearing(parts)
        checks["Voice"] = lambda: _voice(chosen, parts)
        checks["Microphone"] = lambda: _device(chosen, "input")
        checks["Speaker"] = lambda: _device(chosen, "output")
    if not (chosen.text_only or chosen.no_camera):
        checks["Sight"] = lambda: _sight(parts)
        checks["Camera"] = lambda: _camera(chosen)
    failed = False
    for name, check in checks.items():
        try:
            with system.explained():
                verdict, detail = "ok", check()
        except _NotFetched:
            verdict, detail = "later", "Not downloaded yet. Start pipeup once while online."
        except (Problem, OSError) as problem:
            verdict, detail, failed = "FAIL", str(problem), True
        print(f"{verdict:6}{name}: {detail}", flush=True)
    return int(failed)


def _port(chosen: Settings) -> str:
    try:
        family = socket.AF_INET6 if ":" in chosen.host else socket.AF_INET
        socket.create_server((chosen.host, chosen.port), family=family).close()
    except OSError:
        raise Problem(
            f"Cannot listen on {chosen.host} port {chosen.port}. Unless Pipeup is running, change --port."
        ) from None
    return f"{chosen.port} is free."


def _model(parts: Parts) -> str:
    model, _, shown = parts.model()
    reply = "".join(
        model.stream(Request([{"role": "user", "content": "Say hello."}], max_tokens=8), Cancel())
    )
    if not reply.strip():
        raise Problem(f"{shown['name']} answered with nothing. Choose another --model.")
    where = "this" if shown["local"] else "another"
    advice = _unused_graphics() if shown["runner"] == "embedded" else ""
    return f"{shown['name']} answers ({shown['runner']}, on {where} computer).{advice}"


def _unused_graphics() -> str:
    """A card is known by the tool that comes with its driver."""
    import xllamacpp

    maker = next((maker for tool, maker in _DRIVER_TOOLS.items() if shutil.which(tool)), None)
    if not maker or any(device["type"].name.endswith("GPU") for device in xllamacpp.get_device_info()):
        return ""
    return (
        f" Your {maker} graphics card is going unused, because the built-in runner is for the processor. "
        "For much quicker answers, run Ollama or LM Studio, and start Pipeup without --runner embedded."
    )


def _hearing(parts: Parts) -> str:
    parts.hearing(lambda: 0.0, lambda _: None)
    return "The models for hearing load."


def _voice(chosen: Settings, parts: Parts) -> str:
    voice = parts.voice(chosen.voice)
    if chosen.voice == "gtts":
        return f"Not tried. {GTTS_NOTICE}"
    if not voice.speak("One, two.")[0]:
        raise Problem(f"{voice.name} made no sound. Choose another --voice.")
    return f"{voice.name} speaks."


def _device(chosen: Settings, kind: str) -> str:
    from perception.devices import describe

    if chosen.audio == "page":
        return "The page's, which asks for permission when you press Start."
    return describe("input" if kind == "input" else "output")


def _sight(parts: Parts) -> str:
    parts.sight(lambda _: None)
    return "The face finder and the expression model load."


def _camera(chosen: Settings) -> str:
    from perception.camera import Camera

    if chosen.camera is None:
        return "The page's, which asks for permission when you press Start."
    camera = Camera(chosen.camera, lambda: 0.0, lambda frame, at: None, lambda why: None)
    camera.start()
    camera.close()
    return f"{chosen.camera} gives frames."
