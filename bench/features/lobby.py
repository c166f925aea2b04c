"""Everything between signing in and a saved result."""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from random import Random

from .rig import Case, Costs, Rig


def crowd(play: str) -> Callable[[Rig, int], Costs]:
    def measure(rig: Rig, size: int) -> Costs:
        # Nobody runs out of time or of lines, however slow the machine is.
        patience = dict.fromkeys(["bots_seconds", "enter_seconds", "pick_seconds", "load_seconds"], 300)
        rig.edit("lobby/rules.toml", guild_members=200, chat_burst=100, **patience)
        with rig.serving() as server:
            yield from rig.crowd(server, play, size)

    return measure


def leaderboards(rig: Rig, profiles: int) -> Costs:
    with rig.serving():
        pass
    dice = Random(1)
    rows = [(account, min(9999, max(0, round(dice.gauss(1500, 400))))) for account in range(1, profiles + 1)]
    # So many could not be played in, so they are written into the database that the server has just made.
    with closing(sqlite3.connect(rig.state / "pulsegate.db")) as db, db:
        account = "INSERT INTO accounts (id, name, created_at, signed_in_at) VALUES (?1, 'P' || ?1, ?2, unixepoch())"
        db.executemany(account, rows)
        db.executemany("INSERT INTO standings VALUES ('moba', ?1, ?2 / 60.0, 3, ?2, 1, 1, 0)", rows)
    with rig.serving() as server:
        yield from rig.crowd(server, "leaderboards", profiles)


CASES = {
    "guests": Case(crowd("guests"), 200, "guests"),
    "passwords": Case(crowd("passwords"), 10, "accounts"),
    "matches": Case(crowd("matches"), 20, "players"),
    "guild": Case(crowd("guild"), 20, "members"),
    "leaderboards": Case(leaderboards, 20_000, "profiles"),
}
