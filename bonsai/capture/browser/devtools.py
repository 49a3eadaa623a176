"""The Chrome DevTools Protocol, spoken over the browser's pipes.

Commands are made, and their results read, by Selenium's bindings. Events stay plain JSON, since the
bindings refuse an event from a browser of another version that has a field or value more or less.
"""

import json
import threading
import time
from collections.abc import Callable, Generator
from contextlib import suppress
from itertools import count
from queue import Empty, SimpleQueue
from typing import IO, Any, TypeVar

from bonsai.capture.deadline import Deadline

T = TypeVar("T")
Message = dict[str, Any]
Command = Generator[Message, Message, T]
"""One of Selenium's: it yields the request, is sent the reply, and returns the result."""

_CHUNK = 1024 * 1024


class Refused(Exception):
    """The browser answered a command with an error."""


class Lost(Exception):
    """The browser, or the process of a page, has stopped."""


class Pipe:
    """The one connection to a browser, which all its tabs share. Thread-safe."""

    def __init__(self, commands: IO[bytes], replies: IO[bytes]) -> None:
        self.inboxes: dict[int | str, SimpleQueue[Message]] = {}
        """Where to put the reply to each command, by its id, and the events of each session."""
        self._commands = commands
        self._ids = count(1)
        self._writing = threading.Lock()
        self._reader = threading.Thread(target=self._deliver, args=(replies,), daemon=True)
        self._reader.start()

    @property
    def is_open(self) -> bool:
        return self._reader.is_alive()

    def send(self, request: Message, inbox: SimpleQueue[Message]) -> int:
        with self._writing:
            sent = next(self._ids)
        self.inboxes[sent] = inbox
        self.write_line(json.dumps({"id": sent, **request}))
        return sent

    def write_line(self, line: str) -> None:
        unsent = f"{line}\n".encode()
        # Whoever waits for the reply notices that the pipe has closed.
        with self._writing, suppress(OSError, ValueError):
            while unsent:
                unsent = unsent[self._commands.write(unsent) :]

    def _deliver(self, replies: IO[bytes]) -> None:
        partial = bytearray()
        with suppress(OSError, ValueError):
            while chunk := replies.read(_CHUNK):
                *ends, rest = chunk.split(b"\0")
                for end in ends:
                    message = json.loads((partial + end).decode(errors="replace"))
                    partial.clear()
                    if "id" in message:
                        inbox = self.inboxes.pop(message["id"], None)
                    else:
                        inbox = self.inboxes.get(message.get("sessionId"))
                    if inbox:
                        inbox.put(message)
                partial += rest


class Connection:
    """One thread's share of the pipe: its own commands, and the events of its own sessions."""

    def __init__(self, pipe: Pipe, on_event: Callable[[Message], None] = lambda _: None) -> None:
        self._pipe = pipe
        self._on_event = on_event
        self._inbox: SimpleQueue[Message] = SimpleQueue()
        self._subscriptions: list[int | str] = []

    def close(self) -> None:
        for key in self._subscriptions:
            self._pipe.inboxes.pop(key, None)

    def subscribe(self, session: str) -> None:
        self._pipe.inboxes[session] = self._inbox
        self._subscriptions.append(session)

    def send(self, command: Command[Any], session: str | None = None) -> int:
        """Send a command to a session, or to the browser itself, and give its id."""
        request = next(command) | ({"sessionId": session} if session else {})
        sent = self._pipe.send(request, self._inbox)
        self._subscriptions.append(sent)
        return sent

    def call(self, command: Command[T], deadline: Deadline, session: str | None = None) -> T:
        """Send a command and wait for its result, passing on the events that come first."""
        sent = self.send(command, session)
        while (reply := self._receive(deadline.tick())).get("id") != sent:
            pass
        if "error" in reply:
            raise Refused(reply["error"]["message"])
        try:
            command.send(reply["result"])
        except StopIteration as finished:
            result: T = finished.value
        return result

    def listen(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            self._receive(left)

    def _receive(self, timeout: float) -> Message:
        try:
            message = self._inbox.get(timeout=timeout)
        except Empty:
            if not self._pipe.is_open:
                raise Lost("it stopped") from None
            return {}
        if "method" in message:
            self._on_event(message)
        return message
