"""The site behind nginx with TLS, on loopback, set up by the snippet in docs/hosting.md."""

import http.client
import re
import socket
import ssl
import subprocess
from contextlib import closing, suppress
from random import Random
from types import SimpleNamespace

import pytest
import requests
from playwright.sync_api import expect

from croprl_league.hosting.storage import creation
from tests.commands import ROOT, invoke
from tests.leagues import live_site, scoring, until, zipped
from tests.skips import program

CONFIGURATION = """
daemon off; master_process off; pid nginx.pid; error_log stderr; events {{}}
http {{
    access_log off; client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
    uwsgi_temp_path .; scgi_temp_path .;
    server {{ listen 127.0.0.1:{port} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem; {snippet} }}
}}
"""


def is_listening(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True


@pytest.fixture
def proxy(league, tmp_path):
    nginx = program("nginx")
    names = "-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost,IP:127.0.0.1"
    keys = "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", "key.pem", "-out", "cert.pem"
    subprocess.run([program("openssl"), "req", "-x509", *names, *keys], cwd=tmp_path, check=True, capture_output=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with live_site(league, url := f"https://localhost:{port}") as server:
        snippet = re.search(r"^location / \{.*?^\}", (ROOT / "docs" / "hosting.md").read_text("utf-8"), re.M | re.S)[0]
        assert "127.0.0.1:8000" in snippet
        text = CONFIGURATION.format(port=port, snippet=snippet.replace(":8000", f":{server.port}"))
        (tmp_path / "nginx.conf").write_text(text)
        with subprocess.Popen([nginx, "-p", tmp_path, "-c", tmp_path / "nginx.conf", "-e", "stderr"]) as nginx:
            try:
                until(lambda: nginx.poll() is not None or is_listening(port))
                assert nginx.poll() is None
                yield SimpleNamespace(url=url, port=port, inner=server.port, certificate=str(tmp_path / "cert.pem"))
            finally:
                nginx.terminate()


def test_a_class_in_a_browser(proxy, browser, tokens):
    with browser.new_context(ignore_https_errors=True) as context:
        page = context.new_page()
        page.goto(f"{proxy.url}/join#{tokens['organiser']}")
        page.get_by_role("button", name="Sign in").click()
        page.get_by_label("Team names").fill("Cats")
        page.get_by_role("button", name="Preview").click()
        page.get_by_role("button", name="Invite 1 team").click()
        link = page.locator(".slip input").input_value()
        assert link.startswith(f"{proxy.url}/join")
        assert [cookie["secure"] for cookie in context.cookies()] == [True]

        context.clear_cookies()
        (page := context.new_page()).goto(link)
        page.get_by_role("button", name="Sign in").click()
        bot = zipped({"main.py": scoring(1), "weights": Random(0).randbytes(3 * 2**20)})  # over nginx's default limit
        page.locator("input[type=file]").set_input_files({"name": "big.zip", "mimeType": "text/plain", "buffer": bot})
        page.get_by_role("button", name="Submit bot").click()
        expect(page.locator("h1 .chip")).to_have_text("active")
        assert page.url.startswith(proxy.url)


def test_the_command_line_and_links_made_on_the_host(proxy, tokens, tmp_path, monkeypatch):
    (bot := tmp_path / "bot.py").write_bytes(scoring(1))
    submit = "league", "submit", proxy.url, bot, "--token", tokens["ants"]
    assert "trusted TLS connection" in invoke(*submit, status=2).output
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", proxy.certificate)
    assert "passed validation" in invoke(*submit).output
    organiser = {"Authorization": f"Bearer {tokens['organiser']}"}
    reply = requests.post(f"http://127.0.0.1:{proxy.inner}/api/v1/teams/1/token", headers=organiser, timeout=60)
    assert reply.json()["invitations"][0]["link"].startswith(f"{proxy.url}/join?team=ants#")


def test_strangers_are_refused_at_the_headers_and_limited_by_their_own_address(proxy, league):
    def status(source, method="GET", path="/api/v1/teams", **headers):
        trust = ssl.create_default_context(cafile=proxy.certificate)
        client = http.client.HTTPSConnection(
            "127.0.0.1", proxy.port, timeout=20, source_address=(source, 0), context=trust
        )
        with closing(client):
            client.request(method, path, headers={name.replace("_", "-"): value for name, value in headers.items()})
            return client.getresponse().status

    assert status("127.0.0.1", "POST", "/api/v1/submissions", Content_Length=str(100 * 2**20)) == 401
    creation.change_settings(league, {"requests_per_minute": 60})
    guesses = [status("127.0.0.2", Authorization="Bearer x", X_Forwarded_For=f"127.0.1.{n}") for n in range(4)]
    assert (guesses, status("127.0.0.3", Authorization="Bearer x")) == ([401, 401, 401, 429], 401)
