"""The licence texts and notices of the crates in a binary."""

import re
from collections import defaultdict

from crates import Crate

NOTICE_FILE = re.compile(r"(licen[cs]e|unlicense|copying|copyright|notice)([-_][\w.-]+|\.md|\.txt)?", re.IGNORECASE)
RULE = "=" * 100
PREFACE = """Third-party software in Pulsegate

The binary holds these crates, SQLite (public domain) and Rust's standard library (MIT OR Apache-2.0). The source of
each crate is at https://crates.io/crates/NAME. Their licence files follow the list. Where a crate comes without one,
its licence's standard text applies, as in LICENSE-MIT and LICENSE-APACHE, with the copyright held by its authors.
Where there is a choice of licences, as for zstd, Pulsegate takes the permissive one.
"""


def notices(crates: list[Crate]) -> str:
    """Each text stands once, under all the crates that have it."""
    lines, holders = [PREFACE], defaultdict(list)
    for crate in (crate for crate in crates if crate.source):
        # Some carry other projects' code, with its licence in a folder of its own.
        files = sorted(path for path in crate.folder.rglob("*") if NOTICE_FILE.fullmatch(path.name) and path.is_file())
        authors = [author.partition(" <")[0] for author in crate.authors if not files]
        lines.append(f"{crate.name} {crate.version}: {crate.licence}" + (f"; by {', '.join(authors)}" * bool(authors)))
        for path in files:
            text = path.read_text(encoding="utf-8", errors="replace").strip("\n")
            holders[text].append(f"{crate.name} {crate.version}, {path.relative_to(crate.folder)}")
    for text, names in holders.items():
        lines += ["", RULE, *names, RULE, "", text]
    return "\n".join(lines) + "\n"
