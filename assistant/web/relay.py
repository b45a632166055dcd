"""Carries one call to the runner and its reply back, untouched. When either side hangs up, so does it."""

import socket
import threading
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, ExitStack, closing, suppress
from typing import Any
from urllib.parse import urlsplit
from wsgiref.types import StartResponse, WSGIEnvironment

import httpx2
from flask import Response
from werkzeug.http import is_hop_by_hop_header

from assistant.models.cancel import Cancel
from assistant.models.servers import Runner, connect
from assistant.web.exchanges import Reply
from assistant.web.guard import refusal

MOST_AT_ONCE = 100  # calls; each holds two threads and its request
_TIMEOUT = httpx2.Timeout(3600, connect=5)  # seconds; a client with less patience hangs up
_NOT_PASSED = ("date", "server", "set-cookie", "alt-svc", "strict-transport-security", "access-control-")

_Call = Callable[[], httpx2.Request]
_Witness = Callable[[], AbstractContextManager[Reply]]


class Refused(Exception):
    """With a status and a line for the caller, in place of the runner's reply."""


class Relay:
    def __init__(self, runner: Runner) -> None:
        # A connection for each call: hanging up is the only cancel that every runner understands.
        limits = httpx2.Limits(max_connections=None, max_keepalive_connections=0)
        self.client = connect(runner.url, limits=limits)
        self.places = threading.Semaphore(MOST_AT_ONCE)

    def response(self, call: _Call, witness: _Witness) -> Response:
        """Nothing is sent until the server asks for this response's body."""
        return _Relayed(self, call, witness)


class _Relayed(Response):
    """It writes, and does not yield, because Werkzeug may never close a generator whose client has gone."""

    def __init__(self, relay: Relay, call: _Call, witness: _Witness) -> None:
        super().__init__(iter(()), headers={"X-Accel-Buffering": "no"})  # or nginx would hold the stream back
        del self.headers["Content-Type"]
        self._relay, self._call, self._witness = relay, call, witness

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        def refuse(status: int, why: str) -> Iterable[bytes]:
            refused = refusal(status, why)
            refused.headers.update(self.headers)  # the guard's
            return refused(environ, start_response)

        if not self._relay.places.acquire(blocking=False):
            return refuse(429, f"Pipeup is passing on {MOST_AT_ONCE} calls already. Wait a moment.")
        with ExitStack() as stack:
            stack.callback(self._relay.places.release)
            reply = stack.enter_context(self._witness())
            gone = _watch(environ["werkzeug.socket"])
            try:
                last = self._carry(self._send(gone, stack), reply, start_response)
            except Refused as refused:
                reply.status, reply.error = refused.args
                return refuse(*refused.args)
            except (httpx2.HTTPError, OSError) as error:
                if gone.is_set() or isinstance(error, OSError):
                    reply.outcome = "hung up"
                else:
                    reply.error = "The runner stopped in the middle of its reply."
                raise ConnectionError from error  # with no closing chunk, half a reply cannot pass for all
            reply.outcome = "hung up" if gone.is_set() and not last else "answered"
        return [last]

    def _send(self, gone: Cancel, stack: ExitStack) -> httpx2.Response:
        """`gone` hangs up on the runner, even if it has sent nothing yet."""

        def trace(event: str, details: dict[str, Any]) -> None:
            if event.endswith("connect_tcp.complete"):
                stack.enter_context(gone.hanging_up(details["return_value"].get_extra_info("socket")))

        call = self._call()
        call.extensions = {"trace": trace, "timeout": _TIMEOUT.as_dict()}
        try:
            return stack.enter_context(closing(self._relay.client.send(call, stream=True)))
        except httpx2.HTTPError:
            if gone.is_set():
                raise
            place = urlsplit(str(call.url)).netloc
            raise Refused(
                502, f"Pipeup's runner at {place} did not answer. Check that it is running."
            ) from None

    def _carry(self, answer: httpx2.Response, reply: Reply, start_response: StartResponse) -> bytes:
        """Returns the piece that completes a body of known length, so that the record can go first."""
        reply.status, reply.encoding = answer.status_code, answer.headers.get("Content-Encoding", "")
        theirs = [(name.decode("latin-1"), value.decode("latin-1")) for name, value in answer.headers.raw]
        headers = [(name, value) for name, value in theirs if _passes(name) and name not in self.headers]
        write = start_response(f"{answer.status_code} {answer.reason_phrase}", [*headers, *self.headers])
        write(b"")
        for chunk in answer.iter_raw():
            reply.add(chunk)
            if str(reply.size) == answer.headers.get("Content-Length"):
                return chunk
            write(chunk)
        return b""


def _passes(header: str) -> bool:
    return not (is_hop_by_hop_header(header) or header.lower().startswith(_NOT_PASSED))


def _watch(caller: socket.socket) -> Cancel:
    """Set when the caller hangs up. Its request has been read, and a connection carries only one."""
    gone = Cancel()

    def wait() -> None:
        with suppress(OSError):  # closed at this end, once the reply is over
            while True:
                with suppress(TimeoutError):
                    if not caller.recv(4096):
                        break
        gone.set()

    with suppress(OSError):
        caller.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    threading.Thread(target=wait, name="proxy caller", daemon=True).start()
    return gone
