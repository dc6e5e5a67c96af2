//! Arithmetic on several systems at once, so that one pass over a graph's edges serves them all.
//!
//! A node's value in each of `N` systems is an `[f64; N]`, which the compiler keeps in registers.

pub(in crate::statistics) fn add_scaled<const N: usize>(
    target: &mut [f64; N],
    factor: f64,
    source: &[f64; N],
) {
    for lane in 0..N {
        target[lane] += factor * source[lane];
    }
}

/// Adds to each lane of `target` the product of that lane of `a` and of `b`.
pub(super) fn add_product<const N: usize>(target: &mut [f64; N], a: &[f64; N], b: &[f64; N]) {
    for lane in 0..N {
        target[lane] += a[lane] * b[lane];
    }
}

/// The dot product of two vectors, in each lane.
pub(in crate::statistics) fn dot<const N: usize>(a: &[[f64; N]], b: &[[f64; N]]) -> [f64; N] {
    let mut sums = [0.0; N];
    a.iter().zip(b).for_each(|(a, b)| add_product(&mut sums, a, b));
    sums
}

/// Makes each lane add up to 0, by taking from each node its `share` of the sum.
pub(in crate::statistics) fn remove_sums<const N: usize>(
    values: &mut [[f64; N]],
    share: impl Fn(usize) -> f64,
) {
    let mut sums = [0.0; N];
    values.iter().for_each(|value| add_scaled(&mut sums, 1.0, value));
    values.iter_mut().enumerate().for_each(|(node, value)| add_scaled(value, -share(node), &sums));
}
