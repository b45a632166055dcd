"""A runner's failures in plain words."""

import re
from urllib.parse import urlsplit

import openai

from assistant.messages import Problem
from assistant.models.request import TooLong
from assistant.models.servers import OWN_ADDRESS, Runner

DETAIL_CHARACTERS = 200  # enough of a server's own message to act on
_OVERFLOW = re.compile(
    r"exceed_context|context[ _](length|size|window)|maximum context|prompt is too long", re.I
)
_NAMES = {"ollama": "Ollama", "lmstudio": "LM Studio", "llama.cpp": "llama.cpp", "openai": "OpenAI"}


def down(runner: Runner) -> Problem:
    mend = "It is being started again." if runner.kind == "embedded" else "Check that it is running."
    return Problem(f"{_name(runner)} is not answering. {mend}")


def slow(runner: Runner, seconds: float) -> Problem:
    return Problem(
        f"{_name(runner)} sent nothing for {seconds:.0f} seconds. Close busy programs or use a smaller model."
    )


def broke_off(runner: Runner) -> Problem:
    restarts = runner.kind == "embedded"
    mend = (
        "It starts again by itself, so just ask again." if restarts else "If it happens again, check on it."
    )
    return Problem(f"{_name(runner)} stopped in the middle of its reply. {mend}")


def only_reasoned(runner: Runner) -> Problem:
    return Problem(
        f"{_name(runner)} gave no answer, because {runner.model} used all its room on reasoning. "
        "Switch its thinking off there, or choose a model that does not think first."
    )


def no_model(runner: Runner) -> Problem:
    wanted = f"no model called {runner.model}" if runner.model else "no chat model"
    return Problem(f"{_name(runner)} has {wanted}. Load one there, or check --model and --model-url.")


def refused(runner: Runner, error: openai.APIError) -> Problem:
    """For an error status, or an error sent in the middle of a stream."""
    name, status = _name(runner), getattr(error, "status_code", None)
    if status in (401, 403):
        variable = "OPENAI_API_KEY" if runner.kind == "openai" else "PIPEUP_MODEL_KEY"
        return Problem(f"{name} wants a valid key ({status}). Set {variable} and start again.")
    if status == 508:
        return Problem(OWN_ADDRESS)
    if status == 404:
        return no_model(runner)
    if status == 429 and "insufficient_quota" in str(error.body):
        return Problem(f"{name} says the account is out of credit (429). Check its billing.")
    if status == 429:
        return Problem(f"{name} is getting too many requests (429). Wait a moment.")
    if _OVERFLOW.search(str(error.body)):
        return TooLong(f"{name} cannot read that much at once. Send less, or give it a larger context.")
    if status == 503:
        return Problem(f"{name} is busy or still loading its model (503). Wait a moment.")
    said = str(
        error.body.get("message", error.body) if isinstance(error.body, dict) else error.body or status
    )
    said = re.sub(r"\bsk-\S+", "[key]", said.replace(runner.key, "[key]") if runner.key else said)
    return Problem(f"{name} failed: {' '.join(said.split())[:DETAIL_CHARACTERS].rstrip('.')}. Check its log.")


def _name(runner: Runner) -> str:
    if runner.kind == "embedded":
        return "The language model"
    return f"{_NAMES.get(runner.kind, 'The model server')} at {urlsplit(runner.url).netloc}"
