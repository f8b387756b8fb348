//! A state: its resources by module, and its outputs.

use std::fmt::{self, Debug, Formatter};

use super::change::if_any;
use super::{ByName, Check, Extension, Items, Origin, mask, record};
use crate::address::Mode;
use crate::dialect::Dialect;
use crate::error::Result;
use crate::schema::TypeOf;
use crate::value::{Path, Text, Value};

record! {
    /// What `show -json` prints for a state.
    ///
    /// It comes from [`Document::state`](crate::Document::state). Each resource is decoded when it is
    /// asked for, which is why that can fail.
    ///
    /// ```
    /// use tfjson::{Document, Options};
    ///
    /// let document = Document::open("golden/terraform-1.15.5/state-modules/terraform.tfstate", &Options::default())?;
    /// let state = document.state()?;
    /// for resource in state.resources() {
    ///     println!("{}", resource?.address());
    /// }
    /// # Ok::<(), tfjson::Error>(())
    /// ```
    pub struct State<'a> as "State" {
        always "format_version" => format_version: Text<'a>,
        if_set "terraform_version" => engine_version: Text<'a>,
        /// Absent if the state has no resources and no outputs.
        if_set "values" => values: Option<StateValues<'a>>,
        if_set "checks" => checks: Vec<Check<'a>>,
    }
    beside {
        origin: Origin,
        extension: Option<Extension<'a>>,
    }
}

record! {
    pub struct StateValues<'a> as "StateValues" {
        if_set "outputs" => outputs: ByName<Output<'a>>,
        always "root_module" => root: Module<'a>,
    }
}

record! {
    /// A module instance.
    pub struct Module<'a> as "Module" {
        if_set "resources" => resources: Items<'a, Resource<'a>>,
        /// Absent for the root module.
        if_set "address" => address: Text<'a>,
        if_set "child_modules" => children: Vec<Module<'a>>,
    }
}

record! {
    /// One object of a resource instance, in a state or among the planned values.
    ///
    /// `Debug` prints no value.
    ///
    /// ```
    /// use tfjson::{Document, Options};
    ///
    /// let document = Document::open("golden/terraform-1.15.5/aws-rds-secrets/plan.bin", &Options::default())?;
    /// let state = document.state()?;
    /// let database = state.resource("module.orders_db.aws_db_instance.this")?.unwrap();
    /// assert_eq!(database.values().at("engine").as_str(), Some("postgres"));
    /// assert!(database.is_sensitive(&"password".parse()?));
    /// # Ok::<(), tfjson::Error>(())
    /// ```
    pub struct Resource<'a> as "StateResource" {
        always "address" => address: Text<'a>,
        /// `managed`, `data` or `ephemeral`.
        always "mode" => mode: Mode,
        always "type" => type_name: Text<'a>,
        always "name" => name: Text<'a>,
        /// The `count` index or `for_each` key.
        if_set "index" => index: Option<Value<'a>>,
        always "provider_name" => provider: Text<'a>,
        always "schema_version" => schema_version: u64,
        if_set "values" => values: Value<'a>,
        /// Mirrors `values`, with `true` where a value is sensitive.
        if_set "sensitive_values" => sensitive: Value<'a>,
        if_set "depends_on" => depends_on: Vec<Text<'a>>,
        if_set "tainted" => is_tainted: bool,
        if_set "deposed_key" => deposed: Text<'a>,
        if_set "identity_schema_version" => identity_version: Option<u64>,
        /// What the provider identifies the object by.
        if_set "identity" => identity: Value<'a>,
    }
    beside {
        /// Whether its schema is known to describe every value.
        fits_schema: bool,
        /// The release has the marks, and prints no mask.
        hides_mask: bool,
    }
}

record! {
    /// An output of the root module.
    ///
    /// `Debug` prints no value.
    ///
    /// ```
    /// use tfjson::{Document, Options};
    ///
    /// let document = Document::open("golden/terraform-1.15.5/outputs-only/plan.bin", &Options::default())?;
    /// let state = document.state()?;
    /// for (name, output) in state.outputs().filter(|(_, output)| !output.is_sensitive()) {
    ///     println!("{name} = {}", output.value());
    /// }
    /// # Ok::<(), tfjson::Error>(())
    /// ```
    pub struct Output<'a> as "StateOutput" {
        always "sensitive" => is_sensitive: bool,
        if_set "deprecated" => deprecated: Text<'a>,
        always "value" => value: Value<'a>,
        if_set "type" => ty: Value<'a>,
    }
}

