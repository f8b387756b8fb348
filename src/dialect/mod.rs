//! Product and release to named behaviours. No other module compares versions.
//!
//! The table is split by subject. A row names a behaviour and the releases that have it.

/// Declares rows: `name: terraform RELEASES, tofu RELEASES;`, where RELEASES is a [`Releases`].
macro_rules! behaviours {
    ($($(#[$doc:meta])* $name:ident: terraform $terraform:expr, tofu $tofu:expr;)*) => {
        impl $crate::dialect::Dialect {
            $($(#[$doc])*
            #[inline]
            pub(crate) fn $name(self) -> bool {
                #[allow(unused_imports)]
                use $crate::dialect::{ALWAYS, NEVER, between, since, until};
                match self.product {
                    $crate::dialect::Product::Terraform => const { $terraform }.contains(self.version),
                    $crate::dialect::Product::Tofu => const { $tofu }.contains(self.version),
                }
            })*
        }
    };
}

mod config;
mod human;
mod json;
#[cfg(feature = "plugin")]
mod schemas;
mod writer;

use std::fmt;
use std::str::FromStr;

pub use writer::Evidence;

use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Product {
    Terraform,
    Tofu,
}

/// Major, minor and patch. A prerelease counts as the release it leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version(pub u32, pub u32, pub u32);

/// The release whose rules to follow, written `terraform-1.9.8` or `tofu-1.11.5`.
///
/// ```
/// use tfjson::{Dialect, Options};
///
/// let dialect: Dialect = "tofu-1.11".parse()?;
/// assert_eq!(dialect.to_string(), "tofu-1.11.0");
///
/// let mut options = Options::default();
/// options.dialect = Some(dialect);
/// # Ok::<(), tfjson::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Dialect {
    product: Product,
    version: Version,
}

/// Releases from `first` up to, and not including, `end`.
#[derive(Clone, Copy)]
struct Releases {
    first: Version,
    end: Version,
}

const EARLIEST: Version = Version(0, 0, 0);
const LATEST: Version = Version(u32::MAX, 0, 0);
const ALWAYS: Releases = Releases {
    first: EARLIEST,
    end: LATEST,
};
const NEVER: Releases = Releases {
    first: EARLIEST,
    end: EARLIEST,
};

/// From 1.`minor`.`patch` on.
const fn since(minor: u32, patch: u32) -> Releases {
    Releases {
        first: Version(1, minor, patch),
        end: LATEST,
    }
}

/// Before 1.`minor`.`patch`.
const fn until(minor: u32, patch: u32) -> Releases {
    Releases {
        first: EARLIEST,
        end: Version(1, minor, patch),
    }
}

/// From the first (minor, patch), and before the second.
const fn between(first: (u32, u32), end: (u32, u32)) -> Releases {
    Releases {
        first: Version(1, first.0, first.1),
        end: Version(1, end.0, end.1),
    }
}

impl Releases {
    #[inline]
    fn contains(self, version: Version) -> bool {
        (self.first..self.end).contains(&version)
    }
}

impl Version {
    /// Reads `1.9.8`, `1.9` or `1.16.0-rc2`.
    pub fn parse(text: &str) -> Option<Self> {
        let release = text.trim_start_matches('v').split(['-', '+']).next()?;
        let mut parts = release.split('.').map(|part| part.parse().ok());
        let version = Self(
            parts.next()??,
            parts.next()??,
            parts.next().unwrap_or(Some(0))?,
        );
        parts.next().is_none().then_some(version)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}.{}", self.0, self.1, self.2)
    }
}

impl Product {
    /// The name in prose.
    pub fn name(self) -> &'static str {
        match self {
            Self::Terraform => "Terraform",
            Self::Tofu => "OpenTofu",
        }
    }

    pub fn command(self) -> &'static str {
        match self {
            Self::Terraform => "terraform",
            Self::Tofu => "tofu",
        }
    }

    /// The host of a provider whose source names none.
    pub fn registry(self) -> &'static str {
        match self {
            Self::Terraform => "registry.terraform.io",
            Self::Tofu => "registry.opentofu.org",
        }
    }
}

impl Dialect {
    pub(crate) fn new(product: Product, version: Version) -> Self {
        Self { product, version }
    }

    /// The newest rules that we know of a product.
    pub(crate) fn newest_of(product: Product) -> Self {
        Self::new(product, Version(1, u32::MAX, 0))
    }

    pub(crate) fn product(self) -> Product {
        self.product
    }

    /// The warning for a release that came after the table's last.
    pub(crate) fn newer_than_known(self) -> Option<String> {
        let (major, minor) = match self.product {
            Product::Terraform => (1, 16),
            Product::Tofu => (1, 13),
        };
        let (name, version) = (self.product.name(), self.version);
        ((version.0, version.1) > (major, minor)).then(|| {
            format!("{name} {version} is newer than {major}.{minor}, the last release whose rules tfjson knows, so its own output may differ")
        })
    }
}

impl FromStr for Dialect {
    type Err = Error;

    /// # Errors
    ///
    /// [`ErrorKind::Invalid`](crate::ErrorKind::Invalid), unless the text is `PRODUCT-VERSION`.
    fn from_str(text: &str) -> Result<Self> {
        let parsed = text.split_once('-').and_then(|(product, version)| {
            let product = match product {
                "terraform" => Product::Terraform,
                "tofu" | "opentofu" => Product::Tofu,
                _ => return None,
            };
            Some(Self::new(product, Version::parse(version)?))
        });
        parsed.ok_or_else(|| {
            Error::invalid("expected PRODUCT-VERSION, such as terraform-1.9.8 or tofu-1.11.5")
        })
    }
}

impl fmt::Display for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.product.command(), self.version)
    }
}
