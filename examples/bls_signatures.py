"""Makes BLS keys, proves their possession, signs, aggregates and verifies, with keys in G1 as on Ethereum."""

import secrets
import sys

from pairing_client import BlsItem, Client, Group

SIGNATURE_DST = b"BLS_SIG_BLS12381G2_XMD:SHA-256_SSWU_RO_POP_"
POSSESSION_DST = b"BLS_POP_BLS12381G2_XMD:SHA-256_SSWU_RO_POP_"

with Client(*sys.argv[1:]) as client:
    curve = client.curve("bls12_381")

    def sign(secret: int, message: bytes, dst: bytes) -> bytes:
        (point,) = curve.hash_to_curve(Group.G2, [message], dst=dst)
        return curve.multiply(Group.G2, [(point, secret)], compressed=True)[0]

    secret_keys = [1 + secrets.randbelow(curve.info.r - 1) for _ in range(3)]
    keys = curve.multiply(Group.G1, [(curve.g1, secret) for secret in secret_keys], compressed=True)

    # Once for each key, before it may share a message with others: its owner signs the key itself.
    proofs = [
        BlsItem([key], [key], sign(secret, key, POSSESSION_DST)) for secret, key in zip(secret_keys, keys, strict=True)
    ]
    print("keys possessed:", bool(curve.verify_bls(proofs, key_group=Group.G1, dst=POSSESSION_DST)))

    aggregate = curve.add(
        Group.G2, [sign(secret, b"block 7", SIGNATURE_DST) for secret in secret_keys], compressed=True
    )
    items = [BlsItem(keys, [message], aggregate) for message in (b"block 7", b"block 8")]
    for item, verdict in zip(items, curve.verify_bls(items, key_group=Group.G1, dst=SIGNATURE_DST), strict=True):
        print(f"all signed {item.messages[0].decode()}:", verdict.valid)
