//! OpenTofu's encrypted plans and states.

#[cfg(feature = "decrypt")]
mod envelope;
#[cfg(feature = "decrypt")]
mod keys;
#[cfg(feature = "decrypt")]
mod settings;

#[cfg(feature = "decrypt")]
pub use envelope::decrypt;

#[cfg(not(feature = "decrypt"))]
pub fn decrypt(_: &str, _: &crate::read::config::Directory) -> crate::Result<Vec<u8>> {
    Err(crate::Error::unsupported(
        "this file is encrypted, and tfjson was built without the `decrypt` feature",
    ))
}
