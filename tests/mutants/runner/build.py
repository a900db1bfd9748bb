"""Builds a copy of the project that holds every mutant that compiles."""

import json
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cache
from cache import OUTPUT, ROOT
from rewrite import Mutant, render, wraps_for

COPY = OUTPUT / "copy"


def write_if_changed(name: str, content: bytes) -> None:
    """Leaves an unchanged file alone, so that Cargo does not build it again."""
    path = COPY / name
    if not path.exists() or path.read_bytes() != content:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        shutil.copymode(ROOT / name if (ROOT / name).exists() else __file__, path)


def cargo(*arguments: str) -> tuple[list[dict[str, Any]], str | None]:
    """Its messages, and what it printed if it failed."""
    command = ["cargo", *arguments, "--locked", "--message-format=json", "--target-dir=target"]
    ran = subprocess.run(command, cwd=COPY, capture_output=True, text=True, check=False)
    return [json.loads(line) for line in ran.stdout.splitlines()], ran.stderr if ran.returncode else None


def places_of(error: dict[str, Any]) -> Iterator[tuple[str, int]]:
    for span in sorted(error["spans"], key=lambda span: not span["is_primary"]):
        while span:
            yield span["file_name"], span["byte_start"]
            span = span["expansion"] and span["expansion"]["span"]


def copy_with_switches(mutants: list[Mutant]) -> list[Mutant]:
    """Returns those that compile. An error that is no mutant's ends the run."""
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    names = subprocess.check_output(listing, cwd=ROOT, text=True).split("\0")
    sources = {name: (ROOT / name).read_bytes() for name in names if (ROOT / name).is_file()}
    for crate in {mutant.file.split("src/")[0] for mutant in mutants}:
        sources[f"{crate}src/lib.rs"] += b"mod switch;\n"
        sources[f"{crate}src/switch.rs"] = Path(__file__).with_name("switch.rs").read_bytes()
    for path in [path for entry in COPY.glob("*/") if entry.name != "target" for path in entry.rglob("*")]:
        if path.is_file() and str(path.relative_to(COPY)) not in sources:
            path.unlink()

    state = cache.digest(
        [text for name, text in sorted(sources.items()) if "/src/" in name and not name.startswith("tests/")]
        + [mutant.name.encode() for mutant in mutants]
    )
    if known := set(cache.load("viable").get(state, [])):
        mutants = [mutant for mutant in mutants if mutant.number in known]
    wraps = {
        name: wraps_for(sources[name], [mutant for mutant in mutants if mutant.file == name])
        for name in {mutant.file for mutant in mutants}
    }
    while True:
        owners = {}
        for name, source in sources.items():
            text, owners[name] = render(source, wraps.get(name, []))
            write_if_changed(name, text)
        messages, failure = cargo("check", "--keep-going", "--workspace", "--lib")
        if not failure:
            viable = {wrap.mutant.number for some in wraps.values() for wrap in some}
            cache.save("viable", {state: sorted(viable)})
            return [mutant for mutant in mutants if mutant.number in viable]
        errors = [one["message"] for one in messages if one.get("message", {}).get("level") == "error"]
        blamed = set()
        for error in errors:
            hits = (
                mutant.number
                for name, byte in places_of(error)
                for own_bytes, mutant in owners.get(name, [])
                if byte in own_bytes
            )
            blamed.add(next(hits, 0))
        if not any(blamed):
            raise SystemExit("".join(error["rendered"] for error in errors) + failure)
        wraps = {
            name: [wrap for wrap in some if wrap.mutant.number not in blamed] for name, some in wraps.items()
        }


def test_executables(targets: list[str]) -> dict[str, str]:
    """Builds them, and gives each one's path by its name."""
    messages, failure = cargo("test", "--workspace", "--no-run", *targets)
    if failure:
        raise SystemExit("".join(one["message"]["rendered"] for one in messages if "message" in one) + failure)
    built = [one for one in messages if one.get("executable") and one["profile"]["test"]]
    return {one["target"]["name"]: one["executable"] for one in built}
