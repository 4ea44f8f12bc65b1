"""Commits to a polynomial, opens it at a point and verifies the opening, with the asyncio client."""

import asyncio
import secrets
import sys

from pairing_client import AsyncClient, Group, KzgOpening


async def main() -> None:
    async with AsyncClient(*sys.argv[1:]) as client:
        curve = await client.curve("bls12_381")

        # Whoever knows tau can forge openings. In real use these points come from a ceremony.
        tau = secrets.randbelow(curve.info.r)
        powers = await curve.multiply(Group.G1, [(curve.g1, pow(tau, i, curve.info.r)) for i in range(3)])
        (tau_g2,) = await curve.multiply(Group.G2, [(curve.g2, tau)])

        # f(X) = 5 + 2X + X^2 has f(3) = 20, and (f(X) - 20) / (X - 3) = 5 + X.
        commitment, proof = await asyncio.gather(
            curve.multiply_sum(Group.G1, zip(powers, [5, 2, 1], strict=True), public_scalars=True),
            curve.multiply_sum(Group.G1, zip(powers, [5, 1, 0], strict=True), public_scalars=True),
        )
        openings = [KzgOpening(commitment, z=3, y=y, proof=proof) for y in (20, 21)]
        for opening, verdict in zip(openings, await curve.verify_kzg(tau_g2, openings), strict=True):
            print(f"f({opening.z!r}) = {opening.y!r}:", verdict.valid)


asyncio.run(main())
