"""What the scripts that write vectors share."""

import json
import tomllib

from generate.__main__ import DECLARATIONS
from generate.curve import Curve, Declaration


def to_hex(curve, coefficients):
    return b"".join(c.to_bytes((curve.p.bit_length() + 7) // 8) for c in coefficients).hex()


def add_missing_curves(file, vectors_of):
    """The entries that the file has are never rewritten."""
    known = json.loads(file.read_text())
    for name, declared in tomllib.loads(DECLARATIONS.read_text()).items():
        if name not in known:
            known[name] = vectors_of(Curve(Declaration(name, **declared)))
    file.write_text(json.dumps(known, indent=1) + "\n")
