"""Checks equations between pairings: here, which triples (aG, bH, cG) have c = ab."""

import sys

from pairing_client import Client, Equation, Group

with Client(*sys.argv[1:]) as client:
    curve = client.curve("bls12_381")
    a, right, wrong = curve.multiply(Group.G1, [(curve.g1, 6), (curve.g1, 42), (curve.g1, 43)])
    (b,) = curve.multiply(Group.G2, [(curve.g2, 7)])

    # e(aG, bH) = e(cG, H). Both G2 points recur, so they go in fixed_g2 and the pairs give their indices.
    equations = [Equation(left=[(a, 0)], right=[(c, 1)]) for c in (right, wrong, b"not a point")]
    for verdict in curve.check(equations, fixed_g2=[b, curve.g2]):
        print("valid" if verdict else "malformed" if verdict.error else "false")
