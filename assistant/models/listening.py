"""Chooses and loads the models that hearing needs."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from assistant.messages import Problem
from assistant.models.downloads import Progress, fetch
from assistant.models.weights import cores
from assistant.models.wheels import SMART_TURN, unpacked
from assistant.models.whisper import whisper_model
from perception import moonshine
from perception.hearing import Reader
from perception.intonation import Intonation
from perception.transcriber import Transcriber


def reader(whisper: str | None, language: str, progress: Progress, notice: Callable[[str], None]) -> Reader:
    """Moonshine knows only English. `whisper` is a size or a folder, if the user gave one."""
    if whisper is None and language == "en":
        try:
            with _loading(folder := fetch(moonshine.REPOSITORY, moonshine.FILES, progress)):
                return moonshine.Moonshine(folder, cores())
        except Problem as problem:  # a computer that is offline may have Whisper from an earlier release
            notice(f"Hearing with Whisper, which is slower. {problem}")
    folder = whisper_model(whisper or "base", progress)
    try:
        return Transcriber(folder, language, cores())
    except ValueError as error:
        raise Problem(str(error)) from None


def intonation(progress: Progress, notice: Callable[[str], None]) -> Intonation | None:
    try:
        with _loading(file := unpacked(SMART_TURN, progress)):
            return Intonation(file)
    except Problem as problem:
        notice(f"The end of a turn will be judged by its words alone, which takes longer. {problem}")
        return None


@contextmanager
def _loading(path: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # ONNX Runtime's and the tokenizer's errors share no narrower base
        raise Problem(f"{path} is damaged. Delete it to fetch it again.") from error
