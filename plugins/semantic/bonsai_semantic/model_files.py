"""Where the model's files are, and getting them."""

import os
from collections.abc import Callable
from contextlib import AbstractContextManager
from hashlib import sha256
from typing import NamedTuple

from bonsai import plugin
from bonsai.plugin import BonsaiError, ErrorCode, ask

MODEL_UNAVAILABLE = ErrorCode("MODEL_UNAVAILABLE", 1, "The embedding model is missing or damaged.")

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
FOLDER_VARIABLE = "BONSAI_MODEL_DIR"
_CHUNK = 1 << 18

Progress = Callable[[str, int], AbstractContextManager[Callable[[int], None]]]


class ModelFile(NamedTuple):
    name: str
    size: int
    sha256: str

    @property
    def path(self) -> str:
        return os.path.join(folder(), *self.name.split("/"))

    def is_present(self) -> bool:
        """Whether it is there, and of the right size."""
        return os.path.isfile(path := self.path) and os.path.getsize(path) == self.size


WEIGHTS, TOKENIZER = FILES = (
    ModelFile(
        "onnx/model_quantized.onnx",
        22972370,
        "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    ),
    ModelFile(
        "tokenizer.json",
        711661,
        "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    ),
)


def own_folder() -> str:
    """For the vectors and the downloaded model. Another model would get another folder."""
    return os.path.join(plugin.data_folder(), "semantic", REVISION[:12])


def given_folder() -> str | None:
    """The user's own copy of the model. Nothing is downloaded into it."""
    return os.environ.get(FOLDER_VARIABLE) or None


def folder() -> str:
    return given_folder() or own_folder()


def missing() -> list[ModelFile]:
    """The files that are absent or of the wrong size. Unlike `unsound`, it reads none."""
    return [file for file in FILES if not file.is_present()]


def unsound() -> list[ModelFile]:
    """The files that are missing, or that differ from the pinned ones."""
    absent = missing()
    return [file for file in FILES if file in absent or _digest(file.path) != file.sha256]


def _digest(path: str) -> str:
    with open(path, "rb") as file:
        return sha256(file.read()).hexdigest()


def unavailable(files: list[ModelFile]) -> BonsaiError:
    names = " and ".join(file.name for file in files)
    if not given_folder():
        fault = "is not downloaded" if files == missing() else f"has a damaged {names}"
        message = f"The model for ranking by meaning {fault}."
        return BonsaiError(MODEL_UNAVAILABLE, message, plugin.Step("embed"))
    message = f"{FOLDER_VARIABLE} is {folder()}, which has no sound copy of {names}."
    step = ask(f"Copy revision {REVISION} of {REPOSITORY} there, or unset {FOLDER_VARIABLE}.")
    return BonsaiError(MODEL_UNAVAILABLE, message, step)


def download(network: "plugin.Network", progress: Progress) -> None:
    """Get each file that is not sound. A file is stored only whole and with the pinned hash."""
    hub = (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")
    for file in unsound():
        url = f"{hub}/{REPOSITORY}/resolve/{REVISION}/{file.name}"
        data = bytearray()
        with network.open(url) as (_, _, body), progress("Downloading", file.size) as advance:
            while len(data) <= file.size and (chunk := body.read(_CHUNK)):
                data += chunk
                advance(len(chunk))
        if sha256(data).hexdigest() != file.sha256:
            message = f"The {file.name} that was downloaded does not have the pinned SHA-256."
            step = ask(f"Check HF_ENDPOINT and any proxy, or set {FOLDER_VARIABLE} to a copy.")
            raise BonsaiError(MODEL_UNAVAILABLE, message, step)
        plugin.write_file(file.path, bytes(data), private=True)
