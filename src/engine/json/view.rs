//! A plan or a state as the printers see it, whether it came from a binary file or from JSON.
//!
//! Values here never hold [`crate::value::Value::Unknown`]: they are as the JSON has them.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{
    ActionInvocation, Change, RelevantAttribute, ResourceChange, StateOutput, StateResource, mask,
};
use crate::dialect::Dialect;
use crate::error::Result;
use crate::schema::Schemas;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlanMode {
    Normal,
    Destroy,
    RefreshOnly,
}

pub struct PlanView<'a> {
    pub dialect: Dialect,
    /// JSON doesn't say.
    pub mode: Option<PlanMode>,
    pub errored: bool,
    /// Whether the engine would let the plan be applied, where the input tells.
    pub applyable: Option<bool>,
    pub changes: Changes<'a>,
    pub drift: Changes<'a>,
    pub outputs: BTreeMap<String, Change<'a>>,
    pub relevant_attributes: Vec<RelevantAttribute<'a>>,
    pub action_invocations: Vec<ActionInvocation<'a>>,
}

type Decode<'a> = Box<dyn Fn(usize) -> Result<ResourceChange<'a>> + Send + Sync + 'a>;

/// Resource changes in the engine's order, decoded one at a time.
pub struct Changes<'a> {
    quiet: Vec<bool>,
    decode: Decode<'a>,
}

impl<'a> Changes<'a> {
    pub fn new(
        quiet: Vec<bool>,
        decode: impl Fn(usize) -> Result<ResourceChange<'a>> + Send + Sync + 'a,
    ) -> Self {
        Self {
            quiet,
            decode: Box::new(decode),
        }
    }

    pub fn len(&self) -> usize {
        self.quiet.len()
    }

    /// True only for a no-op that is neither moved nor imported, which needs no decoding.
    /// Such a change may still get `false`, where the input doesn't tell cheaply.
    pub fn is_quiet(&self, index: usize) -> bool {
        self.quiet[index]
    }

    pub fn get(&self, index: usize) -> Result<ResourceChange<'a>> {
        (self.decode)(index)
    }

    /// Passes each change through `edit` when it is decoded.
    pub fn edit(&mut self, edit: impl Fn(&mut ResourceChange<'a>) + Send + Sync + 'a) {
        let decode = std::mem::replace(
            &mut self.decode,
            Box::new(|_| Ok(ResourceChange::default())),
        );
        self.decode = Box::new(move |index| {
            let mut change = decode(index)?;
            edit(&mut change);
            Ok(change)
        });
    }
}

impl<'a> PlanView<'a> {
    /// Masks what the schemas call sensitive, if this release's JSON doesn't.
    pub fn complete_masks(&mut self, schemas: &'a Schemas) {
        if self.dialect.plan_masks_use_schema() {
            return;
        }
        for changes in [&mut self.changes, &mut self.drift] {
            changes.edit(|resource| {
                let schema =
                    schemas.block(&resource.provider_name, &resource.mode, &resource.type_name);
                let change = &mut resource.change;
                mask::complete(&mut change.before_sensitive, &change.before, schema);
                mask::complete(&mut change.after_sensitive, &change.after, schema);
            });
        }
    }
}

pub struct StateView<'a> {
    pub dialect: Dialect,
    pub outputs: BTreeMap<String, StateOutput<'a>>,
    pub root: StateModule<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct StateModule<'a> {
    #[serde(borrow)]
    pub resources: Vec<StateResource<'a>>,
    pub child_modules: Vec<StateModule<'a>>,
}

impl<'a> StateModule<'a> {
    pub fn edit(&mut self, edit: &impl Fn(&mut StateResource<'a>)) {
        self.resources.iter_mut().for_each(edit);
        self.child_modules
            .iter_mut()
            .for_each(|child| child.edit(edit));
    }
}

impl<'a> StateView<'a> {
    /// Masks what the schemas call sensitive, if this release's JSON doesn't.
    pub fn complete_masks(&mut self, schemas: &Schemas) {
        if !self.dialect.state_masks_use_schema() {
            self.mask_by(schemas);
        }
    }

    pub fn mask_by(&mut self, schemas: &Schemas) {
        self.root.edit(&|resource| {
            let schema =
                schemas.block(&resource.provider_name, &resource.mode, &resource.type_name);
            mask::complete(&mut resource.sensitive_values, &resource.values, schema);
        });
    }

    pub fn from_json(text: &'a str, dialect: Dialect) -> Result<Self> {
        #[derive(Deserialize)]
        struct Document<'a> {
            #[serde(borrow, default)]
            values: Values<'a>,
        }
        #[derive(Deserialize, Default)]
        #[serde(default)]
        struct Values<'a> {
            #[serde(borrow)]
            outputs: BTreeMap<String, StateOutput<'a>>,
            root_module: StateModule<'a>,
        }
        let values = serde_json::from_str::<Document>(text)?.values;
        Ok(Self {
            dialect,
            outputs: values.outputs,
            root: values.root_module,
        })
    }
}
