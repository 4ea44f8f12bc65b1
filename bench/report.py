"""What the benchmark scripts share."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


class Process:
    """A contestant, which is given its inputs and then answers a line with a line."""

    def __init__(self, command: Sequence[str | Path], inputs: Iterable[str]) -> None:
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1)
        for line in inputs:
            print(line, file=self._process.stdin)

    def read(self) -> str:
        assert self._process.stdout
        return self._process.stdout.readline().strip()

    def ask(self, line: str) -> str:
        print(line, file=self._process.stdin)
        return self.read()

    def stop(self) -> None:
        self._process.communicate()


def pin_to_one_cpu() -> None:
    """Child processes inherit it."""
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})


def cpu_name() -> str:
    lines = (line.partition(":") for line in Path("/proc/cpuinfo").read_text().splitlines())
    facts = {name.strip(): value.strip() for name, _, value in lines}
    return f"{facts.get('model name')}, family {facts.get('cpu family')}, model {facts.get('model')}"


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in (header, *rows)]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]])
