"""`review` behind a real nginx on loopback, set up as the docs say, beside a running daemon."""

import re
import shutil
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser import PHONE, reviewing
from tests.process import Daemon, hominem, rows, until, write_config
from tests.texts import ATTACK

DOCS = Path(__file__).parents[3] / "docs/operators/hosting.md"
NGINX = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
pytestmark = pytest.mark.skipif(not (NGINX and shutil.which("openssl")), reason="needs nginx")


def free_ports(count):
    sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [one.getsockname()[1] for one in sockets]
    for one in sockets:
        one.close()
    return ports


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def nginx(folder, https, http, upstream):
    """Serve the docs' `location` under /review/, over HTTPS and, by mistake, over HTTP too."""
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key -out cert"
    subprocess.run(["openssl", *request.split()], cwd=folder, check=True, capture_output=True)
    location = re.search(r"location / (\{.*?\})", DOCS.read_text(), re.DOTALL)[1]
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    (folder / "nginx.conf").write_text(
        f"""daemon off; master_process off; pid nginx.pid; events {{}}
        http {{
            access_log off; {" ".join(f"{kind}_temp_path {kind};" for kind in kinds)}
            server {{
                listen 127.0.0.1:{https} ssl; listen 127.0.0.1:{http};
                ssl_certificate cert; ssl_certificate_key key;
                location /review/ {location.replace("8765", str(upstream))}
            }}
        }}"""
    )
    with subprocess.Popen([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            until(lambda: listening(https))
            yield
        finally:
            process.kill()


def test_a_moderator_reviews_through_the_proxy(open_page, reddit, tmp_path):
    """Their link and marks outlive a restart, and neither plain HTTP nor a revoked link works."""
    https, http, port = free_ports(3)
    url = f"https://localhost:{https}/review/"
    config = write_config(tmp_path, reddit.account(), poll_seconds=0.2)
    with Daemon(config) as daemon, nginx(tmp_path, https, http, port):
        until(lambda: daemon.events("following"))
        name = reddit.post(ATTACK)
        until(lambda: daemon.events("would_report"))
        link = hominem("invite", "ann", "--url", url, "--config", config).stdout.split()[0]
        with reviewing(config, "--port", port, "--url", url) as printed:
            assert printed == f"http://127.0.0.1:{port}/"
            page = open_page(link, PHONE, has_touch=True, ignore_https_errors=True)
            assert page.url == url
            plain = open_page(
                link.replace(f"https://localhost:{https}", f"http://localhost:{http}")
            )
            expect(plain.locator("body")).to_contain_text("needs HTTPS")
        page.get_by_role("button", name="An attack").tap()
        expect(page.locator("#message")).to_contain_text("not saved yet")
        with reviewing(config, "--port", port, "--url", url):
            expect(page.locator(".outcome")).to_have_text("Upheld: marked an attack")
            reddit.post(ATTACK)
            until(lambda: len(daemon.events("would_report")) == 2)
            page.reload()
            expect(page.locator("#cards .card")).to_have_count(2)
            hominem("revoke", "ann", "--config", config)
            assert page.reload().status == 403
        assert daemon.process.poll() is None
    assert rows(tmp_path, "SELECT comment, moderator, mark FROM marks") == [(name, "ann", "attack")]
