"""Names the cause when this computer cannot run one of the models' runtimes."""

from collections.abc import Iterator
from contextlib import contextmanager

from assistant.messages import Problem

_NO_DLL = ("DLL load failed", "or one of its dependencies")  # Python's words on Windows
_VISUAL_CPP = "Windows lacks a library. Install the Microsoft Visual C++ Redistributable, and start again."
_ILLEGAL_INSTRUCTION = (-4, 0xC000001D)  # exit codes, on Unix and on Windows
_NO_AVX2 = "This processor lacks AVX2, which the built-in runner needs. Run Ollama or llama.cpp instead."


def advice(said: str, exit_code: int | None = None) -> str:
    """For what a runtime said as it failed, or "" if the computer is not the cause."""
    if any(words in said for words in _NO_DLL):
        return _VISUAL_CPP
    return _NO_AVX2 if exit_code in _ILLEGAL_INSTRUCTION else ""


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except (ImportError, OSError) as error:
        if mend := advice(str(error)):
            raise Problem(mend) from error
        raise
