//! The shape of a fuzzed input: parts between form feeds, and numbers that are worth trying.

use std::borrow::Cow;

#[rustfmt::skip]
const EDGES: [&str; 22] = [
    "0", "1", "2", "3", "-1", "0.5", "1e308", "26", "27", "100", "127", "255", "256", "65535",
    "2147483647", "-2147483648", "4294967295", "4294967296", "9007199254740993",
    "9223372036854775807", "18446744073709551615", "18446744073709551616",
];

/// The first `N` parts of `bytes`. The last has the rest, and a missing one is empty.
pub fn parts<const N: usize>(bytes: &[u8]) -> [&[u8]; N] {
    let mut parts = bytes.splitn(N, |&byte| byte == b'\x0c');
    [(); N].map(|()| parts.next().unwrap_or_default())
}

/// [`parts`], as text.
pub fn texts<const N: usize>(bytes: &[u8]) -> [Cow<'_, str>; N] {
    parts(bytes).map(String::from_utf8_lossy)
}

/// Puts the edge of a type's range in place of one number, which changing bytes at random seldom
/// does. Gives the new size.
pub fn swap_number(bytes: &mut [u8], size: usize, max_size: usize, seed: u32) -> Option<usize> {
    let is_digit = |at: usize| bytes[at].is_ascii_digit();
    let starts: Vec<_> =
        (0..size).filter(|&at| is_digit(at) && (at == 0 || !is_digit(at - 1))).collect();
    let (edge, which) = (EDGES[seed as usize % EDGES.len()], seed as usize / EDGES.len());
    let start = starts[which.checked_rem(starts.len())?];
    let end = (start..size).find(|&at| !is_digit(at)).unwrap_or(size);
    let edited = [&bytes[..start], edge.as_bytes(), &bytes[end..size]].concat();
    bytes[..max_size].get_mut(..edited.len())?.copy_from_slice(&edited);
    Some(edited.len())
}
