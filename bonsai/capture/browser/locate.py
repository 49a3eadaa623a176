"""Find the system's Chromium. Nothing is ever downloaded."""

import os
import shutil

from bonsai.errors import FetchError, ask

_BROWSERS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/opt/google/chrome/chrome",
    "/snap/bin/chromium",
    "%PROGRAMFILES%/Google/Chrome/Application/chrome.exe",
    "%LOCALAPPDATA%/Google/Chrome/Application/chrome.exe",
)
_INSTALL = ask(
    "Install Chrome or Chromium (Debian: `apt install chromium`), or name it in CHROME_PATH."
)


def locate() -> str:
    """The browser's path. Raises `FetchError`, saying how to get one, if it is missing."""
    chosen = os.environ.get("CHROME_PATH", "").strip()
    for candidate in [os.path.expanduser(chosen)] if chosen else map(os.path.expandvars, _BROWSERS):
        # Windows also looks in the working folder, where a clone may have put a program.
        if (path := shutil.which(candidate)) and (chosen or os.path.isabs(path)):
            return os.path.abspath(path)
    why = f"CHROME_PATH names {chosen}, which is no program" if chosen else "none was found"
    raise FetchError(f"The page needs a browser, and {why}.", _INSTALL)
