"""Carries a point from arkworks' bytes to those of other libraries."""

import sys

from pairing_client import Client, Encoding, Group

# What arkworks' serialize_compressed writes for the negative of the generator of G1.
POINT = bytes.fromhex("01" + "00" * 30 + "80")

with Client(*sys.argv[1:]) as client:
    curve = client.curve("alt_bn128", Encoding.ARKWORKS)
    for encoding in (Encoding.STANDARD, Encoding.GNARK, Encoding.MCL):
        (converted,) = curve.convert(Group.G1, [POINT], encoding, compressed=True)
        print(f"{encoding.name:8} {converted.hex()}")
