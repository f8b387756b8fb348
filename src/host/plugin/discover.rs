//! Where a provider's plugin is.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::env::consts;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::checkout::Checkout;
use super::grpc::{Endpoint, Protocol};
use super::settings::{Settings, first_directory, variable};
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
    in_development: Vec<(String, Origin, NamedIn)>,
    /// Each holds `HOST/NAMESPACE/TYPE/`.
    stores: Vec<(PathBuf, NamedIn)>,
    checkout: RefCell<Checkout>,
}

/// The CLI configuration that names a place, if one does.
type NamedIn = Option<PathBuf>;

impl Plugins {
    /// Reads the environment and the CLI configuration. Relative paths to plugins start at `directory`.
    pub fn discover(directory: &Path, allows_tracked: bool) -> Result<Self> {
        let directory = std::path::absolute(Path::new(".").join(directory))?;
        let mut in_development = reattached().map_err(|error| error.within(REATTACH))?;
        let stores = [installed_by_init()]
            .into_iter()
            .chain(variable("TF_PLUGIN_CACHE_DIR"));
        let mut stores: Vec<_> = stores.map(|store| (directory.join(store), None)).collect();
        for settings in Settings::read()? {
            for (source, path) in settings.overrides {
                let origin = Origin::Override(directory.join(path));
                in_development.push((source, origin, settings.file.clone()));
            }
            for store in settings.stores {
                stores.push((directory.join(store), settings.file.clone()));
            }
        }
        let checkout = match allows_tracked {
            true => Checkout::default(),
            false => Checkout::around(&[directory.clone(), first_directory()?]),
        };
        Ok(Self {
            directory,
            in_development,
            stores,
            checkout: checkout.into(),
        })
    }

    /// Looks first among the packages of a plan's own root module.
    pub fn add_root(&mut self, root: &Path, allows_tracked: bool) {
        let Ok(root) = root.canonicalize() else {
            return;
        };
        if !allows_tracked {
            self.checkout.get_mut().add_root(&root);
        }
        self.stores
            .insert(0, (root.join(installed_by_init()), None));
    }

    fn suspect(&self, path: Option<&PathBuf>) -> Option<Origin> {
        self.checkout
            .borrow_mut()
            .suspects(path?)
            .map(Origin::Suspect)
    }

    /// The provider as `TF_REATTACH_PROVIDERS` or, failing that, `dev_overrides` has it.
    pub fn in_development(&self, provider: &str) -> Option<Plugin> {
        let (_, origin, file) = self.in_development.iter().find(|(source, ..)| {
            [Product::Terraform, Product::Tofu]
                .into_iter()
                .filter_map(|product| ProviderAddress::parse(source, product.registry()))
                .any(|address| address.to_string() == provider)
        })?;
        let suspect = match origin {
            Origin::Override(package) => self
                .suspect(file.as_ref())
                .or_else(|| self.suspect(Some(package))),
            _ => None,
        };
        Some(self.plugin(provider, suspect.unwrap_or_else(|| origin.clone())))
    }

    /// The addresses of all providers in development.
    pub fn all_in_development(&self, product: Product) -> impl Iterator<Item = String> {
        self.in_development
            .iter()
            .filter_map(move |(source, ..)| ProviderAddress::parse(source, product.registry()))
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
        let (mut packages, mut passed_over) = (Vec::new(), None);
        for layout in layouts {
            for (store, file) in &self.stores {
                let path = store.join(&layout);
                let Ok(package) = path.canonicalize() else {
                    continue;
                };
                // One is enough, since `init` copies a tracked package to places that aren't tracked.
                if let Some(suspect) = self.suspect(Some(&path)) {
                    return Some(self.plugin(provider, suspect));
                }
                match self.suspect(file.as_ref()) {
                    // `init` links to the cache or the mirror, and hashing a package once is enough.
                    None if packages.contains(&package) => {}
                    None => packages.push(package),
                    suspect => passed_over = suspect,
                }
            }
        }
        let hashes = locked.hashes.clone();
        let installed = (!packages.is_empty()).then_some(Origin::Installed { packages, hashes });
        Some(self.plugin(provider, installed.or(passed_over)?))
    }

    fn plugin(&self, provider: &str, origin: Origin) -> Plugin {
        Plugin {
            provider: provider.into(),
            directory: self.directory.clone(),
            origin,
        }
    }
}

fn installed_by_init() -> PathBuf {
    let data = variable("TF_DATA_DIR").unwrap_or_else(|| ".terraform".into());
    data.join("providers")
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

fn reattached() -> Result<Vec<(String, Origin, NamedIn)>> {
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
        Ok((source, Origin::Running(endpoint), None))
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
            stores: vec![(store.path().into(), None)],
            checkout: RefCell::default(),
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
