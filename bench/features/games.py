"""The games: served, recovered, replayed and drawn."""

import time
from functools import partial

from method import JOIN_TIMEOUT_S, TICK_HZ

from .rig import Case, Cost, Costs, Rig

WINDOW_S = 3
FIRST_REPLAY = "replays/0000000001.replay"


def start_quickly(rig: Rig) -> None:
    """Waves and battles begin at once, so that a short window sees them."""
    rig.edit("moba/rules.toml", first_wave_seconds=0.1)
    rig.edit("gems/rules.toml", countdown_seconds=0)


def set_waves(rig: Rig, minions: int) -> None:
    rig.edit("moba/rules.toml", wave_melee=minions * 3 // 5, wave_ranged=minions * 2 // 5)


def set_stars(rig: Rig, stars: int) -> None:
    rig.edit("galaxy/generator.toml", stars=stars)
    rig.edit("galaxy/maps/universe.toml", bot_corporations=stars // 10, bot_pilots=stars // 100)


def play(mode: str, transport: str, rig: Rig, players: int) -> Costs:
    start_quickly(rig)
    with rig.serving() as server, rig.bots(server, mode=mode, transport=transport, players=players, warmup=1):
        with server.window() as window:
            time.sleep(WINDOW_S)
        yield f"A second of {mode} over {transport}", window.per(WINDOW_S)


def recovery(rig: Rig, players: int) -> Costs:
    # Rooms then have up to nine seconds to run again.
    with rig.serving() as server, rig.bots(server, mode="tanks", players=players, transport="ws", warmup=9):
        server.process.popen.kill()
    with rig.serving() as server:
        yield "Starting again after `kill -9`", Cost(server.cpu_s())


def record_match(rig: Rig, seconds: int) -> Cost:
    """Leaves a 5v5 of this length as the server's first replay."""
    rig.edit("moba/rules.toml", time_limit_seconds=seconds)
    replays = rig.state / "replays"
    cost = rig.run("simulate", "--mode=moba", "--map=5v5", "--data", rig.data, "--replays", replays)
    next(replays.iterdir()).rename(rig.state / FIRST_REPLAY)
    return cost


def replay(rig: Rig, seconds: int) -> Costs:
    start_quickly(rig)
    yield "`simulate` a MOBA match", record_match(rig, seconds)
    yield from use_replay(rig, seconds, "it")


def crowded_replay(rig: Rig, minions: int) -> Costs:
    seconds = 120
    set_waves(rig, minions)
    yield "`simulate` two minutes of the MOBA", record_match(rig, seconds)
    yield from use_replay(rig, seconds, "them")


def use_replay(rig: Rig, seconds: int, what: str) -> Costs:
    file = rig.state / FIRST_REPLAY
    yield f"`replay verify` {what}", rig.run("replay", "verify", file)
    yield "`replay show` the last second", rig.run("replay", "show", file, "--tick", (seconds - 1) * TICK_HZ)
    with rig.serving() as server:
        yield from rig.crowd(server, "seek", 1)


def replay_list(rig: Rig, replays: int) -> Costs:
    record_match(rig, 10)
    for area in range(2, replays + 1):
        (rig.state / f"replays/{area:010}.replay").hardlink_to(rig.state / FIRST_REPLAY)
    with rig.serving() as server:
        yield from rig.crowd(server, "list", replays)


def frames(mode: str, rig: Rig, size: int) -> Costs:
    start_quickly(rig)
    if mode == "tanks":
        rig.edit("tanks/rules.toml", missile_speed=600 // size, reload_seconds=0.2)
    elif mode == "moba":
        set_waves(rig, size)
    elif mode == "gems":
        rig.edit("gems/rules.toml", turn_seconds=max(1, 10 // size))
    else:
        set_stars(rig, size)
    with rig.serving() as server, rig.node("frames.js", server.url, mode, WINDOW_S) as browser:
        seconds = float(browser.expect(r"[\d.e-]+$", 2 * JOIN_TIMEOUT_S, "the browser's frames"))
        browser.popen.wait(JOIN_TIMEOUT_S)
        yield f"A frame's script in {mode}", Cost(seconds)


CASES = {
    **{
        f"{mode}-{transport}": Case(partial(play, mode, transport), 30, "players")
        for mode in ["tanks", "moba", "gems", "galaxy"]
        for transport in ["udp", "ws"]
    },
    "recovery": Case(recovery, 50, "tank players"),
    "replay": Case(replay, 45, "seconds"),
    "replay-crowded": Case(crowded_replay, 10, "minions a wave"),
    "replay-list": Case(replay_list, 3000, "replays"),
    "frames-tanks": Case(partial(frames, "tanks"), 1, "times the missiles' flight"),
    "frames-moba": Case(partial(frames, "moba"), 10, "minions a wave"),
    "frames-gems": Case(partial(frames, "gems"), 1, "times the pace of turns"),
    "frames-galaxy": Case(partial(frames, "galaxy"), 1000, "stars"),
}
