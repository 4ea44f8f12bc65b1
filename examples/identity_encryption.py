"""Boneh and Franklin's identity-based encryption (FullIdent), with identities in G1.

The server sees every secret here, so it must be one that the caller trusts with them.
"""

import hashlib
import hmac
import secrets
import sys
from typing import NamedTuple

from pairing_client import Client, Curve, Group

DST = b"PAIRINGD-EXAMPLE-IBE-V01-BLS12381G1_XMD:SHA-256_SSWU_RO_"
SEED_BYTES = 32


class Ciphertext(NamedTuple):
    u: bytes  # k times the generator of G2.
    v: bytes  # The seed, under a mask from e(identity, master public key)^k.
    w: bytes  # The message, under a mask from the seed.


def mask(label: bytes, key: bytes, data: bytes) -> bytes:
    return bytes(a ^ b for a, b in zip(data, hashlib.shake_256(label + key).digest(len(data)), strict=True))


def nonce(curve: Curve, seed: bytes, message: bytes) -> int:
    return 1 + int.from_bytes(hashlib.shake_256(b"H3" + seed + message).digest(64), "big") % (curve.info.r - 1)


def identity_times(curve: Curve, identity: str, scalar: int) -> bytes:
    (point,) = curve.hash_to_curve(Group.G1, [identity.encode()], dst=DST)
    return curve.multiply(Group.G1, [(point, scalar)])[0]


def generator_times(curve: Curve, scalar: int) -> bytes:
    return curve.multiply(Group.G2, [(curve.g2, scalar)], compressed=True)[0]


def encrypt(curve: Curve, master_public: bytes, identity: str, message: bytes) -> Ciphertext:
    seed = secrets.token_bytes(SEED_BYTES)
    k = nonce(curve, seed, message)
    shared = curve.pair(identity_times(curve, identity, k), master_public)
    return Ciphertext(generator_times(curve, k), mask(b"H2", shared, seed), mask(b"H4", seed, message))


def decrypt(curve: Curve, private_key: bytes, ciphertext: Ciphertext) -> bytes | None:
    """None if the ciphertext is for someone else, or was changed."""
    seed = mask(b"H2", curve.pair(private_key, ciphertext.u), ciphertext.v)
    message = mask(b"H4", seed, ciphertext.w)
    genuine = hmac.compare_digest(generator_times(curve, nonce(curve, seed, message)), ciphertext.u)
    return message if genuine and len(seed) == SEED_BYTES else None


with Client(*sys.argv[1:]) as client:
    bls = client.curve("bls12_381")
    master_secret = 1 + secrets.randbelow(bls.info.r - 1)
    sealed = encrypt(bls, generator_times(bls, master_secret), "alice@example.com", b"Meet at noon")
    for name in ("alice@example.com", "bob@example.com"):
        print(f"{name} reads {decrypt(bls, identity_times(bls, name, master_secret), sealed)!r}")
