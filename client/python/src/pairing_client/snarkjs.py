"""Loads snarkjs's Groth16 files, into the standard encoding.

Each source is a `pathlib.Path`, or JSON that has already been parsed. A `str` is refused, so that JSON from a stranger
can never name a file. A ValueError names the file and the field, and quotes no value.
"""

import json
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from ._values import Groth16Key, Groth16Proof

__all__ = ["Source", "load_key", "load_proof"]

Source: TypeAlias = os.PathLike[str] | dict[str, Any] | list[Any]


@dataclass(frozen=True)
class _Curve:
    snarkjs_name: str
    coordinate_bits: int
    identity_flag: bytes  # The first byte of the identity. The rest are zero.


_CURVES = {"alt_bn128": _Curve("bn128", 254, b"\x00"), "bls12_381": _Curve("bls12381", 381, b"\x40")}
_KEY, _PUBLIC_INPUTS, _PROOF = "a verification key", "a list of public inputs", "a proof"


def _kind_of(document: object) -> str | None:
    if isinstance(document, list):
        return _PUBLIC_INPUTS
    if isinstance(document, dict):
        return _KEY if "vk_alpha_1" in document else _PROOF if "pi_a" in document else None
    return None


def _read(source: Source, kind: str, name: str) -> tuple[Any, str]:
    """The document, and what errors call it."""
    document: Any = source
    if isinstance(source, os.PathLike):
        name = os.fspath(source)
        try:
            document = json.loads(Path(source).read_bytes())
        except (ValueError, RecursionError) as error:
            line = f"line {error.lineno}: " if isinstance(error, json.JSONDecodeError) else ""
            raise ValueError(f"{name}: {line}not JSON; expected a .json file as snarkjs writes it") from None
    elif isinstance(source, str):
        raise ValueError(f"{name}: expected a pathlib.Path, or parsed JSON, and not text")
    if isinstance(document, dict) and document.get("protocol", "groth16") != "groth16":
        raise ValueError(f"{name}: protocol: UNSUPPORTED: it is not groth16")
    found = _kind_of(document)
    if found is None:
        raise ValueError(f"{name}: not {kind} as snarkjs writes it")
    if found != kind:
        raise ValueError(f"{name}: this is {found}, where {kind} belongs")
    return document, name


def _number(value: object, where: str) -> int:
    if type(value) is int and value >= 0:
        return value
    if isinstance(value, str) and re.fullmatch(r"[0-9]{1,1000}|0x[0-9a-fA-F]{1,1000}", value):
        return int(value, 16 if value.startswith("0x") else 10)
    raise ValueError(f"{where}: expected a whole number in double quotes, with no sign, point or space")


def _coordinate(value: object, degree: int, curve: _Curve, where: str) -> bytes:
    if degree == 2:
        if not isinstance(value, list) or len(value) != 2:
            raise ValueError(f"{where}: expected a list of two numbers")
        return b"".join(_coordinate(value[i], 1, curve, f"{where}[{i}]") for i in (1, 0))
    number = _number(value, where)
    # A larger one could set the flags of the ZCash format.
    if number.bit_length() > curve.coordinate_bits:
        raise ValueError(f"{where}: COORDINATE_OUT_OF_RANGE: it has more than {curve.coordinate_bits} bits")
    return number.to_bytes((curve.coordinate_bits + 7) // 8, "big")


def _point(value: object, degree: int, curve: _Curve, where: str) -> bytes:
    """snarkjs writes [x, y, 1], and the identity as [0, 1, 0]."""
    if not isinstance(value, list) or len(value) != 3:
        raise ValueError(f"{where}: expected a point, as a list of three coordinates")
    x, y, z = (_coordinate(value[i], degree, curve, f"{where}[{i}]") for i in range(3))
    zero, one = bytes(len(x)), (1).to_bytes(len(x), "big")
    if (x, y, z) == (zero, one, zero):
        return curve.identity_flag + zero[1:] + zero
    if z != one:
        raise ValueError(f"{where}: the third coordinate must be 1, or the point must be the identity [0, 1, 0]")
    if x == y == zero:  # Its bytes would be those of the identity.
        raise ValueError(f"{where}: NOT_ON_CURVE: both coordinates are 0")
    return x + y


def load_key(source: Source) -> tuple[str, Groth16Key]:
    """The curve's name and the key, from verification_key.json."""
    key, name = _read(source, _KEY, "key")
    curve_name = next((ours for ours, curve in _CURVES.items() if curve.snarkjs_name == key.get("curve")), None)
    if curve_name is None:
        raise ValueError(f"{name}: curve: UNKNOWN_CURVE: expected bn128 or bls12381")
    if not isinstance(key.get("IC"), list):
        raise ValueError(f"{name}: IC: expected a list of points")
    curve = _CURVES[curve_name]
    alpha, beta, gamma, delta = (
        _point(key.get(field), int(field[-1]), curve, f"{name}: {field}")
        for field in ("vk_alpha_1", "vk_beta_2", "vk_gamma_2", "vk_delta_2")
    )
    ic = [_point(point, 1, curve, f"{name}: IC[{i}]") for i, point in enumerate(key["IC"])]
    return curve_name, Groth16Key(alpha, beta, gamma, delta, ic)


def load_proof(curve_name: str, public: Source, proof: Source) -> Groth16Proof:
    """A proof with its inputs, from public.json and proof.json. `curve_name` is what `load_key` returned."""
    if curve_name not in _CURVES:
        raise ValueError("curve_name: UNKNOWN_CURVE: expected alt_bn128 or bls12_381")
    curve = _CURVES[curve_name]
    inputs, inputs_name = _read(public, _PUBLIC_INPUTS, "public")
    points, name = _read(proof, _PROOF, "proof")
    if points.get("curve", curve.snarkjs_name) != curve.snarkjs_name:
        raise ValueError(f"{name}: curve: it is not the key's curve, {curve.snarkjs_name}")
    a, b, c = (
        _point(points.get(field), degree, curve, f"{name}: {field}")
        for field, degree in (("pi_a", 1), ("pi_b", 2), ("pi_c", 1))
    )
    return Groth16Proof(a, b, c, [_number(value, f"{inputs_name}[{i}]") for i, value in enumerate(inputs)])
