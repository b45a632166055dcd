"""Keeps other sites and other Host names out of every route, static files and the socket included."""

import hashlib
import hmac
import ipaddress
import json
import re
import socket
from collections.abc import Sequence
from datetime import timedelta
from urllib.parse import urlsplit

from flask import Flask, Response, request

from assistant.models.servers import OWN_ADDRESS, VIA

PROXIED = ("/v1/", "/api/")  # OpenAI's routes, and Ollama's
_HOST = re.compile(r"(?:\[(?P<six>[0-9a-f:.]+)\]|(?P<name>[a-z0-9._-]+))(?::\d{1,5})?")
_COOKIE_LASTS = timedelta(days=90)  # an installed app has no address bar in which to give the token again
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "manifest-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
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


def bearer() -> str:
    scheme, _, key = request.headers.get("Authorization", "").partition(" ")
    return key.strip() if scheme.lower() == "bearer" else ""


def refusal(status: int, why: str) -> Response:
    """In the shape that the caller of this route expects."""
    if not request.path.startswith(PROXIED):
        return Response(why + "\n", status, mimetype="text/plain")
    kind = "server_error" if status >= 500 else "invalid_request_error"
    openai = {"message": why, "type": kind, "param": None, "code": None}
    body = {"error": openai if request.path.startswith("/v1/") else why}
    return Response(json.dumps(body), status, mimetype="application/json")


def add_guard(
    app: Flask, host: str, port: int, token: str | None, public: str | None = None, guests: Sequence[str] = ()
) -> None:
    """Call this before adding any other hook, so that it runs first.

    `public` is our origin behind a reverse proxy. `guests` are origins that may use the proxy's routes.
    """
    cookie = f"pipeup-{port}"  # browsers share cookies between ports
    proof = _digest(token) if token else None
    public_name = urlsplit(public or "").hostname

    def is_guest() -> bool:
        return request.path.startswith(PROXIED) and request.headers.get("Origin", "").lower() in guests

    @app.before_request
    def check() -> Response | None:
        proxied = request.path.startswith(PROXIED)
        if VIA in request.headers.get("Via", ""):  # first, since our own calls carry no token
            return refusal(508, OWN_ADDRESS)
        if not _is_our_name(request.headers.get("Host", ""), host, public_name):
            mend = "use the address that Pipeup printed, or give this one as --public-url"
            return refusal(403, f"This Host name is not served; {mend}.")
        if is_guest() and request.method == "OPTIONS":  # a browser sends this without the token
            return _preflight()
        if not is_guest() and _is_from_another_site(public):
            unless = ", unless named with --allow-origin" * proxied
            return refusal(403, f"Requests from other sites are refused{unless}.")
        proofs = [_digest(request.args.get("token", "")), _digest(bearer())]
        proofs += [] if is_guest() else [request.cookies.get(cookie, "")]
        if proof and not any(hmac.compare_digest(proof.encode(), given.encode()) for given in proofs):
            mend = "give it as the API key" if proxied else "add ?token=YOUR-TOKEN to the address"
            return refusal(401, f"The token is missing or wrong; {mend}.")
        return None

    @app.after_request
    def seal(response: Response) -> Response:
        response.headers.update(_HEADERS)
        if is_guest():
            response.access_control_allow_origin = request.headers["Origin"]
            response.headers["Access-Control-Expose-Headers"] = "*"
        elif proof and response.status_code == 200 and "token" in request.args:
            secure = request.headers.get("X-Forwarded-Proto") == "https"
            response.set_cookie(cookie, proof, _COOKIE_LASTS, httponly=True, samesite="Lax", secure=secure)
        return response


def _preflight() -> Response:
    allowed = {
        "Access-Control-Allow-Methods": "GET, POST",
        "Access-Control-Allow-Headers": request.headers.get("Access-Control-Request-Headers", ""),
        "Access-Control-Allow-Private-Network": "true",
        "Access-Control-Max-Age": "600",
    }
    return Response(status=204, headers=allowed)


def _is_our_name(header: str, host: str, public_name: str | None) -> bool:
    """Any port will do, since a tunnel changes it. It is names that a site can rebind to us."""
    if not (match := _HOST.fullmatch(header.lower())):
        return False
    name = match["six"] or match["name"]
    if is_loopback(name) or name in (host.lower(), public_name):
        return True
    computer = socket.gethostname().lower()
    return not is_loopback(host) and (_address(name) is not None or name in (computer, f"{computer}.local"))


def _is_from_another_site(public: str | None) -> bool:
    headers = request.headers
    scheme = "https" if headers.get("X-Forwarded-Proto") == "https" else "http"  # no page can set this
    if "Origin" in headers and headers["Origin"].lower() not in (
        f"{scheme}://{headers['Host']}".lower(),
        public,
    ):
        return True
    # Pictures and scripts are fetched with no Origin. A link to the page shows the other site nothing.
    followed_link = request.path == "/" and headers.get("Sec-Fetch-Dest") == "document"
    return headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin") and not followed_link


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None
