//! The secret in a private link.

use std::fmt;

use rand::rngs::OsRng;
use rand::{RngCore, TryRngCore};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// 128 random bits from the operating system, in hexadecimal.
#[derive(Clone, Serialize, Deserialize)]
pub struct Secret(String);

impl Secret {
    /// The length of every secret, and of every [`digest`](Self::digest).
    pub const LENGTH: usize = 32;

    /// A new secret.
    pub fn draw() -> Self {
        let mut bytes = [0; 16];
        OsRng.unwrap_err().fill_bytes(&mut bytes);
        Self(format!("{:032x}", u128::from_le_bytes(bytes)))
    }

    /// Whether `guess` is this secret. Their digests are compared, so the time tells nothing.
    pub fn is(&self, guess: &str) -> bool {
        self.digest() == Self::digest_of(guess)
    }

    /// A hash of it, which is as hard to guess and does not reveal it.
    pub fn digest(&self) -> String {
        Self::digest_of(&self.0)
    }

    /// The digest that a secret would have if it were `guess`.
    pub fn digest_of(guess: &str) -> String {
        format!("{:x}", Sha256::digest(guess))[..Self::LENGTH].into()
    }
}

impl fmt::Display for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
