"""How one server is measured on the tank-10 workload, and when the measurement counts."""

import os
import re
import select
import subprocess
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
TICK_HZ = 30
ROOM_SIZE = 10
SERVER_CORE, LOAD_CORE = 0, 1
START_TIMEOUT_S = 30
JOIN_TIMEOUT_S = 90
REPORT_TIMEOUT_S = 20
CLK_TCK = os.sysconf("SC_CLK_TCK")

Command = Sequence[object]


class BenchError(Exception):
    """A run that could not be measured at all."""


class Process:
    """A server or a load, pinned to its cores."""

    def __init__(self, command: Command, cores: Sequence[int], folder: Path, stderr: int) -> None:
        # Settings from the caller's shell would change what is measured.
        env = {k: v for k, v in os.environ.items() if not k.startswith(("COLYSEUS", "PULSEGATE", "RUST_LOG"))}
        self.popen = subprocess.Popen(
            ["taskset", "--cpu-list", ",".join(map(str, cores)), *map(str, command)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=stderr,
            bufsize=0,
            env=env | {"NODE_ENV": "production"},
            cwd=folder,
        )

    def expect(self, pattern: str, timeout_s: float, what: str) -> str:
        """The next line of output that starts with the pattern."""
        assert self.popen.stdout
        deadline, passed_over = time.monotonic() + timeout_s, ""
        while select.select([self.popen.stdout], [], [], max(0, deadline - time.monotonic()))[0]:
            line = self.popen.stdout.readline().decode()
            if not line:
                break
            if re.match(pattern, line):
                return line.strip()
            passed_over += line
        raise BenchError(f"gave up waiting for {what}\n{passed_over}")

    def nudge(self) -> None:
        assert self.popen.stdin
        self.popen.stdin.write(b"\n")

    def cpu_s(self) -> tuple[float, float]:
        """User and system seconds, over all threads."""
        fields = Path(f"/proc/{self.popen.pid}/stat").read_text().rpartition(")")[2].split()
        return int(fields[11]) / CLK_TCK, int(fields[12]) / CLK_TCK

    def main_thread_s(self) -> float:
        return int(Path(f"/proc/{self.popen.pid}/schedstat").read_text().split()[0]) / 1e9

    def rss_mb(self) -> float:
        pages = int(Path(f"/proc/{self.popen.pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE") / 2**20


@contextmanager
def running(command: Command, cores: Sequence[int], folder: Path, stderr: int) -> Iterator[Process]:
    process = Process(command, cores, folder, stderr)
    with process.popen:
        try:
            yield process
        finally:
            process.popen.kill()


@dataclass(frozen=True)
class Plan:
    players: int
    warmup_s: int
    window_s: int


@dataclass(frozen=True)
class Game:
    """What the load found in the rooms that it decoded."""

    rooms_are_full: bool
    moving_share: float
    missiles_per_room: float
    tanks_take_damage: bool
    input_lag_ticks: float


@dataclass(frozen=True)
class Seen:
    """What the load received during the window. Rates are per player and second."""

    updates: float
    slowest_updates: float
    down_bytes: float
    down_packets: float
    game: Game | None
    faults: int = 0
    load_kept_up: bool = True
    input_to_snapshot_p99_ms: float | None = None


class Subject(ABC):
    """A server that has been built, and the load that goes with it."""

    version: str
    warmup_s = 4
    cores: Sequence[int] = (SERVER_CORE,)
    # In place of the number that was asked for.
    players: int | None = None
    # Nobody plays, so no updates are due.
    is_idle = False
    # What the simulated links take from the updates, and add to an input's lag on average.
    loss = 0.0
    round_trip_ms = 0.0

    def prepare(self, folder: Path) -> None:  # noqa: B027
        """Writes what the server needs into its empty folder."""

    @abstractmethod
    def server_command(self, plan: Plan) -> Command:
        """The server prints one line when it is ready."""

    @abstractmethod
    def load_command(self, plan: Plan, ready_line: str) -> Command: ...

    @abstractmethod
    def open_window(self, plan: Plan, load: Process) -> None:
        """Returns when all players have joined and the warm-up is over."""

    @abstractmethod
    def close_window(self, plan: Plan, load: Process) -> Seen: ...


class Clocks(NamedTuple):
    """Seconds."""

    elapsed: float
    server_user: float
    server_system: float
    server_main_thread: float
    load: float
    idle: float


@dataclass(frozen=True)
class Result:
    players: int
    cpu_us_per_player_tick: float
    main_thread_us_per_player_tick: float
    server_cpu_pct: float
    server_rss_mb: float
    server_kernel_share_pct: float
    load_cpu_pct: float
    other_cpu_pct: float
    seen: Seen
    problems: list[str]


def read_clocks(server: Process, load: Process) -> Clocks:
    rows = [row.split() for row in Path("/proc/stat").read_text().splitlines()]
    idle = sum(int(row[4]) + int(row[5]) for row in rows if row[0] in (f"cpu{SERVER_CORE}", f"cpu{LOAD_CORE}"))
    return Clocks(time.monotonic(), *server.cpu_s(), server.main_thread_s(), sum(load.cpu_s()), idle / CLK_TCK)


def measure(subject: Subject, plan: Plan, folder: Path) -> Result:
    """Runs a fresh server and its load in the empty folder."""
    log = folder / "server.log"
    subject.prepare(folder)
    try:
        with (
            log.open("wb") as stderr,
            running(subject.server_command(plan), subject.cores, folder, stderr.fileno()) as server,
        ):
            ready_line = server.expect("", START_TIMEOUT_S, "the server to start")
            with running(subject.load_command(plan, ready_line), [LOAD_CORE], folder, subprocess.STDOUT) as load:
                subject.open_window(plan, load)
                before = read_clocks(server, load)
                time.sleep(plan.window_s)
                spent = Clocks(*(end - start for start, end in zip(before, read_clocks(server, load), strict=True)))
                if server.popen.poll() is not None or load.popen.poll() is not None:
                    raise BenchError("the server or the load ended early")
                return summarize(subject, plan, spent, server.rss_mb(), subject.close_window(plan, load))
    except BenchError as error:
        raise BenchError("\n".join([str(error).strip(), *log.read_text().splitlines()[-10:]])) from None


def summarize(subject: Subject, plan: Plan, spent: Clocks, rss_mb: float, seen: Seen) -> Result:
    cpu = spent.server_user + spent.server_system
    # Before the simulated loss, which the server pays for too.
    updates, slowest_updates = (rate / (1 - subject.loss) for rate in (seen.updates, seen.slowest_updates))
    if subject.is_idle:
        updates = slowest_updates = TICK_HZ
    elif cpu < 0.05:
        raise BenchError("the window is too short to measure")
    if not updates:
        raise BenchError("no updates arrived")
    checks = {
        "the update rate is not about 30": TICK_HZ - 1 <= updates <= TICK_HZ + 1,
        "a client gets under 28 updates a second": slowest_updates >= TICK_HZ - 2,
        "clients were dropped or decoded a wrong view": seen.faults == 0,
        "the load sends too few inputs": seen.load_kept_up,
    }
    if game := seen.game:
        checks |= {
            "rooms are incomplete": game.rooms_are_full,
            "state does not move": game.moving_share > 0.9 and game.missiles_per_room > 0 and game.tanks_take_damage,
            "inputs are applied late": game.input_lag_ticks < 5 + subject.round_trip_ms * TICK_HZ / 1000,
        }
    player_ticks = spent.elapsed * plan.players * updates
    return Result(
        players=plan.players,
        cpu_us_per_player_tick=1e6 * cpu / player_ticks,
        main_thread_us_per_player_tick=1e6 * spent.server_main_thread / player_ticks,
        server_cpu_pct=100 * cpu / spent.elapsed,
        server_rss_mb=rss_mb,
        server_kernel_share_pct=100 * spent.server_system / cpu if cpu else 0,
        load_cpu_pct=100 * spent.load / spent.elapsed,
        other_cpu_pct=max(0, 100 * (2 * spent.elapsed - spent.idle - cpu - spent.load) / spent.elapsed),
        seen=seen,
        problems=[problem for problem, passed in checks.items() if not passed],
    )
