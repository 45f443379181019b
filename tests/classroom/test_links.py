import io
import re

import pytest
import segno

from tests.classroom.harness import running
from ttt_teach.classroom.routes import checked_public_url
from ttt_teach.errors import InputError


def assert_encodes(reply, link):
    expected = io.BytesIO()
    segno.make_qr(link, error="m").save(expected, kind="svg")
    [modules] = re.findall(r' d="([^"]+)"', expected.getvalue().decode())
    assert reply.headers["content-type"] == "image/svg+xml"
    assert modules in reply.text
    assert f"<title>{link}</title>" in reply.text


def test_links_lead_to_the_address_that_was_used(room):
    code = room.create()
    assert_encodes(room.http.get(f"/games/{code.lower()}/qr.svg"), f"{room.url}/?game={code}")
    assert_encodes(room.http.get("/room/qr.svg"), f"{room.url}/")
    proxied = {"Host": "games.example.org", "X-Forwarded-Proto": "https"}
    assert room.http.get("/room", headers=proxied).json() == {"url": "https://games.example.org/"}


@pytest.mark.parametrize("host", ["<b>", "h" * 5000, "[", ""], ids=len)
def test_a_host_header_that_is_no_host(room, host):
    assert room.http.get("/room/qr.svg", headers={"Host": host}).status_code == 422


def test_a_public_url_overrides_it(tmp_path):
    with running(tmp_path / "games.db", "--public-url", "https://example.org/ttt") as room:
        code = room.create()
        link = f"https://example.org/ttt/?game={code}"
        assert_encodes(room.http.get(f"/games/{code}/qr.svg"), link)


@pytest.mark.parametrize(
    "url", ["example.org", "javascript:alert(1)", "http://a/?b", "http://", ""]
)
def test_a_public_url_must_be_one(url):
    with pytest.raises(InputError, match="--public-url must be"):
        checked_public_url(url)
