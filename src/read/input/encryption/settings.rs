//! The `encryption` block, with `TF_ENCRYPTION` merged over it.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::keys::{self, Derivation, Recipe};
use crate::error::{Error, Result};
use crate::hcl::{Attribute, Block, Body, Constant, Diagnostic, Evaluator, Scope};
use crate::limits::KEY_DERIVATIONS;
use crate::read::config::Values;
use crate::value::Type;

const VARIABLE: &str = "TF_ENCRYPTION";
const ALIAS: &str = "encrypted_metadata_alias";

pub struct Settings<'a> {
    /// Key providers and methods by address, and `state` and `plan`.
    blocks: BTreeMap<String, Block>,
    /// Each key provider and method stands for its own address, so that a reference evaluates to
    /// the same text as JSON writes it in.
    addresses: Scope,
    values: Values<'a>,
    evaluator: Evaluator,
}

/// One way to open the file.
pub struct Attempt {
    pub recipe: Recipe,
    pub aad: Vec<u8>,
}

/// Why a method can't be tried.
pub enum Miss {
    /// The file was not written with it.
    Unrelated,
    Fault(Error),
}

impl From<Error> for Miss {
    fn from(error: Error) -> Self {
        Self::Fault(error)
    }
}

impl<'a> Settings<'a> {
    pub fn read(written: &[Block], values: Values<'a>, evaluator: Evaluator) -> Result<Self> {
        let mut blocks = BTreeMap::<String, Block>::new();
        let mut names = BTreeMap::<String, BTreeMap<Arc<str>, BTreeMap<Arc<str>, Constant>>>::new();
        let bodies = written.iter().map(|block| block.body.clone());
        for mut body in bodies.chain(environment()?) {
            for (kind, labels) in [
                ("key_provider", 2),
                ("method", 2),
                ("state", 0),
                ("plan", 0),
            ] {
                for mut block in body.take_blocks(kind, labels).map_err(located)? {
                    let mut address = kind.to_owned();
                    if let [type_name, name] = &block.labels[..] {
                        address = format!("{kind}.{type_name}.{name}");
                        let of_kind = names.entry(kind.into()).or_default();
                        let of_type = of_kind.entry(type_name.as_str().into()).or_default();
                        of_type.insert(name.as_str().into(), Constant::string(&address));
                    }
                    match blocks.get_mut(&address) {
                        Some(base) => {
                            // The first declaration settles the alias, even by having none.
                            block.body.take_attribute(ALIAS);
                            crate::read::config::override_body(&mut base.body, block.body);
                        }
                        None => _ = blocks.insert(address, block),
                    }
                }
            }
        }
        let addresses = names.into_iter().map(|(kind, types)| {
            let types = types
                .into_iter()
                .map(|(name, all)| (name, Constant::object(all)));
            (kind, Constant::object(types.collect()))
        });
        Ok(Self {
            blocks,
            addresses: addresses.collect(),
            values,
            evaluator,
        })
    }

    /// The method of `state` or `plan`, and then its fallbacks.
    pub fn methods(&mut self, target: &str) -> Result<Vec<Block>> {
        let mut methods = Vec::new();
        let mut next = self.blocks.get(target).cloned();
        while let Some(Block { mut body, .. }) = next {
            if let Some(method) = body.attribute("method") {
                methods.push(self.referred(method, "method")?);
            }
            if methods.len() > KEY_DERIVATIONS {
                return Err(keys::too_many());
            }
            next = body.take_blocks("fallback", 0).map_err(located)?.pop();
        }
        Ok(methods)
    }

    /// `meta` is what the file stores for each key provider.
    pub fn attempt(
        &mut self,
        method: &Block,
        meta: &BTreeMap<String, String>,
    ) -> Result<Attempt, Miss> {
        match method.label(0) {
            "aes_gcm" => {}
            "unencrypted" => return Err(Miss::Unrelated),
            other => return Err(keys::unsupported("method", other).into()),
        }
        let recipe = self.recipe(required(method, "keys")?, meta)?;
        let aad = match method.body.attribute("aad") {
            Some(aad) => self.bytes(aad)?,
            None => Vec::new(),
        };
        Ok(Attempt { recipe, aad })
    }

