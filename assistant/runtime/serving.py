"""`pipeup` itself: opens the page, loads the parts side by side, and runs the loop."""

import gc
import threading
import webbrowser
from contextlib import ExitStack, closing, suppress
from functools import cache, partial

from assistant.life.life import Life
from assistant.record.home import Home
from assistant.requests.intents import Intents, crisis_check
from assistant.requests.recalling import Recalling
from assistant.runtime.live import Live, Restart, wall
from assistant.runtime.notifier import Notifier
from assistant.runtime.parts import Parts
from assistant.runtime.plugins import Plugins
from assistant.settings import Settings, Sources
from assistant.text.terminal import warn
from assistant.voice.voices import GTTS_NOTICE, voice_names
from assistant.web.server import Server
from assistant.web.settings_page import SettingsPage
from perception.lane import Lane


def serve(sources: Sources, exits: ExitStack) -> int:
    """Starts again, in this process and at the same address, whenever a page asks."""
    chosen = sources.load()
    home = exits.enter_context(Home(chosen.home))
    live = Live()
    # A plugin's threads cannot be stopped, so they are started once and follow whichever `live` is current.
    plugins = Plugins(lambda: live.clock(), lambda each: live.post(each), lambda text: live.notice(text))
    observers = cache(plugins.start)
    switches = {"by_name": chosen.by_name, "off_record": chosen.off_record}
    # What a flag or variable asked for must load. What a page can change must leave that page up.
    required = set(sources.fixed)
    if chosen.no_browser:
        required |= {"model", "folder"}  # nobody may be looking, and a supervisor needs the exit
    while True:
        with suppress(Restart), ExitStack() as closers:
            for name, value in switches.items():
                live.choose(name, value)
            settings_page = SettingsPage(sources, chosen, live.retain, live.restart)
            server = _open_page(live, settings_page, chosen, home, closers)
            parts = Parts(chosen, live.progress, live.notice, closers)
            jobs = [partial(_add_model, live, parts, chosen, required, plugins)]
            jobs += [partial(_add_life, live, parts, chosen, home, server, closers)]
            if not chosen.text_only:
                jobs += [partial(_add_sound, live, parts, chosen, required, settings_page)]
            if not (chosen.text_only or chosen.no_camera):
                jobs += [partial(_add_sight, live, parts, chosen)]
            if not chosen.no_notifications:
                live.notify = Notifier(chosen.name, live.notice)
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
        chosen, live, required = sources.load().model_copy(update=kept), Live(), set()
        del server, settings_page, parts, jobs
        gc.collect()  # the old models go before the new ones come


def _open_page(
    live: Live, settings_page: SettingsPage, chosen: Settings, home: Home, exits: ExitStack
) -> Server:
    audio = "off" if chosen.text_only else chosen.audio
    camera = "off" if chosen.text_only or chosen.no_camera else "page" if chosen.camera is None else "system"
    live.room.set_status(name=chosen.name, audio=audio, camera=camera)
    live.retain(chosen.retention)
    server = Server(live.room, chosen.host, chosen.port, chosen.token, chosen.public_url, chosen.allow_origin)
    exits.callback(server.close)
    exits.callback(live.close)
    server.offer(settings_page)
    if chosen.fresh:
        home.fresh()
    server.start()
    warn(f"Starting at {server.url}")
    if not chosen.no_browser:
        threading.Thread(target=webbrowser.open, args=[server.link], daemon=True).start()
    return server


def _add_model(live: Live, parts: Parts, chosen: Settings, required: set[str], plugins: Plugins) -> None:
    with live.stuck_without("its model", unless=required & {"model", "model_url"}):
        live.use_model(*parts.model())
    with live.stuck_without("its folder", unless=required & {"folder", "search_url"} or not chosen.folder):
        live.toolbox = parts.toolbox(chosen.home, live.senses)
    plugins.add_tools(live.toolbox.add)
    plugins.add_actions(live.actions.append)


def _add_life(
    live: Live, parts: Parts, chosen: Settings, home: Home, server: Server, exits: ExitStack
) -> None:
    life = Life(home, parts.embedder(), wall, Lane("memory"), "memory" not in chosen.off, chosen.identified)
    exits.enter_context(closing(life))
    # These are slow to make the first time, so they are made while the model loads.
    crisis_check(life.embed)
    Recalling(life)
    Intents(life.embed)
    live.use_life(life)
    server.inspect(live.controls)


def _add_sound(live: Live, parts: Parts, chosen: Settings, required: set[str], page: SettingsPage) -> None:
    from perception.ears import Ears

    for name in dict.fromkeys([chosen.voice, None]):  # the language's own voice stands in
        with live.doing_without(f"the voice {name}" if name else "a voice", unless="voice" in required):
            live.use_voice(parts.voice(name), voice_names(chosen.language), parts.voice, page.keep_voice)
            if name == "gtts":
                live.notice(GTTS_NOTICE)
            break
    with live.doing_without("hearing", unless=required & {"whisper", "language"}):
        live.senses.ears = Ears(parts.hearing(live.clock, live.post), live.clock, Lane("ears"))
    if chosen.audio == "system":
        from assistant.voice.speaker import Speaker
        from perception.microphone import Microphone

        with live.doing_without("the system's speaker"):
            live.use_speaker(Speaker(live.clock, live.post))
        microphone = Microphone(live.senses.hear, lambda why: live.senses.lose("microphone", why))
        if not live.senses.add(microphone, "microphone") and not live.has_speaker:
            live.room.set_status(audio="page")


def _add_sight(live: Live, parts: Parts, chosen: Settings) -> None:
    from perception.camera import Camera

    with live.doing_without("sight"):
        live.senses.sight = parts.sight(live.post)

    def lost(why: str) -> None:
        live.senses.lose("camera", why)
        live.senses.blind()

    sight, source = live.senses.sight, chosen.camera
    if not sight or (
        source is not None and not live.senses.add(Camera(source, live.clock, sight.look, lost), "camera")
    ):
        live.room.set_status(camera="off")
