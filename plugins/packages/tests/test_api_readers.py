"""The symbols that each language's reader finds in a package's files."""

import pytest
from bonsai_packages.api import go, javascript, python, rust
from hypothesis import given, settings
from hypothesis import strategies as st

from plugins.packages.tests.builders import as_bytes

PYTHON = {
    "kit/__init__.py": (
        "from typing import TYPE_CHECKING\n"
        "from ._client import *\n"
        "from .retry import policy\n"
        "from other.web import Request as Request\n"
        "if TYPE_CHECKING:\n    from .lazy import Late\n"
        "def retry(times=3):\n    'Try again.'\n"
        "raise SystemExit('never run')\n"
    ),
    "kit/_client.py": (
        "from typing import Annotated, overload\n"
        "__all__ = ['Client']\n"
        "class Unlisted: ...\n"
        "class Base:\n    def close(self): 'Close it.'\n"
        "class Client(Base):\n"
        "    'A client.'\n"
        "    #: Seconds to wait.\n    timeout = 5\n"
        "    def __init__(self, url, /, *, cache: Annotated[bool, Doc('Reuse it.')] = True): ...\n"
        "    @overload\n    def get(self, key: int) -> int: ...\n"
        "    @overload\n    def get(self, key: str) -> str: ...\n"
        "    def get(self, key=0):\n        'Get it.'\n        self.last = key\n"
        "    fetch = get\n"
    ),
    "kit/retry.py": "def policy(): 'Mine.'\ntry:\n    from _c import policy\nexcept OSError: ...\n",
    "kit/lazy.py": "class Late[T]:\n    'Generic.'\n",
    "kit/fast.py": "def add(a, b):\n    'Add them.'\n",
    "kit/fast.pyi": "def add(a: int, b: int) -> int: ...\nLIMIT: int\n",
    "kit/native.cpython-312-x86_64-linux-gnu.so": "",
    "kit/broken.py": "def (",
    "kit/v1/__init__.py": "",
    "kit/v1/retry.py": "def old(): ...\n",
    "kit/tests/test_it.py": "def test_it(): ...\n",
}
JAVASCRIPT = {
    "package.json": {
        "exports": {
            ".": {"import": {"types": "./dist/index.d.ts"}, "require": "./dist/index.cjs"},
            "./tools/*": "./dist/tools/*.js",
        }
    },
    "dist/index.d.ts": (
        "export { a as Client, b as open } from './chunk-Xy12.js';\n"
        "export type * from 'core';\nexport * as k from './tools/pad.js';\n"
        "export { Socket } from 'node:net';\n"
    ),
    "dist/index.d.cts": "export declare function onlyInTheOtherBuild(): void;\n",
    "dist/chunk-Xy12.d.ts": (
        "declare class Base<out T> {\n  /** Close it. */\n  close(): void;\n}\n"
        "/** A client. */\ndeclare class Client extends Base<1> {\n"
        "  constructor(url: string);\n  private secret;\n"
        "  limits: {\n    /** At most. */\n    max?: number;\n  };\n}\n"
        "/** Open one. */\ndeclare function open(a: string): Client;\n"
        "declare function open(a: number): Client;\n"
        "declare function unused(): void;\nexport { Client as a, open as b };\n"
    ),
    "dist/tools/pad.d.ts": "export declare function pad(n: number): string;\n",
    "dist/tools/pad.js": "/** Pad it. */\nexport function pad(n) {}\n",
    "node_modules/core/package.json": {"types": "main.d.ts"},
    "node_modules/core/main.d.ts": "export interface Options {\n  /** Ms. */\n  gcTime?: 1;\n}\n",
}
RUST = {
    "src/lib.rs": (
        "//! The crate.\nmod net;\npub mod io { pub use crate::net::*; }\n"
        "pub use net::{connect::connect, Stream as Socket};\npub use other::Thing;\n"
        "cfg_rt! {\n    /// Run it.\n    pub fn spawn() {}\n}\npub(crate) fn inner() {}\n"
        "/// Give up.\n#[macro_export]\nmacro_rules! bail { ($m:expr) => {}; }\n"
    ),
    "src/net/mod.rs": (
        "mod connect;\n/// A stream.\n#[derive(Clone)]\n"
        "pub struct Stream { pub port: u16, fd: i32 }\n"
        "pub trait Read { fn read(&self); }\nimpl Read for Stream { fn read(&self) {} }\n"
        "impl Stream {\n    /// Shut it.\n    pub fn close(self) {}\n    fn hidden(&self) {}\n}\n"
    ),
    "src/net/connect.rs": "pub fn connect() -> Result<super::Stream, ()> { todo!() }\n",
}
GO = {
    "kit.go": (
        '// Package kit is a kit.\npackage kit\n\nimport "net/http"\n\n'
        "// Engine runs.\ntype Engine struct {\n\tgroup\n\thttp.Handler\n"
        "\tPort int // Where it listens.\n\tsecret int\n}\n\ntype group struct{}\n\n"
        "// Get adds a route.\n//go:noinline\nfunc (g *group) Get(path string) {}\n"
    ),
    "kit_test.go": "package kit\n\nfunc TestIt() {}\n",
    "bind/bind.go": "package bind\n\nconst (\n\t// JSON is a format.\n\tJSON = 1\n)\n",
    "internal/x/x.go": "package x\n\nfunc Hidden() {}\n",
}
READERS = {
    "python": (PYTHON, lambda files: python.symbols(files, ["kit"])),
    "javascript": (JAVASCRIPT, lambda files: javascript.symbols(files, "kit")),
    "rust": (RUST, lambda files: rust.symbols(files, "kit")),
    "go": (GO, lambda files: go.symbols(files, "example.test/kit")),
}


