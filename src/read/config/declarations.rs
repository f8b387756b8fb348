//! A module's top-level blocks, gathered from all its files and overridden, but not yet decoded.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use super::model::ResourceKind;
use super::overriding;
use super::sources::File;
use crate::hcl::{Attribute, Block, Body, Diagnostic};

const RESOURCE_BLOCKS: [(&str, ResourceKind); 4] = [
    ("resource", ResourceKind::Managed),
    ("data", ResourceKind::Data),
    ("ephemeral", ResourceKind::Ephemeral),
    ("action", ResourceKind::Action),
];

#[derive(Default)]
pub(super) struct Declarations {
    pub(super) required_providers: BTreeMap<String, Attribute>,
    /// By name and alias.
    pub(super) providers: BTreeMap<(String, Option<String>), Block>,
    /// The declaration and then its overrides, since each converts the default anew.
    pub(super) variables: BTreeMap<String, Vec<Block>>,
    pub(super) locals: BTreeMap<String, Attribute>,
    pub(super) outputs: BTreeMap<String, Block>,
    pub(super) calls: BTreeMap<String, Block>,
    /// By kind and `TYPE.NAME`.
    pub(super) resources: BTreeMap<(ResourceKind, String), Block>,
    pub(super) imports: Vec<Block>,
    pub(super) moved: Vec<Block>,
    pub(super) encryption: Vec<Block>,
}

/// Reads a provider block's `alias`.
pub(super) type ReadAlias<'a> = &'a mut dyn FnMut(&Attribute) -> Result<String, Diagnostic>;

impl Declarations {
    pub(super) fn add(
        &mut self,
        (name, bytes): &File,
        is_override: bool,
        alias: ReadAlias<'_>,
    ) -> Result<(), Diagnostic> {
        let mut file = Body::parse(name, bytes)?;
        for mut settings in file.take_blocks("terraform", 0)? {
            self.encryption
                .append(&mut settings.body.take_blocks("encryption", 0)?);
            for block in settings.body.take_blocks("required_providers", 0)? {
                let entries = block.body.attributes.into_iter();
                self.required_providers
                    .extend(entries.map(|entry| (entry.name.clone(), entry)));
            }
        }
        for mut block in file.take_blocks("provider", 1)? {
            let written = block.body.take_attribute("alias");
            let alias = written
                .as_ref()
                .map(&mut *alias)
                .transpose()?
                .filter(|alias| !alias.is_empty());
            let key = (block.label(0).to_owned(), alias);
            // Every provider has a default configuration to override, written or not.
            let is_override = is_override && (key.1.is_some() || self.providers.contains_key(&key));
            declare(self.providers.entry(key), block, is_override)?;
        }
        for block in file.take_blocks("variable", 1)? {
            let blocks = self.variables.entry(block.label(0).into()).or_default();
            if blocks.is_empty() == is_override {
                return Err(block.place.error(conflict(is_override)));
            }
            blocks.push(block);
        }
        for local in file
            .take_blocks("locals", 0)?
            .into_iter()
            .flat_map(|block| block.body.attributes)
        {
            if self.locals.contains_key(&local.name) != is_override {
                return Err(local.place.error(conflict(is_override)));
            }
            self.locals.insert(local.name.clone(), local);
        }
        for mut block in file.take_blocks("output", 1)? {
            // An empty text overrides nothing here.
            block
                .body
                .attributes
                .retain(|found| found.name == "value" || found.value.text() != Some(""));
            declare(
                self.outputs.entry(block.label(0).into()),
                block,
                is_override,
            )?;
        }
        for mut block in file.take_blocks("module", 1)? {
            let is_empty =
                |found: &Attribute| found.value.members().is_some_and(|all| all.is_empty());
            block
                .body
                .attributes
                .retain(|found| found.name != "providers" || !is_empty(found));
            declare(self.calls.entry(block.label(0).into()), block, is_override)?;
        }
        for mut check in file.take_blocks("check", 1)? {
            file.blocks.append(&mut check.body.take_blocks("data", 2)?);
        }
        for (word, kind) in RESOURCE_BLOCKS {
            for block in file.take_blocks(word, 2)? {
                declare(
                    self.resources.entry((kind, block.labels.join("."))),
                    block,
                    is_override,
                )?;
            }
        }
        self.imports.append(&mut file.take_blocks("import", 0)?);
        // Only `moves` reads these, so a faulty one stops nothing else.
        (self.moved).extend(file.take_blocks("moved", 0).unwrap_or_default());
        Ok(())
    }
}

fn declare<K: Ord>(
    entry: Entry<'_, K, Block>,
    block: Block,
    is_override: bool,
) -> Result<(), Diagnostic> {
    match entry {
        Entry::Occupied(base) if is_override => {
            overriding::apply(&mut base.into_mut().body, block.body)
        }
        Entry::Vacant(slot) if !is_override => {
            slot.insert(block);
            Ok(())
        }
        _ => Err(block.place.error(conflict(is_override))),
    }
}

fn conflict(is_override: bool) -> &'static str {
    if is_override {
        "there is nothing of this name to override"
    } else {
        "this name is declared twice"
    }
}
