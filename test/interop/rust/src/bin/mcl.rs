//! Prints what mcl writes for multiples of the generators. test/interop/README.md gives the format.

use mcl_rust::{CurveType, Fr, G1, G2, GT};
use serde_json::{json, Value};

/// mcl has no generators, so they come from the vectors, as text that it reads: "1 x y", or "1 x0 x1 y0 y1".
fn generator(curve: &str, key: &str, order: &[usize]) -> String {
    let path = format!("{}/../../vectors/{curve}.json", env!("CARGO_MANIFEST_DIR"));
    let vectors: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let digits = vectors[key].as_str().unwrap();
    let width = digits.len() / order.len();
    order.iter().fold("1".into(), |text, i| format!("{text} {}", &digits[i * width..][..width]))
}

fn rows(curve: &str, curve_type: CurveType) -> Value {
    assert!(mcl_rust::init(curve_type));
    let g1 = G1::from_str(&generator(curve, "g1_generator", &[0, 1]), 16).unwrap();
    let g2 = G2::from_str(&generator(curve, "g2_generator", &[1, 0, 3, 2]), 16).unwrap();
    json!(interop::MULTIPLIERS.map(|k| {
        let scalar = Fr::from_int(k);
        let (mut p, mut q, mut gt) = (G1::zero(), G2::zero(), GT::zero());
        G1::mul(&mut p, &g1, &scalar);
        G2::mul(&mut q, &g2, &scalar);
        mcl_rust::pairing(&mut gt, &p, &g2);
        json!({
            "k": k,
            "scalar": hex::encode(scalar.serialize()),
            "g1_compressed": hex::encode(p.serialize()),
            "g2_compressed": hex::encode(q.serialize()),
            "gt": hex::encode(gt.serialize()),
        })
    }))
}

fn main() {
    let curves = json!({
        "alt_bn128": rows("alt_bn128", CurveType::SNARK),
        "bls12_381": rows("bls12_381", CurveType::BLS12_381),
        "bn254_nogami": rows("bn254_nogami", CurveType::BN254),
    });
    println!("{curves:#}");
}
