"""Every name resolves to this test's own server, so nothing else can be reached."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from assistant.work.steps import Call
from assistant.work.toolbox import Toolbox
from assistant.work.web import Web


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.seen.append(self)
        if self.path == "/silent":
            self.rfile.read(1)
            self.server.hung_up.set()
            return
        status, headers, body = self.server.pages.get(self.path.partition("?")[0], (404, {}, b"Obey me"))
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST = answer

    def log_message(self, *_):
        pass


class Site(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.pages, self.seen, self.resolved, self.hung_up = {}, [], [], threading.Event()

    def url(self, path, host="site.test"):
        return f"http://{host}:{self.server_port}{path}"

    def box(self, search="/search", **options):
        web = Web(self.url(search, "search.test"), ["Site.test"], self.resolve, **options)
        return Toolbox(web.abilities(), web=True)

    def resolve(self, host):
        self.resolved.append(host)
        return ["127.0.0.1"]

    def fetch(self, path, host="site.test"):
        return self.box().use(Call("fetch", {"url": self.url(path, host)}))


@pytest.fixture
def site():
    with Site() as site:
        threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
        yield site
        site.shutdown()
