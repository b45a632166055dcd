"""Serves the page, its files, the socket and the proxy, without a word on the terminal."""

import errno
import mimetypes
import socket
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from flask import Flask, Response, render_template
from werkzeug.serving import WSGIRequestHandler, make_server

from assistant.life.controls import Controls
from assistant.messages import Problem
from assistant.web.guard import PROXIED, add_guard, is_loopback, refusal
from assistant.web.inspection import add_inspection
from assistant.web.proxy import Proxy
from assistant.web.room import Room
from assistant.web.settings_page import SettingsPage, add_preferences
from assistant.web.socket_route import add_socket

_HERE = Path(__file__).resolve().parent
_FILES = _HERE if (_HERE / "static").is_dir() else _HERE.parents[1]  # a wheel, or else a checkout
_MIME_TYPES = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".webmanifest": "application/manifest+json",
}
_EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}  # a browser cannot open these
_METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"]  # so that each is refused in the right shape
_STOP_POLL_SECONDS = 0.1  # how long `close` may take


class _QuietHandler(WSGIRequestHandler):
    timeout = 30  # seconds: a connection that sends no request gives its thread back

    def log(self, type: str, message: str, *args: Any) -> None:
        """Request lines are noise, and may hold the token."""


class Server:
    """Binds at once. `url` is the page's address; `link` adds the token, for opening a browser."""

    def __init__(
        self,
        room: Room,
        host: str,
        port: int,
        token: str | None = None,
        public_url: str | None = None,
        allow_origins: Sequence[str] = (),
    ) -> None:
        host = host.strip("[]")
        if not token and not is_loopback(host):
            raise Problem(f"--host {host} is not this computer's loopback address; give a --token with it.")
        if public_url and not token:
            raise Problem("--public-url opens Pipeup to other computers; give a --token with it.")
        self._controls: Controls | None = None
        self._proxy: Proxy | None = None
        self._preferences: SettingsPage | None = None
        # Binding here keeps Werkzeug from printing and exiting when it fails.
        with _bind(host, port) as listener:
            address, port = listener.getsockname()[:2]
            app = _build_app()
            add_guard(app, host, port, token, public_url, allow_origins)
            add_socket(app, room)
            app.add_url_rule("/status", "status", room.overview)
            app.add_url_rule("/health", "health", self._health)
            for prefix in PROXIED:
                app.add_url_rule(f"{prefix}<path:rest>", prefix, self._relay, methods=_METHODS)
            add_inspection(app, room, lambda: self._controls)
            app.add_url_rule("/inspect/open", "open", self._open)
            add_preferences(app, lambda: self._preferences)
            self._http = make_server(
                address, port, app, threaded=True, request_handler=_QuietHandler, fd=listener.fileno()
            )
        self.port: int = port
        name = _EVERY_ADDRESS.get(address, host)
        self.url = f"http://[{name}]:{port}/" if ":" in name else f"http://{name}:{port}/"
        self.link = f"{self.url}?{urlencode({'token': token})}" if token else self.url
        self._room = room
        self._thread = threading.Thread(
            target=self._http.serve_forever, args=(_STOP_POLL_SECONDS,), name="web", daemon=True
        )

    def start(self) -> None:
        self._thread.start()

    def offer(self, settings_page: SettingsPage) -> None:
        """Opens the settings' routes."""
        self._preferences = settings_page

    def inspect(self, controls: Controls) -> None:
        """Opens the inspection page's routes."""
        self._controls = controls

    def relay(self, proxy: Proxy) -> None:
        """Opens the proxy's routes, and with that it counts as started."""
        self._proxy = proxy

    def close(self) -> None:
        """Closes the room too."""
        self._room.close()
        if self._thread.is_alive():
            self._http.shutdown()
            self._thread.join()
        self._http.server_close()

    def _relay(self, rest: str) -> Response:
        if self._proxy:
            return self._proxy.answer()
        return refusal(503, "Pipeup is still starting its runner. Try again in a moment.")

    def _open(self) -> dict[str, bool]:
        return {"memory": bool(self._controls), "mind": self._room.overview()["ready"]}

    def _health(self) -> tuple[dict[str, str], int]:
        status = self._proxy.health() if self._proxy else "starting"
        return {"status": status}, 503 if status in ("starting", "runner down") else 200


def _bind(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65_535:
        raise Problem(f"Port {port} does not exist; give --port a number from 0 to 65535.")
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError, ValueError) as error:  # the last two: a name that cannot be encoded
        code = getattr(error, "errno", None)
        if code == errno.EADDRINUSE:
            raise Problem(f"Port {port} is in use; stop that program or choose another --port.") from None
        if code == errno.EACCES:
            raise Problem(f"Port {port} is not permitted; choose another --port.") from None
        raise Problem(f"Cannot listen on {host!r}; give --host an address of this computer.") from None


def _build_app() -> Flask:
    for suffix, mime_type in _MIME_TYPES.items():
        mimetypes.add_type(mime_type, suffix)  # the Windows registry may call .js plain text
    app = Flask(__name__, static_folder=_FILES / "static", template_folder=_FILES / "templates")
    app.add_url_rule("/", "page", lambda: render_template("index.html"))
    return app
