//! Where a provider's plugin is.

use std::collections::BTreeMap;
use std::env::consts;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::grpc::{Endpoint, Protocol};
use super::settings::{Settings, variable};
use super::{Origin, Plugin};
use crate::address::ProviderAddress;
use crate::dialect::Product;
use crate::error::{Error, Result};
use crate::schema::lock::Locked;

const REATTACH: &str = "TF_REATTACH_PROVIDERS";

/// The places that this machine's settings name.
#[derive(Debug)]
pub struct Plugins {
    directory: PathBuf,
    /// By source address as written, the first to be preferred.
    in_development: Vec<(String, Origin)>,
    /// Each holds `HOST/NAMESPACE/TYPE/`.
    stores: Vec<PathBuf>,
}

impl Plugins {
    /// Reads the environment and the CLI configuration. Relative paths to plugins start at `directory`.
    pub fn discover(directory: &Path) -> Result<Self> {
        let directory = std::path::absolute(Path::new(".").join(directory))?;
        let settings = Settings::read()?;
        let mut in_development = reattached().map_err(|error| error.within(REATTACH))?;
        let overrides = settings.overrides.into_iter();
        in_development.extend(
            overrides.map(|(source, path)| (source, Origin::Override(directory.join(path)))),
        );
        let data = variable("TF_DATA_DIR").unwrap_or_else(|| ".terraform".into());
        let stores = [data.join("providers")]
            .into_iter()
            .chain(variable("TF_PLUGIN_CACHE_DIR"))
            .chain(settings.stores)
            .map(|store| directory.join(store))
            .collect();
        Ok(Self {
            directory,
            in_development,
            stores,
        })
    }

    /// The provider as `TF_REATTACH_PROVIDERS` or, failing that, `dev_overrides` has it.
    pub fn in_development(&self, provider: &str) -> Option<Plugin> {
        let (_, origin) = self.in_development.iter().find(|(source, _)| {
            [Product::Terraform, Product::Tofu]
                .into_iter()
                .filter_map(|product| ProviderAddress::parse(source, product.registry()))
                .any(|address| address.to_string() == provider)
        })?;
        Some(self.plugin(provider, origin.clone()))
    }

    /// The addresses of all providers in development.
    pub fn all_in_development(&self, product: Product) -> impl Iterator<Item = String> {
        self.in_development
            .iter()
            .filter_map(move |(source, _)| ProviderAddress::parse(source, product.registry()))
            .map(|address| address.to_string())
    }

    /// The packages on this machine that claim to be the locked version.
    pub fn installed(&self, provider: &str, locked: &Locked) -> Option<Plugin> {
        self.installed_for(&platforms(consts::OS, consts::ARCH), provider, locked)
    }

    fn installed_for(
        &self,
        platforms: &[String],
        provider: &str,
        locked: &Locked,
    ) -> Option<Plugin> {
        let address = ProviderAddress::parse(provider, Product::Terraform.registry())?;
        let version = &locked.version;
        let parts = [&address.host, &address.namespace, &address.name];
        // On Windows, a part such as `c:` would start the path anew.
        let has_drive = cfg!(windows) && parts.iter().any(|part| part.contains(':'));
        if has_drive || !is_version(version) {
            return None;
        }
        let below: PathBuf = parts.into_iter().collect();
        let layouts = platforms.iter().flat_map(|platform| {
            let zip = format!(
                "terraform-provider-{}_{version}_{platform}.zip",
                address.name
            );
            [below.join(version).join(platform), below.join(zip)]
        });
        let mut packages = Vec::new();
        for layout in layouts {
            for store in &self.stores {
                // `init` links to the cache or the mirror, and hashing a package once is enough.
                if let Ok(package) = store.join(&layout).canonicalize()
                    && !packages.contains(&package)
                {
                    packages.push(package);
                }
            }
        }
        let hashes = locked.hashes.clone();
        (!packages.is_empty())
            .then(|| self.plugin(provider, Origin::Installed { packages, hashes }))
    }

    fn plugin(&self, provider: &str, origin: Origin) -> Plugin {
        Plugin {
            provider: provider.into(),
            directory: self.directory.clone(),
            origin,
        }
    }
}

fn is_version(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
        && text
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || ".-+".contains(c))
}

/// Those whose plugins may run here, our own first, in Go's words such as `darwin_arm64`.
fn platforms(system: &str, processor: &str) -> Vec<String> {
    let processors = match (system, processor) {
        // Apple silicon runs both kinds, and the engine need not be of our kind.
        ("macos", "aarch64") => &["arm64", "amd64"][..],
        ("macos", "x86_64") => &["amd64", "arm64"],
        (_, "x86_64") => &["amd64"],
        (_, "x86") => &["386"],
        (_, "aarch64") => &["arm64"],
        _ => &[processor],
    };
    let system = if system == "macos" { "darwin" } else { system };
    let named = |processor| format!("{system}_{processor}");
    processors.iter().map(named).collect()
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Reattachment {
    #[serde(default)]
    protocol_version: u32,
    addr: Listener,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Listener {
    network: String,
    string: String,
}

fn reattached() -> Result<Vec<(String, Origin)>> {
    let Some(text) = variable(REATTACH) else {
        return Ok(Vec::new());
    };
    let providers: BTreeMap<String, Reattachment> = serde_json::from_str(&text.to_string_lossy())?;
    let origins = providers.into_iter().map(|(source, found)| {
        let protocol = match found.protocol_version {
            // Older SDKs leave the version out.
            0 | 5 => Protocol::V5,
            6 => Protocol::V6,
            _ => return Err(Error::invalid("only protocols 5 and 6 are supported")),
        };
        let endpoint = Endpoint::new(protocol, &found.addr.network, &found.addr.string)?;
        Ok((source, Origin::Running(endpoint)))
    });
    origins.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn apple_silicon_takes_intel_plugins_after_its_own() {
        let store = tempfile::tempdir().unwrap();
        let plugins = Plugins {
            directory: ".".into(),
            in_development: Vec::new(),
            stores: vec![store.path().into()],
        };
        let locked = Locked {
            version: "1.0.0".into(),
            hashes: Vec::new(),
        };
        let install = |platform| {
            let package = store.path().join("example.test/a/b/1.0.0").join(platform);
            std::fs::create_dir_all(&package).unwrap();
            package.canonicalize().unwrap()
        };
        let found = |system| {
            let platforms = platforms(system, "aarch64");
            match plugins
                .installed_for(&platforms, "example.test/a/b", &locked)?
                .origin
            {
                Origin::Installed { packages, .. } => Some(packages),
                _ => None,
            }
        };
        let intel = install("darwin_amd64");
        assert_eq!(found("macos"), Some(vec![intel.clone()]));
        let native = install("darwin_arm64");
        assert_eq!(found("macos"), Some(vec![native, intel]));
        install("linux_amd64");
        assert_eq!(found("linux"), None);
    }
}
