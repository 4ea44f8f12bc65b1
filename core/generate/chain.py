"""Searches for a cheap way to raise an element of the cyclotomic subgroup, where inverses are free, to a power."""

from __future__ import annotations

import itertools
from dataclasses import dataclass
from functools import cache

from .algebra import signed_digits, split_twos

# Relative times, from the benchmarks of the tower.
MULTIPLY, SQUARE, COMPRESSED_SQUARE, DECOMPRESS, INVERT = 21, 9, 6, 22, 45


@dataclass(frozen=True)
class Step:
    """value[target] = value[source]^(2^squarings) * value[factor]^sign. value[0] starts as the base."""

    target: int
    source: int
    squarings: int
    factor: int
    sign: int


@dataclass(frozen=True)
class Plan:
    """n = sum(sign 2^bit for bit, sign in low_digits) + 2^shift * (what `chain` computes).

    The first `shift` squarings are compressed.
    """

    low_digits: list[tuple[int, int]]
    shift: int
    chain: list[Step]

    def cost(self) -> int:
        compressed = self.shift * COMPRESSED_SQUARE + len(self.low_digits) * MULTIPLY
        if self.shift:
            compressed += INVERT + DECOMPRESS * (1 + sum(bit > 0 for bit, _ in self.low_digits))
        return compressed + chain_cost(self.chain)

    def exponent(self) -> int:
        values, last = {0: 1}, 1
        for step in self.chain:
            last = values[step.target] = (values[step.source] << step.squarings) + step.sign * values[step.factor]
        return sum(sign << bit for bit, sign in self.low_digits) + (last << self.shift)


def chain_cost(chain: list[Step]) -> int:
    return sum(step.squarings * SQUARE + MULTIPLY for step in chain)


def table_steps(table: tuple[int, ...]) -> list[Step] | None:
    """Makes each entry of the table from earlier ones, with one product."""
    steps = []
    for target in range(1, len(table)):
        ways = itertools.product(range(1, 6), range(target), range(target), (1, -1))
        way = next((w for w in ways if (table[w[1]] << w[0]) + w[3] * table[w[2]] == table[target]), None)
        if way is None:
            return None
        steps.append(Step(target, way[1], way[0], way[2], way[3]))
    return steps


def windowed_chain(n: int, table: tuple[int, ...]) -> list[Step] | None:
    """The cheapest signed windows over this table of odd powers, for an odd n."""
    setup = table_steps(table)
    if setup is None:
        return None
    result = len(table)

    @cache
    def cheapest(m: int) -> tuple[int, tuple[tuple[int, int, int, int], ...]]:
        if m in table:
            return 0, ()
        options = []
        for factor, entry in enumerate(table):
            sign = 1 if (m - entry) % 4 == 0 and m > entry else -1  # The one that leaves two zero bits or more.
            squarings, rest = split_twos(m - sign * entry)
            if rest < m:
                cost, steps = cheapest(rest)
                source = result if steps else table.index(rest)
                options.append((cost + squarings * SQUARE + MULTIPLY, (*steps, (source, squarings, factor, sign))))
        return min(options)

    if n in table[:-1]:
        return None
    return setup + [Step(result, *step) for step in cheapest(n)[1]]


def best_chain(n: int) -> list[Step]:
    odd = [entry for entry in range(3, 32, 2) if entry <= n]
    tables = ((1, *rest) for size in range(4) for rest in itertools.combinations(odd, size))
    return min((chain for table in tables if (chain := windowed_chain(n, table)) is not None), key=chain_cost)


def plan_power(n: int) -> Plan:
    digits = [(bit, digit) for bit, digit in enumerate(reversed(signed_digits(n))) if digit]
    plans = []
    for count, (shift, _) in enumerate(digits):
        low = digits[:count]
        high = (n - sum(sign << bit for bit, sign in low)) >> shift
        # A long chain is worth the search only for a dense n, which gains nothing from compression.
        if high.bit_length() <= 16 or (count == 0 and len(digits) > 8):
            plans.append(Plan(low, shift, best_chain(high)))
    best = min(plans, key=Plan.cost)
    if best.exponent() != n:
        raise AssertionError(f"the plan for {n} computes {best.exponent()}")
    return best
