"""The form of a short question to the model: a task, some worked examples, and the case."""

from collections.abc import Mapping

from assistant.models.request import Request


def request(task: str, examples: Mapping[str, str], case: str, tokens: int, grammar: str = "") -> Request:
    """Only the last message varies, so a runner that caches reads the rest once."""
    messages = [{"role": "system", "content": task}]
    for asked, answer in examples.items():
        messages += [{"role": "user", "content": asked}, {"role": "assistant", "content": answer}]
    messages.append({"role": "user", "content": case})
    return Request(messages, tokens, temperature=0, background=True, grammar=grammar)
