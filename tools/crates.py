"""What cargo knows of the crates that Pulsegate is built from."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Crate:
    name: str
    version: str
    licence: str | None
    authors: list[str]
    # None for our own.
    source: str | None
    folder: Path


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked"], cwd=ROOT, text=True)


def all_crates() -> list[Crate]:
    """Those of every platform, the tests and the build included."""
    packages = json.loads(cargo("metadata", "--format-version=1", "--all-features"))["packages"]
    return [
        Crate(it["name"], it["version"], it["license"], it["authors"], it["source"], Path(it["manifest_path"]).parent)
        for it in packages
    ]


def in_binary(crates: list[Crate], platform: str) -> list[Crate]:
    """Without those that only run in the compiler."""
    tree = cargo("tree", "--package=pulsegate", "--edges=normal,no-proc-macro", "--prefix=none", f"--target={platform}")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    return [crate for crate in crates if (crate.name, f"v{crate.version}") in linked]