def read(language, files=None):
    """By name. A module gives way to a function of the same name."""
    own, reader = READERS[language]
    symbols = reader({path: as_bytes(content) for path, content in (files or own).items()})
    return {each.name: each for each in sorted(symbols, key=lambda each: each.kind != "module")}


def test_python_definitions_go_under_the_names_that_users_import():
    found = read("python")
    client = found["kit.Client"]
    assert (client.path, client.line, client.bases) == ("kit/_client.py", 6, ("kit._client.Base",))
    assert "kit._client.Client" in client.aliases
    assert found["kit._client.Base.close"].documentation == "Close it."
    assert found["kit.retry"].signatures == ("def retry(times=3)",)
    assert found["kit.policy"].documentation == "Mine."
    assert found["kit.Late"].documentation == "Generic."
    assert found["kit.Request"].bases == ("other.web.Request",)
    assert not [name for name in found if name.endswith(("Unlisted", "test_it", "old"))]


def test_python_text_comes_from_overloads_comments_annotations_and_stubs():
    found = read("python")
    assert found["kit.Client"].signatures[1] == "def __init__(self, url, /, *, cache: bool = True)"
    assert found["kit.Client"].documentation == "A client.\n\n- `cache`: Reuse it."
    assert found["kit.Client.timeout"].documentation == "Seconds to wait."
    get = found["kit.Client.get"]
    assert (len(get.signatures), get.aliases) == (3, ("kit.Client.fetch",))
    assert found["kit.fast.add"][2:4] == (("def add(a: int, b: int) -> int",), "Add them.")
    assert (found["kit.fast.LIMIT"].line, found["kit.Client.last"].line) == (2, 17)


@pytest.mark.parametrize("source", ["typing", "._compat"])
def test_python_literals_keep_their_quotes_wherever_the_name_comes_from(source):
    signature = "def vent(side: Literal['top', 'rear'], lid: Lid) -> t.Literal['ok']"
    code = f"from {source} import Literal\n{signature.replace('Lid', repr('Lid'))}: ...\n"
    assert read("python", {"kit/__init__.py": code})["kit.vent"].signatures == (signature,)


def test_python_modules_that_cannot_be_read_say_why():
    assert {name: each.kind for name, each in read("python").items() if "*" in name} == {
        "kit.broken.*": "could not be parsed",
        "kit.native.*": "is compiled, with no stub",
        "kit.v1.*": "is another major version, which is not indexed",
    }


def test_python_names_that_no_definition_binds_are_known():
    code = (
        "a, b = 1, 2\nclass Point:\n    __slots__ = ('x',)\nPoint.origin = 0\n"
        "@decorate\nclass Magic: ...\nPoint = hashable(Point)\n"
        "def __getattr__(name):\n"
        "    if name == 'Old':\n        warn(DeprecationWarning)\n        return Point\n"
        "    if name == 'Gone':\n        raise AttributeError\n"
    )
    found = read("python", {"kit.py": code})
    assert {"kit.b", "kit.Point.x", "kit.Point.origin", "kit.Magic.*", "kit.*"} <= found.keys()
    assert found["kit.Old"].documentation == "Deprecated."
    assert not {"kit.Gone", "kit.Point.*"} & found.keys()


def test_python_attributes_that_lead_back_to_themselves_are_read():
    found = read("python", {"kit.py": "class A:\n    x = B.x\nclass B:\n    x = A.x\n"})
    assert {"kit.A", "kit.B"} <= found.keys()


def test_one_deprecated_overload_does_not_deprecate_the_function():
    types = "/** Go. */ export function f(): 1;\n/** @deprecated No. */ export function f(a): 1;"
    function = read("javascript", {"index.d.ts": types})["kit.f"]
    assert function.documentation == "Go."
    assert function.signatures[1] == "// Deprecated overload. No.\nfunction f(a): 1"


def test_declarations_go_under_their_exported_names_once():
    found = read("javascript")
    assert found["kit.Client"].signatures[1] == "constructor(url: string)"
    assert found["kit.Client"].bases == ("kit._internal.Base",)
    assert found["kit._internal.Base.close"].documentation == "Close it."
    assert found["kit.Client.limits.max"].documentation == "At most."
    assert (len(found["kit.open"].signatures), found["kit.open"].line) == (2, 15)
    assert found["kit.Options.gcTime"].path == "node_modules/core/main.d.ts"
    assert found["kit.Socket"].bases == ("net.Socket",)
    assert found["kit/tools/pad"].aliases == ("kit.k",)
    assert found["kit/tools/pad.pad"].documentation == "Pad it."
    assert not [name for name in found if name.endswith(("secret", "unused", "Build"))]


