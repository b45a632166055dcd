"""The `/ws` route: a WebSocket made safe to share between threads, joined to the room."""

import contextlib
import socket
import threading

from flask import Flask, request
from flask_sock import Sock
from simple_websocket import ConnectionClosed
from simple_websocket import Server as WebSocket
from wsproto.utilities import LocalProtocolError

from assistant.messages import Problem
from assistant.web.client import Client
from assistant.web.incoming import MAX_MESSAGE_BYTES
from assistant.web.room import Room
from assistant.web.visit import Visit

_RECHECK_SECONDS = 1.0  # `receive` can miss the wake-up of a connection that closes itself
_TRY_AGAIN_LATER = 1013  # a WebSocket close code


class _Wire:
    """The socket as the library sees it. Its reader answers pings while our writer is mid-message."""

    def __init__(self, connection: socket.socket) -> None:
        connection.settimeout(None)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        self._connection = connection
        self._writing = threading.Lock()
        self.recv = connection.recv

    def sendall(self, data: bytes) -> None:
        with self._writing:
            self._connection.sendall(data)

    send = sendall  # older simple-websocket calls `send` and ignores a short write

    def close(self) -> None:
        """Also keeps Werkzeug from following the last frame with an HTTP response."""
        with contextlib.suppress(OSError):
            self._connection.shutdown(socket.SHUT_RDWR)


def add_socket(app: Flask, room: Room) -> None:
    app.config["SOCK_SERVER_OPTIONS"] = {"max_message_size": MAX_MESSAGE_BYTES, "receive_bytes": 65_536}

    @app.before_request
    def prepare() -> tuple[str, int] | None:
        if request.endpoint != "ws":
            return None
        if request.headers.get("Sec-WebSocket-Version") != "13" or "Sec-WebSocket-Key" not in request.headers:
            return "This is not a WebSocket handshake of version 13.\n", 400
        request.environ["werkzeug.socket"] = _Wire(request.environ["werkzeug.socket"])
        # Compressing sound costs CPU for nothing, and lets a small message swell past the size limit.
        request.environ.pop("HTTP_SEC_WEBSOCKET_EXTENSIONS", None)
        return None

    Sock(app).route("/ws", endpoint="ws")(lambda ws: _serve(ws, room))


def _serve(ws: WebSocket, room: Room) -> None:
    def write(line: str) -> None:
        try:
            ws.send(line)
        except (ConnectionClosed, LocalProtocolError) as error:
            raise ConnectionError from error

    client = Client(write, hang_up=ws.sock.close)
    with contextlib.ExitStack() as cleanup:
        cleanup.callback(client.close)
        try:
            room.join(client)
        except Problem as problem:
            ws.close(_TRY_AGAIN_LATER, str(problem))
            return
        cleanup.callback(room.leave, client)
        cleanup.callback(ws.thread.join, _RECHECK_SECONDS)  # it may still be answering a goodbye
        visit = Visit(room, client)
        while True:
            if (raw := ws.receive(_RECHECK_SECONDS)) is not None:
                visit.take(raw)
