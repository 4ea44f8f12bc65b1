"""Races the engine on users' jobs: 256 Groth16 proofs against gnark-crypto, and 256 BLS signatures against blst.

Each contestant reads its inputs as lines of hex. Then for each line "known" or "new", which says whether the signers'
keys were validated before, it verifies everything, and prints its best time in nanoseconds and how many were valid.
"""

from __future__ import annotations

import argparse
import random
import sys
import tomllib
from pathlib import Path

from generate.__main__ import DECLARATIONS
from generate.algebra import Point
from generate.curve import Curve, Declaration
from report import Process, cpu_name, markdown_table, pin_to_one_cpu

COUNT = 256


def groth16_lines() -> list[str]:
    """The key; then each proof's A, B and C; then two public inputs for each. The trapdoor stands in for a circuit."""
    curve = Curve(Declaration("alt_bn128", **tomllib.loads(DECLARATIONS.read_text())["alt_bn128"]))
    numbers = random.Random(16)
    alpha, beta, gamma, delta, step, *ic = (numbers.randrange(curve.r) for _ in range(8))

    def encode(point: Point) -> str:
        assert point
        return "".join(f"{c:064x}" for c in (point[1] + point[0])[::-1])

    def g1(scalar: int) -> str:
        return encode(curve.e1.multiply(curve.g1, scalar % curve.r))

    key = [g1(alpha), *(encode(curve.e2.multiply(curve.g2, k)) for k in (beta, gamma, delta)), *map(g1, ic)]
    lines: list[list[str]] = [key, [], [], [], []]
    b_step, b_point = curve.e2.multiply(curve.g2, step), None
    for i in range(1, COUNT + 1):
        a, x, y = (numbers.randrange(curve.r) for _ in range(3))
        b_point = curve.e2.add(b_point, b_step)
        c = (a * i * step - alpha * beta - (ic[0] + x * ic[1] + y * ic[2]) * gamma) * pow(delta, -1, curve.r)
        for line, words in zip(lines[1:], (g1(a), encode(b_point), g1(c), f"{x:064x} {y:064x}"), strict=True):
            line.append(words)
    return [" ".join(line) for line in lines]


def microseconds_each(contestant: Process, keys: str) -> float:
    nanoseconds, valid = map(int, contestant.ask(keys).split())
    if valid != COUNT:
        sys.exit(f"a contestant found {valid} of {COUNT} valid")
    return nanoseconds / 1000 / COUNT


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path, help="holds the contestants' programs")
    parser.add_argument("--rounds", type=int, default=20)
    arguments = parser.parse_args()
    directory: Path = arguments.directory

    pin_to_one_cpu()
    proofs = groth16_lines()
    groth16, gnark = (Process([directory / program, "groth16"], proofs) for program in ("verifier", "gnark"))
    blst = Process([directory / "peers", "blst", "signatures"], [])
    bls = Process([directory / "verifier", "bls"], [blst.read() for _ in range(4)])
    rows = []
    for title, keys, ours, name, peer in [
        ("256 Groth16 proofs, `alt_bn128`", "known", groth16, "gnark-crypto, one by one", gnark),
        ("256 BLS signatures, keys seen before", "known", bls, "blst, in a batch", blst),
        ("256 BLS signatures, new keys", "new", bls, "blst, in a batch", blst),
    ]:
        rounds = [(microseconds_each(ours, keys), microseconds_each(peer, keys)) for _ in range(arguments.rounds)]
        our_time, peer_time = map(min, zip(*rounds, strict=True))
        rows.append([title, f"{our_time:.0f}", f"{peer_time:.0f} ({name})", f"**{peer_time / our_time:.2f}**"])
    for contestant in (groth16, gnark, bls, blst):
        contestant.stop()
    print(cpu_name(), markdown_table(["Job", "Our µs for each", "The peer's", "Ratio"], rows), sep="\n\n")


if __name__ == "__main__":
    main()
