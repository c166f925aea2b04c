"""The soak's load: crowds of bots that come and go, and a designer who keeps editing."""

import json
import re
import subprocess
import threading
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from method import JOIN_TIMEOUT_S, LOAD_CORE, BenchError, running

# A mode, its bots, and the range of a visit's seconds. Seat bots fill what the tanks leave empty.
CROWDS = [
    ("tanks", 14, (15, 60)),
    ("tanks", 6, (5, 30)),
    ("moba", 10, (40, 120)),
    ("moba", 2, (40, 120)),
    ("gems", 6, (30, 90)),
    ("gems", 2, (30, 90)),
    ("galaxy", 6, (20, 80)),
]
# The share of visits that end without a goodbye.
VANISHING_SHARE = 0.25
# Short matches and epochs, so that the hour holds many ends of each.
SHORT_GAMES = {
    "tanks/rules.toml": {"round_seconds": 20},
    "moba/rules.toml": {"time_limit_seconds": 60, "end_screen_seconds": 3},
    "gems/rules.toml": {"battle_seconds": 40, "result_seconds": 3},
    "galaxy/maps/universe.toml": {"epoch_seconds": 240, "cycle_seconds": 1, "history_seconds": 15},
}
# A file, a key and its least value. Each edit makes a version that the server has never seen.
EDITS = [
    ("tanks/rules.toml", "score_limit", 50),
    ("moba/rules.toml", "starting_gold", 500),
    ("gems/rules.toml", "skill_power_percent", 600),
    ("galaxy/rules.toml", "settle_credits", 3000),
    ("lobby/rules.toml", "win", 100),
]
FAULTY_EVERY = 7


def set_key(file: Path, key: str, value: object) -> None:
    text, found = re.subn(rf"^{key} = .*$", f"{key} = {value}", file.read_text(), count=1, flags=re.MULTILINE)
    if not found:
        raise BenchError(f"{file} has no key {key}")
    file.write_text(text)


def prepare_data(binary: Path, data: Path) -> None:
    subprocess.run([binary, "data", "init", data], check=True, stdout=subprocess.DEVNULL)
    for file, values in SHORT_GAMES.items():
        for key, value in values.items():
            set_key(data / file, key, value)


def edit_data(data: Path, number: int) -> None:
    """Some edits come with a fault, which the next one mends."""
    turn, which = divmod(number, len(EDITS))
    file, key, least = EDITS[which]
    set_key(data / file, key, least + turn % 100)
    set_key(data / "tanks/rules.toml", "brick_hits", '"many"' if number % FAULTY_EVERY == 0 else 2)


@dataclass
class Tally:
    """What the bots saw. Those that vanish report nothing."""

    visits: int = 0
    players: int = 0
    vanished: int = 0
    view_mismatches: int = 0
    played: Counter[str] = field(default_factory=Counter)
    failures: list[str] = field(default_factory=list)
    lock: threading.Lock = field(default_factory=threading.Lock)

    def __str__(self) -> str:
        played = ", ".join(f"{mode} {count}" for mode, count in sorted(self.played.items()))
        return f"{self.players} players in {self.visits} visits ({played}), of which {self.vanished} vanished"

    def problems(self) -> list[str]:
        unplayed = [f"no visit to {mode} ended" for mode in sorted({crowd[0] for crowd in CROWDS} - set(self.played))]
        mismatches = [f"{self.view_mismatches} views were decoded wrongly"] if self.view_mismatches else []
        return unplayed + mismatches + self.failures


@dataclass(frozen=True)
class Crowd:
    command: list[object]
    mode: str
    players: int
    seconds: tuple[int, int]
    folder: Path
    dice: Random
    tally: Tally
    over: threading.Event

    def keep_visiting(self) -> None:
        while not self.over.wait(self.dice.uniform(0, 3)):
            try:
                self.visit()
            except BenchError as error:
                self.tally.failures.append(f"{self.players} {self.mode} bots: {error}")

    def visit(self) -> None:
        seconds, vanishes = self.dice.randint(*self.seconds), self.dice.random() < VANISHING_SHARE
        options = {
            "mode": self.mode,
            "players": self.players,
            "seconds": seconds + (JOIN_TIMEOUT_S if vanishes else 0),
            "transport": self.dice.choice(["udp", "udp", "ws"]),
            "loss": self.dice.choice([0, 2, 5, 10]),
            "delay": self.dice.choice([0, 40, 150]),
            "seed": self.dice.getrandbits(32),
        }
        command = [*self.command, *(f"--{name}={value}" for name, value in options.items())]
        with running(command, [LOAD_CORE], self.folder, subprocess.STDOUT) as bots:
            bots.expect("playing", JOIN_TIMEOUT_S, "them to play")
            if self.over.wait(seconds):
                return
            report = {} if vanishes else json.loads(bots.expect("{", JOIN_TIMEOUT_S, "their report"))
        with self.tally.lock:
            self.tally.visits += 1
            self.tally.players += self.players
            self.tally.vanished += vanishes
            self.tally.played[self.mode] += 1
            self.tally.view_mismatches += report.get("view_mismatches", 0)


@contextmanager
def visiting(binary: Path, url: str, folder: Path, seed: int, tally: Tally) -> Iterator[None]:
    """Every crowd pays one visit after another, each time as new guests, until the block ends."""
    command: list[object] = [binary, "bots", "--json", "--server", url]
    over = threading.Event()
    crowds = [Crowd(command, *row, folder, Random(f"{seed} {row}"), tally, over) for row in CROWDS]
    with ThreadPoolExecutor(len(crowds)) as threads:
        runs = [threads.submit(crowd.keep_visiting) for crowd in crowds]
        try:
            yield
        finally:
            over.set()
    for run in runs:
        run.result()
