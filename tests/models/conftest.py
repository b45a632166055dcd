"""Stand-in servers on loopback, scripted by each test."""

import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        size = int(self.headers.get("Content-Length", 0))
        self.body = json.loads(self.rfile.read(size)) if size else None
        self.server.seen.append(self)
        route = self.server.routes.get(self.path.partition("?")[0])
        if callable(route):
            route(self)
        elif route is None:
            self.json({"error": "no such path"}, 404)
        else:
            self.json(route)

    do_GET = do_POST = do_HEAD = answer

    def json(self, body, status=200):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def stream(self, *deltas, finish="stop"):
        choices = [{"delta": {"content": delta} if isinstance(delta, str) else delta} for delta in deltas]
        if finish:
            choices.append({"delta": {}, "finish_reason": finish})
        self.events(choices)

    def events(self, choices):
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        self.wfile.write(b': ping\n\ndata: {"choices": []}\n\n')
        for choice in choices:
            self.wfile.write(f"data: {json.dumps({'choices': [choice]})}\n\n".encode())

    def wait_for_hang_up(self):
        self.server.waiting.set()
        self.rfile.read(1)
        self.server.hung_up.set()

    def log_message(self, *_):
        pass


@pytest.fixture
def serve():
    """Starts a server from {path: JSON body, or a function of the request}."""
    servers = []

    def start(routes, port=0):
        server = ThreadingHTTPServer(("127.0.0.1", port), Handler)
        server.routes, server.seen = routes, []
        server.waiting, server.hung_up = threading.Event(), threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def closed_url():
    """An address that the test holds, and where nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"
