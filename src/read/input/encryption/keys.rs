//! Keys from passphrases. The parameters come from the encrypted file, so they are not trusted.

use std::collections::{BTreeMap, BTreeSet};

use base64::prelude::{BASE64_STANDARD, Engine};
use pbkdf2::{Algorithm, Params};
use serde::Deserialize;

use crate::error::{Error, Result};
use crate::limits::{KEY_DERIVATIONS, KEY_LENGTH, KEY_ROUNDS};

/// A passphrase, and the derivations that turn it into a key. Each takes the result of the last.
pub struct Recipe {
    pub passphrase: Vec<u8>,
    pub steps: Vec<Derivation>,
}

#[derive(Clone, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
pub struct Derivation {
    #[serde(deserialize_with = "base64")]
    salt: Vec<u8>,
    iterations: u64,
    hash_function: Hash,
    key_length: u64,
}

#[derive(Clone, Copy, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "lowercase")]
enum Hash {
    Sha256,
    Sha512,
}

fn base64<'de, D: serde::Deserializer<'de>>(text: D) -> Result<Vec<u8>, D::Error> {
    BASE64_STANDARD
        .decode(String::deserialize(text)?)
        .map_err(serde::de::Error::custom)
}

impl Derivation {
    /// Reads one entry of the envelope's `meta`.
    pub fn read(stored: &str) -> Result<Self> {
        let json = BASE64_STANDARD.decode(stored).ok();
        let derivation = json
            .and_then(|json| serde_json::from_slice::<Self>(&json).ok())
            .filter(|found| found.iterations >= Params::MIN_ROUNDS.into() && found.key_length > 0)
            .ok_or_else(|| Error::invalid("the parameters of the encryption key are damaged"))?;
        if derivation.key_length > KEY_LENGTH {
            return Err(Error::limit(format!(
                "the encryption key is longer than the limit of {KEY_LENGTH} bytes"
            )));
        }
        Ok(derivation)
    }

    /// A key that is longer than the hash takes all the iterations again for each part.
    fn rounds(&self) -> u64 {
        let part = match self.hash_function {
            Hash::Sha256 => 32,
            Hash::Sha512 => 64,
        };
        self.iterations
            .saturating_mul(self.key_length.div_ceil(part))
    }

    fn run(&self, secret: &[u8]) -> Vec<u8> {
        let algorithm = match self.hash_function {
            Hash::Sha256 => Algorithm::Pbkdf2Sha256,
            Hash::Sha512 => Algorithm::Pbkdf2Sha512,
        };
        let mut key = vec![0; self.key_length as usize];
        let rounds = Params::new(self.iterations as u32).expect("the rounds were checked");
        pbkdf2::pbkdf2_hmac_with_params(secret, &self.salt, algorithm, rounds, &mut key);
        key
    }
}

/// Refuses more work than the limits allow, before any of it is done.
pub fn check_work<'a>(recipes: impl Iterator<Item = &'a Recipe>) -> Result<()> {
    let mut distinct = BTreeSet::new();
    let mut rounds = 0u64;
    for Recipe { passphrase, steps } in recipes {
        for (index, step) in steps.iter().enumerate() {
            if distinct.insert((passphrase, &steps[..=index])) {
                rounds = rounds.saturating_add(step.rounds());
            }
        }
    }
    if distinct.len() > KEY_DERIVATIONS {
        return Err(too_many());
    }
    if rounds > KEY_ROUNDS {
        return Err(Error::limit(format!(
            "deriving the encryption keys takes more than the limit of {KEY_ROUNDS} rounds"
        )));
    }
    Ok(())
}

pub fn too_many() -> Error {
    Error::limit(format!(
        "decrypting takes more than the limit of {KEY_DERIVATIONS} keys or methods"
    ))
}

pub fn unsupported(what: &str, kind: &str) -> Error {
    Error::unsupported(format!(
        "this file is encrypted with the {what} {kind:?}, and tfjson supports only pbkdf2 with aes_gcm; \
         pass it the output of `tofu show -json`"
    ))
}

/// The keys derived so far, by what they were derived from.
#[derive(Default)]
pub struct Keys(BTreeMap<(Vec<u8>, Derivation), Vec<u8>>);

impl Keys {
    /// The recipe must have passed [`check_work`].
    pub fn derive(&mut self, recipe: &Recipe) -> Vec<u8> {
        recipe
            .steps
            .iter()
            .fold(recipe.passphrase.clone(), |secret, step| {
                let known = self.0.entry((secret, step.clone()));
                known
                    .or_insert_with_key(|(secret, step)| step.run(secret))
                    .clone()
            })
    }
}
