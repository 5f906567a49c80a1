"""Holding real replies against the OpenAPI document."""

import jsonschema_rs

from croupier.interfaces.api.commands import operation_id


def closed(schema):
    """A copy in which no object may hold a key that it does not declare."""
    if isinstance(schema, list):
        return [closed(one) for one in schema]
    if not isinstance(schema, dict):
        return schema
    copy = {name: closed(inner) for name, inner in schema.items()}
    return {"additionalProperties": False} | copy if "properties" in schema else copy


class Document:
    def __init__(self, document):
        self.operations = {
            operation["operationId"]: operation | {"path": path}
            for path, methods in document["paths"].items()
            for operation in methods.values()
        }
        self._components = closed(document["components"])
        self._validators = {}

    def schema_of(self, operation, media_type="application/json"):
        return self.operations[operation]["responses"]["200"]["content"][media_type]["schema"]

    def faults(self, schema, reply):
        if str(schema) not in self._validators:
            self._validators[str(schema)] = jsonschema_rs.Draft202012Validator(
                schema | {"components": self._components}, validate_formats=True
            )
        errors = self._validators[str(schema)].iter_errors(reply)
        return [f"{error.instance_path}: {error.message[-300:]}" for error in errors]


class Checker:
    """Sends requests, and notes each operation that succeeded and each fault in its reply."""

    def __init__(self, served, token):
        self.served, self.client = served, served.client(token)
        self.document = Document(self.client.get("/openapi.json").json())
        self.seen, self.faults = set(), set()

    def check(self, operation, answer):
        assert answer.status_code == 200, (operation, answer.text)
        self.seen.add(operation)
        content = self.document.operations[operation]["responses"]["200"]["content"]
        media_type = answer.headers["content-type"]
        schema = (content.get(media_type) or content[media_type.partition(";")[0]])["schema"]
        if media_type != "application/json":
            assert schema["type"] == "string"
            return answer.content
        self.hold(operation, schema, answer.json())
        return answer.json()

    def hold(self, label, schema, reply):
        self.faults |= {f"{label} {fault}" for fault in self.document.faults(schema, reply)}

    def get(self, operation, query=None, client=None, **names):
        path = self.document.operations[operation]["path"].format(**names)
        return self.check(operation, (client or self.client).get(path, params=query))

    def do(self, name, client=None, **fields):
        return self.check(operation_id(name), (client or self.client).do(name, **fields))

    def view(self, table):
        return self.get("show_table", table=table)
