"""Runs the command that was given."""

import argparse
import json
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NoReturn

from assistant.cli import arguments, commands, doctor
from assistant.lab.replay import Replay
from assistant.lab.scenes import furnished, read_scene
from assistant.messages import Problem
from assistant.models import system
from assistant.record.home import Home
from assistant.requests.table import Action
from assistant.runtime.parts import Parts
from assistant.runtime.plugins import Plugins
from assistant.runtime.serving import serve
from assistant.settings import Settings, Sources
from assistant.text.terminal import Bars, warn


def _replay(chosen: Settings, path: Path, exits: ExitStack) -> int:
    scene = read_scene(path)
    folder = (
        chosen.home if "home" in chosen.model_fields_set else Path(exits.enter_context(TemporaryDirectory()))
    )
    home = exits.enter_context(Home(folder))
    if chosen.fresh:
        home.fresh()
    parts = Parts(chosen, Bars(), warn, exits)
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


def _evaluate(given: argparse.Namespace, parts: Parts) -> int:
    from assistant.lab.evaluation import battery, report
    from assistant.lab.evaluation.evaluate import evaluate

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
    parts = Parts(chosen, Bars(), warn, exits)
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
            return doctor.examine(chosen, Parts(chosen, doctor.no_downloads, warn, exits))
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
    return serve(sources, exits)


def _run(argv: Sequence[str] | None) -> int:
    try:
        with system.explained(), ExitStack() as exits:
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
