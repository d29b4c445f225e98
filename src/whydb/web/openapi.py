"""Describe the JSON API."""

from importlib.metadata import version
from typing import Any

from pydantic import TypeAdapter

from whydb.engine.operations import Operation
from whydb.engine.parameters import Schema, description_of, parameters_of, result_of, schema_of
from whydb.web.api import ROUTED

_ERROR = {"type": "object", "properties": {"error": {"type": "string"}}, "required": ["error"]}


def described() -> dict[str, Any]:
    results, shared = TypeAdapter.json_schemas(
        [(each.name, "serialization", TypeAdapter(result_of(each))) for each in ROUTED],
        ref_template="#/components/schemas/{model}",
    )
    return {
        "openapi": "3.1.0",
        "info": {"title": "whydb", "version": version("whydb")},
        "security": [{"token": []}],
        "paths": {
            f"/api/{each.name}": _methods(each, results[each.name, "serialization"])
            for each in ROUTED
        },
        "components": {
            "schemas": shared["$defs"],
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _methods(operation: Operation, result: Schema) -> dict[str, Any]:
    parameters = parameters_of(operation)
    body = schema_of(parameters)
    for each in parameters:
        if not each.is_required and each.default is not None:
            body["properties"][each.name]["default"] = each.default
    common = {
        "summary": description_of(operation).partition("\n")[0],
        "responses": {
            "200": {"description": "The result.", **_json(result)},
            "default": {
                "description": "4xx for bad input (409 if outdated), 503 if the machine failed.",
                **_json(_ERROR),
            },
        },
    }
    methods: dict[str, Any] = {
        "post": common | {"operationId": operation.name, "requestBody": _json(body)}
    }
    if not operation.writes:
        in_query = [
            {
                "name": p.name,
                "in": "query",
                "required": p.is_required,
                "schema": body["properties"][p.name],
            }
            for p in parameters
            if p.name != operation.writes_with
        ]
        methods["get"] = common | {"operationId": f"read_{operation.name}", "parameters": in_query}
    return methods


def _json(schema: Schema) -> dict[str, Any]:
    return {"content": {"application/json": {"schema": schema}}}
