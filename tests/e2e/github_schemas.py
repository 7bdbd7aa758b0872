"""Holds requests and answers to GitHub's own descriptions of its REST and GraphQL APIs."""
import json
import re
import subprocess
from functools import cache
from pathlib import Path

import pytest

FOLDER = Path.home() / ".cache/crashmatch/github-schemas"
OPENAPI = FOLDER / "node_modules/@octokit/openapi/generated/api.github.com.json"

needs_schemas = pytest.mark.skipif(
    not OPENAPI.exists(), reason=f"{OPENAPI} is absent: run contrib/install-packages --check")

# Validates each query, and then runs it with the reference implementation over the stand-in's
# answer. That gives the same answer only if it has just the fields asked for, rightly typed.
CHECK_QUERIES = """
import { readFileSync } from "node:fs";
import { buildClientSchema, executeSync, parse, validate } from "graphql";
import { schema as published } from "@octokit/graphql-schema";
const schema = buildClientSchema(published.json);
const typeResolver = value => value.__typename ?? (
  "duplicateOf" in value ? "Issue" : "closer" in value ? "ClosedEvent" :
  "mergedAt" in value ? "PullRequest" : "Commit");
console.log(JSON.stringify(JSON.parse(readFileSync(0)).map(({query, variables, data}) => {
  const document = parse(query), errors = validate(schema, document);
  return errors.length ? {errors} :
    executeSync({schema, document, rootValue: data, variableValues: variables, typeResolver});
})));
"""


@cache
def description():
    return json.loads(OPENAPI.read_text())


def resolve(node):
    while "$ref" in node:
        _, _, section, name = node["$ref"].split("/")
        node = description()["components"][section][name]
    return node


def as_json_schema(node):
    """Spells out `nullable`, and forbids the keys that an object does not declare."""
    node = resolve(node)
    if "allOf" in node:
        parts = [resolve(part) for part in node["allOf"]]
        node = parts[0] | {"nullable": node.get("nullable"), "properties": {
            key: value for part in parts for key, value in part.get("properties", {}).items()}}
    schema = {key: node[key] for key in ("type", "enum", "required") if key in node}
    if node.get("properties"):
        schema["properties"] = dict.fromkeys(node.get("required", []), {}) | {
            key: as_json_schema(value) for key, value in node["properties"].items()}
        schema["additionalProperties"] = False
    if "items" in node:
        schema["items"] = as_json_schema(node["items"])
    if choices := node.get("oneOf") or node.get("anyOf"):
        schema["anyOf"] = [as_json_schema(choice) for choice in choices]
    return {"anyOf": [{"type": "null"}, schema]} if node.get("nullable") else schema


@cache
def templates():
    """The most literal first, so that /issues/comments is not taken for an issue."""
    def pattern(template):
        return re.sub(r"{\w+}", "[^/]+", template.replace("{path}", ".+"))
    return [(re.compile(pattern(template)), template)
            for template in sorted(description()["paths"], key=lambda path: path.count("{"))
            if template.startswith(("/repos/", "/user"))]


def check_exchange(request, answer):
    """Returns the operation's name."""
    from jsonschema import Draft7Validator
    path = re.sub(r"^/repositories/\d+", "/repos/owner/repo", request.path.removeprefix("/api/v3"))
    method, paths = request.method.lower(), description()["paths"]
    operation = next(paths[template][method] for pattern, template in templates()
                     if pattern.fullmatch(path) and method in paths[template])
    name = operation["operationId"]

    parameters = {parameter["name"]: parameter
                  for parameter in map(resolve, operation.get("parameters", []))}
    for key, value in request.query.items():
        assert key in parameters, f"{name} takes no {key}"
        assert value in resolve(parameters[key]["schema"]).get("enum", [value]), (name, key, value)
    if request.body:
        schema = operation["requestBody"]["content"]["application/json"]["schema"]
        Draft7Validator(as_json_schema(schema)).validate(request.json())
    if answer.status != 304:
        assert str(answer.status) in operation["responses"], f"{name} never gives {answer.status}"
        content = resolve(operation["responses"][str(answer.status)]).get("content", {})
        if "application/json" in content:
            schema = as_json_schema(content["application/json"]["schema"])
            Draft7Validator(schema).validate(json.loads(answer.body))
    return name


def check_queries(exchanges):
    answers = [answer.body for _, answer in exchanges]
    cases = [request.json() | answer for (request, _), answer in zip(exchanges, answers)]
    result = subprocess.run(["node", "--input-type=module", "--eval", CHECK_QUERIES], cwd=FOLDER,
                            input=json.dumps(cases), capture_output=True, text=True, timeout=120)
    assert result.returncode == 0, result.stderr
    assert json.loads(result.stdout) == answers
