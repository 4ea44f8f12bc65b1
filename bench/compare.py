"""Races the engine against the fastest libraries, on one CPU and the same inputs, and prints the ratios.

Each contestant is a process for one curve. It reads three lines of hex: 20 points of G1, 20 of G2, and a fixed point of
G2. Then for each line "JOB SCOPE" it does the job a few times, and prints its best time in nanoseconds and the results.
The scope "whole" is bytes in, every point validated, bytes out; "bare" is the pairings alone. The fixed point is
validated and precomputed beforehand. Contestants take turns, so that a noisy moment falls on them all.
"""

from __future__ import annotations

import argparse
import json
import sys
from collections import defaultdict
from dataclasses import asdict, dataclass
from pathlib import Path

from chart import Bar, bar_chart
from report import ROOT, Process, cpu_name, markdown_table, pin_to_one_cpu

PAIRS = 20
US = "pairingd"
TIMES = "\N{MULTIPLICATION SIGN}"
# Each job's title, and the ratio that it must reach.
JOBS = {
    "one": ("One pairing", 1.0),
    "batch": ("20 at once", 1.6),
    "product": ("Product of 20", 1.6),
    "fixed_batch": ("20 at once, fixed G2", 1.6),
    "fixed_product": ("Product of 20, fixed G2", 3.0),
}
PEERS = {"alt_bn128": ["gnark-crypto", "mcl"], "bls12_381": ["blst", "gnark-crypto", "mcl"], "bn254_nogami": ["mcl"]}
# For libraries that come in no package: their time with validation, for one pairing and for each pair of a product of
# 20, as multiples of blst's bare pairing. All were measured on an AMD Zen 3.
BUDGETS = {
    "bn254_nogami": (0.45, 0.24),
    "bw13_p310": (3.47, 1.75),
    "bn446": (2.65, 1.27),
    "bn462": (3.36, 1.52),
    "bn638": (6.13, 3.19),
    "bls24_489": (5.79, 2.17),
}
CURVES = [*(PEERS | BUDGETS), "bn254_beuchat", "bn256_naehrig"]


class Contestant(Process):
    def __init__(self, name: str, curve: str, command: list[str | Path]) -> None:
        self.name, self.curve = name, curve
        vectors = json.loads((ROOT / "test" / "vectors" / f"{curve}.json").read_text())
        cases = vectors["pairings"][:PAIRS]
        self._expected = {
            "one": cases[0]["gt"],
            "batch": "".join(case["gt"] for case in cases),
            "product": vectors["product_of_first_20"],
            "fixed_batch": "".join(vectors["fixed_g2_pairings"]),
            "fixed_product": vectors["fixed_g2_product"],
        }
        columns = ([case["g1"] for case in cases], [case["g2"] for case in cases], [vectors["fixed_g2"]])
        super().__init__(command, map(" ".join, columns))

    def microseconds_per_pair(self, job: str, scope: str) -> float:
        nanoseconds, _, result = self.ask(f"{job} {scope}").partition(" ")
        if result != self._expected[job]:
            sys.exit(f"{self.name} gave a wrong result, or none, for {job} ({scope}) on {self.curve}")
        return int(nanoseconds) / 1000 / (1 if job == "one" else PAIRS)


@dataclass(frozen=True)
class Row:
    curve: str
    job: str
    scope: str
    microseconds: dict[str, float]  # For each pair, by contestant.

    @property
    def peer(self) -> str | None:
        return min(self.microseconds.keys() - {US}, key=self.microseconds.__getitem__, default=None)

    @property
    def ratio(self) -> float:
        return self.microseconds[self.peer or US] / self.microseconds[US]

    def cell(self) -> str:
        ours = self.microseconds[US]
        if self.peer is None:
            return f"{ours:.0f}"
        short = " ✗" if self.scope == "whole" and self.ratio < JOBS[self.job][1] else ""
        return f"**{self.ratio:.2f}**{short} ({ours:.0f}; {self.peer} {self.microseconds[self.peer]:.0f})"


def race(contestants: list[Contestant], rounds: int) -> list[Row]:
    best: dict[tuple[str, str, str], dict[str, float]] = defaultdict(dict)
    for done in range(rounds):
        print(f"round {done + 1} of {rounds}", end="\r", file=sys.stderr)
        for job in JOBS:
            for scope in ("whole", "bare"):
                for each in contestants:
                    times, time = best[each.curve, job, scope], each.microseconds_per_pair(job, scope)
                    times[each.name] = min(time, times.get(each.name, time))
    unit = best["bls12_381", "one", "bare"]["blst"]
    for curve, (pairing, product) in BUDGETS.items():
        for job, budget in (("one", pairing), ("batch", pairing), ("product", product)):
            if (curve, job, "whole") in best:
                best[curve, job, "whole"]["estimate"] = budget * unit
    return [Row(*key, times) for key, times in best.items()]


def table(rows: list[Row], scope: str) -> str:
    cells = defaultdict(list)
    for row in rows:
        if row.scope == scope:
            cells[row.curve].append(row.cell())
    titles = [title for title, _ in JOBS.values()]
    return markdown_table(["Curve", *titles], [[f"`{curve}`", *texts] for curve, texts in cells.items()])


def chart(rows: list[Row]) -> str:
    shown = [row for row in rows if row.scope == "whole" and row.curve in CURVES[:2] and row.job != "fixed_product"]
    bars = [Bar(row.curve, JOBS[row.job][0], row.ratio, f"{row.ratio:.2f}{TIMES} {row.peer}") for row in shown]
    return bar_chart("Speed against the fastest library: one thread, validation included", bars)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path, help="holds the contestants' programs, and takes the results")
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--curves", nargs="+", choices=CURVES, default=CURVES)
    parser.add_argument("--backend", default="")
    arguments = parser.parse_args()
    directory: Path = arguments.directory

    pin_to_one_cpu()
    commands: dict[str, list[str | Path]] = {
        "gnark-crypto": [directory / "gnark"],
        "blst": [directory / "peers", "blst"],
        "mcl": [directory / "peers", "mcl"],
    }
    contestants = []
    for curve in (curve for curve in CURVES if curve in arguments.curves or curve == "bls12_381"):
        contestants.append(Contestant(US, curve, [directory / "contestant", curve, *arguments.backend.split()]))
        contestants += [Contestant(peer, curve, [*commands[peer], curve]) for peer in PEERS.get(curve, [])]
    rows = race(contestants, arguments.rounds)
    for contestant in contestants:
        contestant.stop()

    print(f"{cpu_name()}. Each cell: the fastest peer's time over ours (our µs for each pair; the peer's).")
    print("\nWhole job", table(rows, "whole"), "Bare pairings", table(rows, "bare"), sep="\n\n")
    results = {"cpu": cpu_name(), "rounds": arguments.rounds, "rows": [asdict(row) for row in rows]}
    (directory / "compare.json").write_text(json.dumps(results, indent=1))
    (directory / "speed.svg").write_text(chart(rows))


if __name__ == "__main__":
    main()
