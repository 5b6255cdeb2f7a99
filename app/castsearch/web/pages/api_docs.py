"""The API's reference, written out from its OpenAPI document."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from fastapi import Request, Response
from markupsafe import Markup

from castsearch.web.access import Anyone
from castsearch.web.rendering.templates import PageRouter, render

router = PageRouter()

Schema = Mapping[str, Any]

_BOUNDS = {"minimum": "at least", "maximum": "at most", "maxLength": "longest", "default": "default"}


@dataclass(frozen=True)
class Field:
    name: str
    type: Markup
    required: bool
    notes: str


@dataclass(frozen=True)
class Operation:
    method: str
    path: str
    description: str
    needs_token: bool
    parameters: list[Field]
    body: list[tuple[str, Markup]]  # (media type, type)
    answers: list[tuple[str, list[tuple[str, Markup]]]]  # (status, its media types)


@router.page("/docs")
def api_reference(request: Request, _archive: Anyone) -> Response:
    document = request.app.openapi()
    groups: dict[str, list[Operation]] = {}
    for path, methods in document["paths"].items():
        for method, details in methods.items():
            groups.setdefault(details["tags"][0].capitalize(), []).append(_operation(method, path, details))
    schemas = {name: list(_properties(schema)) for name, schema in document["components"]["schemas"].items()}
    return render(request, "api.html", version=document["info"]["version"], groups=groups, schemas=schemas)


def _operation(method: str, path: str, details: Schema) -> Operation:
    return Operation(
        method=method.upper(),
        path=path,
        description=details.get("description") or details["summary"],
        needs_token="security" in details,
        parameters=[_field(each["name"], each["schema"], each["required"]) for each in details.get("parameters", ())],
        body=_contents(details.get("requestBody", {})),
        answers=[(status, _contents(each)) for status, each in details["responses"].items() if status < "400"],
    )


def _contents(message: Schema) -> list[tuple[str, Markup]]:
    return [(media_type, _type(each.get("schema", {}))) for media_type, each in message.get("content", {}).items()]


def _properties(schema: Schema) -> Iterator[Field]:
    for name, each in schema.get("properties", {}).items():
        yield _field(name, each, name in schema.get("required", ()))


def _field(name: str, schema: Schema, required: bool) -> Field:
    merged = {**schema.get("anyOf", [{}])[0], **schema}
    # The largest id is a fact about databases, not about this API.
    bounds = {word: merged[key] for key, word in _BOUNDS.items() if merged.get(key) not in (None, "", [])}
    said = [
        f"{word} {int(value) if isinstance(value, float) and value.is_integer() else json.dumps(value)}"
        for word, value in bounds.items()
        if not (isinstance(value, int | float) and value > 2**53)
    ]
    limits = f"({', '.join(said)})" if said else ""
    return Field(name, _type(schema), required, f"{merged.get('description', '')} {limits}".strip())


def _type(schema: Schema) -> Markup:
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        return Markup('<a href="#schema-{0}">{1}</a>').format(name, name.replace("_", " ").strip())
    if "anyOf" in schema:
        return Markup(" | ").join(map(_type, schema["anyOf"]))
    if "enum" in schema or "const" in schema:
        return Markup(" | ").join(map(json.dumps, schema.get("enum") or [schema["const"]]))
    if "prefixItems" in schema:
        return Markup("[{}]").format(Markup(", ").join(map(_type, schema["prefixItems"])))
    if "items" in schema:
        return Markup("list of {}").format(_type(schema["items"]))
    return Markup.escape(schema.get("format") or schema.get("type", ""))
