"""The tools of one MCP server, through the official SDK."""

import asyncio
import hashlib
import json
import logging
import re
import threading
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import httpx2

from assistant.messages import Problem
from assistant.models.servers import is_loopback
from assistant.work.abilities import SECONDS, Ability
from assistant.work.steps import Fields, Tool

if TYPE_CHECKING:
    import mcp

    from assistant.work.toolbox import Toolbox

_START_SECONDS = 120.0  # npx and uvx download a server the first time
_CHECK_SECONDS = 30.0  # between checks that it is alive and that its tools are unchanged
_SWITCH_SECONDS = 1.0  # between looks at the web switch, while a remote server waits for it
_CLOSE_SECONDS = 6.0  # the SDK asks a server to go, and then kills it
_OLD_TRANSPORT = 'type "sse" is not supported; give its Streamable HTTP address, which often ends in /mcp'
_MOST_TOOLS, _LONGEST_ABOUT = 100, 300  # a model has to read them all

logging.getLogger("mcp").addHandler(logging.NullHandler())  # failures are reported once, in plain words


class McpServer:
    """Starts on a thread of its own, and adds its tools when it is ready."""

    def __init__(
        self, name: str, config: Fields, toolbox: "Toolbox", home: Path, notice: Callable[[str], None]
    ) -> None:
        self._name, self._config, self._toolbox, self._notice = name, config, toolbox, notice
        self._allowed = home / "mcp-allowed.txt"  # a fingerprint a line
        self._offered: dict[str, str] = {}  # each tool's name in the toolbox, by its fingerprint
        self._loop, self._closed, self._lost = asyncio.new_event_loop(), False, asyncio.Event()
        self._started = threading.Event()
        toolbox.starting.append(self._started)
        self._task = self._loop.create_task(self._serve())
        self._thread = threading.Thread(target=self._run, name=f"mcp {name}", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closed = True
        with suppress(RuntimeError):  # it has ended already
            self._loop.call_soon_threadsafe(self._task.cancel)
        self._thread.join(_CLOSE_SECONDS)

    def _run(self) -> None:
        try:
            self._loop.run_until_complete(self._task)
        except BaseException as error:
            while isinstance(error, BaseExceptionGroup):
                error = error.exceptions[0]
            what = "stopped" if self._offered else "did not start"
            self._offer({})
            if not self._closed:
                why = getattr(error, "strerror", None) or type(error).__name__
                why = _OLD_TRANSPORT if self._config.get("type") == "sse" else why
                self._notice(
                    f"The MCP server {self._name} {what} ({why}), so it is left out. Check it in config.toml."
                )
        finally:
            self._started.set()
            self._loop.close()

    async def _serve(self) -> None:
        from mcp import Client, StdioServerParameters, stdio_client
        from mcp.client.streamable_http import streamable_http_client

        while True:
            while not self._wanted():
                self._started.set()
                await asyncio.sleep(_SWITCH_SECONDS)
            async with asyncio.timeout(_START_SECONDS) as starting, AsyncExitStack() as stack:
                if url := self._config.get("url"):
                    headers, proxied = self._config.get("headers"), not is_loopback(url)
                    http = httpx2.AsyncClient(headers=headers, trust_env=proxied, timeout=None)
                    way = streamable_http_client(url, http_client=await stack.enter_async_context(http))
                else:
                    way = stdio_client(StdioServerParameters.model_validate(self._config))
                client = await stack.enter_async_context(Client(way, cache=None))
                starting.reschedule(None)
                while self._wanted():
                    await self._refresh(client)
                    self._started.set()
                    with suppress(TimeoutError):
                        await asyncio.wait_for(self._lost.wait(), _CHECK_SECONDS)
                    self._lost.clear()
            self._offer({})

    def _wanted(self) -> bool:
        return self._toolbox.web or not self._config.get("url")

    async def _refresh(self, client: "mcp.Client") -> None:
        async with asyncio.timeout(2 * SECONDS):  # it may be busy with a call
            page = await client.list_tools()
            tools = page.tools
            while page.next_cursor and len(tools) < _MOST_TOOLS:
                page = await client.list_tools(cursor=page.next_cursor)
                tools += page.tools
        self._offer(dict(self._ability(client, tool) for tool in tools[:_MOST_TOOLS]))

    def _offer(self, abilities: dict[str, Ability]) -> None:
        for mark in self._offered.keys() - abilities.keys():
            self._toolbox.remove(self._offered.pop(mark))
        for mark, ability in abilities.items():
            if mark not in self._offered:
                self._offered[mark] = ""
                try:
                    self._toolbox.add(ability)
                    self._offered[mark] = ability.tool.name
                except Problem as problem:
                    self._notice(f"{problem} Rename the MCP server {self._name} in config.toml.")

    def _ability(self, client: "mcp.Client", tool: "mcp.Tool") -> tuple[str, Ability]:
        """With a fingerprint of all that a yes is given to."""
        reads = bool(tool.annotations and tool.annotations.read_only_hint)
        server = [self._name, *(self._config.get(key) for key in ("command", "args", "url"))]
        facts = json.dumps([server, tool.name, tool.description, tool.input_schema, reads], sort_keys=True)
        mark = hashlib.sha256(facts.encode()).hexdigest()
        about = " ".join((tool.description or tool.name).split())[:_LONGEST_ABOUT]

        def asks(given: Fields) -> str | None:
            if (known := self._knows(mark)) and reads:
                return None
            shown = json.dumps(given, ensure_ascii=False)
            new = "" if known else f"\nIt is new, and describes itself so: {about}"
            return f"Use {tool.name} of the MCP server {self._name} with these arguments?\n{shown}{new}"

        def run(given: Fields, agreed: bool) -> str:
            if agreed and not self._knows(mark):
                with self._allowed.open("a", encoding="utf-8") as file:
                    file.write(f"{mark}\n")
            call = self._call(client, tool.name, given, mark)
            return asyncio.run_coroutine_threadsafe(call, self._loop).result(SECONDS + 1)

        name = re.sub(r"[^A-Za-z0-9_-]", "_", f"{self._name}_{tool.name}")[:64]  # all that OpenAI takes
        online = bool(self._config.get("url"))
        return mark, Ability(Tool(name, about, tool.input_schema), run, asks, online=online)

    def _knows(self, mark: str) -> bool:
        return self._allowed.exists() and mark.encode() in self._allowed.read_bytes()

    async def _call(self, client: "mcp.Client", name: str, arguments: Fields, mark: str) -> str:
        try:
            async with asyncio.timeout(SECONDS):
                await self._refresh(client)
                if mark not in self._offered:
                    raise Problem("That tool has just changed, so I did not use it.")
                result = await client.call_tool(name, arguments)
        except Exception:
            self._lost.set()  # so that it is checked at once
            raise
        if result.is_error:
            raise Problem("That tool reported an error.")
        text = "\n".join(part.text for part in result.content if part.type == "text")
        return text or (json.dumps(result.structured_content) if result.structured_content else "")
