//! blst's side of the race in bench/verify.py. It makes the inputs too, and prints them first.

use blst::min_pk::{PublicKey, SecretKey, Signature};
use blst::{blst_scalar, BLST_ERROR};
use std::hash::{BuildHasher, RandomState};
use std::time::Instant;

const DST: &[u8] = b"BLS_SIG_BLS12381G2_XMD:SHA-256_SSWU_RO_POP_";

/// 64 bits, as Ethereum's clients use.
fn weight(i: usize) -> blst_scalar {
    let mut scalar = blst_scalar::default();
    scalar.b[..8].copy_from_slice(&RandomState::new().hash_one(i).to_le_bytes());
    scalar
}

pub fn serve() {
    let messages: Vec<Vec<u8>> = (0..=255).map(|i| vec![i; 32]).collect();
    let secrets: Vec<SecretKey> = messages.iter().map(|seed| SecretKey::key_gen(seed, &[]).unwrap()).collect();
    let known: Vec<PublicKey> = secrets.iter().map(SecretKey::sk_to_pk).collect();
    let keys: Vec<Vec<u8>> = known.iter().map(|key| key.compress().into()).collect();
    let signed: Vec<Vec<u8>> =
        secrets.iter().zip(&messages).map(|(s, m)| s.sign(m, DST, &[]).compress().into()).collect();
    for line in [&vec![DST.to_vec()], &keys, &messages, &signed] {
        println!("{}", line.iter().map(hex::encode).collect::<Vec<_>>().join(" "));
    }

    for command in std::io::stdin().lines().map(Result::unwrap) {
        let runs = (0..2).map(|_| {
            let (start, is_new) = (Instant::now(), command == "new");
            let decoded: Vec<_> =
                keys.iter().filter(|_| is_new).map(|key| PublicKey::uncompress(key).unwrap()).collect();
            let signatures: Vec<_> = signed.iter().map(|bytes| Signature::uncompress(bytes).unwrap()).collect();
            let outcome = Signature::verify_multiple_aggregate_signatures(
                &messages.iter().map(Vec::as_slice).collect::<Vec<_>>(),
                DST,
                &if is_new { &decoded } else { &known }.iter().collect::<Vec<_>>(),
                is_new,
                &signatures.iter().collect::<Vec<_>>(),
                true,
                &(0..messages.len()).map(weight).collect::<Vec<_>>(),
                64,
            );
            assert_eq!(outcome, BLST_ERROR::BLST_SUCCESS);
            start.elapsed()
        });
        println!("{} {}", runs.min().unwrap().as_nanos(), messages.len());
    }
}
