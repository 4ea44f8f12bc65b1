package main

import (
	"bufio"
	"fmt"
	"math/big"
	"os"
	"slices"
	"time"

	"github.com/consensys/gnark-crypto/ecc/bn254"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
)

type bn254Lines = [2][len(bn254.LoopCounter)]bn254.LineEvaluationAff

func decodeScalar(bytes []byte) *big.Int {
	scalar := must(fr.BigEndian.Element((*[fr.Bytes]byte)(bytes)))
	return scalar.BigInt(new(big.Int))
}

// serveGroth16 verifies proofs one by one, for bench/verify.py. All that depends on the key alone is done beforehand.
func serveGroth16() {
	input := bufio.NewReader(os.Stdin)
	key, a, b, c, x := readHexLine(input), readHexLine(input), readHexLine(input), readHexLine(input), readHexLine(input)
	g1 := func(items ...[]byte) []bn254.G1Affine { return decodeAll((*bn254.G1Affine).SetBytes, items) }
	g2 := func(items ...[]byte) []bn254.G2Affine { return decodeAll((*bn254.G2Affine).SetBytes, items) }
	expected, ic, fixed := must(bn254.Pair(g1(key[0]), g2(key[1]))), g1(key[4:]...), g2(key[2], key[3])
	var lines []bn254Lines
	for i := range fixed {
		lines = append(lines, bn254.PrecomputeLines(*fixed[i].Neg(&fixed[i])))
	}

	verify := func(i int, onLines bool) bool {
		var sum bn254.G1Jac
		sum.JointScalarMultiplication(&ic[1], &ic[2], decodeScalar(x[2*i]), decodeScalar(x[2*i+1])).AddMixed(&ic[0])
		p, q := append(g1(a[i], c[i]), *new(bn254.G1Affine).FromJacobian(&sum)), g2(b[i])
		p[1], p[2] = p[2], p[1]
		if !onLines {
			return must(bn254.Pair(p, append(q, fixed...))) == expected
		}
		live, rest := must(bn254.MillerLoop(p[:1], q)), must(bn254.MillerLoopFixedQ(p[1:], slices.Clone(lines)))
		return bn254.FinalExponentiation(&live, &rest) == expected
	}
	for _, err := input.ReadString('\n'); err == nil; _, err = input.ReadString('\n') {
		best, valid := time.Hour, len(a)
		for _, onLines := range []bool{false, true} {
			start, count := time.Now(), 0
			for i := range a {
				if verify(i, onLines) {
					count++
				}
			}
			best, valid = min(best, time.Since(start)), min(valid, count)
		}
		fmt.Println(best.Nanoseconds(), valid)
	}
}
