import json

import jsonschema
import pytest

from tests.support.contract import conforms, fails, follow


def test_the_schema_refuses_output_of_another_shape(user):
    schema = json.loads(user.run("schema", "config", "get").out)
    envelope = user.json("config", "get", "storage").envelope
    jsonschema.validate(envelope, schema)
    for wrong in ({"data": {"key": "storage"}}, {"data": []}, {"ok": "yes"}):
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate(envelope | wrong, schema)


def test_it_covers_failures_and_itself(user):
    missing = user.json("schema", "lsit")
    follow(user, fails(missing, "COMMAND_NOT_FOUND"))
    conforms(user, "schema", missing, user.json("schema", "list"))
