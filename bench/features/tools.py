"""What designers run: imports, saves, `balance` and the galaxy."""

import csv
import time
from random import Random

from .games import set_stars
from .rig import Case, Cost, Costs, Rig, wait_until

IDLE_S = 2


def import_heroes(rig: Rig, heroes: int) -> Cost:
    dice, sheet = Random(1), rig.folder / "heroes.csv"
    rows = [[code, f"Hero {code}", dice.randint(60, 120), dice.randint(400, 700)] for code in range(11, heroes + 1)]
    with sheet.open("w", newline="") as file:
        csv.writer(file).writerows([["code", "name", "attack", "hp"], *rows])
    return rig.run("data", "import", sheet, "--into", rig.data, "--table=heroes")


def save(rig: Rig, file: str, **values: object) -> Cost:
    """The time on the clock until the server uses the edit."""
    versions, began = rig.log.read_text().count("is in use"), time.monotonic()
    rig.edit(file, **values)
    wait_until(lambda: rig.log.read_text().count("is in use") > versions, "the save to go live")
    return Cost(time.monotonic() - began)


def heroes(rig: Rig, count: int) -> Costs:
    yield "`data import` new heroes", import_heroes(rig, count)
    yield "`data export` them to xlsx", rig.run("data", "export", rig.data, "--table=heroes", "-o", "heroes.xlsx")
    yield "`data import` that again", rig.run("data", "import", "heroes.xlsx", "--into", rig.data, "--table=heroes")
    yield "`data check`", rig.run("data", "check", rig.data)
    with rig.serving() as server:
        time.sleep(1)
        with server.window() as window:
            time.sleep(IDLE_S)
        yield "A second of watching the folder", window.per(IDLE_S)
        with server.window() as window:
            wait = save(rig, "heroes/cpp.toml", hp=777)
            # Rooms are offered it within a second.
            time.sleep(1)
        yield "Reloading a saved hero", window.cost
        yield "From that save to live, on the clock", wait
        with server.window() as window, rig.bots(server, mode="moba", players=10, transport="ws"):
            pass
        yield "Ten players through hero select", window.cost


def balance(rig: Rig, matches: int) -> Costs:
    for mode, count in [("moba", matches), ("gems", 10 * matches)]:
        times = "" if count == matches else ", with ten times as many"
        yield f"`balance` {mode}{times}", rig.run("balance", "--mode", mode, "--matches", count, "--data", rig.data)


def generate(rig: Rig, stars: int) -> Costs:
    for name, output in [("JSON", "--json"), ("SVG", "--svg=galaxy.svg")]:
        yield f"`galaxy generate` as {name}", rig.run("galaxy", "generate", "--stars", stars, output)


def universe(rig: Rig, stars: int) -> Costs:
    bots = {"bot_corporations": stars // 10, "bot_pilots": stars // 100}
    rig.edit("galaxy/maps/sprint.toml", stars=stars, epoch_seconds=60, **bots)
    yield "`simulate` a minute of the galaxy", rig.run("simulate", "--mode=galaxy", "--map=sprint", "--data", rig.data)
    set_stars(rig, stars)
    with rig.serving() as server:
        with server.window() as window:
            wait_until(lambda: server.metrics()["entities"] > stars // 10, "the galaxy to open")
        yield "Starting a server, until it is open", window.cost._replace(seconds=server.cpu_s())
        with server.window() as window:
            save(rig, "galaxy/rules.toml", settle_credits=3333)
            time.sleep(IDLE_S)
        yield "Reloading its rules, and two seconds more", window.cost


CASES = {
    "heroes": Case(heroes, 200, "heroes"),
    "balance": Case(balance, 2, "matches"),
    "generate": Case(generate, 10_000, "stars"),
    "universe": Case(universe, 1000, "stars, and a tenth as many corporations"),
}
