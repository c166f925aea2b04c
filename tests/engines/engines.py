"""Plays the clients for C, C++, C#, Bevy and Rust against real servers on loopback. `run` builds them first."""

import json
import re
import shutil
import subprocess
import tempfile
import threading
import time
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar
from urllib.request import ProxyHandler, Request, build_opener

ROOT = Path(__file__).resolve().parents[2]
BUILT, PROGRAMS = ROOT / "target/debug", ROOT / "target/engines"
RUNTIMES = ["dotnet", "mono"]
# Only a broken test takes this long.
PATIENCE_S = 180

T = TypeVar("T")
Command = list[str | Path]

# Each page's program, and the commands that run it.
FIRST_PROGRAMS: dict[str, tuple[str, list[Command]]] = {
    "rust-client": ("client/examples/drive.rs", [[BUILT / "examples/drive"]]),
    "bevy-client": ("client/bevy/examples/headless.rs", [[BUILT / "examples/headless"]]),
    "c-client": ("client/c/examples/drive.c", [[PROGRAMS / "drive"]]),
    "csharp-client": ("client/csharp/Samples~/Console/Drive.cs", [[it, PROGRAMS / "Drive.dll"] for it in RUNTIMES]),
    "unity": ("client/csharp/Samples~/Unity/TankPlayer.cs", [["mono", PROGRAMS / "Unity.dll"]]),
    "godot": ("client/csharp/Samples~/Godot/TankPlayer.cs", [["dotnet", PROGRAMS / "Godot.dll"]]),
}


def fetch(request: str | Request) -> str:
    with build_opener(ProxyHandler({})).open(request, timeout=PATIENCE_S) as response:
        return str(response.read().decode())


def metric(url: str, name: str) -> float:
    found = re.search(rf"^pulsegate_{name} (\S+)", fetch(f"{url}/metrics"), re.MULTILINE)
    return float(found[1]) if found else 0


def until(look: Callable[[], T | None]) -> T:
    deadline = time.monotonic() + PATIENCE_S
    while not (found := look()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return found


class Program:
    """Killed when its test ends, or when patience does."""

    def __init__(self, test: unittest.TestCase, command: Command, folder: Path = ROOT) -> None:
        self.process = subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True)
        test.enterContext(self.process)
        watchdog = threading.Timer(PATIENCE_S, self.process.kill)
        watchdog.start()
        test.addCleanup(self.kill)
        test.addCleanup(watchdog.cancel)

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def line(self, pattern: str) -> re.Match[str]:
        assert self.process.stdout
        found = re.match(pattern, line := self.process.stdout.readline())
        assert found, f"{self.process.args!r} has printed {line!r} in place of {pattern!r}"
        return found

    def output(self) -> str:
        assert self.process.stdout
        text = str(self.process.stdout.read())
        assert self.process.wait() == 0, f"{self.process.args!r} has failed: {text[-500:]}"
        return text


class Engines(unittest.TestCase):
    def folder(self, round_seconds: int = 0) -> Path:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        if round_seconds:
            map_file = Path(shutil.copytree(ROOT / "assets/data", folder / "assets/data")) / "tanks/maps/open.toml"
            text = re.sub(r"(?m)^round_seconds = \d+", f"round_seconds = {round_seconds}", map_file.read_text())
            map_file.write_text(re.sub(r"(?m)^scoreboard_seconds = \d+", "scoreboard_seconds = 1", text))
        return folder

    def serve(self, folder: Path, *flags: str, binary: str = "pulsegate", port: str = "0") -> tuple[Program, str]:
        addresses = ["--http", f"127.0.0.1:{port}", "--udp", "127.0.0.1:0"]
        server = Program(self, [BUILT / binary, *addresses, "--log", "error", *flags], folder)
        return server, server.line(r"ready .*?http=(\S+)")[1]

    def test_each_page_shows_a_short_program_that_moves_a_player(self) -> None:
        _, url = self.serve(self.folder())
        running = []
        for page, (source, commands) in FIRST_PROGRAMS.items():
            code = (ROOT / source).read_text()
            self.assertTrue(f"\n{code}```" in (ROOT / f"docs/developers/{page}.md").read_text(), f"{page} has {source}")
            self.assertLess(len(code.splitlines()), 40, source)
            running += [Program(self, [*command, url]) for command in commands]
        for program in running:
            places = set(re.findall(r"(?m)^at \d+, \d+", program.output()))
            # More than respawns could explain.
            self.assertGreater(len(places), 4, program.process.args)

    def test_c_plays_a_round_over_both_transports_and_follows_it_from_a_killed_node(self) -> None:
        store = self.folder()
        Program(self, ["nats-server", "-js", "-sd", ".", "-a", "127.0.0.1", "-p", "-1", "-l", "log"], store)
        log = store / "log"
        listening = until(lambda: re.search(r"connections on (\S+)\n", log.read_text()) if log.exists() else None)
        cluster = ["--cluster", f"nats://{listening[1]}", "--role"]
        _, lobby = self.serve(self.folder(round_seconds=8), *cluster, "lobby")
        nodes = [self.serve(self.folder(), *cluster, "rooms") for _ in range(2)]
        until(lambda: metric(lobby, "cluster_nodes") == len(nodes))

        commands: list[Command] = [[PROGRAMS / "match", lobby, "open", "ws"], [PROGRAMS / "match++", lobby]]
        players = [Program(self, command) for command in commands]
        seats = [player.line(r"in room \d+ as unit \d+")[0] for player in players]
        node, url = until(lambda: next((it for it in nodes if metric(it[1], "matches")), None))
        # A second's play brings the seats to NATS.
        ticks = metric(url, "tick_seconds_count")
        until(lambda: metric(url, "tick_seconds_count") > ticks + 30)
        node.kill()
        for player, seat in zip(players, seats, strict=True):
            self.assertRegex(player.output(), rf'^({seat}\n)+\d+ to \d+, with \d+ kills by \w.*"why":"finished"')

    def test_csharp_works_without_a_server(self) -> None:
        for runtime in RUNTIMES:
            check = Program(self, [runtime, PROGRAMS / "Check.dll", ROOT / "tests/engines/csharp/odd.json"])
            self.assertEqual(check.output(), "passed\n")

    def test_csharp_on_dotnet_buys_queues_plays_and_resumes(self) -> None:
        self.journey("dotnet")

    def test_csharp_on_mono_buys_queues_plays_and_resumes(self) -> None:
        self.journey("mono")

    def journey(self, runtime: str) -> None:
        folder = self.folder()
        server, url = self.serve(folder, binary="examples/arena")
        player = Program(self, [runtime, PROGRAMS / "Check.dll", url])
        grant = {"account": int(player.line(r"pay (\d+)")[1]), "currency": "scrap", "amount": 100, "key": "test"}
        headers = {"authorization": f"Bearer {(folder / 'state/admin-token').read_text().strip()}"}
        fetch(Request(f"{url}/api/console/players/grant", json.dumps(grant).encode(), headers))
        player.line("kill")
        server.kill()
        self.serve(folder, binary="examples/arena", port=url.rpartition(":")[2])
        self.assertEqual(player.output(), "passed\n")


if __name__ == "__main__":
    unittest.main()
