"""The adapter, in the embedded runner with the default model."""

from contextlib import closing
from dataclasses import replace

import httpx2
import pytest

from assistant.models.chat import Cancel, Chat
from assistant.models.embedded import Embedded
from assistant.models.servers import CONVERSATION_SLOT
from assistant.models.weights import SMALL
from assistant.remembering import extracting

pytestmark = pytest.mark.real

PASSING = "just grabbing a sandwich before i go in"


def test_it_changes_only_a_marked_call_and_costs_no_other_its_cache():
    with closing(Embedded(SMALL, lambda *_: None, lambda _: None)) as embedded:
        runner = embedded.runner
        chat = Chat(runner, prepare=embedded.prepare)

        def facts(tuned):
            return "".join(chat.stream(replace(extracting.request(PASSING, ""), tuned=tuned), Cancel()))

        def tokens_read():
            body = {"prompt": "A line of talk. " * 10, "n_predict": 1, "id_slot": CONVERSATION_SLOT}
            url, key = (
                f"{runner.url.removesuffix('/v1')}/completion",
                {"Authorization": f"Bearer {runner.key}"},
            )
            return httpx2.post(url, json=body, headers=key, timeout=60, trust_env=False).json()["timings"][
                "prompt_n"
            ]

        plain = facts(tuned=False)
        assert tokens_read() > 40
        assert facts(tuned=True) == "None" != plain
        assert facts(tuned=False) == plain
        assert tokens_read() == 1
