"""Keeps other sites and other Host names out of every route, static files and the socket included."""

import hashlib
import hmac
import ipaddress
import re
import socket

from flask import Flask, Response, request

_HOST = re.compile(r"(?:\[(?P<six>[0-9a-f:.]+)\]|(?P<name>[a-z0-9._-]+))(?::\d{1,5})?")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Frame-Options": "DENY",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host.lower() == "localhost"


def add_guard(app: Flask, host: str, port: int, token: str | None) -> None:
    """Call this before adding any other hook, so that it runs first."""
    cookie = f"pipeup-{port}"  # browsers share cookies between ports
    proof = _digest(token) if token else None

    @app.before_request
    def check() -> Response | None:
        if not _is_our_name(request.headers.get("Host", ""), host):
            return _refuse(403, "This Host name is not served; use the address that Pipeup printed.")
        if _is_from_another_site():
            return _refuse(403, "Requests from other sites are refused.")
        if proof and not any(
            hmac.compare_digest(proof.encode(), given.encode()) for given in _proofs(cookie)
        ):
            return _refuse(401, "The token is missing or wrong; add ?token=YOUR-TOKEN to the address.")
        return None

    @app.after_request
    def seal(response: Response) -> Response:
        response.headers.update(_HEADERS)
        if proof and response.status_code == 200 and "token" in request.args:
            response.set_cookie(cookie, proof, httponly=True, samesite="Lax")
        return response


def _is_our_name(header: str, host: str) -> bool:
    """Any port will do, since a tunnel changes it. It is names that a site can rebind to us."""
    if not (match := _HOST.fullmatch(header.lower())):
        return False
    name = match["six"] or match["name"]
    if is_loopback(name) or name == host.lower():
        return True
    computer = socket.gethostname().lower()
    return not is_loopback(host) and (_address(name) is not None or name in (computer, f"{computer}.local"))


def _is_from_another_site() -> bool:
    headers = request.headers
    if "Origin" in headers and headers["Origin"].lower() != f"http://{headers['Host']}".lower():
        return True
    # Pictures and scripts are fetched with no Origin. A link to the page shows the other site nothing.
    followed_link = request.path == "/" and headers.get("Sec-Fetch-Dest") == "document"
    return headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin") and not followed_link


def _proofs(cookie: str) -> list[str]:
    scheme, _, bearer = request.headers.get("Authorization", "").partition(" ")
    tokens = [request.args.get("token", ""), bearer.strip() if scheme.lower() == "bearer" else ""]
    return [request.cookies.get(cookie, ""), *map(_digest, tokens)]


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def _refuse(status: int, why: str) -> Response:
    return Response(why + "\n", status, mimetype="text/plain")
