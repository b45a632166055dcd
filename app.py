"""The command line, and the only place that builds real parts."""

# ruff: noqa: E402
import os
import signal

# The imports take a second, and Ctrl-C in the midst of them would print a traceback.
_ON_CTRL_C = signal.signal(signal.SIGINT, lambda *_: os._exit(130))
# NumPy's matrices here are small, and its spare threads would spin on cores that the models need.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import argparse
import gc
import json
import sys
import threading
import webbrowser
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing, suppress
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, NoReturn

from assistant import arguments, commands, doctor
from assistant.agency.look import Eyes
from assistant.agency.toolbox import Toolbox, open_toolbox
from assistant.evaluation.replay import Replay
from assistant.evaluation.scenes import furnished, read_scene
from assistant.life import Life
from assistant.live import Live, Restart, wall
from assistant.loop import Options
from assistant.memory.recollection import Embed
from assistant.messages import Problem
from assistant.models.downloads import Progress
from assistant.models.mock import Mock
from assistant.plugins import Plugins
from assistant.requests.table import Action
from assistant.safety.crisis import Crises
from assistant.settings import Settings, Sources
from assistant.terminal import Bars, warn
from assistant.understanding import plans
from assistant.voice.voices import GTTS_NOTICE, Voice, load_voice, voice_names
from assistant.web.exchanges import Exchanges
from assistant.web.preferences import Preferences
from assistant.web.proxy import Proxy
from assistant.web.server import Server
from assistant.witness.home import Home
from assistant.workers import Model
from perception.lane import Lane
from perception.percepts import Clock, Post

if TYPE_CHECKING:
    from assistant.models.chat import Chat
    from perception.hearing import Hearing
    from perception.sight import Sight

__all__ = ["main"]

signal.signal(signal.SIGINT, _ON_CTRL_C)


