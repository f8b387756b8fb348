//! JSON documents inside strings, decoded. This comes after redaction, so it can't bring back what
//! that took out.

use std::borrow::Cow;

use crate::address::Mode;
use crate::error::Result;
use crate::model::{ByName, Documents, Model, mask};
use crate::parallel;
use crate::read::extension::path_key;
use crate::value::json::Reader;
use crate::value::{Path, Step, Value};

/// The levels that a decoded document is below `tfjson`, which count towards the limit on depth.
const DEPTH: usize = 5;

/// Makes the extension's `documents` anew from the values.
pub fn add_documents(model: &mut Model) -> Result<()> {
    let mut found = Vec::new();
    if let Model::Plan(plan) = &model {
        found = parallel::map(plan.changes.len(), |index| {
            let change = plan.changes.get(index)?;
            let delta = &change.delta;
            // As in the engines' diff, what is sensitive on one side is sensitive on both.
            let masks = [&delta.before_sensitive, &delta.after_sensitive];
            let (before, after) = (
                inside(&change.type_name, &delta.before, masks)?,
                inside(&change.type_name, &delta.after, masks)?,
            );
            Ok(keyed(
                &change.address,
                &change.deposed,
                Documents {
                    before,
                    after,
                    ..Documents::default()
                },
            ))
        })?;
    }
    let values = model.state().and_then(|state| state.values.as_ref());
    let mut objects = values.map_or(Vec::new(), |values| values.root.objects());
    // A plan's managed objects are in its changes.
    objects.retain(|(list, index)| {
        !matches!(model, Model::Plan(_)) || list.headings[*index].mode == Mode::Data
    });
    found.extend(parallel::map(objects.len(), |index| {
        let resource = objects[index].0.get(objects[index].1)?;
        let values = inside(
            &resource.type_name,
            &resource.values,
            [&resource.sensitive, &Value::Null],
        )?;
        Ok(keyed(
            &resource.address,
            &resource.deposed,
            Documents {
                values,
                ..Documents::default()
            },
        ))
    })?);

    let mut by_address = ByName::<Documents>::new();
    for (address, mut documents) in found.into_iter().flatten() {
        let all = by_address.entry(address).or_default();
        all.before.append(&mut documents.before);
        all.after.append(&mut documents.after);
        all.values.append(&mut documents.values);
    }
    model.extension_mut().get_or_insert_default().documents = Some(by_address);
    Ok(())
}

fn keyed(
    address: &str,
    deposed: &str,
    documents: Documents<'static>,
) -> Option<(String, Documents<'static>)> {
    let is_empty =
        documents.before.is_empty() && documents.after.is_empty() && documents.values.is_empty();
    (!is_empty).then(|| {
        (
            if deposed.is_empty() {
                address.into()
            } else {
                format!("{address} (deposed {deposed})")
            },
            documents,
        )
    })
}

fn inside(type_name: &str, value: &Value, masks: [&Value; 2]) -> Result<ByName<Value<'static>>> {
    let mut found = ByName::new();
    let masks = masks.map(|mask| {
        let mut mask = Cow::Borrowed(mask);
        if type_name == "terraform_data" && mask::any_true(mask.at("input")) {
            let output = mask::of_output(&mask).clone();
            mask.to_mut().insert("output", output);
        }
        mask
    });
    gather(
        value,
        [&masks[0], &masks[1]],
        &mut Path::default(),
        &mut found,
    )?;
    Ok(found)
}

fn gather(
    value: &Value,
    masks: [&Value; 2],
    path: &mut Path,
    found: &mut ByName<Value<'static>>,
) -> Result<()> {
    // A mask that doesn't mirror its value covers all of it.
    let covers = |mask: &Value| {
        std::mem::discriminant(value) != std::mem::discriminant(mask) && mask::any_true(mask)
    };
    if masks.into_iter().any(covers) {
        return Ok(());
    }
    if let Some(document) = value.as_str().and_then(decode) {
        found.insert(path_key(path)?, document.into_owned());
    }
    let may_hold_one = |part: &Value| {
        part.as_str().map_or(!part.is_blank(), |text| {
            text.trim_start().starts_with(['{', '['])
        })
    };
    let members = value
        .members()
        .iter()
        .filter(|(_, member)| may_hold_one(member));
    let members = members.map(|(name, member)| (Step::Name(name.to_string()), member));
    let elements = value
        .elements()
        .iter()
        .enumerate()
        .map(|(index, element)| (Step::Index(index), element));
    for (step, part) in members.chain(elements) {
        let masks = masks.map(|mask| mask.step(&step).unwrap_or(&Value::Null));
        path.0.push(step);
        gather(part, masks, path, found)?;
        path.0.pop();
    }
    Ok(())
}

fn decode(text: &str) -> Option<Value<'_>> {
    let mut reader = Reader::new(text);
    reader.peek().filter(|first| matches!(first, b'{' | b'['))?;
    let document = reader.value(DEPTH).ok()?;
    reader.end().ok().map(|()| document)
}
