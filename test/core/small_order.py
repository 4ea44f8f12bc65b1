"""Writes points of small order for one curve, alone and added to a generator. Usage: small_order.py CURVE FILE"""

import itertools
import json
import math
import sys
import tomllib
from pathlib import Path

from generate.__main__ import DECLARATIONS
from generate.algebra import UNITS, Eisenstein, split_twos
from generate.curve import Curve, Declaration

LARGEST_PRIME = 1 << 16
MOST_PRIMES = 3


def square_root(field, a):
    """Tonelli and Shanks. None for a non-square."""
    one = field.of(1)
    twos, odd = split_twos(field.p**field.degree - 1)
    candidates = (field.of(n, *[1] * (field.degree - 1)) for n in itertools.count(2))
    unity = field.pow(next(z for z in candidates if field.makes_extension(2, z)), odd)
    half = field.pow(a, odd // 2)
    root = field.mul(half, a)
    error = field.mul(half, root)
    for order in range(twos - 1, 0, -1):
        if field.pow(error, 1 << (order - 1)) != one:
            root, error = field.mul(root, unity), field.mul(error, field.mul(unity, unity))
        unity = field.mul(unity, unity)
    return root if field.mul(root, root) == a else None


def some_points(curve):
    field = curve.field
    for n in itertools.count(2):
        x = field.of(*range(n, n + field.degree))
        if y := square_root(field, field.add(field.pow(x, 3), curve.b)):
            yield x, y


def small_order_points(curve, order, r):
    """A point for each of the first small primes of the cofactor, or one of the whole cofactor if it has none."""
    cofactor, primes = order // r, []
    for n in range(2, LARGEST_PRIME):
        if cofactor % n == 0 and all(n % prime for prime in primes) and len(primes) < MOST_PRIMES:
            primes.append(n)
    if not primes:
        return [("of the cofactor", curve.multiply(next(some_points(curve)), r))] if cofactor > 1 else []
    smooth = math.gcd(order, math.prod(primes) ** 64)
    found = {}
    for start in some_points(curve):
        torsion = curve.multiply(start, order // smooth)
        for prime in primes:
            point = curve.multiply(torsion, smooth // math.gcd(smooth, prime**64))
            while point:
                found[prime], point = point, curve.multiply(point, prime)
        if len(found) == len(primes):
            return [(f"of order {prime}", point) for prime, point in found.items()]
    raise AssertionError


def twist_order(curve):
    f = math.isqrt((4 * curve.p - curve.trace**2) // 3)
    frobenius = Eisenstein((curve.trace + f) // 2, f).into([0] * curve.g2_field.degree + [1])
    orders = [(frobenius * unit - Eisenstein(1)).norm() for unit in UNITS]
    if curve.family == "BW13":
        return orders[0]
    point = next(some_points(curve.e2))
    return next(order for order in orders if order % curve.r == 0 and curve.e2.multiply(point, order) is None)


def main():
    name, path = sys.argv[1:]
    curve = Curve(Declaration(name, **tomllib.loads(DECLARATIONS.read_text())[name]))
    in_g1 = small_order_points(curve.e1, curve.p + 1 - curve.trace, curve.r)
    in_g2 = small_order_points(curve.e2, twist_order(curve), curve.r)
    if curve.family == "BW13":
        # Points over Fp with [-u]P = phi(P) pass the first half of the G2 test: this is the image of one under -u - phi^2.
        start = curve.e1.multiply(next(some_points(curve.e1)), curve.r)
        x, y = start
        point = curve.e1.add(curve.e1.multiply(start, -curve.u), (curve.fp.scale(x, curve.cube_root**2), curve.fp.scale(y, -1)))
        assert curve.e1.multiply(point, -curve.u) == (curve.fp.scale(point[0], curve.cube_root), point[1])
        over_fp = [*in_g1, ("that only the trace gives away", point)]
        in_g2 += [(f"{note}, over Fp", tuple(curve.g2_field.of(*c) for c in point)) for note, point in over_fp]

    def entries(points, on, generator):
        cases = points + [(f"{note}, plus the generator", on.add(point, generator)) for note, point in points]
        digits = 2 * ((curve.p.bit_length() + 7) // 8)
        return [{"note": note, "bytes": "".join(f"{c:0{digits}x}" for c in (y + x)[::-1])} for note, (x, y) in cases]

    cases = {"g1": entries(in_g1, curve.e1, curve.g1), "g2": entries(in_g2, curve.e2, curve.g2)}
    Path(path).write_text(json.dumps(cases, indent=1))


if __name__ == "__main__":
    main()
