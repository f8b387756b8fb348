//! How much input is accepted. Each limit is far above real use.

use crate::error::{Error, Result};

/// Levels of nesting in a value or a type, whether msgpack, JSON or YAML.
pub const VALUE_DEPTH: usize = 200;

/// Refuses a value or a type that nests deeper than [`VALUE_DEPTH`].
#[inline]
pub fn check_depth(depth: usize) -> Result<()> {
    if depth > VALUE_DEPTH {
        return Err(too_deep());
    }
    Ok(())
}

#[cold]
fn too_deep() -> Error {
    Error::limit(format!(
        "a value nests deeper than the limit of {VALUE_DEPTH} levels"
    ))
}

/// Levels of module calls.
pub const MODULE_DEPTH: usize = 50;

/// Module calls in a configuration, counting a module's own once for each call of it.
pub const MODULE_CALLS: usize = 50_000;

/// Rounds of key derivation for one encrypted file, over all its keys. OpenTofu's default is
/// 600,000 a key.
#[cfg(feature = "decrypt")]
pub const KEY_ROUNDS: u64 = 20_000_000;

/// Bytes in a derived key. AES takes at most 32, and a key in a chain may be longer.
#[cfg(feature = "decrypt")]
pub const KEY_LENGTH: u64 = 1024;

/// Keys derived, and methods tried, for one encrypted file.
#[cfg(feature = "decrypt")]
pub const KEY_DERIVATIONS: usize = 16;

/// Levels of nesting in HCL: blocks, brackets, templates and operators of differing precedence.
pub const SYNTAX_DEPTH: usize = 200;

/// The work that constant folding may do for one configuration, beyond what the length of its
/// expressions earns it. A unit is about one value made or copied.
pub const FOLDING_WORK: usize = 5_000_000;

/// Numbers stay within two to this power, either way: about 1e±4932. They are printed without an
/// exponent, so a few bytes of input could otherwise ask for gigabytes of digits.
pub const NUMBER_EXPONENT: i64 = 16_384;

/// Bytes of an input file, and of all its entries once inflated, unless the user allows more.
pub const DEFAULT_SIZE: u64 = 512 << 20;

/// Files in a plan's archive.
pub const ARCHIVE_ENTRIES: usize = 200_000;

/// The bytes in one attribute path of `--extended`. Each path repeats the names above it, so
/// without a limit the output could grow with the square of the input.
pub const PATH_LENGTH: usize = 4096;

pub fn check_size(size: u64, max_size: u64) -> Result<()> {
    if size > max_size {
        let limit = max_size >> 20;
        return Err(Error::limit(format!(
            "the contents are larger than the limit of {limit} MiB; --max-size raises it"
        )));
    }
    Ok(())
}

/// Bytes that gzip inside a string may inflate to. The ratio keeps many small bombs from adding up.
pub fn unpacked_size(packed_size: usize) -> usize {
    (4096 + 100 * packed_size).min(16 << 20)
}

/// Layers of JSON, YAML and base64 inside one another in a string.
pub const EMBEDDING_DEPTH: usize = 6;
