"""Verifies a Groth16 proof from snarkjs's files, and the same proof with another public input."""

import sys
from dataclasses import replace
from pathlib import Path

from pairing_client import Client, snarkjs

directory = Path(__file__).parent / "groth16"
curve_name, key = snarkjs.load_key(directory / "verification_key.json")
proof = snarkjs.load_proof(curve_name, directory / "public.json", directory / "proof.json")
proofs = [proof, replace(proof, public_inputs=[34])]

with Client(*sys.argv[1:]) as client:
    for one, verdict in zip(proofs, client.curve(curve_name).verify_groth16(key, proofs), strict=True):
        print(f"inputs {one.public_inputs}: {'valid' if verdict else 'false'}")
