"""Makes proofs, signatures and openings from known secrets, with the server's group operations."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pairing_client import Curve, Groth16Key, Groth16Proof, Group, KzgOpening

_random = random.Random(1)


def draw(curve: Curve) -> int:
    return _random.randrange(1, curve.info.r)


def g1(curve: Curve, k: int) -> bytes:
    return curve.multiply(Group.G1, [(curve.g1, k % curve.info.r)])[0]


def g2(curve: Curve, k: int) -> bytes:
    return curve.multiply(Group.G2, [(curve.g2, k % curve.info.r)])[0]


def off_curve(point: bytes) -> bytes:
    """An uncompressed point of the standard encoding, with y changed by 1."""
    return point[:-1] + bytes([point[-1] ^ 1])


@dataclass(frozen=True)
class Groth16Setup:
    """A key, by its exponents."""

    curve: Curve
    alpha: int
    beta: int
    gamma: int
    delta: int
    ic: Sequence[int]

    @staticmethod
    def draw(curve: Curve, inputs: int) -> "Groth16Setup":
        alpha, beta, gamma, delta, *ic = (draw(curve) for _ in range(5 + inputs))
        return Groth16Setup(curve, alpha, beta, gamma, delta, ic)

    def key(self) -> Groth16Key:
        beta, gamma, delta = (g2(self.curve, k) for k in (self.beta, self.gamma, self.delta))
        return Groth16Key(g1(self.curve, self.alpha), beta, gamma, delta, [g1(self.curve, k) for k in self.ic])

    def prove(self, inputs: Sequence[int], error: int = 0) -> Groth16Proof:
        """A proof whose left side is the right side times e(G1, G2)^error."""
        b, c = draw(self.curve), draw(self.curve)
        statement = sum(x * k for x, k in zip([1, *inputs], self.ic, strict=True))
        ab = self.alpha * self.beta + statement * self.gamma + c * self.delta + error
        a = ab * pow(b, -1, self.curve.info.r)
        return Groth16Proof(g1(self.curve, a), g2(self.curve, b), g1(self.curve, c), inputs)


def kzg_open(curve: Curve, tau: int, coefficients: Sequence[int], z: int) -> KzgOpening:
    r = curve.info.r
    at_tau, y = (sum(c * pow(x, i, r) for i, c in enumerate(coefficients)) % r for x in (tau, z))
    return KzgOpening(g1(curve, at_tau), z, y, g1(curve, (at_tau - y) * pow(tau - z, -1, r)))


def snarkjs_files(curve: Curve, key: Groth16Key, proof: Groth16Proof) -> list[Any]:
    """The contents of verification_key.json, public.json and proof.json."""
    size = (curve.info.p.bit_length() + 7) // 8

    def point(data: bytes) -> list[Any]:
        numbers = [str(int.from_bytes(data[at : at + size], "big")) for at in range(0, len(data), size)]
        if len(numbers) == 4:
            return [numbers[1::-1], numbers[:1:-1], ["1", "0"]]
        return ["0", "1", "0"] if data == g1(curve, 0) else [*numbers, "1"]

    common = {"protocol": "groth16", "curve": {"alt_bn128": "bn128", "bls12_381": "bls12381"}[curve.info.name]}
    points = {
        "vk_alpha_1": key.alpha_g1,
        "vk_beta_2": key.beta_g2,
        "vk_gamma_2": key.gamma_g2,
        "vk_delta_2": key.delta_g2,
    }
    return [
        {
            **common,
            "nPublic": len(key.ic) - 1,
            **{name: point(data) for name, data in points.items()},
            "IC": list(map(point, key.ic)),
        },
        [str(value) for value in proof.public_inputs],
        {"pi_a": point(proof.a), "pi_b": point(proof.b), "pi_c": point(proof.c), **common},
    ]
