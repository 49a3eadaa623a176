"""One headless Chromium that has no network of its own, and listens on no port.

It is driven over pipes. chromedriver and a debugging port both listen on loopback with no
authentication, where any user of the machine could run programs as this one.
"""

import json
import os
import re
import subprocess
import sys
from contextlib import closing

from selenium.webdriver.common.devtools.latest import browser

from bonsai.capture.browser import supervisor
from bonsai.capture.browser.devtools import Connection, Lost, Pipe
from bonsai.capture.deadline import Deadline
from bonsai.capture.http.environment import authorities
from bonsai.errors import FetchError, ask

_ARGUMENTS = (
    "--headless",
    "--window-size=1440,2000",
    "--blink-settings=imagesEnabled=false",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--mute-audio",
    "--no-first-run",
    "--no-startup-window",
    "--enable-automation",
    # Or it would ask for the user's keyring.
    "--password-store=basic",
    "--use-mock-keychain",
    # Each page gets a guarded proxy. The browser's own traffic gets one that does not exist.
    "--proxy-server=http://offline.invalid",
    "--proxy-bypass-list=<-loopback>",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    # UDP would go around a proxy.
    "--disable-quic",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-background-networking",
    "--disable-breakpad",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-domain-reliability",
    "--disable-sync",
    "--disable-features=AutofillServerCommunication,HttpsUpgrades,MediaRouter,OptimizationHints,"
    "Translate,WebRtcHideLocalIpsWithMdns",
)
_NEVER_DOWNLOAD = 3
_PREFERENCES = {
    "alternate_error_pages": {"enabled": False},
    "download_restrictions": _NEVER_DOWNLOAD,
    "safebrowsing": {"enabled": False},
    "search": {"suggest_enabled": False},
    "translate": {"enabled": False},
    "webrtc": {"ip_handling_policy": "disable_non_proxied_udp"},
}
_CERTIFICATE = re.compile(r"-----BEGIN CERTIFICATE-----([^-]+)")


class Chromium:
    def __init__(self, program: str) -> None:
        self._program = program
        command = [program, *_ARGUMENTS]
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            command.append("--no-sandbox")  # It will not start as root otherwise.
        preferences = _PREFERENCES | {"certificates": {"ca_certificates": _certificates()}}
        self._supervisor = subprocess.Popen(
            [sys.executable, "-I", "-S", "-B", supervisor.__file__, *command],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            start_new_session=True,
        )
        assert self._supervisor.stdin
        assert self._supervisor.stdout
        self._pipe = Pipe(self._supervisor.stdin, self._supervisor.stdout)
        self._pipe.write_line(json.dumps(preferences))

    def connect(self, deadline: Deadline) -> Pipe:
        """Wait until the browser answers."""
        try:
            with closing(Connection(self._pipe)) as connection:
                connection.call(browser.get_version(), deadline)
        except Lost as error:
            raise FetchError(
                f"The browser did not start: {self._program} stopped at once.",
                ask("Run it with --headless to see why, or name another with CHROME_PATH."),
            ) from error
        return self._pipe

    def close(self) -> None:
        # An empty line, since a forked worker may hold the pipe open.
        with self._supervisor:
            self._pipe.write_line("")
            self._supervisor.wait()


def _certificates() -> list[str]:
    """On Linux, Chromium does not read the system's bundle by itself."""
    return ["".join(encoded.split()) for encoded in _CERTIFICATE.findall(authorities())]
