//! The edits between two strings, by what is in them.

use wildmatch::WildMatch;

use super::comparer::{Comparer, nest};
use super::forcing::Forcing;
use super::{Edit, Mode, Note, Same, Segment, policy};
use crate::embedded::{self, Encoding, LineEnding, WrittenYaml};
use crate::schema::value_schema::ValueSchema;
use crate::value::Value;

/// Matching a longer pattern could take time out of proportion.
const LONGEST_PATTERN: usize = 512;

fn changed(before: &str, after: &str) -> Edit {
    Edit::changed(&Value::String(before.into()), &Value::String(after.into()))
}

impl Comparer<'_> {
    pub fn strings(&self, before: &str, after: &str, out: &mut Vec<Edit>) {
        let has_room = self.layer.has_room();
        if has_room
            && (self.json(before, after, out))
                .or_else(|| self.packed(before, after, out))
                .is_some()
        {
            return;
        }
        if let (Some(old), Some(new)) = (LineEnding::of(before), LineEnding::of(after))
            && old != new
        {
            out.push(changed(before, after).noted(Note::LineEndings(new)));
            if before.lines().eq(after.lines()) && before.ends_with('\n') == after.ends_with('\n') {
                let text = Value::String(after.into());
                return self.compare(&text, &text, out);
            }
        }
        if has_room && self.yaml(before, after, out).is_some() {
            return;
        }
        let is_wider = self.is_policy
            && after.contains('*')
            && after.len() < LONGEST_PATTERN
            && WildMatch::new(after).matches(before);
        out.push(changed(before, after).noted(is_wider.then_some(Note::Widened)));
    }

    fn inside(&self, encoding: Encoding) -> Self {
        Self {
            value_schema: ValueSchema::Untyped,
            forcing: Forcing::default(),
            layer: encoding.inside(self.layer),
            is_attribute: false,
            is_policy: false,
            ..*self
        }
    }

    /// Compares what two strings hold, and says whether it differs.
    fn contents(&self, encoding: Encoding, mut sides: [Value; 2], out: &mut Vec<Edit>) -> bool {
        let start = out.len();
        sides.iter_mut().for_each(Value::read_labels);
        self.compare(&sides[0], &sides[1], out);
        nest(&mut out[start..], || Segment::Decode(encoding));
        out[start..].iter().any(Edit::is_change)
    }

    /// This and the next two are `None`, and add nothing, unless both strings are of their form.
    fn json(&self, before: &str, after: &str, out: &mut Vec<Edit>) -> Option<()> {
        let read = |text| embedded::lossless_json(text).filter(|found| self.layer.admits(found));
        let mut sides = [read(before)?, read(after)?];
        let is_policy =
            self.mode != Mode::Exact && sides.iter().all(policy::is_policy) && sides[0] != sides[1];
        let same = if is_policy {
            sides.iter_mut().for_each(policy::normalize);
            Same::PolicySpelling
        } else {
            Same::JsonLayout
        };
        let inside = Self {
            is_policy,
            ..self.inside(Encoding::Json)
        };
        if !inside.contents(Encoding::Json, sides, out) {
            out.push(changed(before, after).noted(Note::Same(same)));
        }
        Some(())
    }

    fn packed(&self, before: &str, after: &str, out: &mut Vec<Edit>) -> Option<()> {
        let (old, from) = embedded::packed_text(before, self.layer)?;
        let (new, to) = embedded::packed_text(after, self.layer)?;
        if from != to {
            out.push(changed(before, after).noted(Note::Repacked { from, to }));
        } else if old == new {
            // Going from standard to URL-safe base64 is a real change: a decoder takes only one.
            if before.contains(['-', '_']) != after.contains(['-', '_']) {
                return None;
            }
            out.push(changed(before, after).noted(Note::Same(Same::Packing)));
        }
        let inside = Self {
            layer: from.inside(self.layer).max(to.inside(self.layer)),
            ..self.inside(to)
        };
        inside.contents(to, [old, new].map(|text| Value::String(text.into())), out);
        Some(())
    }

    /// Also `None` if they differ in what decoding loses, such as a comment. The texts are compared then.
    fn yaml(&self, before: &str, after: &str, out: &mut Vec<Edit>) -> Option<()> {
        let read = |text| WrittenYaml::read(text).filter(|found| self.layer.admits(&found.value));
        let (old, new) = (read(before)?, read(after)?);
        let is_all_in_values = old.is_all_in_value() && new.is_all_in_value();
        let needs_all = self.lists_unchanged() || old.value == new.value;
        if !old.is_written_like(&new) || needs_all && !is_all_in_values {
            return None;
        }
        let (encoding, start) = (new.encoding, out.len());
        if !self
            .inside(encoding)
            .contents(encoding, [old.value, new.value], out)
        {
            out.push(changed(before, after).noted(Note::Same(Same::YamlLayout)));
        }
        if self.mode == Mode::Exact {
            for edit in &mut out[start..] {
                let sides = edit.before.iter_mut().chain(&mut edit.after);
                sides.for_each(Value::quote_bare_words);
            }
            // Only the texts can show that `'yes'` has become `yes`.
            if out[start..].iter().any(|edit| edit.before == edit.after) {
                out.truncate(start);
                return None;
            }
        }
        Some(())
    }
}
