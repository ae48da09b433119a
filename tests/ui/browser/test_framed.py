"""The dashboard as Community Cloud shows it: in a sandboxed iframe, under a path prefix, behind a proxy."""

import re
import socket
import threading
from contextlib import suppress
from html import escape
from pathlib import Path
from socketserver import StreamRequestHandler, ThreadingTCPServer

import pytest
from playwright.sync_api import expect

from scripts import browsing
from scripts.browsing import headline, in_download_menu, press, settle, upload
from tests.ui.browser.slides import faults

pytestmark = pytest.mark.xdist_group("browser")

PREFIX = "/~/+"
SANDBOX = "allow-forms allow-modals allow-popups allow-same-origin allow-scripts allow-downloads"
OUTER_PAGE = (
    '<!doctype html><link rel=icon href="data:,"><body style="margin:0">'
    '<iframe sandbox="{}" src="{}" style="display:block; border:0; width:100vw; height:100vh"></iframe>'
)
WALKS = b"sky,wind,walk\n" + b"sun,calm,yes\nsun,gale,yes\nrain,calm,no\nrain,gale,no\n" * 3


def pipe(read, to):
    with suppress(OSError):
        while chunk := read(65536):
            to.sendall(chunk)
        to.shutdown(socket.SHUT_WR)


class Proxy(StreamRequestHandler):
    """Passes what is under the prefix to the app, without the prefix. Any other path gets the outer page."""

    def handle(self):
        head = b"".join(
            iter(lambda: self.rfile.readline().replace(b"\r\n", b"\n").lstrip(b"\n"), b"")
        ).decode()
        if not head:
            return
        method, path, rest = head.split(" ", 2)
        if not path.startswith(f"{PREFIX}/"):
            self.server.outside.append(path)
            page = OUTER_PAGE.format(SANDBOX, escape(PREFIX + path))
            self.wfile.write(f"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n{page}".encode())
            return
        # One request for each connection, so that every path passes through here.
        rest = re.sub("(?i)connection: keep-alive", "Connection: close", rest).replace("\n", "\r\n")
        with socket.create_connection(("127.0.0.1", self.server.app_port)) as app:
            app.sendall(f"{method} {path.removeprefix(PREFIX)} {rest}\r\n".encode())
            threading.Thread(target=pipe, args=(self.rfile.read1, app), daemon=True).start()
            pipe(app.recv, self.connection)
            with suppress(OSError):
                self.connection.shutdown(socket.SHUT_RDWR)


@pytest.fixture
def proxy(browser):
    with browsing.serving(browsing.AS_HOSTED) as app, ThreadingTCPServer(("127.0.0.1", 0), Proxy) as server:
        server.daemon_threads, server.app_port, server.outside = True, app.port, []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_keys_charts_back_uploads_and_downloads_work_in_the_frame(browser, proxy):
    link = "/tree?sample=tennis&lesson=tree-1-guess"
    with browsing.new_page(browser, viewport={"width": 1280, "height": 720}) as page:
        page.goto(f"http://127.0.0.1:{proxy.server_address[1]}{link}")
        (app,) = page.main_frame.child_frames
        expect(headline(app)).to_contain_text("which attribute best splits the 14 rows")
        settle(app)
        for key in "4", "PageDown":  # With no click before them.
            page.keyboard.press(key)
        expect(headline(app)).to_contain_text("Wind has less")
        settle(app)
        assert faults(app) == []

        page.keyboard.press("Escape")
        expect(app.get_by_role("tab", name="Rules")).to_be_visible()
        expect(app.locator(".chart").first).to_contain_text("Outlook?")
        settle(app)
        assert f"{PREFIX}/tree?" in app.url
        app.evaluate("history.back()")
        expect(headline(app)).to_contain_text("Wind has less")
        settle(app)
        press(app, "Leave")

        upload(app, "walks.csv", WALKS)
        with page.expect_download(timeout=60_000) as download:
            in_download_menu(app, "Download slides").click()
        assert "sky has the most gain" in Path(download.value.path()).read_text("utf-8")
    assert proxy.outside == [link]
