//! JSON documents inside strings, decoded. This reads nothing but a document's text, so it can't
//! bring back what redaction took out.

use super::path::Path;
use super::types::Documents;
use super::{ByName, KEY, with_extension};
use crate::dialect::Dialect;
use crate::engine::json::{Outline, Section, mask};
use crate::error::{Error, Result};
use crate::parallel;
use crate::value::Value;
use crate::value::json::{self, Reader};

/// The levels that a decoded document is below `tfjson`, which count towards the limit on depth.
const DEPTH: usize = 5;

/// A compact document with `tfjson.documents` made anew from its values.
pub fn with_documents(text: &str, dialect: Dialect) -> Result<String> {
    let mut outline = Outline::parse(text)?;
    let mut extension = outline.root.remove(KEY).unwrap_or(Value::Object(vec![]));
    if !matches!(extension, Value::Object(_)) {
        return Err(Error::invalid(format!(
            "the `{KEY}` member is not an object"
        )));
    }
    let is_plan = outline.root.get("prior_state").is_some();
    let found = parallel::map(outline.resources.len(), |index| {
        let (section, text) = outline.resources[index];
        let is_wanted = match section {
            Section::Changes => true,
            // A plan's managed objects are in its changes.
            Section::State if is_plan => {
                Reader::new(text).pick(&["mode"])?.at("mode").as_str() == Some("data")
            }
            Section::State => true,
            Section::Drift | Section::Planned => false,
        };
        if is_wanted {
            of_resource(text)
        } else {
            Ok(None)
        }
    })?;
    let mut by_address: ByName<Documents> = ByName::new();
    for (address, mut documents) in found.into_iter().flatten() {
        if let Some(mut earlier) = by_address.remove(&address) {
            documents.before.append(&mut earlier.before);
            documents.after.append(&mut earlier.after);
            documents.values.append(&mut earlier.values);
        }
        by_address.insert(address, documents);
    }
    let members = by_address
        .into_iter()
        .map(|(address, documents)| (address.into(), documents.into_value()));
    extension.insert("documents", Value::Object(members.collect()));
    with_extension(text, &extension, dialect)
}

fn of_resource(text: &str) -> Result<Option<(String, Documents<'static>)>> {
    let resource = json::parse(text)?;
    let side = |holder: &Value, values, mask| -> Result<_> {
        let mut found = ByName::new();
        gather(
            holder.at(values),
            holder.at(mask),
            &mut Path::default(),
            &mut found,
        )?;
        Ok(found)
    };
    let change = resource.at("change");
    let documents = Documents {
        before: side(change, "before", "before_sensitive")?,
        after: side(change, "after", "after_sensitive")?,
        values: side(&resource, "values", "sensitive_values")?,
    };
    if documents.before.is_empty() && documents.after.is_empty() && documents.values.is_empty() {
        return Ok(None);
    }
    let address = resource.text_at("address");
    let deposed = resource.get("deposed").or(resource.get("deposed_key"));
    let key = match deposed.and_then(Value::as_str) {
        Some(key) => format!("{address} (deposed {key})"),
        None => address.into(),
    };
    Ok(Some((key, documents)))
}

fn gather(
    value: &Value,
    mask: &Value,
    path: &mut Path,
    found: &mut ByName<Value<'static>>,
) -> Result<()> {
    // A mask that doesn't mirror its value covers all of it.
    let mirrors = std::mem::discriminant(value) == std::mem::discriminant(mask);
    if !mirrors && mask::any_true(mask) {
        return Ok(());
    }
    if let Some(document) = value.as_str().and_then(decode) {
        found.insert(path.to_key()?, document.into_owned());
    }
    for (name, member) in value.members() {
        path.push_name(name);
        gather(member, mask.at(name), path, found)?;
        path.pop();
    }
    for (index, element) in value.elements().iter().enumerate() {
        path.push_index(index);
        let mask = mask.elements().get(index).unwrap_or(&Value::Null);
        gather(element, mask, path, found)?;
        path.pop();
    }
    Ok(())
}

fn decode(text: &str) -> Option<Value<'_>> {
    let mut reader = Reader::new(text);
    reader.peek().filter(|first| matches!(first, b'{' | b'['))?;
    let document = reader.value(DEPTH).ok()?;
    reader.end().ok().map(|()| document)
}

impl<'a> Documents<'a> {
    fn into_value(self) -> Value<'a> {
        let sides = [
            ("after", self.after),
            ("before", self.before),
            ("values", self.values),
        ];
        let sides = sides.into_iter().filter(|(_, found)| !found.is_empty());
        let members = sides.map(|(side, found)| {
            let found = found
                .into_iter()
                .map(|(path, document)| (path.into(), document));
            (side.into(), Value::Object(found.collect()))
        });
        Value::Object(members.collect())
    }
}
