//! Lays out a state: each resource as it is, then the outputs.

use super::Options;
use super::printer::{Printer, Style};
use super::resource::keyword;
use crate::engine::diff::{Cursor, Differ, as_drawn};
use crate::error::Result;
use crate::model::{Items, Module, Resource, State};
use crate::parallel;
use crate::schema::Schemas;
use crate::value::{Type, Value};

/// A state's text, in chunks to be written in order.
pub(crate) fn state(state: State, options: &Options) -> Result<Vec<Vec<u8>>> {
    let (dialect, schemas) = (state.dialect(), &*state.origin.schemas);
    let mut values = state.values.unwrap_or_default();
    if values.outputs.is_empty()
        && values.root.resources.is_empty()
        && values.root.children.is_empty()
    {
        return Ok(vec![
            b"The state file is empty. No resources are represented.\n".to_vec(),
        ]);
    }
    values
        .outputs
        .values_mut()
        .for_each(|output| output.value.make_plain());
    let mut resources = Vec::new();
    gather(&values.root, true, &mut resources);
    let mut chunks = parallel::batches(resources.len(), |range| {
        let mut printer = Printer::new(dialect, options);
        for &(gap, list, index) in &resources[range] {
            let mut resource = list.get(index)?;
            resource.values.make_plain();
            printer.text.push(gap);
            draw(&mut printer, &resource, schemas, options);
        }
        Ok(printer.text.take())
    })?;

    let mut printer = Printer::new(dialect, options);
    if !values.outputs.is_empty() {
        printer.text.push("\n\nOutputs:\n\n");
    }
    for (name, output) in &values.outputs {
        let (value, sensitive) = (
            as_drawn(&output.value, dialect),
            Value::Bool(output.is_sensitive),
        );
        let ty = Type::from_value(&output.ty).ok();
        let cursor = unchanged(&value, &sensitive);
        let mut differ = Differ::new(dialect);
        let diff = match &ty {
            Some(ty) => differ.typed(cursor, ty),
            None => differ.output(cursor),
        };
        printer.text.push_all(&[name, " = "]);
        printer.diff(&diff, Style::LISTING);
        printer.text.push("\n");
    }
    chunks.push(printer.text.take());
    Ok(chunks)
}

/// Lists the resources, each with the empty lines above it. As in the engines, a module counts as
/// first while its ancestors have no resources, even if its siblings have.
fn gather<'m, 'a>(
    module: &'m Module<'a>,
    first: bool,
    resources: &mut Vec<(&str, &'m Items<'a, Resource<'a>>, usize)>,
) {
    let opening = if first { "" } else { "\n\n" };
    let gaps = std::iter::once(opening).chain(std::iter::repeat("\n"));
    resources.extend(
        gaps.zip(0..module.resources.len())
            .map(|(gap, index)| (gap, &module.resources, index)),
    );
    for child in &module.children {
        gather(child, first && module.resources.is_empty(), resources);
    }
}

fn draw(printer: &mut Printer, resource: &Resource, schemas: &Schemas, options: &Options) {
    printer.text.push_all(&["# ", &resource.address, ":"]);
    if !resource.deposed.is_empty() {
        printer
            .text
            .push_all(&[" (deposed object ", &resource.deposed, ")"]);
    } else if resource.is_tainted {
        printer.text.push(" (tainted)");
    }
    printer.text.push("\n");
    let keyword = keyword(resource.mode, &resource.extra);
    printer.labels(keyword, &resource.type_name, &resource.name);
    let values = as_drawn(&resource.values, printer.dialect);
    let (of, schema) = (resource.type_of(), schemas.block(resource.type_of()));
    let cursor = unchanged(&values, &resource.sensitive);
    let withholds = |attribute: Option<&str>| options.withholds(of, cursor, attribute);
    let diff = Differ::new(printer.dialect)
        .withholding(&withholds)
        .resource(cursor, schema);
    printer.diff(&diff, Style::LISTING);
    printer.text.push("\n");
}

fn unchanged<'a>(value: &'a Value, sensitive: &'a Value) -> Cursor<'a> {
    Cursor::new(Some(value), Some(value)).with_masks(None, [Some(sensitive); 2])
}
