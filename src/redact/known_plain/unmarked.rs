//! What objects with complete marks show of their type's schema.
//!
//! The engines mark a sensitive attribute in every object, even where it is null. So an attribute
//! that one such object leaves unmarked is not sensitive in any other of the type.

use foldhash::HashMap;

use super::has_no_object;
use crate::value::Value;

/// One attribute, with the elements of its lists taken together.
#[derive(Default)]
pub struct UnmarkedAttribute {
    is_unmarked: bool,
    has_value: bool,
    has_object: bool,
    members: HashMap<String, UnmarkedAttribute>,
}

impl UnmarkedAttribute {
    pub(super) fn add(&mut self, value: &Value, mask: &Value) {
        if mask.is_true() {
            return;
        }
        self.is_unmarked = true;
        self.has_value |= !value.is_null();
        self.has_object |= matches!(value, Value::Object(_));
        for (index, element) in value.elements().iter().enumerate() {
            self.add(element, mask.elements().get(index).unwrap_or(&Value::Null));
        }
        for (name, member) in value.members() {
            if !self.members.contains_key(&**name) {
                self.members.insert(name.to_string(), Self::default());
            }
            let seen = self.members.get_mut(&**name).expect("it was just added");
            seen.add(member, mask.at(name));
        }
    }

    pub(super) fn is_unmarked(&self) -> bool {
        self.is_unmarked
    }

    pub fn member(&self, name: &str) -> Option<&Self> {
        self.members.get(name)
    }

    pub(super) fn clears(&self, value: &Value, mask: &Value) -> bool {
        if value.is_null() || mask.is_true() {
            return true;
        }
        let element_masks = mask
            .elements()
            .iter()
            .chain(std::iter::repeat(&Value::Null));
        self.is_unmarked
            && value
                .elements()
                .iter()
                .zip(element_masks)
                .all(|(element, mask)| self.clears(element, mask))
            && value
                .members()
                .iter()
                .all(|(name, member)| match self.member(name) {
                    Some(seen) => seen.clears(member, mask.at(name)),
                    // A block would have had every attribute, so this is a map's key.
                    None => self.has_object && has_no_object(member),
                })
    }

    /// Whether the argument that sets this attribute is no secret. A write-only attribute is
    /// unmarked too, but is always stored as null.
    pub fn clears_argument(&self) -> bool {
        self.has_value && self.members.values().all(Self::clears_argument)
    }
}
