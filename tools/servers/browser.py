"""Debian's Chromium, for the tests of pages and the picture in the README."""

import os
import platform
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, sync_playwright

from tools.servers.installed import debian_root


@contextmanager
def start_chromium() -> Iterator[Browser]:
    root, fonts = debian_root("chromium"), debian_root("fonts-inter")
    libraries = root / f"usr/lib/{platform.machine()}-linux-gnu"
    (fonts / "fonts.conf").write_text(
        f"<fontconfig><dir>{fonts}</dir><dir>/usr/share/fonts</dir>"
        f"<cachedir>{fonts}/cache</cachedir>"
        "<alias><family>system-ui</family><prefer><family>Inter</family></prefer></alias>"
        "<alias><family>Menlo</family><prefer><family>DejaVu Sans Mono</family></prefer></alias>"
        "</fontconfig>"
    )
    env = {
        "LD_LIBRARY_PATH": f"{libraries}:{libraries}/pulseaudio:{root}/lib/{libraries.name}",
        "FONTCONFIG_FILE": str(fonts / "fonts.conf"),
    }
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=root / "usr/lib/chromium/chromium",
            # It can reach nothing but loopback.
            args=["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
            env={**os.environ, **env},
        )
        yield browser
        browser.close()
