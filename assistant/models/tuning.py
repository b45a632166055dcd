"""The adapter that teaches the default model Pipeup's own tasks. `teaching/` makes it.

It is an activated LoRA: llama.cpp applies it only from the mark onwards. So a prompt without it gets the
plain model, and both share one reading of the long instructions.
"""

from pathlib import Path

from assistant.models.request import ChatMessage

MODEL = "granite-3.3-2b-instruct"
ADAPTER = Path(__file__).with_suffix(".gguf")
MARK = "<|end_of_plugin|>"  # one token of Granite's that no prompt of ours has any other use for


def marked(messages: list[ChatMessage]) -> list[ChatMessage]:
    return [*messages[:-1], messages[-1] | {"content": messages[-1]["content"] + MARK}]
