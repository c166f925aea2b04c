"""What a benchmark prints and draws: medians of the valid runs, and how they stand against the goals."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from html import escape
from operator import attrgetter
from statistics import median

from method import TICK_HZ, Result

Results = dict[str, list[Result]]
Figure = Callable[[Result], float]

CPU: Figure = attrgetter("cpu_us_per_player_tick")
MAIN_THREAD: Figure = attrgetter("main_thread_us_per_player_tick")
CORE: Figure = attrgetter("server_cpu_pct")
BYTES: Figure = attrgetter("seen.down_bytes")
P99: Figure = attrgetter("seen.input_to_snapshot_p99_ms")


def kb_per_player(run: Result) -> float:
    return 1024 * run.server_rss_mb / run.players


@dataclass(frozen=True)
class Goal:
    title: str
    figure: Figure
    subject: str
    # The subject whose figure it is divided by, if it is a ratio.
    over: str | None = None
    at_most: float | None = None


GOALS = [
    Goal("UDP: CPU over `renet-sharded`'s", CPU, "pulsegate", "renet-sharded", 0.4),
    Goal("UDP: CPU over `floor`'s", CPU, "pulsegate", "floor"),
    Goal("WebSocket: CPU over Colyseus's", CPU, "pulsegate-ws", "colyseus", 0.4),
    Goal("UDP: bytes down over Colyseus's", BYTES, "pulsegate", "colyseus", 0.5),
    Goal("The same at a 200 ms round trip", BYTES, "pulsegate-200ms", "colyseus", 0.5),
    Goal("WebSocket: bytes down over Colyseus's", BYTES, "pulsegate-ws", "colyseus", 0.5),
    Goal("5,000 players on one core: CPU each, over that at 1,000", CPU, "pulsegate-5000", "pulsegate-renet", 1.3),
    Goal("5,000 players: KB of the whole process, each", kb_per_player, "pulsegate-5000", None, 32),
    Goal("From input to snapshot: p99 in ms, as clients see it", P99, "pulsegate", None, 1250 / TICK_HZ),
    Goal("Round trips of 20 to 200 ms, 2% loss: CPU over a clean link's", CPU, "pulsegate-lossy", "pulsegate", 1.3),
    Goal("An idle server: % of a core", CORE, "pulsegate-idle", None, 1),
    Goal("5,000 players idle in the lobby: % of a core", CORE, "pulsegate-lobby", None, 5),
    Goal("Two shards: the main thread's CPU over one shard's", MAIN_THREAD, "pulsegate-2-shards", "pulsegate"),
    Goal("Two shards: all CPU over one shard's", CPU, "pulsegate-2-shards", "pulsegate"),
    Goal("MOBA: CPU over `floor`'s", CPU, "pulsegate-moba", "floor"),
]
CHARTED = {
    "floor": "System calls alone",
    "pulsegate": "Pulsegate, UDP",
    "renet-sharded": "bevy_ecs and renet, UDP",
    "pulsegate-ws": "Pulsegate, WebSocket",
    "colyseus": "Colyseus, WebSocket",
}


def figures(results: Results, subject: str, figure: Figure) -> list[float]:
    """Those of the valid runs."""
    return [figure(run) for run in results.get(subject, []) if not run.problems]


def table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "".join("| " + " | ".join(row) + " |\n" for row in [heads, ["---"] * len(heads), *rows])


def costs_table(results: Results) -> str:
    columns: dict[str, tuple[Figure, str]] = {
        "% of a core": (CORE, ".1f"),
        "In the kernel, %": (attrgetter("server_kernel_share_pct"), ".0f"),
        "Down B/s": (BYTES, ",.0f"),
        "RSS MB": (attrgetter("server_rss_mb"), ",.0f"),
        "Other CPU %": (attrgetter("other_cpu_pct"), ".0f"),
    }

    def row(name: str) -> list[str]:
        runs, costs, cells = results[name], figures(results, name, CPU), [""] * (len(columns) + 1)
        if costs:
            cost = f"{median(costs):.2f} ({min(costs):.2f}-{max(costs):.2f})" if runs[0].seen.updates else ""
            cells = [cost, *(format(median(figures(results, name, each)), form) for each, form in columns.values())]
        return [f"`{name}`", f"{runs[0].players:,}", *cells, f"{len(costs)} of {len(runs)}"]

    return table(["Server", "Players", "CPU µs per player-tick", *columns, "Valid runs"], map(row, results))


def goals_table(results: Results) -> str:
    """Leaves out the goals whose subjects were not run."""

    def row(goal: Goal) -> list[str]:
        ours = figures(results, goal.subject, goal.figure)
        theirs = figures(results, goal.over, goal.figure) if goal.over else [1.0]
        limit = f"{goal.at_most:.3g}" if goal.at_most else ""
        if not (ours and theirs):
            return [goal.title, "No valid run", limit, "No" if limit else ""]
        value = median(ours) / median(theirs)
        verdict = ("Yes" if value <= goal.at_most else "No") if goal.at_most else ""
        return [goal.title, f"{value:.2f}" if value < 10 else f"{value:.1f}", limit, verdict]

    ran = [goal for goal in GOALS if goal.subject in results and goal.over in (None, *results)]
    return table(["Goal", "Measured", "At most", "Met"], map(row, ran))


def chart(results: Results) -> str | None:
    """SVG bars of CPU per player, with each subject's range. None if there is nothing to draw."""
    bars = {name: costs for name in CHARTED if (costs := figures(results, name, CPU))}
    if not bars:
        return None
    left, top, pitch, scale = 190, 64, 34, 380 / max(map(max, bars.values()))
    players = results[next(iter(bars))][0].players
    shapes = [
        '<rect width="100%" height="100%" fill="#fff"/>',
        '<text x="16" y="28" font-size="16" font-weight="bold">CPU per player and tick</text>',
        f'<text x="16" y="47" fill="#556">tank-10 at {players:,} players: median and range. Less is better.</text>',
    ]
    for index, (name, costs) in enumerate(bars.items()):
        y, cost, colour = top + index * pitch, median(costs), "#e8590c" if name.startswith("pulsegate") else "#aab2bf"
        least, most = left + min(costs) * scale, left + max(costs) * scale
        label = f"{cost:.1f} µs, {round(1e6 / (TICK_HZ * cost), -2):,.0f} a core"
        shapes += [
            f'<text x="{left - 10}" y="{y + 17}" text-anchor="end">{escape(CHARTED[name])}</text>',
            f'<rect x="{left}" y="{y}" width="{cost * scale:.0f}" height="24" rx="3" fill="{colour}"/>',
            f'<path d="M{least:.0f} {y + 12}H{most:.0f}" stroke="#223" stroke-width="2"/>',
            f'<text x="{most + 8:.0f}" y="{y + 17}">{label}</text>',
        ]
    size = f'width="730" height="{top + len(bars) * pitch + 8}"'
    style = 'font-family="sans-serif" font-size="13" fill="#223"'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {size} {style}>', *shapes, "</svg>", ""])
