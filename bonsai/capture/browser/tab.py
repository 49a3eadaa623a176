"""One page in a tab of its own, with its own cookies and its own proxy."""

import json
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from selenium.webdriver.common.devtools.latest import browser, fetch, network, page, runtime, target

from bonsai.capture.browser.authentication import Authenticator
from bonsai.capture.browser.devtools import Command, Connection, Lost, Message, Pipe, Refused, T
from bonsai.capture.browser.proxy import GuardedProxy
from bonsai.capture.browser.traffic import Traffic
from bonsai.capture.deadline import Deadline
from bonsai.capture.http.client import HttpClient
from bonsai.errors import FetchError

_CLOSING_SECONDS = 2
_WORLD = "bonsai"
"""Where our scripts run: out of reach of the page's, which could forge any answer, even its URL."""


class Tab:
    def __init__(
        self, pipe: Pipe, proxy: GuardedProxy, client: HttpClient, deadline: Deadline
    ) -> None:
        self.traffic = Traffic()
        self._proxy_port = proxy.server_address[1]
        self._authenticator = Authenticator(client, proxy.password, deadline)
        self._deadline = deadline
        self._connection = Connection(pipe, self._on_event)
        self._profile: browser.BrowserContextID | None = None
        self._session: str | None = None
        self._top_frame: str | None = None
        self._world_id: str | None = None

    def open(self, url: str, dead_ends: list[str]) -> None:
        """Start to load the page, which is kept from moving to any of `dead_ends`."""
        # Chromium reaches loopback directly unless the bypass list takes that exception away.
        self._profile = profile = self._call(
            target.create_browser_context(
                proxy_server=f"127.0.0.1:{self._proxy_port}", proxy_bypass_list="<-loopback>"
            )
        )
        self._call(browser.set_download_behavior("deny", profile))
        created = self._call(target.create_target("about:blank", browser_context_id=profile))
        self._top_frame = created
        self._session = session = self._call(target.attach_to_target(created, flatten=True))
        self._watch(session)
        self._call(page.enable())
        self._call(runtime.enable())
        self._call(fetch.enable(handle_auth_requests=True))
        self._call(page.add_script_to_evaluate_on_new_document(f"({_script('timers')})()"))
        stay = f"if (window === top) ({_script('stay')})({json.dumps(dead_ends)})"
        self._call(page.add_script_to_evaluate_on_new_document(stay, world_name=_WORLD))
        error = self._call(page.navigate(url))[2]
        if error and not self.traffic.document:
            self.traffic.failure = self.traffic.failure or (url, error)

    def close(self) -> None:
        self._connection.close()
        if self._profile:
            with suppress(Refused, Lost, FetchError):
                disposal = target.dispose_browser_context(self._profile)
                self._connection.call(disposal, Deadline(_CLOSING_SECONDS))

    def listen(self, seconds: float) -> None:
        self._connection.listen(seconds)

    def run(self, script: str, argument: int = 0) -> Any:
        """The result of one of our scripts, or None if the page navigated away under it."""
        if self._world_id:
            expression = f"({_script(script)})({argument})"
            with suppress(Refused):
                command = runtime.evaluate(expression, unique_context_id=self._world_id)
                result, exception = self._call(command)
                return None if exception else json.loads(str(result.value))
        return None

    def _call(self, command: Command[T]) -> T:
        return self._connection.call(command, self._deadline, self._session)

    def _watch(self, session: str) -> None:
        """Follow the requests of the page, or of one of its workers or frames."""
        self._connection.subscribe(session)
        self._connection.send(network.enable(), session)
        self._connection.send(target.set_auto_attach(True, True, flatten=True), session)
        self._connection.send(runtime.run_if_waiting_for_debugger(), session)

    def _on_event(self, message: Message) -> None:
        name, event, session = message["method"], message["params"], message["sessionId"]
        in_top_frame = event.get("frameId") == self._top_frame
        self.traffic.record(name, event, session, in_top_frame)
        match name:
            case "Fetch.requestPaused":
                document = self.traffic.document and self.traffic.document.url
                command = self._authenticator.continue_request(event, in_top_frame, document)
                self._connection.send(command, session)
            case "Fetch.authRequired":
                self._connection.send(self._authenticator.answer_challenge(event), session)
            case "Page.javascriptDialogOpening":
                self._connection.send(page.handle_java_script_dialog(accept=False), session)
            case "Runtime.executionContextCreated":
                world = event["context"]
                if world["name"] == _WORLD and world["auxData"]["frameId"] == self._top_frame:
                    self._world_id = world["uniqueId"]
            case "Target.attachedToTarget":
                self._watch(event["sessionId"])
            case "Inspector.targetCrashed" if session == self._session:
                raise Lost("the page crashed")


@cache
def _script(name: str) -> str:
    return Path(__file__).with_name(f"{name}.js").read_text("utf-8")
