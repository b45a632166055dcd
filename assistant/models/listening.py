"""Chooses and loads the models that hearing needs."""

from collections.abc import Callable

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
            return moonshine.Moonshine(fetch(moonshine.REPOSITORY, moonshine.FILES, progress), cores())
        except Problem as problem:  # a computer that is offline may have Whisper from an earlier release
            notice(f"Hearing with Whisper, which is slower. {problem}")
    folder = whisper_model(whisper or "base", progress)
    try:
        return Transcriber(folder, language, cores())
    except ValueError as error:
        raise Problem(str(error)) from None


def intonation(progress: Progress, notice: Callable[[str], None]) -> Intonation | None:
    try:
        return Intonation(unpacked(SMART_TURN, progress))
    except Problem as problem:
        notice(f"The end of a turn will be judged by its words alone, which takes longer. {problem}")
        return None
