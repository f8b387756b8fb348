//! Lays out a state: each resource as it is, then the outputs.

use super::Options;
use super::printer::{Printer, Style};
use crate::engine::diff::{Cursor, Differ, as_drawn};
use crate::engine::json::{StateModule, StateResource, StateView, TypeOf};
use crate::error::Result;
use crate::parallel;
use crate::schema::Schemas;
use crate::value::{Type, Value};

/// A state's text, in chunks to be written in order.
pub(crate) fn state(
    view: &StateView,
    schemas: &Schemas,
    options: &Options,
) -> Result<Vec<Vec<u8>>> {
    if view.outputs.is_empty()
        && view.root.resources.is_empty()
        && view.root.child_modules.is_empty()
    {
        return Ok(vec![
            b"The state file is empty. No resources are represented.\n".to_vec(),
        ]);
    }
    let mut resources = Vec::new();
    gather(&view.root, true, &mut resources);
    let mut chunks = parallel::batches(resources.len(), |range| {
        let mut printer = Printer::new(view.dialect, options);
        for &(gap, resource) in &resources[range] {
            printer.text.push(gap);
            draw(&mut printer, resource, schemas, options);
        }
        Ok(printer.text.take())
    })?;

    let mut printer = Printer::new(view.dialect, options);
    if !view.outputs.is_empty() {
        printer.text.push("\n\nOutputs:\n\n");
    }
    for (name, output) in &view.outputs {
        let (value, sensitive) = (
            as_drawn(&output.value, view.dialect),
            Value::Bool(output.sensitive),
        );
        let ty = Type::from_value(&output.ty).ok();
        let cursor = unchanged(&value, &sensitive);
        let mut differ = Differ::new(view.dialect);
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
fn gather<'a>(
    module: &'a StateModule<'a>,
    first: bool,
    resources: &mut Vec<(&str, &'a StateResource<'a>)>,
) {
    let opening = if first { "" } else { "\n\n" };
    let gaps = std::iter::once(opening).chain(std::iter::repeat("\n"));
    resources.extend(gaps.zip(&module.resources));
    for child in &module.child_modules {
        gather(child, first && module.resources.is_empty(), resources);
    }
}

fn draw(printer: &mut Printer, resource: &StateResource, schemas: &Schemas, options: &Options) {
    printer.text.push_all(&["# ", &resource.address, ":"]);
    if !resource.deposed_key.is_empty() {
        printer
            .text
            .push_all(&[" (deposed object ", &resource.deposed_key, ")"]);
    } else if resource.tainted {
        printer.text.push(" (tainted)");
    }
    printer.text.push("\n");
    let keyword = if resource.mode == "managed" {
        "resource"
    } else {
        &resource.mode
    };
    printer.labels(keyword, &resource.type_name, &resource.name);
    let values = as_drawn(&resource.values, printer.dialect);
    let schema = schemas.block(&resource.provider_name, &resource.mode, &resource.type_name);
    let of = TypeOf::resource(&resource.provider_name, &resource.mode, &resource.type_name);
    let cursor = unchanged(&values, &resource.sensitive_values);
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