def test_a_types_package_is_used_with_its_augmentations():
    types = "node_modules/@types/kit"
    found = read(
        "javascript",
        {
            "index.js": "",
            f"{types}/package.json": {},
            f"{types}/index.d.ts": (
                '/// <reference path="./more.d.ts" />\nexport = _;\n'
                "declare const _: _.Static;\ndeclare namespace _ { interface Static {} }\n"
            ),
            f"{types}/more.d.ts": (
                'import _ = require("./index");\n'
                'declare module "./index" { interface Static { /** Wait. */ debounce(): void } }\n'
            ),
        },
    )
    assert found["kit"].bases == ("kit.Static",)
    assert found["kit.Static.debounce"].documentation == "Wait."


def test_commonjs_is_read_where_there_are_no_types():
    found = read(
        "javascript",
        {
            "index.js": "exports = module.exports = make;\nfunction make(a) {}\n"
            "exports.response = require('./lib/response');\n",
            "lib/response.js": "var res = {};\nmodule.exports = res;\n"
            "/** Set one. */\nres.cookie = function (name) { return 1 };\n"
            "/** @private */\nres.hidden = function () {};\n",
        },
    )
    assert found["kit"].signatures == ("function make(a)",)
    assert found["kit.response.cookie"][2:4] == (("cookie = function (name)",), "Set one.")
    assert "kit.response.hidden" not in found
    assert found["kit.*"].kind == "has no type declarations"


def test_rust_items_go_under_their_shortest_public_path():
    found = read("rust")
    assert found["kit"].documentation == "The crate."
    assert found["kit::Socket"].aliases == ("kit::io::Stream",)
    assert found["kit::Socket"].bases == ("kit::io::Read",)
    assert found["kit::Socket::close"][1:4] == ("method", ("pub fn close(self)",), "Shut it.")
    assert found["kit::connect"].bases == ("kit::Socket",)
    assert (found["kit::spawn"].documentation, found["kit::spawn"].line) == ("Run it.", 8)
    assert (found["kit::bail"].kind, found["kit::Thing"].bases) == ("macro", ("other::Thing",))
    assert {"kit::Socket::port", "kit::Socket::clone"} <= found.keys()
    assert not [name for name in found if name.endswith(("net", "inner", "hidden", "fd"))]


def test_go_keeps_what_is_exported_or_promoted():
    found = read("go")
    assert found["kit"].documentation == "Package kit is a kit."
    assert found["kit.Engine"].bases == ("kit.group", "net/http.Handler")
    assert found["kit.Engine.Port"].documentation == "Where it listens."
    assert found["kit.group.Get"].documentation == "Get adds a route."
    assert found["bind.JSON"][1:4] == ("constant", ("const JSON = 1",), "JSON is a format.")
    assert "example.test/kit/bind" in found["bind"].aliases
    assert not [name for name in found if name.endswith(("secret", "TestIt", "Hidden"))]


@pytest.mark.parametrize("language", READERS)
def test_crlf_and_a_byte_order_mark_change_nothing(language):
    files = READERS[language][0]
    windows = {p: b"\xef\xbb\xbf" + as_bytes(c).replace(b"\n", b"\r\n") for p, c in files.items()}
    assert read(language, windows) == read(language)


@pytest.mark.parametrize("language", READERS)
@settings(max_examples=60)
@given(st.data())
def test_a_damaged_file_fails_no_package(language, data):
    files = {path: as_bytes(content) for path, content in READERS[language][0].items()}
    path = data.draw(st.sampled_from(sorted(files)))
    start, end = (data.draw(st.integers(0, len(files[path]))) for _ in range(2))
    files[path] = files[path][:start] + data.draw(st.binary(max_size=3)) + files[path][end:]
    assert all(each.line > 0 and each.name for each in read(language, files).values())


def test_a_go_file_with_a_stretch_repeated_fails_no_package():
    source = as_bytes(READERS["go"][0]["kit.go"])
    assert read("go", READERS["go"][0] | {"kit.go": source[:93] + source[1:]})


@pytest.mark.parametrize(
    ("language", "files"),
    [
        (
            "python",
            {
                "kit/__init__.py": "from .a import *\nfrom .a import x",
                "kit/a.py": "from . import *\nfrom . import x",
            },
        ),
        (
            "javascript",
            {
                "index.d.ts": "export * from './a'; export {x} from './a'",
                "a.d.ts": "export * from '.'; export {x} from '.'",
            },
        ),
        (
            "rust",
            {"src/lib.rs": "pub use a::{*, x}; pub mod a { pub use super::{*, x}; }"},
        ),
    ],
)
def test_import_cycles_end(language, files):
    assert {"kit.x", "kit::x"} & read(language, files).keys()


def test_a_macro_that_calls_itself_ends():
    code = "macro_rules! again { () => { again!(); again!(); pub fn f() {} } }\nagain!();"
    assert read("rust", {"src/lib.rs": code})["kit.*"].kind == "has items that macros generate"
