"""The peers that can be measured: how each is built and how its load is driven."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
import tomllib
from collections.abc import Callable
from pathlib import Path

from method import (
    JOIN_TIMEOUT_S,
    REPORT_TIMEOUT_S,
    ROOM_SIZE,
    BenchError,
    Command,
    Game,
    Plan,
    Process,
    Seen,
    Subject,
)

PEERS = Path(__file__).resolve().parent / "peers"
RENET_PACKAGES = ["renet", "renet_netcode", "bevy_ecs", "rmp-serde"]
# The most clients that one netcode server takes, in whole rooms.
NETCODE_PLAYERS_MAX = 1020


def cache_dir() -> Path:
    default = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "tank10-peers"
    return Path(os.environ.get("PEERS_CACHE") or default).resolve()


def mirror(name: str) -> Path:
    """Copies a peer's sources into the cache, touching only the files that differ."""
    for source in (PEERS / name).rglob("*"):
        copy = cache_dir() / source.relative_to(PEERS)
        if source.is_file() and not (copy.exists() and copy.read_bytes() == source.read_bytes()):
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, copy)
    return cache_dir() / name


def tool_version(tool: str) -> str:
    version = re.findall(r"\d+\.\d+\.\d+", subprocess.check_output([tool, "--version"], text=True))[0]
    return f"{tool} {version}"


def cargo_build(workspace: Path, *selection: str) -> Path:
    """The binary of a release build."""
    command = ["cargo", "build", "--release", "--message-format=json-render-diagnostics", *selection]
    messages = map(json.loads, subprocess.check_output(command, cwd=workspace, text=True).splitlines())
    return Path(next(message["executable"] for message in messages if message.get("executable")))


class Peer(Subject):
    """Its load prints `ready` when all have joined. A line of input opens the window and a second closes it."""

    server: Command
    load: Command
    players_max = 10_000
    variant = ""
    has_game = True

    def lifetime_s(self, plan: Plan) -> int:
        return JOIN_TIMEOUT_S + plan.warmup_s + plan.window_s + REPORT_TIMEOUT_S

    def server_command(self, plan: Plan) -> Command:
        if plan.players > self.players_max:
            raise BenchError(f"it takes at most {self.players_max} players")
        return [*self.server, plan.players, self.lifetime_s(plan), self.variant]

    def load_command(self, plan: Plan, ready_line: str) -> Command:
        return [*self.load, plan.players, self.lifetime_s(plan), ready_line]

    def open_window(self, plan: Plan, load: Process) -> None:
        load.expect("ready", JOIN_TIMEOUT_S, "all players to join")
        time.sleep(plan.warmup_s)
        load.nudge()

    def close_window(self, plan: Plan, load: Process) -> Seen:
        load.nudge()
        sums = json.loads(load.expect("{", REPORT_TIMEOUT_S, "the load's report"))
        client_s, decoded = plan.players * sums["seconds"], max(sums["decoded"], 1)
        game = Game(
            rooms_are_full=sums["decoded"] > 0 and sums["incomplete"] == 0,
            moving_share=sums["moved"] / decoded,
            missiles_per_room=sums["missiles"] / decoded,
            tanks_take_damage=sums["damaged"] > 0,
            input_lag_ticks=sums["lag"] / (decoded * ROOM_SIZE),
        )
        return Seen(
            updates=sums["updates"] / client_s,
            slowest_updates=sums["fewest_updates"] / sums["seconds"],
            down_bytes=sums["bytes"] / client_s,
            down_packets=sums["packets"] / client_s,
            game=game if self.has_game else None,
        )


class RustPeer(Peer):
    def __init__(self, folder: str, variant: str, packages: list[str], players_max: int = Peer.players_max) -> None:
        workspace = mirror("rust")
        binary = cargo_build(workspace, "--package", f"{folder}-peer", "--examples")
        pins = tomllib.loads((workspace / folder / "Cargo.toml").read_text())["dependencies"]
        versions = [f"{name} " + re.findall(r"=([\d.]+)", str(pins[name]))[0] for name in packages]
        self.version = ", ".join([*versions, tool_version("rustc")])
        self.server, self.load = [binary, "server"], [binary, "load"]
        self.variant, self.players_max, self.has_game = variant, players_max, folder != "floor"


class Colyseus(Peer):
    # Its just-in-time compiler needs longer to settle.
    warmup_s = 10

    def __init__(self) -> None:
        folder = mirror("colyseus")
        manifest, stamp = (folder / "package.json").read_text(), folder / "installed.json"
        if not stamp.exists() or stamp.read_text() != manifest:
            quietly = ["--no-audit", "--no-fund", "--no-update-notifier", "--loglevel=error"]
            subprocess.run(["npm", "install", "--ignore-scripts", *quietly], cwd=folder, stdout=sys.stderr, check=True)
            stamp.write_text(manifest)
        pins = json.loads(manifest)["dependencies"]
        versions = [f"{name} {version}" for name, version in pins.items() if name.startswith("@colyseus")]
        self.version = ", ".join([*versions, tool_version("node")])
        self.server, self.load = ["node", folder / "server.js"], ["node", folder / "load.js"]


# Calling one builds it.
PEER_BUILDS: dict[str, Callable[[], Subject]] = {
    "floor": lambda: RustPeer("floor", "batched", []),
    "floor-plain": lambda: RustPeer("floor", "plain", []),
    "renet": lambda: RustPeer("renet", "single", RENET_PACKAGES, NETCODE_PLAYERS_MAX),
    "renet-sharded": lambda: RustPeer("renet", "sharded", RENET_PACKAGES),
    "replicon": lambda: RustPeer("replicon", "", ["bevy_replicon", "bevy_replicon_renet", "bevy"], NETCODE_PLAYERS_MAX),
    "colyseus": Colyseus,
}
