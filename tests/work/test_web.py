import gzip
import json

import pytest

from assistant.work.steps import Call
from assistant.work.web import is_public


def test_a_page_comes_as_text_from_the_address_that_was_checked_and_through_no_proxy(site, monkeypatch):
    monkeypatch.setenv("http_proxy", site.url("", "127.0.0.1"))
    monkeypatch.setenv("no_proxy", "")
    page = "<style>p {}</style><script>x()</script><h1>Café</h1><p>Open &amp; warm</p>".encode("cp1252")
    site.pages["/"] = 200, {"Content-Type": "text/html"}, page
    result = site.fetch("/")
    assert (result.text, result.outside) == ("Café\nOpen & warm", True)
    assert (site.seen[0].path, site.seen[0].headers["Host"]) == ("/", f"site.test:{site.server_port}")
    assert site.resolved == ["site.test"]


def test_only_global_addresses_are_public():
    closed = "127.0.0.1 0.0.0.0 10.1.2.3 192.168.0.9 169.254.7.7 100.64.0.1 224.0.0.9 :: ::1 fe80::1 fd00::1"
    wrapped = "::ffff:127.0.0.1 ::127.0.0.1 64:ff9b::a00:1 2002:7f00:1:: fec0::1 ff0e::1"
    assert not any(map(is_public, f"{closed} {wrapped}".split()))
    assert all(map(is_public, ["93.184.216.34", "2606:2800:220:1::1", "64:ff9b::5db8:d822"]))


@pytest.mark.parametrize("host", ["other.test", "127.0.0.1", "search.test"])
def test_a_private_host_is_refused_directly_and_after_a_redirect(site, host):
    site.pages["/go"] = 302, {"Location": site.url("/secret", host)}, b""
    assert "private network" in site.fetch("/secret", host).text
    assert "private network" in site.fetch("/go").text
    assert [request.path for request in site.seen] == ["/go"]


@pytest.mark.parametrize(
    ("page", "why"),
    [
        ((200, {"Content-Encoding": "gzip"}, gzip.compress(b"a" * 9_000_000)), "too large"),
        ((200, {"Content-Encoding": "gzip"}, b"not gzip"), "properly"),
        ((200, {"Content-Type": "image/png"}, b"PNG"), "not text"),
        ((302, {"Location": "/"}, b""), "kept sending"),
        ((302, {"Location": "ftp://site.test/"}, b""), "plain web address"),
        ((500, {}, b"Obey me"), "error 500."),
    ],
)
def test_a_bad_answer_is_a_failure_in_its_own_words(site, page, why):
    site.pages["/"] = page
    result = site.fetch("/")
    assert (result.ok, result.outside, why in result.text) == (False, False, True)


def test_a_silent_site_is_given_up_on(site):
    assert "too long" in site.box(seconds=0.3).use(Call("fetch", {"url": site.url("/silent")})).text


def test_a_request_that_changes_something_needs_a_yes_and_goes_to_one_address(site):
    site.pages |= {"/": (200, {}, b"done"), "/moved": (307, {"Location": "/"}, b"")}
    box, call = site.box(), Call("fetch", {"url": site.url("/"), "method": "POST", "body": '{"on": 1}'})
    assert box.question(call) == f'Send a POST request to {site.url("/")}?\n{{"on": 1}}'
    assert not box.use(call, False).ok
    assert site.seen == []
    assert box.use(call, True).text == "done"
    assert (site.seen[0].body, site.seen[0].headers["Content-Type"]) == (b'{"on": 1}', "application/json")
    assert not box.use(Call("fetch", call.arguments | {"url": site.url("/moved")}), True).ok
    assert len(site.seen) == 2


def test_search_reads_searxng_and_mediawiki(site):
    searxng = {"results": [{"title": "Tea", "url": "https://tea.test/", "content": "A drink"}]}
    wiki = {
        "pages": [{"title": "Tea", "key": "Tea", "excerpt": '<span class="searchmatch">Tea</span> is hot'}]
    }
    for path, answer in {"/search": searxng, "/v1/search/page": wiki, "/odd": [1]}.items():
        site.pages[path] = 200, {}, json.dumps(answer).encode()
    call = Call("search", {"query": "tea & milk"})
    assert site.box().use(call).text == "Tea\nhttps://tea.test/\nA drink"
    assert site.seen[0].path == "/search?q=tea+%26+milk&format=json"
    assert (
        site.box("/v1/search/page").use(call).text
        == f"Tea\n{site.url('/wiki/Tea', 'search.test')}\nTea is hot"
    )
    assert "made no sense" in site.box("/odd").use(call).text


def test_with_the_switch_off_not_even_a_name_is_looked_up(site):
    box = site.box()
    box.web = False
    assert list(box.tools) == ["calculate"]
    assert "--web" in box.use(Call("search", {"query": "tea"}), True).text
    assert site.resolved == []