    fn recipe(
        &mut self,
        reference: &Attribute,
        meta: &BTreeMap<String, String>,
    ) -> Result<Recipe, Miss> {
        let mut steps = Vec::new();
        let mut provider = self.referred(reference, "key_provider")?;
        // The limit also ends a chain that leads back to itself.
        while steps.len() < KEY_DERIVATIONS {
            let stored_as = self.stored_as(&provider)?;
            let stored = meta.get(&stored_as).ok_or(Miss::Unrelated)?;
            if provider.label(0) != "pbkdf2" {
                return Err(keys::unsupported("key provider", provider.label(0)).into());
            }
            steps.insert(0, Derivation::read(stored)?);
            let Some(chain) = provider.body.attribute("chain") else {
                let passphrase = self.text(required(&provider, "passphrase")?)?.into();
                return Ok(Recipe { passphrase, steps });
            };
            provider = self.referred(chain, "key_provider")?;
        }
        Err(keys::too_many().into())
    }

    /// The name of a key provider's entry in the file.
    fn stored_as(&mut self, provider: &Block) -> Result<String> {
        let alias = match provider.body.attribute(ALIAS) {
            // Unlike the other arguments, it is no template in JSON.
            Some(alias) => match alias.value.text() {
                Some(text) => text.into(),
                None => self.text(alias)?,
            },
            None => String::new(),
        };
        Ok(match &*alias {
            "" => format!("key_provider.{}", provider.labels.join(".")),
            _ => alias,
        })
    }

    fn referred(&mut self, reference: &Attribute, kind: &str) -> Result<Block> {
        let address = self.value(reference).ok();
        let block = address.and_then(|address| self.blocks.get(address.as_str()?));
        let block = block.filter(|block| block.name == kind).cloned();
        block.ok_or_else(|| {
            fault(
                reference,
                &format!("must refer to a {kind} block that is declared"),
            )
        })
    }

    fn value(&mut self, argument: &Attribute) -> Result<Constant> {
        self.values
            .value(argument, &self.addresses, &mut self.evaluator)
            .map_err(|cause| fault(argument, &format!("has no value: {cause}")))
    }

    fn text(&mut self, argument: &Attribute) -> Result<String> {
        let value = self.value(argument)?.convert(&Type::String);
        let text = value.as_ref().and_then(Constant::as_str).map(String::from);
        text.ok_or_else(|| fault(argument, "must be a string"))
    }

    fn bytes(&mut self, argument: &Attribute) -> Result<Vec<u8>> {
        let byte = |item: &Constant| item.clone().convert(&Type::String)?.as_str()?.parse().ok();
        let bytes = match self.value(argument)? {
            Constant::Null(_) => Some(Vec::new()),
            Constant::Sequence(_, items) => items.iter().map(byte).collect(),
            _ => None,
        };
        bytes.ok_or_else(|| fault(argument, "must be a list of numbers from 0 to 255"))
    }
}

fn environment() -> Result<Option<Body>> {
    let Some(text) = crate::host::environment::variable(VARIABLE) else {
        return Ok(None);
    };
    let bytes = text.as_encoded_bytes();
    let is_json = bytes.trim_ascii_start().starts_with(b"{");
    Body::parse_as(VARIABLE, bytes, is_json)
        .map(Some)
        .map_err(located)
}

fn required<'a>(block: &'a Block, name: &str) -> Result<&'a Attribute> {
    let missing = || located(block.place.error(format!("`{name}` is missing")));
    block.body.attribute(name).ok_or_else(missing)
}

fn fault(argument: &Attribute, message: &str) -> Error {
    located(
        argument
            .place
            .error(format!("`{}` {message}", argument.name)),
    )
}

/// Without the excerpt, whose first word may be part of a passphrase.
fn located(mut diagnostic: Diagnostic) -> Error {
    diagnostic.excerpt.clear();
    diagnostic.in_directory("")
}
