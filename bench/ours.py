"""Pulsegate as a subject: the ordinary release build under its own `bots` command, in each setting that has a goal."""

import json
import re
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from method import (
    JOIN_TIMEOUT_S,
    LOAD_CORE,
    REPORT_TIMEOUT_S,
    ROOM_SIZE,
    SERVER_CORE,
    TICK_HZ,
    BenchError,
    Command,
    Game,
    Plan,
    Process,
    Seen,
    Subject,
)


@dataclass
class Pulsegate(Subject):
    binary: Path
    transport: str = "udp"
    lane: str = "laminar"
    players: int | None = None
    cores: Sequence[int] = (SERVER_CORE,)
    round_trips_ms: tuple[int, int] = (0, 0)
    loss: float = 0
    skims: bool = False

    def __post_init__(self) -> None:
        self.version = subprocess.check_output([self.binary, "--version"], text=True).strip()
        self.round_trip_ms = sum(self.round_trips_ms) / 2

    def server_command(self, plan: Plan) -> Command:
        places = ["--state", "state", "--http", "127.0.0.1:0", "--udp", "127.0.0.1:0"]
        return [self.binary, "serve", *places, "--lane", self.lane, "--shards", len(self.cores), "--load-test"]

    def load_command(self, plan: Plan, ready_line: str) -> Command:
        options = {
            "server": re.findall(r"http=(\S+)", ready_line)[0],
            **self.game_options(),
            "transport": self.transport,
            "delay": "{}-{}".format(*self.round_trips_ms),
            "loss": 100 * self.loss,
            "players": plan.players,
            "warmup": plan.warmup_s,
            # The bots leave when their time is up, which must fall after the window.
            "seconds": plan.window_s + 1,
        }
        flags = ["--json", "--skim"] if self.skims else ["--json"]
        return [self.binary, "bots", *flags, *(f"--{name}={value}" for name, value in options.items())]

    def game_options(self) -> dict[str, str]:
        return {"mode": "tanks", "map": "open", "brain": "wander"}

    def game(self, plan: Plan, report: dict[str, Any]) -> Game | None:
        if report["input_lag_ticks"] is None:
            raise BenchError("no input was applied")
        tanks = report["rows"]["tank"]
        return Game(
            rooms_are_full=report["rooms"] * ROOM_SIZE == plan.players and tanks["fewest"] == ROOM_SIZE,
            moving_share=max(tanks["changing"]["x"], tanks["changing"]["y"]),
            missiles_per_room=report["rows"]["missile"]["mean"],
            tanks_take_damage=tanks["changing"]["hp"] > 0,
            input_lag_ticks=report["input_lag_ticks"],
        )

    def open_window(self, plan: Plan, load: Process) -> None:
        load.expect("playing", JOIN_TIMEOUT_S + plan.warmup_s, "all players to join")

    def close_window(self, plan: Plan, load: Process) -> Seen:
        report = json.loads(load.expect("{", REPORT_TIMEOUT_S, "the load's report"))
        return Seen(
            updates=report["snapshots_per_client_s"],
            slowest_updates=report["slowest_client_snapshots_s"],
            down_bytes=report["down_bytes_per_player_s"],
            down_packets=report["down_packets_per_player_s"],
            game=self.game(plan, report),
            faults=report["disconnects"] + report["view_mismatches"] + report["matches_voided"],
            load_kept_up=report["ticks_per_client_s"] >= TICK_HZ - 1,
            input_to_snapshot_p99_ms=report["input_to_snapshot_p99_ms"],
        )


class PulsegateMoba(Pulsegate):
    """5v5 matches in their fifth minute, with fog. The peers have no such game, so it is held against `floor`."""

    warmup_s = 240

    def game_options(self) -> dict[str, str]:
        return {"mode": "moba", "map": "5v5"}

    def game(self, plan: Plan, report: dict[str, Any]) -> Game | None:
        if report["rooms"] * ROOM_SIZE != plan.players or report["matches_finished"]:
            raise BenchError("the matches are not all full and running")
        return None


class PulsegateIdle(Pulsegate):
    """Its players stay in the lobby. There is always one, whose `bots` command keeps the time."""

    is_idle = True

    def game_options(self) -> dict[str, str]:
        return {"mode": "lobby"}

    def game(self, plan: Plan, report: dict[str, Any]) -> Game | None:
        return None


class PulsegateLobby(PulsegateIdle):
    """The same without the galaxy's bots."""

    def prepare(self, folder: Path) -> None:
        subprocess.run([self.binary, "data", "init", "data"], cwd=folder, check=True, capture_output=True)
        for path in (folder / "data/galaxy/maps").glob("*.toml"):
            path.write_text(re.sub(r"(?m)^(bot_corporations|bot_pilots) = \d+", r"\1 = 0", path.read_text()))

    def server_command(self, plan: Plan) -> Command:
        return [*super().server_command(plan), "--data", "data"]


SETTINGS: dict[str, Callable[[Path], Subject]] = {
    "pulsegate": Pulsegate,
    "pulsegate-ws": lambda binary: Pulsegate(binary, transport="ws"),
    "pulsegate-200ms": lambda binary: Pulsegate(binary, round_trips_ms=(200, 200)),
    "pulsegate-lossy": lambda binary: Pulsegate(binary, round_trips_ms=(20, 200), loss=0.02),
    "pulsegate-renet": lambda binary: Pulsegate(binary, lane="renet", skims=True),
    "pulsegate-5000": lambda binary: Pulsegate(binary, lane="renet", players=5000, skims=True),
    "pulsegate-2-shards": lambda binary: Pulsegate(binary, cores=(SERVER_CORE, LOAD_CORE)),
    "pulsegate-idle": lambda binary: PulsegateIdle(binary, players=1),
    "pulsegate-lobby": lambda binary: PulsegateLobby(binary, lane="renet", players=5000),
    "pulsegate-moba": PulsegateMoba,
}
