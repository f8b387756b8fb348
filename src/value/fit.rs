//! Where a value and its type disagree.

use super::Type;

/// The names of the attributes that a type lacks or describes wrongly. They are kept all the same.
#[derive(Debug, Default)]
pub struct Misfits {
    pub names: Vec<String>,
    /// The values that decoding made and the file didn't spell out, such as absent attributes.
    pub added: usize,
    /// A value didn't fit, and the attribute that holds it has not been named yet.
    unnamed: bool,
}

impl Misfits {
    pub(super) fn wrong_kind(&mut self) {
        self.unnamed = true;
    }

    /// Called after each member of an object or a map. A map's keys are data, and stay out of messages.
    #[inline]
    pub(super) fn after_member(&mut self, parent: Option<&Type>, name: &str, described: bool) {
        if (self.unnamed || !described) && matches!(parent, Some(Type::Object(_))) {
            self.unnamed = false;
            self.names.push(name.into());
        }
    }
}

/// The type of a member. Objects are stored in the order of their type, so `position` is tried first.
#[inline]
pub(super) fn member_type<'t>(
    parent: Option<&'t Type>,
    position: usize,
    name: &str,
) -> Option<&'t Type> {
    match parent? {
        Type::Object(members)
            if members
                .get(position)
                .is_some_and(|(expected, _)| expected == name) =>
        {
            Some(&members[position].1)
        }
        parent => parent.member(name),
    }
}
