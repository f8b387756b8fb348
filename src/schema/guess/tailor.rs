//! Makes one block from those of several releases, so that it has just the file's attributes.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::misfit::Misfit;
use super::sample::Sample;
use crate::schema::{Attribute, AttributeKind, Block, Member, NestedBlock, Nesting};

/// What the releases say about one block.
pub(super) struct Opinions<'a> {
    /// The best first. An attribute comes from the first that describes it as the file has it.
    pub ranked: Vec<&'a Block>,
    /// What any of these calls sensitive is sensitive.
    pub candidates: Vec<&'a Block>,
    /// A candidate calls the whole block sensitive.
    pub is_sensitive: bool,
}

impl<'a> Opinions<'a> {
    pub fn tailor(&self, sample: &Sample) -> Block {
        let mut names: BTreeSet<&str> = sample.members.keys().map(String::as_str).collect();
        if !sample.has_every_member {
            names.extend(self.ranked[0].members().map(Member::name));
        }
        let (mut attributes, mut blocks, unseen) = (Vec::new(), Vec::new(), Sample::default());
        for name in names {
            let sample = sample.members.get(name).unwrap_or(&unseen);
            let known = self.ranked.iter().filter_map(|block| block.member(name));
            match known.min_by_key(|member| Misfit::of_member(sample, *member)) {
                Some(Member::Attribute(best)) => attributes.push(self.attribute(best, sample)),
                Some(Member::Block(best)) => blocks.push(self.nested_block(best, sample)),
                None => {}
            }
        }
        Block::new(attributes, blocks)
    }

    fn attribute(&self, best: &'a Attribute, sample: &Sample) -> Attribute {
        let mut attribute = best.clone();
        let name = &best.name;
        attribute.sensitive |= self.calls_sensitive(name);
        match &best.kind {
            AttributeKind::Nested(nesting, body) => {
                let inner = Self {
                    is_sensitive: false,
                    ..self.inside(name, body)
                };
                attribute.kind = AttributeKind::Nested(*nesting, inner.body(*nesting, sample));
            }
            // A type has no flags of its own for what a candidate hides inside the attribute.
            AttributeKind::Typed(_) => {
                let mut bodies = bodies(&self.candidates, name);
                attribute.sensitive |= bodies.any(|body| body.has_sensitive);
            }
        }
        attribute
    }

    fn nested_block(&self, best: &'a NestedBlock, sample: &Sample) -> NestedBlock {
        let inner = self.inside(&best.name, &best.block);
        let mut nested = best.clone();
        // Blocks that the file doesn't use can be vast, and are shared.
        if !sample.members.is_empty()
            || inner.is_sensitive
            || inner.candidates.iter().any(|block| block.has_sensitive)
        {
            nested.block = Arc::new(inner.body(best.nesting, sample));
        }
        nested
    }

    fn body(&self, nesting: Nesting, sample: &Sample) -> Block {
        let unseen = Sample::default();
        match nesting {
            // The members are labels. Every stored entry has the same attributes.
            Nesting::Map => {
                let mut entries = sample.members.values();
                self.tailor(
                    entries
                        .find(|entry| entry.has_every_member)
                        .unwrap_or(&unseen),
                )
            }
            _ => self.tailor(sample),
        }
    }

    fn calls_sensitive(&self, name: &str) -> bool {
        let mut known = self
            .candidates
            .iter()
            .filter_map(|block| block.attribute(name));
        self.is_sensitive || known.any(|attribute| attribute.sensitive)
    }

    fn inside(&self, name: &'a str, best: &'a Block) -> Self {
        Self {
            ranked: distinct([best].into_iter().chain(bodies(&self.ranked, name))),
            candidates: distinct(bodies(&self.candidates, name)),
            is_sensitive: self.calls_sensitive(name),
        }
    }
}

fn bodies<'a>(blocks: &[&'a Block], name: &str) -> impl Iterator<Item = &'a Block> {
    let members = blocks.iter().filter_map(move |block| block.member(name));
    members.filter_map(|member| Some(member.body()?.1))
}

/// Releases share the blocks that they agree on, so there are few.
pub(super) fn distinct<'a>(blocks: impl Iterator<Item = &'a Block>) -> Vec<&'a Block> {
    let mut seen = BTreeSet::new();
    blocks
        .filter(|block| seen.insert(std::ptr::from_ref(*block)))
        .collect()
}
