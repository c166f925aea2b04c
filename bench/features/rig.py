"""What a case is, and what it has to run and to time the product with."""

import ctypes
import re
import resource
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from method import JOIN_TIMEOUT_S, LOAD_CORE, SERVER_CORE, BenchError, Process, running
from served import Served
from visits import set_key

COMMAND_TIMEOUT_S = 600
# The server publishes most metrics once a second.
POLL_S = 0.05


class Ticks(NamedTuple):
    late: int
    # The histogram's bound, so up to twice the truth.
    longest_s: float


class Cost(NamedTuple):
    seconds: float
    ticks: Ticks | None = None


# A feature, with what its time is for, and that time.
Costs = Iterator[tuple[str, Cost]]


class Case(NamedTuple):
    measure: Callable[["Rig", int], Costs]
    # The large size is ten times this.
    small: int
    unit: str


@dataclass
class Window:
    """Holds the cost once its block has ended."""

    cost: Cost

    def per(self, count: float) -> Cost:
        return self.cost._replace(seconds=self.cost.seconds / count)


class Server(Served):
    def cpu_s(self) -> float:
        """Of all threads, and finer than the 10 ms of `Process.cpu_s`."""
        clock = ctypes.c_int()
        if ctypes.CDLL(None).clock_getcpuclockid(self.process.popen.pid, ctypes.byref(clock)):
            raise BenchError("the server has ended")
        return time.clock_gettime(clock.value)

    def tick_counts(self) -> dict[float, int]:
        """How many ticks have taken at most each number of seconds."""
        buckets = re.findall(r'^pulsegate_tick_seconds_bucket\{le="(.+)"\} (\d+)', self.metrics_page(), re.MULTILINE)
        return {float(bound): int(count) for bound, count in buckets}

    @contextmanager
    def window(self) -> Iterator[Window]:
        window = Window(Cost(0))
        late, counts, cpu_s = self.metrics()["late_ticks_total"], self.tick_counts(), self.cpu_s()
        yield window
        cpu_s = self.cpu_s() - cpu_s
        added = {bound: count - counts[bound] for bound, count in self.tick_counts().items()}
        longest_s = min(bound for bound, count in added.items() if count == max(added.values()))
        window.cost = Cost(cpu_s, Ticks(round(self.metrics()["late_ticks_total"] - late), longest_s))


def wait_until(holds: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + JOIN_TIMEOUT_S
    while not holds():
        if time.monotonic() > deadline:
            raise BenchError(f"gave up waiting for {what}")
        time.sleep(POLL_S)


class Rig:
    """An empty folder with a copy of the built-in data, in which one size of one case runs."""

    def __init__(self, binary: Path, folder: Path) -> None:
        self.binary, self.folder = binary, folder
        self.data, self.state, self.log = folder / "data", folder / "state", folder / "server.log"
        self.run("data", "init", self.data)
        # Their cost would hide the small cases'.
        self.edit("galaxy/maps/universe.toml", bot_corporations=0, bot_pilots=0)

    def edit(self, file: str, **values: object) -> None:
        for key, value in values.items():
            set_key(self.data / file, key, value)

    def run(self, *arguments: object) -> Cost:
        """Runs a command of the binary to its end. The cost is its CPU time."""
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        with (
            self.log.open("ab") as log,
            running([self.binary, *arguments], [SERVER_CORE], self.folder, log.fileno()) as process,
        ):
            process.popen.communicate(timeout=COMMAND_TIMEOUT_S)
        if process.popen.returncode:
            raise BenchError(f"`pulsegate {arguments[0]}` failed")
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return Cost(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)

    @contextmanager
    def serving(self) -> Iterator[Server]:
        """The server ends as by `kill -9`."""
        places = ["--state", self.state, "--data", self.data, "--http", "127.0.0.1:0", "--udp", "127.0.0.1:0"]
        command = [self.binary, "serve", *places, "--load-test"]
        with self.log.open("ab") as log, running(command, [SERVER_CORE], self.folder, log.fileno()) as process:
            yield Server(process)

    @contextmanager
    def bots(self, server: Server, **options: object) -> Iterator[None]:
        """The block runs while all are in play."""
        options = {"server": server.url, "seconds": COMMAND_TIMEOUT_S, **options}
        with self.load(self.binary, "bots", *(f"--{name}={value}" for name, value in options.items())) as bots:
            bots.expect("playing", JOIN_TIMEOUT_S, "the bots to play")
            yield
            if bots.popen.poll() is not None:
                raise BenchError("the bots ended early")

    def load(self, *command: object) -> AbstractContextManager[Process]:
        return running(command, [LOAD_CORE], self.folder, subprocess.STDOUT)

    def node(self, script: str, *arguments: object) -> AbstractContextManager[Process]:
        if not shutil.which("node"):
            raise BenchError("this case needs Node.js, and `npm ci`")
        return self.load("node", Path(__file__).with_name(script), *arguments)

    def crowd(self, server: Server, play: str, size: int) -> Costs:
        """Times each step of one of the plays in `crowd.js`."""
        with self.node("crowd.js", server.url, play, size) as crowd:
            while (step := crowd.expect("step |end$", JOIN_TIMEOUT_S, f"the next step of {play}")) != "end":
                with server.window() as window:
                    crowd.nudge()
                    crowd.expect("done$", JOIN_TIMEOUT_S, step)
                crowd.nudge()
                yield step.removeprefix("step "), window.cost