class _Parts:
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
        )
        prime = None
        if runner is None:
            embedded = Embedded(chosen.model, self._progress, self._notice)
            self._exits.callback(embedded.close)
            runner, prime = embedded.runner, embedded.prime
        chat = self._chat = Chat(runner, chosen.tool_calls, prime)
        # Words that may not become a turn, and answers to them, are not sent to another computer.
        drafts = runner.local and chosen.voice != "gtts"
        shown = {
            "name": runner.model or runner.url,
            "runner": runner.kind,
            "local": runner.local,
            "mock": False,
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

        from assistant.models.weights import cores
        from assistant.models.whisper import whisper_model
        from perception.hearing import Hearing
        from perception.transcriber import Transcriber
        from perception.vad import Vad

        folder = whisper_model(self._chosen.whisper, self._progress)
        try:
            return Hearing(Vad(), Transcriber(folder, self._chosen.language, cores()), clock, post)
        except ValueError as error:
            raise Problem(str(error)) from None

    def sight(self, post: Post) -> "Sight":
        if self._chosen.text_only or self._chosen.no_camera:
            raise Problem("Video needs sight, which --text-only and --no-camera switch off.")

        from assistant.models.faces import expression_model
        from perception.faces import Faces
        from perception.sight import Sight

        return Sight(Faces(expression_model(self._progress)), post)

    def voice(self, name: str | None) -> Voice:
        return load_voice(name, self._chosen.language, self._progress)


def _serve(sources: Sources, exits: ExitStack) -> int:
    """Starts again, in this process and at the same address, whenever a page asks."""
    chosen = sources.load()
    home = exits.enter_context(Home(chosen.home))
    live = Live()
    # A plugin's threads cannot be stopped, so they are started once and follow whichever `live` is current.
    plugins = Plugins(lambda: live.clock(), lambda each: live.post(each), lambda text: live.notice(text))
    observers = cache(plugins.start)
    switches = {"by_name": chosen.by_name, "off_record": chosen.off_record}
    # What a flag or variable asked for must load. What a page can change must leave that page up.
    vital = set(sources.fixed)
    if chosen.no_browser:
        vital |= {"model", "folder"}  # nobody may be looking, and a supervisor needs the exit
    while True:
        with suppress(Restart), ExitStack() as closers:
            for name, value in switches.items():
                live.choose(name, value)
            server = _open_page(live, sources, chosen, home, closers)
            parts = _Parts(chosen, live.progress, live.notice, closers)
            jobs = [partial(_add_model, live, parts, chosen, vital, plugins)]
            jobs += [partial(_add_life, live, parts, chosen, home, server, closers)]
            if not chosen.text_only:
                jobs += [partial(_add_sound, live, parts, chosen, vital)]
            if not (chosen.text_only or chosen.no_camera):
                jobs += [partial(_add_sight, live, parts, chosen)]
            live.prepare(jobs)
            server.relay(parts.proxy(live.exchanges(wakes=chosen.depth == "full")))
            live.observers += observers()
            print(f"Ready: {server.url}", flush=True)
            live.run()
        status = live.room.overview()
        switches = {name: status[name] for name in ("by_name", "off_record", "paused", "silent")}
        kept = chosen.model_dump(include={"home", "host", "token", "public_url", "allow_origin"})
        kept |= {"port": server.port, "fresh": False, "no_browser": True}
        kept |= {"web": live.toolbox.web} if status["ready"] else {}
        chosen, live, vital = sources.load().model_copy(update=kept), Live(), set()
        del server, parts, jobs
        gc.collect()  # the old models go before the new ones come


def _open_page(live: Live, sources: Sources, chosen: Settings, home: Home, exits: ExitStack) -> Server:
    audio = "off" if chosen.text_only else chosen.audio
    camera = "off" if chosen.text_only or chosen.no_camera else "page" if chosen.camera is None else "system"
    live.room.set_status(name=chosen.name, audio=audio, camera=camera)
    live.retain(chosen.retention)
    server = Server(live.room, chosen.host, chosen.port, chosen.token, chosen.public_url, chosen.allow_origin)
    exits.callback(server.close)
    exits.callback(live.close)
    preferences = Preferences(sources, chosen, live.retain, live.restart)
    live.keep_voice = preferences.keep_voice
    server.offer(preferences)
    if chosen.fresh:
        home.fresh()
    server.start()
    warn(f"Starting at {server.url}")
    if not chosen.no_browser:
        threading.Thread(target=webbrowser.open, args=[server.link], daemon=True).start()
    return server


def _add_model(live: Live, parts: _Parts, chosen: Settings, vital: set[str], plugins: Plugins) -> None:
    with live.stuck_without("its model", unless=vital & {"model", "model_url"}):
        live.use_model(*parts.model())
    with live.stuck_without("its folder", unless=vital & {"folder", "search_url"} or not chosen.folder):
        live.toolbox = parts.toolbox(chosen.home, live.senses)
    plugins.add_tools(live.toolbox.add)
    plugins.add_actions(live.actions.append)


def _add_life(
    live: Live, parts: _Parts, chosen: Settings, home: Home, server: Server, exits: ExitStack
) -> None:
    life = Life(home, parts.embedder(), wall, Lane("memory"), "memory" not in chosen.off, chosen.identified)
    exits.enter_context(closing(life))
    Crises(life.embed)  # the first is slow to make, so it is made while the model loads
    if life.embed:
        plans.warm(life.embed)
    live.use_life(life)
    server.inspect(live.controls)


def _add_sound(live: Live, parts: _Parts, chosen: Settings, vital: set[str]) -> None:
    from perception.ears import Ears

    for name in dict.fromkeys([chosen.voice, None]):  # the language's own voice stands in
        with live.doing_without(f"the voice {name}" if name else "a voice", unless="voice" in vital):
            live.use_voice(parts.voice(name), voice_names(chosen.language), parts.voice)
            if name == "gtts":
                live.notice(GTTS_NOTICE)
            break
    with live.doing_without("hearing", unless=vital & {"whisper", "language"}):
        live.senses.ears = Ears(parts.hearing(live.clock, live.post), live.clock, Lane("ears"))
    if chosen.audio == "system":
        from assistant.voice.speaker import Speaker
        from perception.microphone import Microphone

        with live.doing_without("the system's speaker"):
            live.use_speaker(Speaker(live.clock, live.post))
        if not live.senses.add(Microphone(live.senses.hear, live.notice)) and not live.has_speaker:
            live.room.set_status(audio="page")


def _add_sight(live: Live, parts: _Parts, chosen: Settings) -> None:
    from perception.camera import Camera

    with live.doing_without("sight"):
        live.senses.sight = parts.sight(live.post)

    def lost(why: str) -> None:
        live.notice(why)
        live.senses.blind()

    sight, source = live.senses.sight, chosen.camera
    if not sight or (
        source is not None and not live.senses.add(Camera(source, live.clock, sight.look, lost))
    ):
        live.room.set_status(camera="off")


def _replay(chosen: Settings, path: Path, exits: ExitStack) -> int:
    scene = read_scene(path)
    folder = (
        chosen.home if "home" in chosen.model_fields_set else Path(exits.enter_context(TemporaryDirectory()))
    )
    home = exits.enter_context(Home(folder))
    if chosen.fresh:
        home.fresh()
    parts = _Parts(chosen, Bars(), warn, exits)
    model, options, _ = parts.model()
    toolbox = parts.toolbox(home.path, folder=exits.enter_context(furnished(scene)))
    # On a virtual clock the first turn comes at once, so every tool must be there before it.
    plugins, actions = Plugins(lambda: 0.0, lambda _: None, warn), list[Action]()
    for loading in plugins.add_tools(toolbox.add) + plugins.add_actions(actions.append):
        loading.join()
    toolbox.wait()
    Replay(
        scene,
        model,
        parts,
        options,
        home,
        lambda event: print(json.dumps(event), flush=True),
        toolbox,
        actions,
    ).run()
    return 0


def _evaluate(given: argparse.Namespace, parts: _Parts) -> int:
    from assistant.evaluation import battery, report
    from assistant.evaluation.evaluate import evaluate

    tasks = battery.read_tasks(given.tasks, given.quick)
    conditions = battery.conditions(given.condition, given.quick)
    if given.judge_model and not given.judge_url:
        raise Problem("--judge-model needs --judge-url.")
    judge = parts.judge(given.judge_url, given.judge_model) if given.judge_url else None
    model, options, shown = parts.model()
    name = str(shown["name"])
    if judge and judge[1] == name:
        warn(f"The judge is {name} too, and a model tends to favour its own words.")
    results = evaluate(tasks, conditions, (model, name), parts, options, given.out, given.rounds, judge)
    print(json.dumps(results) if given.json else report.tables(results))
    warn(f"The report is {given.out / 'report.html'}")
    return 0


def _command(given: argparse.Namespace, sources: Sources, exits: ExitStack) -> int:
    chosen = sources.load()
    parts = _Parts(chosen, Bars(), warn, exits)
    embedder = parts.embedder
    match given.command:
        case "replay":
            return _replay(chosen, given.scene, exits)
        case "eval":
            return _evaluate(given, parts)
        case "index":
            model = (lambda: parts.model()[0]) if given.ask else None
            return commands.index(chosen.home, given.json, model, embedder, "memory" not in chosen.off)
        case "doctor":
            return doctor.examine(chosen, _Parts(chosen, doctor.no_downloads, warn, exits))
        case "remember":
            return commands.remember(chosen.home, given.file, embedder)
        case "recall":
            return commands.recall(chosen.home, given.queries, given.limit, given.json, embedder)
        case "forget":
            return commands.forget(chosen.home, given.text, given.yes)
        case "export":
            return commands.export(chosen.home, given.out, given.transcript, chosen.name)
        case "verify":
            return commands.verify(chosen.home, given.record)
    return _serve(sources, exits)


def _run(argv: Sequence[str] | None) -> int:
    try:
        with ExitStack() as exits:
            given = arguments.parse(argv)
            return _command(given, Sources(vars(given), os.environ), exits)
    except Problem as problem:
        warn(f"pipeup: {problem}")
        return 2
    except BrokenPipeError:  # whoever was reading the events has seen enough
        return 1
    except KeyboardInterrupt:
        return 130


def main(argv: Sequence[str] | None = None) -> NoReturn:
    """Runs the command line, and ends the process."""
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    status = _run(argv)
    with suppress(OSError):
        sys.stdout.flush()
    os._exit(status)  # model runtimes may be mid-call on other threads, and would hang or crash a tidy exit


if __name__ == "__main__":
    main()
