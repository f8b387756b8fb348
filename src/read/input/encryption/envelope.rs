//! The JSON around the ciphertext, and the search for a method that opens it.

use std::collections::BTreeMap;

use aes_gcm::AesGcm;
use aes_gcm::aead::consts::U12;
use aes_gcm::aead::{Aead, KeyInit, Payload};
use aes_gcm::aes::{Aes128, Aes192, Aes256};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::keys::{self, Keys};
use super::settings::{Miss, Settings};
use crate::error::{Error, Result};
use crate::read::config::{self, Directory, Inputs, Values};

const NONCE_LENGTH: usize = 12;
const TAG_LENGTH: usize = 16;

#[derive(Deserialize)]
struct Envelope {
    /// What each key provider stored, in base64.
    meta: Option<BTreeMap<String, String>>,
    encrypted_data: String,
    encryption_version: String,
    /// Only a state has one.
    lineage: Option<IgnoredAny>,
}

/// The plan or state inside, opened with the settings of `TF_ENCRYPTION` and the directory.
pub fn decrypt(text: &str, directory: &Directory) -> Result<Vec<u8>> {
    let envelope: Envelope = serde_json::from_str(text)?;
    if envelope.encryption_version != "v0" {
        return Err(Error::unsupported(
            "this file is encrypted in a format other than v0, the only one that tfjson knows",
        ));
    }
    let sealed = BASE64_STANDARD.decode(&envelope.encrypted_data).ok();
    let sealed = sealed
        .filter(|bytes| bytes.len() >= NONCE_LENGTH + TAG_LENGTH)
        .ok_or_else(|| Error::invalid("the encrypted data is damaged"))?;
    let meta = envelope.meta.unwrap_or_default();

    let mut evaluator = config::evaluator(directory.dialect);
    let (module, variables) = directory.root(&mut evaluator)?;
    let values = Values::new(&module, ".", Inputs::Root(&variables, Some(directory)));
    let mut settings = Settings::read(&module.encryption, values, evaluator)?;
    let target = if envelope.lineage.is_some() {
        "state"
    } else {
        "plan"
    };

    let (mut attempts, mut misses) = (Vec::new(), Vec::new());
    for method in settings.methods(target)? {
        match settings.attempt(&method, &meta) {
            Ok(attempt) => attempts.push(attempt),
            Err(Miss::Unrelated) => {}
            // A fallback may still open the file.
            Err(Miss::Fault(error)) => misses.push(error),
        }
    }
    keys::check_work(attempts.iter().map(|attempt| &attempt.recipe))?;
    let mut keys = Keys::default();
    for attempt in &attempts {
        if let Some(plain) = open(&keys.derive(&attempt.recipe), &sealed, &attempt.aad) {
            return Ok(plain);
        }
    }
    const WRONG: &str = "the passphrase is wrong, or the encrypted data or its `aad` has changed";
    Err(match (attempts.is_empty(), misses.into_iter().next()) {
        (true, None) => nothing_to_try(&meta, target),
        (true, Some(miss)) => miss,
        (false, None) => Error::invalid(WRONG),
        (false, Some(miss)) => miss.within(format!("{WRONG}; another method could not be tried")),
    })
}

fn nothing_to_try(meta: &BTreeMap<String, String>, target: &str) -> Error {
    let foreign = meta.keys().find_map(|name| {
        let (kind, _) = name.strip_prefix("key_provider.")?.split_once('.')?;
        (kind != "pbkdf2").then_some(kind)
    });
    if let Some(kind) = foreign {
        return keys::unsupported("key provider", kind);
    }
    let names: Vec<_> = meta.keys().take(4).collect();
    Error::invalid(format!(
        "this {target} is encrypted, and no passphrase is set for its key providers {names:?}; \
         set TF_ENCRYPTION, or run in the directory whose `encryption` block has a `{target}` method"
    ))
}

fn open(key: &[u8], sealed: &[u8], aad: &[u8]) -> Option<Vec<u8>> {
    fn with<Cipher: KeyInit + Aead>(key: &[u8], sealed: &[u8], aad: &[u8]) -> Option<Vec<u8>> {
        let (nonce, msg) = sealed.split_at_checked(NONCE_LENGTH)?;
        let cipher = Cipher::new_from_slice(key).ok()?;
        cipher
            .decrypt(nonce.try_into().ok()?, Payload { msg, aad })
            .ok()
    }
    match key.len() {
        16 => with::<AesGcm<Aes128, U12>>(key, sealed, aad),
        24 => with::<AesGcm<Aes192, U12>>(key, sealed, aad),
        _ => with::<AesGcm<Aes256, U12>>(key, sealed, aad),
    }
}
