"""One streamed call through the `openai` client, which another thread can hang up."""

import queue
import socket
import threading
from collections.abc import Callable, Generator
from contextlib import ExitStack
from contextvars import ContextVar
from typing import Any

import httpx2
import openai

from assistant.models.cancel import Cancel
from assistant.models.servers import Runner, connect

CONNECT_SECONDS = 5
_PLAIN_HEADERS = {"host", "accept", "content-type", "content-length", "user-agent", "authorization", "via"}
_on_socket: ContextVar[Callable[[socket.socket], None]] = ContextVar("on_socket")


def open_client(runner: Runner) -> openai.OpenAI:
    """A client that never retries, and that tells `interruptible` of each socket it opens."""

    def prepare(request: httpx2.Request) -> None:
        on_connecting(request, lambda connection: _on_socket.get()(connection))
        if runner.kind != "openai":  # the client adds account details that it finds in the environment
            for name in set(request.headers) - _PLAIN_HEADERS:
                del request.headers[name]
            request.headers["authorization"] = f"Bearer {runner.key or 'none'}"

    # A connection for each call: hanging up is the only cancel that every runner understands.
    limits = httpx2.Limits(max_keepalive_connections=0)
    return openai.OpenAI(
        base_url=runner.url,
        api_key=runner.key or "none",
        max_retries=0,
        timeout=httpx2.Timeout(None, connect=CONNECT_SECONDS),  # `interruptible` times the rest
        http_client=connect(runner.url, limits=limits, event_hooks={"request": [prepare]}),
    )


def interruptible(texts: Generator[str], cancel: Cancel, patience: float) -> Generator[str]:
    """Reads `texts` on a thread of its own, so that no wait can outlast `cancel`.

    Empty texts are signs of life and are not passed on. After `patience` seconds without any text it
    raises TimeoutError. However it ends, the connection is hung up, which frees the runner.
    """
    inbox: queue.SimpleQueue[str | Exception | None] = queue.SimpleQueue()
    over = Cancel()

    def read() -> None:
        with ExitStack() as stack:
            _on_socket.set(lambda connection: stack.enter_context(over.hanging_up(connection)))
            try:
                for text in texts:
                    inbox.put(text)
            except Exception as error:
                inbox.put(error)
        inbox.put(None)

    def stop() -> None:
        inbox.put(None)
        over.set()

    if cancel.is_set():
        return
    threading.Thread(target=read, name="model call", daemon=True).start()
    try:
        with cancel.calling(stop):
            while (item := inbox.get(timeout=patience)) is not None and not cancel.is_set():
                if isinstance(item, Exception):
                    raise item
                if item:
                    yield item
    except queue.Empty:
        raise TimeoutError from None
    finally:
        over.set()


def on_connecting(request: httpx2.Request, then: Callable[[socket.socket], object]) -> None:
    """Has `then` told of the socket, if this request opens one."""

    def trace(event: str, details: dict[str, Any]) -> None:
        if event.endswith("connect_tcp.complete"):
            then(details["return_value"].get_extra_info("socket"))

    request.extensions["trace"] = trace
