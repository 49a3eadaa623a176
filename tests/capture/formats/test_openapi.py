import json

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from bonsai.capture.formats.files import convert_file
from bonsai.errors import BonsaiError

PLANT = {"$ref": "#/components/schemas/Plant"}
CREATE = {
    "operationId": "addPlant",
    "summary": "Add a plant",
    "requestBody": {"required": True, "content": {"application/json": {"schema": PLANT}}},
    "responses": {"409": {"description": "It exists.", "content": {"*/*": {"schema": PLANT}}}},
}
BED = {"name": "bed", "in": "path", "required": True, "schema": {"type": "integer", "minimum": 1}}
NAMED = {"required": ["name"], "properties": {"name": {"type": "string", "enum": ["no", "fern"]}}}
API = {
    "openapi": "3.1.0",
    "info": {"title": "Garden"},
    "paths": {"/beds/{bed}": {"parameters": [BED], "post": CREATE}},
    "components": {"schemas": {"Plant": {"allOf": [NAMED, {"properties": {"parent": PLANT}}]}}},
}
OPERATION = """## POST /beds/{bed} <a id="addPlant"></a>

Add a plant

**Parameters**

- `bed` (in path, required, integer, minimum `1`)

**Request body (required)**

- `application/json` (`Plant`)
  - `name` (required, string, one of `no` `fern`)
  - `parent` (`Plant`)

**Responses**

- `409`: It exists.
  - `*/*` (`Plant`)
"""
SPEC = json.dumps(API)


@pytest.mark.parametrize(("name", "text"), [("a.json", SPEC), ("a.yml", yaml.safe_dump(API))])
def test_an_operation_is_a_section(name, text):
    title, markdown = convert_file(name, text.encode())
    assert title == "Garden"
    assert OPERATION in markdown


def test_version_2_with_a_schema_in_another_file():
    text = """
swagger: "2.0"
info: {title: Garden}
host: a.test
paths:
  /beds:
    put:
      parameters:
        - {name: dry, in: query, type: boolean, default: false}
        - {name: bed, in: body, schema: {$ref: "parts/bed.yaml#/Bed"}}
"""
    files = {"parts/bed.yaml": b"Bed: {properties: {soil: {$ref: '#/Soil'}}}\nSoil: {type: string}"}
    markdown = convert_file("api.yaml", text.encode(), files.get).markdown
    assert "- `dry` (in query, boolean, default `false`)" in markdown
    assert "- `bed` (in body, `Bed`)\n  - `soil` (string `Soil`)" in markdown


def test_other_data_is_no_page():
    assert convert_file("a.json", b'{"tools": {"openapi": "3.0"}}').markdown == ""


def test_aliases_cannot_expand_without_bound(monkeypatch):
    monkeypatch.setattr("bonsai.capture.formats.openapi.description.MAX_STEPS", 10_000)
    levels = "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
    text = f"openapi: 3.0.0\ninfo: x\na0: &a0 x\n{levels}definitions: {{A: {{default: *a40}}}}"
    with pytest.raises(BonsaiError, match="expand"):
        convert_file("a.yaml", text.encode())


KEYS = st.sampled_from(
    [
        "$ref",
        "allOf",
        "oneOf",
        "items",
        "properties",
        "required",
        "type",
        "enum",
        "schema",
        "content",
        "parameters",
        "responses",
        "requestBody",
        "security",
        "description",
        "name",
        "examples",
        "headers",
    ]
)
VALUES = st.recursive(
    st.sampled_from([None, 1, True, "x", "#", "#/definitions/A", "#/definitions/A/allOf/0"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=15,
)


@given(VALUES, VALUES)
def test_values_of_any_type_are_survived(operation, schema):
    api = {"swagger": "2.0", "paths": {"/a": {"get": operation}}, "definitions": {"A": schema}}
    assert "## GET /a" in convert_file("a.json", json.dumps(api).encode()).markdown


@pytest.mark.parametrize(
    "html",
    [
        "<div id=swagger-ui></div><script>SwaggerUIBundle({url: 'spec'})</script>",
        "<div id=swagger-ui></div><script src='./swagger-initializer.js'></script>",
        "<div id=swagger-ui></div><script src='./swagger-ui-init.js'></script>",
        "<redoc spec-url='/spec'></redoc><script src=r.js></script>",
        '<script id="api-reference" data-url="/spec"></script>',
        f'<script id="api-reference" type="application/json">{SPEC}</script>',
        f"<div id=redoc><h1>Garden</h1>{'<p>This overview is long.</p>' * 60}</div>"
        f"<script>const __redoc_definition = {SPEC};</script>",
    ],
    ids=[
        "swagger",
        "configuration",
        "embedded in a script",
        "redoc",
        "scalar",
        "embedded",
        "built",
    ],
)
def test_a_viewer_leads_to_its_description(web, capture, html):
    web.add("/spec", SPEC, type="application/json")
    web.add("/config", '{"urls": [{"url": "/spec"}]}', type="application/json")
    web.add(
        "/swagger-initializer.js", 'f({url: "demo", configUrl: "/config"})', type="text/javascript"
    )
    web.add("/swagger-ui-init.js", f'o = {{"swaggerDoc": {SPEC}}}', type="text/javascript")
    found = capture(url := web.add("/docs", f"<!doctype html><title>API</title>{html}"))
    assert (found.url, found.title) == (url, "Garden")
    assert OPERATION in found.markdown


def test_alternatives_without_a_type_are_told_apart():
    shapes = [{"title": "Fern", "properties": {"fronds": {}}}, {"properties": {"petals": {}}}]
    api = API | {"components": {"schemas": {"Plant": {"oneOf": shapes}}}}
    text = convert_file("openapi.json", json.dumps(api).encode()).markdown
    parts = ["- As Fern", "`fronds`", "- As alternative 2", "`petals`"]
    assert sorted(parts, key=text.index) == parts
