"""Runs a GraphQL query over dictionaries, in which a function is a field that takes arguments."""
import json
import re
from collections import deque
from dataclasses import dataclass
from typing import Any

from shapes import Json

TOKEN = re.compile(r'\.\.\.|"[^"]*"|\$?\w+|[^\s,]')


@dataclass
class Selection:
    kind: str  # "field"; "on", for the fields of one type; or "fragment"
    name: str
    arguments: Json
    fields: list["Selection"]


class Query:
    """Takes one operation and its fragments. It has no aliases or directives."""

    def __init__(self, text: str, variables: Json) -> None:
        self.tokens = deque(TOKEN.findall(text))
        self.variables = variables
        self.definitions: dict[str, Selection] = {}
        while self.tokens:
            heading = []
            while self.tokens[0] != "{":
                heading.append(self.tokens.popleft())
            name = heading[1] if heading[:1] == ["fragment"] else ""
            self.definitions[name] = Selection("on", heading[3] if name else "Query", {},
                                               self.read_fields())

    def accept(self, token: str) -> bool:
        return self.tokens[0] == token and bool(self.tokens.popleft())

    def read_pairs(self, end: str) -> Json:
        pairs = {}
        while not self.accept(end):
            name, _ = self.tokens.popleft(), self.tokens.popleft()
            pairs[name] = self.read_value()
        return pairs

    def read_value(self) -> Any:
        if self.accept("{"):
            return self.read_pairs("}")
        if self.accept("["):
            values = []
            while not self.accept("]"):
                values.append(self.read_value())
            return values
        token = self.tokens.popleft()
        if token.startswith("$"):
            return self.variables.get(token[1:])
        return token if token.isupper() else json.loads(token)

    def read_fields(self) -> list[Selection]:
        fields: list[Selection] = []
        if self.accept("{"):
            while not self.accept("}"):
                spread = self.accept("...")
                kind = "field" if not spread else "on" if self.accept("on") else "fragment"
                name = self.tokens.popleft()
                arguments = self.read_pairs(")") if self.accept("(") else {}
                fields.append(Selection(kind, name, arguments, self.read_fields()))
        return fields

    def select(self, value: Any, fields: list[Selection]) -> Any:
        if isinstance(value, list):
            return [self.select(item, fields) for item in value]
        if value is None or not fields:
            return value
        result: Json = {}
        for field in fields:
            field = self.definitions[field.name] if field.kind == "fragment" else field
            if field.kind == "field":
                found = value[field.name]
                result[field.name] = self.select(
                    found(**field.arguments) if callable(found) else found, field.fields)
            elif field.name == value["__typename"]:
                result |= self.select(value, field.fields)
        return result

    def run(self, root: Json) -> Any:
        return self.select(root, self.definitions[""].fields)
