//! The block that says where a root module's state is kept.

use super::directory::Directory;
use super::early::{Inputs, Values};
use super::evaluator;
use crate::error::Result;
use crate::hcl::{Block, Body, Diagnostic};

/// With the number of their labels.
const BLOCKS: [(&str, usize); 3] = [("backend", 1), ("cloud", 0), ("state_store", 1)];

pub(crate) struct Backend<'a> {
    directory: &'a Directory<'a>,
    block: Block,
}

impl<'a> Backend<'a> {
    /// Decodes nothing else, so that a fault elsewhere in the module keeps nobody from the state.
    pub(crate) fn find(directory: &'a Directory<'a>) -> Result<Option<Self>> {
        // An override replaces the whole block, of whichever kind, so the last file decides.
        let mut fault = None;
        for (name, _) in directory.names(directory.path)?.into_iter().rev() {
            let found = directory
                .read(&directory.path.join(&name))
                .and_then(|bytes| {
                    last_block(&name, &bytes)
                        .map_err(|error| error.in_directory(&directory.path.to_string_lossy()))
                });
            match found {
                Ok(Some(block)) => return Ok(Some(Self { directory, block })),
                Ok(None) => {}
                Err(error) => fault = Some(error),
            }
        }
        fault.map_or(Ok(None), Err)
    }

    /// Such as `s3`, `local` or `cloud`.
    pub(crate) fn kind(&self) -> &str {
        self.block.labels.first().unwrap_or(&self.block.name)
    }

    /// The block's file and line.
    pub(crate) fn place(&self) -> String {
        let place = &self.block.place;
        format!("{}:{}", place.source.name.escape_debug(), place.line())
    }

    /// Empty if it is not set.
    pub(crate) fn setting(&self, name: &str) -> Result<String> {
        let Some(argument) = self.block.body.attribute(name) else {
            return Ok(String::new());
        };
        let plain = argument.value.text();
        if let Some(text) = plain.filter(|text| !argument.is_json || !text.contains('{')) {
            return Ok(text.into());
        }
        let mut evaluator = evaluator(self.directory.dialect);
        let (module, variables) = self.directory.root(&mut evaluator)?;
        let values = Values::new(&module, ".", Inputs::Root(&variables, Some(self.directory)));
        values.text(argument, &mut evaluator).map_err(|cause| {
            let error = argument
                .place
                .error(format!("`{name}` has no value: {cause}"));
            error.in_directory(&self.directory.path.to_string_lossy())
        })
    }
}

fn last_block(name: &str, bytes: &[u8]) -> Result<Option<Block>, Diagnostic> {
    let is_mentioned = |word: &str| memchr::memmem::find(bytes, word.as_bytes()).is_some();
    if !is_mentioned("terraform") || !BLOCKS.iter().any(|(word, _)| is_mentioned(word)) {
        return Ok(None);
    }
    let mut last = None;
    for mut settings in Body::parse(name, bytes)?.take_blocks("terraform", 0)? {
        for (word, labels) in BLOCKS {
            last = settings.body.take_blocks(word, labels)?.pop().or(last);
        }
    }
    Ok(last)
}
