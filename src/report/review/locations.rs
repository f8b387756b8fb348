//! Where each change is written, from the sources that a saved plan holds.

use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::Facet;
use super::draft::Draft;
use super::entries::Entry;
use crate::address::ModulePath;
use crate::address::reference::without_keys;
use crate::analysis::findings::Location;
use crate::host::file::cleaned;
use crate::host::terragrunt::Unit;
use crate::model::{self, Extension, SourceResource};

/// Where a plan's root module is.
pub enum Root {
    /// From the root of the repository.
    Directory(PathBuf),
    Unit(Unit),
}

pub struct Locator<'l> {
    extension: &'l Extension<'l>,
    root: &'l Root,
    /// By the address of a block; `None` if the configuration has no such block.
    blocks: HashMap<String, Option<(Option<&'l SourceResource<'l>>, Location)>>,
}

impl<'l> Locator<'l> {
    /// `None` for a plan's JSON, which has no sources.
    pub fn new(extension: Option<&'l Extension<'l>>, root: &'l Root) -> Option<Self> {
        Some(Self {
            extension: extension.filter(|extension| extension.modules.is_some())?,
            root,
            blocks: HashMap::default(),
        })
    }

    pub fn locate_drafts<'d>(
        &mut self,
        drafts: impl Iterator<Item = (&'d Entry<'d>, &'d mut Draft)>,
    ) {
        for (entry, draft) in drafts {
            if !matches!(
                draft.facet,
                Facet::Error | Facet::Output | Facet::FailedCheck
            ) {
                let subject = &mut draft.subjects[0];
                subject.location = self.find(&entry.address, None);
                subject.is_block_removed = subject.location.is_none()
                    && matches!(draft.facet, Facet::Destroy | Facet::Forget);
            }
        }
    }

    pub fn find(&mut self, address: &str, attribute: Option<&str>) -> Option<Location> {
        let (extension, root) = (self.extension, self.root);
        let block = self
            .blocks
            .entry(without_keys(address))
            .or_insert_with_key(|block| {
                let (resource, location) = written(extension, block)?;
                Some((resource, from_repository(root, location)))
            });
        let (resource, location) = block.as_ref()?;
        let of_attribute = resource.zip(attribute).and_then(|(resource, name)| {
            let is_nested = |path: &str| {
                path.strip_prefix(name)
                    .is_some_and(|rest| rest.is_empty() || rest == "[0]")
            };
            resource.attributes.iter().find(|(path, _)| is_nested(path))
        });
        Some(of_attribute.map_or_else(
            || location.clone(),
            |(_, found)| from_repository(root, found),
        ))
    }
}

/// A block and its place. A downloaded module is not in the repository, so the call that brings it in stands for it.
fn written<'l>(
    extension: &'l Extension<'l>,
    block: &str,
) -> Option<(Option<&'l SourceResource<'l>>, &'l model::Location<'l>)> {
    let (path, local) = ModulePath::split(block).ok()?;
    let (mut outer, mut calls) = ("", Vec::new());
    for call in &path.calls {
        calls.push(&extension.module(outer)?.calls.get(call.name)?.location);
        outer = call.path;
    }
    let resource = extension.module(outer)?.resources.get(local)?;
    let is_ours =
        |location: &model::Location| !location.file.split('/').any(|name| name == ".terraform");
    match calls.into_iter().rfind(|call| is_ours(call)) {
        Some(call) if !is_ours(&resource.location) => Some((None, call)),
        _ => Some((Some(resource), &resource.location)),
    }
}

fn from_repository(root: &Root, location: &model::Location) -> Location {
    let written = Path::new(&location.file);
    let (file, line) = match root {
        Root::Directory(root) => (cleaned(&root.join(written)), location.line),
        Root::Unit(unit) => (unit.original(written))
            .map_or_else(|| (unit.settings_file(), 1), |file| (file, location.line)),
    };
    Location {
        file: file
            .to_string_lossy()
            .replace(std::path::MAIN_SEPARATOR, "/"),
        line,
    }
}
