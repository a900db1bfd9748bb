"""What earlier runs learnt, under target/mutants. Deleting it costs only time."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[3]
OUTPUT = ROOT / "target/mutants"


def digest(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).hexdigest()


def load(name: str) -> dict[str, Any]:
    path = OUTPUT / f"{name}.json"
    return dict(json.loads(path.read_text())) if path.exists() else {}


def save(name: str, content: dict[str, Any]) -> None:
    draft = OUTPUT / "draft"
    draft.write_text(json.dumps(content))
    draft.replace(OUTPUT / f"{name}.json")
