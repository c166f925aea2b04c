"""A running Pulsegate server, as seen from outside."""

import re
from urllib.request import ProxyHandler, build_opener

from method import START_TIMEOUT_S, Process


class Served:
    def __init__(self, process: Process) -> None:
        self.process = process
        self.url: str = re.findall(r"http=(\S+)", process.expect("ready", START_TIMEOUT_S, "the server to start"))[0]

    def metrics_page(self) -> str:
        with build_opener(ProxyHandler({})).open(f"{self.url}/metrics", timeout=30) as answer:
            page: str = answer.read().decode()
        return page

    def metrics(self) -> dict[str, float]:
        """Without the prefix, and summed over labels."""
        sums: dict[str, float] = {}
        for name, value in re.findall(r"^pulsegate_(\w+)\S* (\S+)$", self.metrics_page(), re.MULTILINE):
            sums[name] = sums.get(name, 0) + float(value)
        return sums
