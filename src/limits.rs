//! How much input is accepted. Each limit is far above real use; `docs/performance.md` lists them.

use std::sync::atomic::{AtomicU64, Ordering};

use bytesize::ByteSize;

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

/// The work of comparing one holder's policies. A unit is about one match of a pattern.
pub const POLICY_WORK: usize = 20_000_000;

/// The condition keys that may bear on one request.
pub const POLICY_KEYS: usize = 200;

/// The work of inferring one attribute, local, variable or output. Past it, that one stays unknown.
pub const INFERENCE_WORK: usize = 500_000;

/// Numbers stay within two to this power, either way: about 1e±4932. They are printed without an
/// exponent, so a few bytes of input could otherwise ask for gigabytes of digits.
pub const NUMBER_EXPONENT: i64 = 16_384;

/// Bytes of an input file, and of all its entries once inflated, unless the user allows more.
pub const DEFAULT_SIZE: u64 = 1 << 30;

/// Files in a plan's archive.
pub const ARCHIVE_ENTRIES: usize = 200_000;

/// The bytes in one attribute path of `--extended`. Each path repeats the names above it, so
/// without a limit the output could grow with the square of the input.
pub const PATH_LENGTH: usize = 4096;

pub fn check_size(size: u64, max_size: u64) -> Result<()> {
    if size > max_size {
        let limit = ByteSize(max_size);
        return Err(Error::limit(format!(
            "the contents are larger than the limit of {limit}; --max-size raises it"
        )));
    }
    Ok(())
}

/// How many times its own size an archive may inflate to. Real plans reach about 50, and only a
/// short pattern that repeats gets past this.
const INFLATION: u64 = 250;

/// Refuses a zip bomb. Up to a sixteenth of `max_size`, any ratio will do.
pub fn check_inflation(packed_size: u64, size: u64, max_size: u64) -> Result<()> {
    check_size(size, max_size)?;
    let free = max_size / 16;
    if size > free && size / INFLATION > packed_size {
        let free = ByteSize(free);
        return Err(Error::limit(format!(
            "the archive inflates to more than {INFLATION} times its size, and past the limit of {free} for such archives; --max-size raises it"
        )));
    }
    Ok(())
}

/// Bytes of memory that each byte of a saved plan may turn into. Real plans reach about 125.
const BUDGET_PER_BYTE: u64 = 1024;

/// The memory that all of one saved plan may take once decoded. The limits below are for one value
/// each, and compression lets a small file hold many values.
pub struct Budget {
    pub most: u64,
    spent: AtomicU64,
    advice: &'static str,
}

impl Budget {
    pub fn new(packed_size: u64, max_size: u64) -> Self {
        Self {
            most: (max_size.max(DEFAULT_SIZE) / 16)
                .saturating_add(packed_size.saturating_mul(BUDGET_PER_BYTE)),
            spent: AtomicU64::new(0),
            advice: "; --max-size raises it",
        }
    }

    /// For what a state's objects take beyond their own text: their addresses and absent attributes.
    pub fn of_state(text_size: usize) -> Self {
        Self {
            most: DEFAULT_SIZE / 16 + 8 * text_size as u64,
            spent: AtomicU64::new(0),
            advice: "",
        }
    }

    pub fn spend(&self, bytes: u64) {
        self.spent.fetch_add(bytes, Ordering::SeqCst);
    }

    pub fn check(&self) -> Result<()> {
        if self.spent.load(Ordering::SeqCst) > self.most {
            let (most, advice) = (ByteSize(self.most), self.advice);
            return Err(Error::limit(format!(
                "the contents would take more memory than the limit of {most} for a file of this size{advice}"
            )));
        }
        Ok(())
    }
}

/// A limit on things that take far more memory than the bytes that spell them.
pub struct Limit {
    pub most: usize,
    what: &'static str,
}

/// In one side of a change, or in one YAML string. A name counts too.
pub const VALUES: Limit = Limit {
    most: 2_000_000,
    what: "elements in one value",
};

/// In one resource, or in all of a document outside its resources. A change has two sides and
/// three masks.
pub const JSON_VALUES: Limit = Limit {
    most: 8_000_000,
    what: "elements in one JSON value",
};

/// Changes, drifted objects, outputs, variables and the like: the top level of a plan's protobuf.
pub const PLAN_RECORDS: Limit = Limit {
    most: 500_000,
    what: "records in a plan",
};

/// At all levels of a plan's protobuf. A change has about ten, and each of its marks three.
pub const PLAN_FIELDS: Limit = Limit {
    most: 10_000_000,
    what: "fields in a plan",
};

/// Each repeats its resource's address, and counts again for every KiB of that.
pub const STATE_OBJECTS: Limit = Limit {
    most: 500_000,
    what: "objects in a state",
};

/// A plan's JSON lists one object up to four times.
pub const JSON_RESOURCES: Limit = Limit {
    most: 4 * STATE_OBJECTS.most,
    what: "resources in one document",
};

/// Expressions, blocks and steps in one HCL file.
pub const SYNTAX_NODES: usize = 2_000_000;

impl Limit {
    pub fn count(&'static self) -> Count {
        Count {
            left: self.most,
            limit: self,
        }
    }

    #[cold]
    fn passed(&self) -> Error {
        let Self { most, what } = self;
        Error::limit(format!("there are more {what} than the limit of {most}"))
    }
}

/// What is left of a [`Limit`].
pub struct Count {
    left: usize,
    limit: &'static Limit,
}

impl Count {
    #[inline]
    pub fn add(&mut self, more: usize) -> Result<()> {
        let left = self.left.checked_sub(more);
        self.left = left.ok_or_else(|| self.limit.passed())?;
        Ok(())
    }

    pub fn used(&self) -> usize {
        self.limit.most - self.left
    }

    /// A few bytes can ask for thousands of digits, whose time grows with their square.
    pub fn add_digits(&mut self, digits: &str) -> Result<()> {
        self.add((digits.len() / 32).saturating_pow(2))
    }
}

/// Bytes that gzip inside a string may inflate to. The ratio keeps many small bombs from adding up,
/// and shrinks inside other gzip, where the ratios would multiply.
pub fn unpacked_size(packed_size: usize, outer_gzips: usize) -> usize {
    let size = match outer_gzips {
        0 => 4096 + 100 * packed_size,
        1 => 20 * packed_size,
        _ => 0,
    };
    size.min(16 << 20)
}

/// Layers of JSON, YAML and base64 inside one another in a string.
pub const EMBEDDING_DEPTH: usize = 6;
