"""Puts all of a file's mutants into its source at once, each behind a switch."""

import re
from dataclasses import dataclass
from typing import Any

import tree_sitter_rust
from tree_sitter import Language, Node, Parser

PARSER = Parser(Language(tree_sitter_rust.language()))
CONDITIONS = {"&&", "||", "==", "!=", "<", "<=", ">", ">="}
# By its type, whether a function's result `it` is true or holds anything.
IS_FULL = {"bool": "*it", "Option<": "it.is_some()", "Vec<": "!it.is_empty()", "BTree": "!it.is_empty()"}


@dataclass(frozen=True)
class Mutant:
    number: int
    listed: dict[str, Any]
    """Its entry in `cargo mutants --list --json`."""

    @property
    def name(self) -> str:
        return str(self.listed["name"])

    @property
    def label(self) -> str:
        """The name without its line and column, which outlasts edits."""
        return re.sub(r":\d+:\d+:", ":", self.name, count=1)

    @property
    def file(self) -> str:
        return str(self.listed["file"])

    @property
    def function(self) -> str:
        return f"{self.file} {(self.listed['function'] or {}).get('function_name')}"


@dataclass(frozen=True)
class Wrap:
    """Text to put before and after the bytes from `start` to `end`."""

    mutant: Mutant
    start: int
    end: int
    before: str
    after: str


def offset_of(lines: list[str], place: dict[str, int]) -> int:
    earlier = "".join(lines[: place["line"] - 1]) + lines[place["line"] - 1][: place["column"] - 1]
    return len(earlier.encode())


def enclosing(node: Node | None, *kinds: str) -> Node:
    while node and node.type not in kinds:
        node = node.parent
    if not node:
        raise SystemExit(f"mutants: a mutant lies outside any {' or '.join(kinds)}")
    return node


def wrap_function(mutant: Mutant, node: Node, on: str) -> Wrap | None:
    body = enclosing(node, "function_item").child_by_field_name("body")
    assert body
    start, end = body.start_byte + 1, body.end_byte - 1
    value, returns = mutant.listed["replacement"], mutant.listed["function"]["return_type"]
    if returns.startswith("-> impl Iterator"):
        items = f"{on}.then(|| Vec::from_iter({value}))"
        return Wrap(mutant, start, end, f"crate::switch::instead({items}, {{", "})")
    if "impl " in returns:
        return None  # The replacement is `Default::default()`, of no type that can be inferred.
    before, after = f"{{ if {on} {{ return {value}; }} ", "}"
    for kind, is_full in IS_FULL.items():
        for outer, asked in (("", "Some(&result)"), ("Result<", "result.as_ref().ok()")):
            if returns.startswith(f"-> {outer}{kind}"):
                before += f"let result: {returns.removeprefix('->')} = "
                after = f"; crate::switch::went({mutant.number}, {asked}.is_some_and(|it| {is_full})); result }}"
    return Wrap(mutant, start - 1, end + 1, before, after)


def wrap_of(mutant: Mutant, source: bytes, root: Node, start: int, end: int) -> Wrap | None:
    """`None` for a mutant that plainly cannot compile."""
    node = root.descendant_for_byte_range(start, end)
    assert node
    on, replacement = f"crate::switch::on({mutant.number})", mutant.listed["replacement"]
    match mutant.listed["genre"]:
        case "FnValue":
            return wrap_function(mutant, node, on)
        case "MatchArm":
            pattern = enclosing(node, "match_arm").child_by_field_name("pattern")
            assert pattern
            arms = (arm.child_by_field_name("pattern") for arm in enclosing(node, "match_block").children)
            if not any(arm and arm.text == b"_" for arm in arms):
                return None
            return Wrap(mutant, pattern.start_byte, pattern.end_byte, "", f" if !{on}")
        case "MatchArmGuard" if node.type in ("let_chain", "let_condition"):
            return Wrap(mutant, start, end, f"!{on} && ", "") if replacement == "false" else None
        case "MatchArmGuard":
            host = node
        case "UnaryOperator":
            host = enclosing(node, "unary_expression")
        case "StructField":
            host = enclosing(node, "struct_expression")
            end += source[end:].startswith(b",")
        case "BinaryOperator":
            # A new operator may bind differently, so the whole chain is written out again.
            host = enclosing(node, "binary_expression", "compound_assignment_expr", "let_chain")
            while host.parent and host.parent.type == "binary_expression":
                host = host.parent
            if replacement == "||" and "let_chain" in (host.type, host.parent and host.parent.type):
                return None
        case genre:
            raise SystemExit(f"mutants: {genre} is a kind of mutant that has no switch")
    mutated = source[host.start_byte : start].decode() + replacement + source[end : host.end_byte].decode()
    operator = host.child_by_field_name("operator")
    is_condition = mutant.listed["genre"] == "MatchArmGuard" or bool(operator and operator.type in CONDITIONS)
    went = f"crate::switch::went({mutant.number}, " if is_condition else "("
    return Wrap(mutant, host.start_byte, host.end_byte, f"(if !{on} {{ {went}", f") }} else {{ {mutated} }})")


def wraps_for(source: bytes, mutants: list[Mutant]) -> list[Wrap]:
    root, lines = PARSER.parse(source).root_node, [line.decode() for line in source.splitlines(True)]
    wraps = []
    for mutant in mutants:
        start, end = (offset_of(lines, mutant.listed["span"][edge]) for edge in ("start", "end"))
        wraps.append(wrap_of(mutant, source, root, start, end))
    return [wrap for wrap in wraps if wrap]


def render(source: bytes, wraps: list[Wrap]) -> tuple[bytes, list[tuple[range, Mutant]]]:
    """The new source, and which of its bytes belong to which mutant."""
    outer_first = sorted(wraps, key=lambda wrap: (wrap.start, -wrap.end))
    insertions = [(wrap.end, wrap.after, wrap.mutant) for wrap in reversed(outer_first)]
    insertions += [(wrap.start, wrap.before, wrap.mutant) for wrap in outer_first]
    text, owners, copied = bytearray(), [], 0
    for place, inserted, mutant in sorted(insertions, key=lambda insertion: insertion[0]):
        text += source[copied:place]
        owners.append((range(len(text), len(text) + len(inserted.encode())), mutant))
        text += inserted.encode()
        copied = place
    return bytes(text + source[copied:]), owners