impl<'a> State<'a> {
    /// Every object, in the order that `show` lists them.
    pub fn resources(&self) -> impl Iterator<Item = Result<Resource<'a>>> {
        self.modules()
            .into_iter()
            .flat_map(|module| module.resources.iter())
    }

    /// The current object of the instance at an address.
    ///
    /// # Errors
    ///
    /// Fails if the object's stored values are damaged.
    pub fn resource(&self, address: &str) -> Result<Option<Resource<'a>>> {
        let found = self.modules().into_iter().find_map(|module| {
            let mut headings = module.resources.headings.iter();
            let index = headings
                .position(|heading| heading.address == address && heading.deposed.is_empty())?;
            Some(module.resources.get(index))
        });
        found.transpose()
    }

    /// The root module's outputs, by name.
    pub fn outputs(&self) -> impl Iterator<Item = (&str, &Output<'a>)> {
        self.values
            .iter()
            .flat_map(|values| &values.outputs)
            .map(|(name, output)| (&**name, output))
    }

    /// The release whose rules the state was read by.
    pub fn dialect(&self) -> Dialect {
        self.origin.dialect
    }

    pub(crate) fn modules(&self) -> Vec<&Module<'a>> {
        self.values
            .as_ref()
            .map_or(Vec::new(), |values| values.root.with_descendants())
    }

    pub(crate) fn edit_modules(&mut self, edit: &mut impl FnMut(&mut Module<'a>)) {
        if let Some(values) = &mut self.values {
            values.root.edit_all(edit);
        }
    }
}

impl<'a> Module<'a> {
    /// Each module comes before its children.
    pub fn with_descendants(&self) -> Vec<&Self> {
        let (mut all, mut pending) = (Vec::new(), vec![self]);
        while let Some(module) = pending.pop() {
            all.push(module);
            pending.extend(module.children.iter().rev());
        }
        all
    }

    /// Edits this module and then each of its descendants.
    pub fn edit_all(&mut self, edit: &mut impl FnMut(&mut Self)) {
        edit(self);
        self.children
            .iter_mut()
            .for_each(|child| child.edit_all(edit));
    }

    /// Every object here and below, as its list and its index there.
    pub fn objects(&self) -> Vec<(&Items<'a, Resource<'a>>, usize)> {
        let lists = self
            .with_descendants()
            .into_iter()
            .map(|module| &module.resources);
        lists
            .flat_map(|list| (0..list.len()).map(move |index| (list, index)))
            .collect()
    }
}

impl<'a> Resource<'a> {
    /// The instance's address, such as `module.db.aws_db_instance.main["eu"]`.
    pub fn address(&self) -> &str {
        &self.address
    }

    /// Whether it is a resource or a data source.
    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// Its type, such as `aws_db_instance`.
    pub fn type_name(&self) -> &str {
        &self.type_name
    }

    /// The name of its block in the configuration.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its `count` index or `for_each` key.
    pub fn index(&self) -> Option<&Value<'a>> {
        self.index.as_ref().filter(|index| !index.is_null())
    }

    /// Its provider's source address.
    pub fn provider(&self) -> &str {
        &self.provider
    }

    /// The key of an old object that an interrupted replacement left behind, if this is one.
    pub fn deposed(&self) -> Option<&str> {
        if_any(&self.deposed)
    }

    /// Whether the next plan will replace it.
    pub fn is_tainted(&self) -> bool {
        self.is_tainted
    }

    /// The resources that it depended on at the last apply. Their addresses have no instance keys.
    pub fn depends_on(&self) -> impl Iterator<Item = &str> {
        self.depends_on.iter().map(|address| &**address)
    }

    /// Its attributes. Secrets are in clear unless the state is redacted.
    pub fn values(&self) -> &Value<'a> {
        &self.values
    }

    /// Whether the engine hides the value at a path, or a part of it.
    pub fn is_sensitive(&self, path: &Path) -> bool {
        mask::covers(&self.sensitive, path)
    }

    pub(crate) fn type_of(&self) -> TypeOf<'_> {
        TypeOf {
            provider: &self.provider,
            kind: self.mode.into(),
            name: &self.type_name,
        }
    }
}

impl<'a> Output<'a> {
    /// Its value. A secret is in clear unless the state is redacted.
    pub fn value(&self) -> &Value<'a> {
        &self.value
    }

    /// Whether the output is declared sensitive.
    pub fn is_sensitive(&self) -> bool {
        self.is_sensitive
    }
}

impl Debug for State<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.debug_struct("State")
            .field("dialect", &self.dialect())
            .finish_non_exhaustive()
    }
}

impl Debug for Resource<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.debug_struct("Resource")
            .field("address", &self.address)
            .finish_non_exhaustive()
    }
}

impl Debug for Output<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.debug_struct("Output")
            .field("is_sensitive", &self.is_sensitive)
            .finish_non_exhaustive()
    }
}
