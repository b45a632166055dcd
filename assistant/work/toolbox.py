"""The tools that may be used now, what needs the user's yes, and the one way to run a call."""

import json
import threading
from collections.abc import Callable, Collection, Iterable, Mapping
from concurrent.futures import Future
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from jsonschema import Draft202012Validator
from jsonschema.validators import validator_for
from referencing import Registry

from assistant.messages import Problem
from assistant.work.abilities import BUILT_IN, CUT_SHORT, NO_WEB, Ability, missing
from assistant.work.calculator import CALCULATE
from assistant.work.files import Folder
from assistant.work.look import Eyes, looking
from assistant.work.shell import Shell
from assistant.work.steps import Call, Fields, Result, Tool

if TYPE_CHECKING:
    from assistant.models.chat import Chat

_LONGEST_RESULT = 20_000  # characters: more than a small model's whole context
_LONGEST_QUESTION = 20_000  # characters. It is never cut, since the user must see all that they agree to.
_MOST_ASKED = 100  # questions remembered while they wait for an answer
_GRACE = 2.0  # seconds in which a tool that has run out of time may say so itself


class Toolbox:
    """Any thread may use it."""

    def __init__(self, abilities: Iterable[Ability] = (), web: bool = False) -> None:
        self.web = web
        self.folder: Path | None = None  # for the page to show
        self.exits = ExitStack()  # what `close` undoes
        self.starting: list[threading.Event] = []  # each is set once its server has joined, or failed to
        self._abilities = {each.tool.name: each for each in (CALCULATE, *abilities)}
        self._asked: dict[str, str | None] = {}
        self._lock = threading.Lock()

    @property
    def tools(self) -> dict[str, Tool]:
        """Those usable now."""
        return {name: each.tool for name, each in self._abilities.items() if not self.why_not(name)}

    def why_not(self, name: str) -> str:
        """A sentence to speak, or nothing if the tool is usable."""
        if not (ability := self._abilities.get(name)):
            return missing(name)
        return NO_WEB if ability.online and not self.web else ability.why_not()

    def add(self, ability: Ability) -> None:
        name = ability.tool.name
        with self._lock:
            if name in self._abilities or name in BUILT_IN:
                raise Problem(f"There is already a tool named {name}.")
            self._abilities = self._abilities | {name: ability}  # a new one, so that readers need no lock

    def remove(self, name: str) -> None:
        with self._lock:
            self._abilities = {other: each for other, each in self._abilities.items() if other != name}

    def question(self, call: Call) -> str | None:
        """What the user must say yes to first. A call that is bound to fail needs nothing."""
        try:
            ability = self._checked(call)
            question = _question(ability.asks(call.arguments), ability.tool, call)
        except Exception:  # `use` meets it again, and reports it
            question = None
        with self._lock:
            self._asked = dict([*self._asked.items(), (repr(call), question)][-_MOST_ASKED:])
        return question

    def use(self, call: Call, allowed: bool = False) -> Result:
        """Blocks, for a limited time, and never raises."""
        try:
            ability = self._checked(call)
            own = ability.asks(call.arguments)
            question = _question(own, ability.tool, call)
            with self._lock:
                asked = self._asked.pop(repr(call), question)
            if question and not allowed:
                raise Problem("That needs your yes on the page, so I did not do it.")
            if question and question != asked:
                raise Problem("Something changed after I asked you, so I did not do it.")
            text = _within(ability.seconds + _GRACE, lambda: ability.run(call.arguments, bool(own)))
        except Problem as problem:
            return Result(False, str(problem))
        except TimeoutError:
            return Result(False, "That took too long, so I stopped waiting for it.")
        except PermissionError:
            return Result(False, "The system did not permit that.")
        except BaseException:  # a plugin's sys.exit() too. What it says may be outside content.
            return Result(False, f"The {call.tool.replace('_', ' ')} tool failed.")
        if len(text) > _LONGEST_RESULT:
            text = f"{text[:_LONGEST_RESULT]}\n{CUT_SHORT}"
        return Result(True, text.encode(errors="replace").decode(), ability.tool.outside)

    def wait(self) -> None:
        """Until the MCP servers have started or failed to. A virtual clock would not wait for them."""
        for started in self.starting:
            started.wait()

    def close(self) -> None:
        self.exits.close()

    def _checked(self, call: Call) -> Ability:
        if reason := self.why_not(call.tool):
            raise Problem(reason)
        ability = self._abilities[call.tool]
        schema = ability.tool.parameters
        # With an empty registry, a $ref in a server's schema cannot make it fetch anything.
        validator = validator_for(schema, Draft202012Validator)(schema, registry=Registry())
        if not validator.is_valid(call.arguments):
            raise Problem(f"I did not give the {call.tool.replace('_', ' ')} tool what it needs.")
        return ability


def _question(question: str | None, tool: Tool, call: Call) -> str | None:
    if not question and call.swayed and not tool.harmless:
        shown = json.dumps(call.arguments, ensure_ascii=False)
        question = f"Something I read may have suggested this. Use {call.tool} with these arguments?\n{shown}"
    if question and len(question) > _LONGEST_QUESTION:
        raise Problem("That is too long to show you for a yes, so I did not do it.")
    # Control and direction characters could make it read as something else.
    return question and "".join(c if c.isprintable() or c in "\n\t" else ascii(c)[1:-1] for c in question)


def _within(seconds: float, work: Callable[[], str]) -> str:
    """On a daemon thread, which unlike a pool's cannot hold up the exit if it never returns."""
    outcome: Future[str] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=run, name="tool", daemon=True).start()
    return outcome.result(seconds)


def open_toolbox(
    home: Path,
    *,
    folder: Path | None = None,
    web: bool = False,
    search_url: str | None = None,
    allow_hosts: Collection[str] = (),
    shell: bool = False,
    servers: Mapping[str, Fields] | None = None,
    chat: "Chat | None" = None,
    eyes: Eyes | None = None,
    notice: Callable[[str], None],
) -> Toolbox:
    """Returns at once: MCP servers join when they are ready. Raises Problem for a bad folder or URL."""
    from assistant.work.web import Web  # slow to import, and most commands need no toolbox

    abilities = [
        *(Folder(folder, home).abilities() if folder else ()),
        *Web(search_url, allow_hosts).abilities(),
    ]
    commands = Shell((folder or Path("~")).expanduser().resolve())
    if shell:
        abilities.append(commands.ability())
    if chat:
        abilities.append(looking(chat, eyes))
    toolbox = Toolbox(abilities, web)
    toolbox.folder = folder
    toolbox.exits.callback(commands.close)
    for name, config in (servers or {}).items():
        from assistant.work.mcp_tools import McpServer

        toolbox.exits.callback(McpServer(name, config, toolbox, home, notice).close)
    return toolbox
