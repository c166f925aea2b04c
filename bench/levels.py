"""What the soak samples, when that counts as level, and its table and chart."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

# How far the mean of the last third may lie above that of the middle third, beside a level's own noise.
GROWTH_SHARE_MAX = 0.05
PANEL_WIDTH, PANEL_HEIGHT, PANEL_COLUMNS = 320, 160, 3


class Sample(NamedTuple):
    minute: float
    memory_mb: float
    handles: float
    threads: float
    entities: float
    matches: float
    players: float
    files_mb: float
    database_log_mb: float
    database_mb: float

    def __str__(self) -> str:
        return " ".join(f"{name}={round(value, 1):g}" for name, value in self._asdict().items())


class Level(NamedTuple):
    key: str
    title: str
    # What the coming and going of bots moves a third's mean by. None for what is meant to grow.
    noise: float | None


LEVELS = [
    Level("memory_mb", "Memory, MB", 2),
    Level("handles", "File handles", 5),
    Level("threads", "Threads", 1),
    Level("entities", "Entities", 100),
    Level("matches", "Matches", 2),
    Level("players", "Players online", 5),
    Level("files_mb", "Journal, replays and data, MB", 0.5),
    Level("database_log_mb", "Database log, MB", 0.5),
    Level("database_mb", "Database, MB", None),
]


class Verdict(NamedTuple):
    level: Level
    thirds: list[float]
    peak: float

    @property
    def fails(self) -> bool:
        _, middle, last = self.thirds
        return self.level.noise is not None and last - middle > GROWTH_SHARE_MAX * middle + self.level.noise


def values_of(level: Level, samples: Sequence[Sample]) -> list[float]:
    return [getattr(sample, level.key) for sample in samples]


def judge(samples: Sequence[Sample]) -> list[Verdict]:
    """The first third is for caches and folders to fill."""
    thirds = [samples[len(samples) * third // 3 : len(samples) * (third + 1) // 3] for third in range(3)]
    return [
        Verdict(level, [fmean(values_of(level, third)) for third in thirds], max(values_of(level, samples)))
        for level in LEVELS
    ]


def table(verdicts: Sequence[Verdict]) -> str:
    rows = [["Mean of", "First third", "Middle third", "Last third", "Peak", "Verdict"], ["---"] * 6]
    for verdict in verdicts:
        word = "keeps every account and result" if verdict.level.noise is None else "level"
        figures = [f"{value:,.1f}" for value in [*verdict.thirds, verdict.peak]]
        rows.append([verdict.level.title, *figures, "GROWS" if verdict.fails else word])
    return "\n".join("| " + " | ".join(row) + " |" for row in rows)


def csv(samples: Sequence[Sample]) -> str:
    rows = [Sample._fields, *([f"{value:.3f}" for value in sample] for sample in samples)]
    return "".join(",".join(row) + "\n" for row in rows)


def chart(samples: Sequence[Sample]) -> str:
    """An SVG with a panel for each level."""
    width, height = PANEL_COLUMNS * PANEL_WIDTH, -(-len(LEVELS) // PANEL_COLUMNS) * PANEL_HEIGHT
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" height="{height}"',
        ' font-family="sans-serif" font-size="11" fill="#555"><rect width="100%" height="100%" fill="#fff"/>',
    ]
    for number, level in enumerate(LEVELS):
        row, column = divmod(number, PANEL_COLUMNS)
        place = f"translate({column * PANEL_WIDTH} {row * PANEL_HEIGHT})"
        parts.append(f'<g transform="{place}">{panel(level, samples)}</g>')
    return "\n".join([*parts, "</svg>\n"])


def panel(level: Level, samples: Sequence[Sample]) -> str:
    left, right, top, bottom = 50, PANEL_WIDTH - 14, 32, PANEL_HEIGHT - 24
    values, minutes = values_of(level, samples), samples[-1].minute
    peak = max(values) or 1
    points = " ".join(
        f"{left + (right - left) * sample.minute / minutes:.1f},{bottom - (bottom - top) * value / peak:.1f}"
        for sample, value in zip(samples, values, strict=True)
    )
    return (
        f'<text x="{left}" y="20" font-size="13" font-weight="bold" fill="#222">{level.title}</text>'
        f'<path d="M{left} {top}H{right}M{left} {bottom}H{right}" stroke="#ddd"/>'
        f'<polyline points="{points}" fill="none" stroke="#2563eb" stroke-width="1.2" stroke-linejoin="round"/>'
        f'<g text-anchor="end"><text x="{left - 6}" y="{top + 4}">{round(peak, 1):,g}</text>'
        f'<text x="{left - 6}" y="{bottom + 4}">0</text>'
        f'<text x="{right}" y="{bottom + 15}">{minutes:.0f} min</text></g>'
    )
