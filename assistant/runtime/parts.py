"""The only place that builds real models, senses and tools."""

import os
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from assistant.conversation.workers import Model
from assistant.loop import Options
from assistant.memory.recollection import Embed
from assistant.messages import Problem
from assistant.models.downloads import Progress, cache_dir
from assistant.models.mock import Mock
from assistant.settings import Settings
from assistant.voice.voices import Voice, load_voice
from assistant.web.exchanges import Exchanges
from assistant.web.proxy import Proxy
from assistant.work.look import Eyes
from assistant.work.toolbox import Toolbox, open_toolbox
from perception.percepts import Clock, Post

if TYPE_CHECKING:
    from assistant.models.chat import Chat
    from perception.hearing import Hearing
    from perception.sight import Sight


class Parts:
    """Builds each part on demand, so that nothing is imported, fetched or loaded that a run does not use."""

    def __init__(
        self, chosen: Settings, progress: Progress, notice: Callable[[str], None], exits: ExitStack
    ) -> None:
        self._chosen, self._progress, self._notice, self._exits = chosen, progress, notice, exits
        self._chat: Chat | None = None

    def model(self) -> tuple[Model, Options, dict[str, object]]:
        """The language model, the loop's options to suit it, and what the page says about it."""
        chosen = self._chosen
        options = partial(
            Options,
            chosen.name,
            chosen.language,
            idle=chosen.idle,
            rest=chosen.rest,
            identified=chosen.identified,
            by_name=chosen.by_name,
            initiative=chosen.initiative,
            quiet_hours=chosen.quiet_hours,
            off=frozenset(chosen.off),
            reflect=chosen.reflect,
            calendars=tuple(chosen.calendar),
        )
        if chosen.mock:
            return (
                Mock(),
                options(),
                {"name": "Scripted stand-in", "runner": "mock", "local": True, "mock": True},
            )

        from assistant.models.chat import Chat
        from assistant.models.embedded import Embedded
        from assistant.models.runners import find_runner

        runner = find_runner(
            model=chosen.model,
            model_url=chosen.model_url,
            runner=chosen.runner,
            environ=os.environ,
            progress=self._progress,
            notice=self._notice,
            port=chosen.port,
            remembered=cache_dir() / "ollama-model.txt",
        )
        prepare = None
        if runner is None:
            embedded = Embedded(chosen.model, self._progress, self._notice)
            self._exits.callback(embedded.close)
            runner, prepare = embedded.runner, embedded.prepare
        chat = self._chat = Chat(runner, chosen.tool_calls, prepare, self._progress)
        # Words that may not become a turn, and answers to them, are not sent to another computer.
        drafts = runner.local and chosen.voice != "gtts"
        shown = {
            "name": runner.model or runner.url,
            "runner": runner.kind,
            "local": runner.local,
            "mock": False,
            "automatic": not (chosen.model or chosen.model_url),
        }
        suited = partial(
            options,
            drafts=drafts,
            steerable=chat.caches,
            reads_ahead=chat.caches and runner.local,
            calls_tools=chat.calls_tools,
        )
        return chat, suited(runner.context), shown

    def judge(self, url: str, model: str | None) -> tuple[Model, str]:
        from assistant.models.chat import Chat
        from assistant.models.runners import find_judge

        runner = find_judge(url, model, os.environ)
        return Chat(runner), runner.model or runner.url

    def toolbox(self, home: Path, eyes: Eyes | None = None, folder: Path | None = None) -> Toolbox:
        """After `model`, which it looks with."""
        chosen = self._chosen
        toolbox = open_toolbox(
            home,
            folder=folder or chosen.folder,
            web=chosen.web,
            search_url=chosen.search_url,
            allow_hosts=chosen.allow_hosts,
            shell=chosen.shell,
            servers=chosen.servers,
            chat=self._chat,
            eyes=eyes,
            notice=self._notice,
        )
        return self._exits.enter_context(closing(toolbox))

    def proxy(self, exchanges: Exchanges) -> Proxy:
        """After `model`, whose runner it shares."""
        chosen, chat = self._chosen, self._chat
        return Proxy((lambda: chat.runner) if chat else None, exchanges, chosen.token, not chosen.no_inject)

    def embedder(self) -> Embed | None:
        if self._chosen.mock:
            return None

        from assistant.models.embedder import Embedder

        try:
            return Embedder(self._progress)
        except Problem as problem:
            self._notice(f"Memories and crises will be recognised by their words alone. {problem}")
            return None

    def hearing(self, clock: Clock, post: Post) -> "Hearing":
        if self._chosen.text_only:
            raise Problem("Audio needs hearing, which --text-only switches off.")

        from assistant.models import listening
        from perception.hearing import Hearing
        from perception.vad import Vad

        reader = listening.reader(self._chosen.whisper, self._chosen.language, self._progress, self._notice)
        return Hearing(Vad(), reader, clock, post, listening.intonation(self._progress, self._notice))

    def sight(self, post: Post) -> "Sight":
        if self._chosen.text_only or self._chosen.no_camera:
            raise Problem("Video needs sight, which --text-only and --no-camera switch off.")

        from assistant.models.wheels import expression_model
        from perception.faces import Faces
        from perception.sight import Sight

        return Sight(Faces(expression_model(self._progress)), post)

    def voice(self, name: str | None) -> Voice:
        return load_voice(name, self._chosen.language, self._progress)
