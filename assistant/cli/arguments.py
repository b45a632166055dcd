"""The commands and their arguments. The flags that every command takes are the settings."""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NoReturn

from assistant import settings
from assistant.messages import Problem


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Problem(f"{message[0].upper()}{message[1:]}. See pipeup --help.")


def parse(argv: Sequence[str] | None) -> argparse.Namespace:
    about = "A desk companion that sees, listens, keeps thinking, and speaks up when it has a reason."
    parser = _Parser(prog="pipeup", description=about, allow_abbrev=False)
    settings.add_flags(parser)
    named = parser.add_subparsers(dest="command", title="commands (with none, it serves the page)")

    def command(name: str, does: str) -> Callable[..., object]:
        each = named.add_parser(name, help=does, description=does, allow_abbrev=False)
        settings.add_flags(each)
        return each.add_argument

    command("replay", "run a scene on a virtual clock")("scene", type=Path)
    command("doctor", "check models, runner and devices")
    command("remember", "add a .txt, .md or .jsonl file of notes to memory")("file", type=Path)
    command("verify", "check the record's hash chain")("record", type=Path, nargs="?")
    takes = command("recall", "search memory")
    takes("queries", nargs="+", metavar="QUERY")
    takes("--limit", type=int, default=10, help="memories for each query")
    takes("--json", action="store_true", help="print one JSON line for each query")
    takes = command("forget", "erase text from the record and the memory")
    takes("text")
    takes("--yes", action="store_true", help="do not ask first")
    takes = command("export", "save the record and a readable transcript")
    takes("--out", type=Path, help="the folder or file to write")
    takes("--transcript", action="store_true", help="only the transcript, on stdout unless --out is given")
    takes = command("index", "show the witness index")
    takes("--ask", action="store_true", help="first ask the model about its own past")
    takes("--json", action="store_true", help="print the measures as JSON")
    takes = command("eval", "measure what each mechanism does for a model")
    takes("tasks", type=Path, nargs="*", metavar="SCENE", help="scenes or folders, in place of the battery")
    takes("--quick", action="store_true", help="one task of each category, and no single switches")
    takes("--condition", action="append", default=[], help="only this one, such as bare; repeatable")
    takes("--rounds", type=int, default=1, help="plays of each task")
    takes("--out", type=Path, default=Path("pipeup-eval"), help="the folder to write to, and to resume from")
    takes("--json", action="store_true", help="print the results as JSON")
    takes("--judge-url", help="an OpenAI-compatible server with a second model, to judge")
    takes("--judge-model", help="that model's name")
    return parser.parse_args(argv)
