"""Searching and fetching. A request goes only to an address that has been checked."""

import asyncio
import ipaddress
import json
import socket
from collections.abc import Callable, Collection
from contextlib import suppress
from urllib.parse import quote

import httpx2
from httpx2 import URL
from inscriptis import get_text

from assistant.messages import Problem
from assistant.work.abilities import SECONDS, Ability, decode, texts
from assistant.work.steps import Fields, Tool

WIKIPEDIA = "https://en.wikipedia.org/w/rest.php/v1/search/page?limit=5"  # it needs no key
_MOST_BYTES = 2_000_000  # after decompression: a long article with all its markup
_MOST_REDIRECTS, _MOST_HITS = 5, 5
_CONNECT_SECONDS = 5.0  # before the host's next address is tried
_METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"]
_HEADERS = {"User-Agent": "Pipeup/0.1 (a personal desk companion)", "Accept-Encoding": "gzip"}
_GLOBAL_V6, _NAT64 = ipaddress.IPv6Network("2000::/3"), ipaddress.IPv6Network("64:ff9b::/96")


def _resolve(host: str) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


def is_public(address: str) -> bool:
    """An IPv6 address that stands for an IPv4 one is judged as that."""
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        if inner := ipaddress.IPv4Address(ip.packed[-4:]) if ip in _NAT64 else ip.sixtofour:
            return is_public(str(inner))
        return ip in _GLOBAL_V6 and ip.is_global
    return ip.is_global and not ip.is_multicast


class Web:
    def __init__(
        self,
        search_url: str | None = None,
        allow_hosts: Collection[str] = (),
        resolve: Callable[[str], list[str]] = _resolve,
        seconds: float = SECONDS,
    ) -> None:
        try:
            self._provider = _parsed(search_url or WIKIPEDIA)
        except Problem:
            raise Problem("--search-url must be a URL, such as http://127.0.0.1:8888/search.") from None
        self._allowed = {host.lower().strip("[].") for host in allow_hosts}
        self._resolve, self._seconds = resolve, seconds

    def abilities(self) -> list[Ability]:
        search = Tool("search", "Searches the web, giving titles, addresses and excerpts.", texts("query"))
        arguments = texts("url", method={"type": "string", "enum": _METHODS}, body={"type": "string"})
        fetch = Tool("fetch", "Reads a web page, or calls an API, at a URL.", arguments)
        return [
            Ability(search, self._search, online=True),
            Ability(fetch, self._fetch, _changes, online=True),
        ]

    def _search(self, given: Fields, _: bool) -> str:
        url = self._provider.copy_merge_params({"q": given["query"]})
        if not url.path.endswith("/search/page"):
            url = url.copy_merge_params({"format": "json"})
        # The user named the provider, so it may be on their own network. That allows `fetch` nothing.
        text = asyncio.run(self._request("GET", url, "", {*self._allowed, url.host}))
        try:
            found = json.loads(text)
            hits = found["results"] if "results" in found else found["pages"]
            return "\n\n".join(_hit(hit, url) for hit in hits[:_MOST_HITS])
        except (ValueError, LookupError, TypeError, AttributeError):
            raise Problem("The search provider's answer made no sense. Check its address.") from None

    def _fetch(self, given: Fields, _: bool) -> str:
        method, url = given.get("method", "GET"), _parsed(given["url"])
        body = "" if method == "GET" else given.get("body", "")
        return asyncio.run(self._request(method, url, body, self._allowed))

    async def _request(self, method: str, url: URL, body: str, allowed: Collection[str]) -> str:
        """It is asynchronous so that one deadline covers everything, even a server that drips."""
        try:
            async with asyncio.timeout(self._seconds):
                for _ in range(_MOST_REDIRECTS + 1):
                    answer = await self._exchange(method, url, body, await self._addresses(url, allowed))
                    if isinstance(answer, str):
                        return answer
                    status, location = answer
                    if method != "GET" and status in (307, 308):  # the yes was for one address
                        raise Problem("The site wants that sent to another address, so I stopped.")
                    method, url, body = "GET", _parsed(str(url.join(location))), ""
        except (httpx2.HTTPError, httpx2.InvalidURL):
            raise Problem("The site did not answer properly.") from None
        raise Problem("The site kept sending me elsewhere, so I stopped.")

    async def _addresses(self, url: URL, allowed: Collection[str]) -> list[str]:
        try:
            addresses = await asyncio.to_thread(self._resolve, url.raw_host.decode())
        except (OSError, UnicodeError):
            raise Problem("I could not find that site. Check the address and the connection.") from None
        if url.host.rstrip(".") not in allowed and not all(map(is_public, addresses)):
            raise Problem(
                "That address is on this computer or a private network, and is not an allowed host."
            )
        return addresses

    async def _exchange(
        self, method: str, url: URL, body: str, addresses: list[str]
    ) -> str | tuple[int, str]:
        """The text, or a redirect. It connects by address, so the name cannot come to mean another."""
        headers = _HEADERS | {"Host": url.netloc.decode()}
        if body:
            headers["Content-Type"] = "application/json" if body.lstrip()[:1] in "{[" else "text/plain"
        timeout = httpx2.Timeout(None, connect=_CONNECT_SECONDS)
        name = {"sni_hostname": url.raw_host.decode()}  # which the certificate is checked against
        async with httpx2.AsyncClient(trust_env=False, timeout=timeout, headers=headers) as client:
            for address in addresses:
                with suppress(httpx2.ConnectError, httpx2.ConnectTimeout):
                    pinned = url.copy_with(host=address)
                    async with client.stream(method, pinned, content=body or None, extensions=name) as reply:
                        if reply.has_redirect_location:
                            return reply.status_code, reply.headers["location"]
                        return await _text(reply)
        raise Problem("I could not connect to that site, or not securely.")


def _parsed(given: str) -> URL:
    with suppress(httpx2.InvalidURL, ValueError):
        url = URL(given.strip() if "://" in given else f"https://{given.strip()}")
        if url.scheme in ("http", "https") and url.host and not url.userinfo and (url.port or 0) < 2**16:
            return url
    raise Problem("That is not a plain web address.")


def _changes(given: Fields) -> str | None:
    url, method = _parsed(given["url"]), given.get("method", "GET")
    return None if method == "GET" else f"Send a {method} request to {url}?\n{given.get('body', '')}".strip()


async def _text(reply: httpx2.Response) -> str:
    if not reply.is_success:
        raise Problem(f"The site answered with error {reply.status_code}.")
    data = bytearray()
    async for chunk in reply.aiter_bytes():  # decompressed a megabyte at a time
        data += chunk
        if len(data) > _MOST_BYTES:
            raise Problem("That page is over two megabytes, which is too large for me.")
    kind = reply.headers.get("content-type", "text/plain").lower()
    if data and not any(word in kind for word in ("text/", "json", "xml")):
        raise Problem("That is not text, so I cannot read it.")
    try:
        text = data.decode(reply.charset_encoding or "utf-8-sig")
    except (LookupError, ValueError):
        text = decode(bytes(data))[0]
    return _plain(text) if "html" in kind else text


def _plain(html: str) -> str:
    return "\n".join(" ".join(line.split()) for line in get_text(html).splitlines() if line.strip())


def _hit(hit: Fields, provider: URL) -> str:
    """From SearXNG or MediaWiki."""
    address = hit.get("url") or provider.join(f"/wiki/{quote(hit['key'])}")
    return f"{hit['title']}\n{address}\n{hit.get('content') or _plain(hit.get('excerpt') or '')}".strip()
