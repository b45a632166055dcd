"""What the proxy adds to the first token, and whether a crowd's exchanges are each recorded once.

    python -m bench.proxy [--pairs 200] [--clients 20] [--exchanges 1000] [--ollama] [PIPEUP'S FLAGS]

The runner is a stand-in that answers at once, so all the difference is the proxy's.
"""

import argparse
import json
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import numpy as np

from assistant.memory.store import FILE, Memory
from assistant.record.export import EXCHANGE, EXCHANGE_REPLY
from assistant.record.reading import entries
from assistant.record.verify import verify
from bench.rig import ROOT, running

TARGET_MS = 15
TOKENS = 40  # in a reply
PAUSE = 0.03  # seconds between timed calls: no real model answers a client sooner than this
MEMORY_PATIENCE = 60  # seconds
HISTORY = [
    {"role": "system", "content": "You are a careful assistant. " * 20},
    *[{"role": role, "content": "Some earlier words. " * 20} for role in ("user", "assistant") * 5],
]  # about 1,100 tokens


def reply_to(question: str) -> list[bytes]:
    words = [f"About {question}:", *[" word"] * (TOKENS - 1)]
    choices = [*({"delta": {"content": word}} for word in words), {"delta": {}, "finish_reason": "stop"}]
    return [*(f"data: {json.dumps({'choices': [c]})}\n\n".encode() for c in choices), b"data: [DONE]\n\n"]


class StandIn(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        tags = {"models": [{"name": "stand-in", "digest": "1", "capabilities": ["completion"]}]}
        self._send([json.dumps(tags if "--ollama" in sys.argv else {"data": [{"id": "stand-in"}]}).encode()])

    def do_POST(self) -> None:
        messages = json.loads(self.rfile.read(int(self.headers["Content-Length"]))).get("messages")
        self._send(reply_to(messages[-1]["content"]) if messages else [b'{"done": true}'])

    def _send(self, pieces: list[bytes]) -> None:
        with suppress(ConnectionError):
            self.send_response(200)
            self.send_header("Transfer-Encoding", "chunked")
            self.send_header("Connection", "close")
            self.end_headers()
            for piece in [*pieces, b""]:
                self.wfile.write(b"%x\r\n%s\r\n" % (len(piece), piece))

    def log_message(self, format: str, *args: object) -> None:
        pass


def stand_in() -> None:
    ThreadingHTTPServer.request_queue_size = 128
    with ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as server:
        print(f"Ready: http://127.0.0.1:{server.server_port}/", flush=True)
        server.serve_forever()


def ask(url: str, question: str) -> float:
    """Milliseconds from connecting to the first token. It stops the run if a byte of the reply differs."""
    messages = [*HISTORY, {"role": "user", "content": question}]
    body = json.dumps({"model": "stand-in", "messages": messages, "stream": True}).encode()
    began = time.perf_counter()
    with closing(HTTPConnection(urlsplit(url).netloc, timeout=30)) as connection:
        connection.request("POST", "/v1/chat/completions", body, {"Content-Type": "application/json"})
        with connection.getresponse() as response:
            first = response.readline()
            took = time.perf_counter() - began
            if first + response.read() != b"".join(reply_to(question)):
                sys.exit(f"The reply to {question} is not the runner's.")
    return 1000 * took


def first_token(direct: str, proxied: str, pairs: int) -> bool:
    times: dict[str, list[float]] = {direct: [], proxied: []}
    for number in range(pairs):
        for url in (direct, proxied) if number % 2 else (proxied, direct):
            times[url].append(ask(url, f"timed {number}"))
            time.sleep(PAUSE)
    added = np.subtract(times[proxied], times[direct])
    for name, each in (("Direct", times[direct]), ("Proxied", times[proxied]), ("Added", added)):
        median, high, worst = np.percentile(each, [50, 95, 100])
        print(f"{name}: median {median:.1f} ms, 95th percentile {high:.1f}, worst {worst:.1f} (n={pairs})")
    return bool(np.percentile(added, 95) <= TARGET_MS)


def crowd(url: str, home: Path, clients: int, count: int) -> bool:
    def client(number: int) -> list[str]:
        questions = [f"crowd {each}" for each in range(number, count, clients)]
        for question in questions:
            ask(url, question)
        return questions

    began = time.perf_counter()
    with ThreadPoolExecutor(clients) as pool:
        sent = list(pool.map(client, range(clients)))
    print(f"{clients} clients, {count:,} exchanges: {time.perf_counter() - began:.1f} s, every reply intact")

    found = [entry for entry in entries(home) if "crowd" in entry["content"].get("text", "")]
    asked = {entry["momentId"]: entry["content"]["text"] for entry in found if entry["kind"] == EXCHANGE}
    replies = Counter(
        asked[entry["momentId"]]
        for entry in found
        if entry["kind"] == EXCHANGE_REPLY and entry["content"]["outcome"] == "answered"
        if entry["content"]["text"].startswith(f"About {asked[entry['momentId']]}:")
    )
    requests, order = Counter(asked.values()), list(asked.values())
    once = sum(requests[each] == replies[each] == 1 for questions in sent for each in questions)
    ordered = sum([each for each in order if each in questions] == questions for questions in sent)
    print(
        f"Recorded once, with its own reply: {once:,} of {count:,}. Clients in order: {ordered} of {clients}"
    )

    ended = time.perf_counter()
    with closing(Memory(home / FILE, None, read_only=True)) as memory:
        while (lines := len(memory.of_moments(list(asked)))) < count:
            if not lines or time.perf_counter() > ended + MEMORY_PATIENCE:
                break
            time.sleep(0.5)
    print(f"Lines of memory: {lines:,}, {time.perf_counter() - ended:.1f} s after the last reply")
    print((verdict := verify(home)).message)
    return once == count and ordered == clients and verdict.ok


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=200)
    parser.add_argument("--clients", type=int, default=20)
    parser.add_argument("--exchanges", type=int, default=1000)
    parser.add_argument("--ollama", action="store_true", help="the stand-in passes for Ollama")
    given, flags = parser.parse_known_args()
    serve = [
        sys.executable,
        "-c",
        "from bench.proxy import stand_in; stand_in()",
        *["--ollama"] * given.ollama,
    ]
    with TemporaryDirectory() as home, running(serve) as (_, direct):
        fixed = ["--text-only", "--no-browser", "--port", 0, "--home", home, "--model-url", direct]
        with running([sys.executable, ROOT / "app.py", *fixed, *flags]) as (_, proxied):
            quick = not given.pairs or first_token(direct, proxied, given.pairs)
            whole = not given.exchanges or crowd(proxied, Path(home), given.clients, given.exchanges)
    sys.exit(0 if quick and whole else 1)


if __name__ == "__main__":
    main()
