"""The form of a short question to the model: a task, some worked examples, and the case."""

from collections.abc import Mapping

from assistant.models.request import Request


def request(task: str, examples: Mapping[str, str], case: str, tokens: int, grammar: str = "") -> Request:
    """Only the last message varies, so the rest may be saved. It must never quote the user."""
    messages = [{"role": "system", "content": task}]
    for asked, answer in examples.items():
        messages += [{"role": "user", "content": asked}, {"role": "assistant", "content": answer}]
    messages.append({"role": "user", "content": case})
    return Request(
        messages, tokens, temperature=0, background=True, grammar=grammar, examples=len(messages) - 1
    )
