//! Values, types, paths and numbers, with their msgpack and JSON codecs.

mod fit;
mod hidden;
pub mod hole;
pub mod json;
mod marks;
pub mod msgpack;
pub(crate) mod name;
mod number;
mod path;
pub mod quote;
pub mod scalar;
mod scan;
mod set;
pub mod stored;
mod types;
mod unknown;
pub mod write;

use std::borrow::Cow;
use std::cmp::Ordering;

pub use fit::Misfits;
pub use hidden::{Hidden, Reason};
pub use marks::Marks;
pub(crate) use number::ArithmeticError;
pub use number::Number;
pub use path::{Path, Step, is_identifier};
pub use types::Type;
pub use unknown::{Shape, Unknown};

/// Text that is borrowed from the input wherever it needs no unescaping.
pub type Text<'a> = Cow<'a, str>;

/// An object's members, sorted by the bytes of their names, with no name twice.
pub type Members<'a> = Vec<(Text<'a>, Value<'a>)>;

/// An attribute, an output or a variable. Lists, sets and tuples are arrays; maps and objects are objects.
///
/// `Display` and `Serialize` give JSON, with exact numbers. There, unknown members are left out,
/// unknown elements are null, and hidden values are their labels.
///
/// ```
/// use tfjson::{Document, Options, Value};
///
/// let document = Document::open("golden/terraform-1.15.5/aws-rds-secrets/plan.bin", &Options::default())?;
/// let plan = document.plan()?;
/// let change = plan.change("aws_db_instance.reporting")?.unwrap();
/// let engine = change.after().lookup(&"engine".parse()?).unwrap();
/// assert_eq!(*engine, Value::String("mysql".into()));
/// assert_eq!(engine.to_string(), r#""mysql""#);
/// # Ok::<(), tfjson::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Value<'a> {
    /// Not set.
    #[default]
    Null,
    /// `true` or `false`.
    Bool(bool),
    /// A whole number that fits in 64 bits.
    Int(i64),
    /// Any other number, as its exact digits.
    Decimal(Text<'a>),
    /// Text, which is borrowed from the file wherever it can be.
    String(Text<'a>),
    /// A list, a set or a tuple.
    Array(Vec<Value<'a>>),
    /// A map, an object or a block. Its members are sorted by name, with no name twice.
    Object(Members<'a>),
    /// Not known until apply.
    Unknown(Unknown),
    /// Taken out by redaction.
    Hidden(Hidden),
}

const FEW_MEMBERS: usize = 32;

/// The order of `str`. Names are short and differ early, so `memcmp` is not worth a call.
#[inline]
pub fn order(a: &str, b: &str) -> Ordering {
    let (a, b) = (a.as_bytes(), b.as_bytes());
    match (a.first_chunk(), b.first_chunk()) {
        (Some(x), Some(y)) if x != y => u64::from_be_bytes(*x).cmp(&u64::from_be_bytes(*y)),
        (Some(_), Some(_)) => a.cmp(b),
        _ => a.iter().cmp(b),
    }
}

impl<'a> Value<'a> {
    /// An object from members in any order. Of two with one name, the later wins.
    pub(crate) fn object(mut members: Members<'a>) -> Self {
        if !members.is_sorted_by(|a, b| order(&a.0, &b.0).is_lt()) {
            members.reverse();
            members.sort_by(|a, b| order(&a.0, &b.0));
            members.dedup_by(|a, b| a.0 == b.0);
        }
        Self::Object(members)
    }

    /// A number from text that is already as it should be printed.
    pub(crate) fn from_digits(digits: Text<'a>) -> Self {
        match digits.parse() {
            Ok(int) if digits != "-0" => Self::Int(int),
            _ => Self::Decimal(digits),
        }
    }

    pub(crate) fn from_number(number: &Number) -> Self {
        Self::from_digits(number.to_string().into())
    }

    /// A member of an object.
    #[inline]
    pub fn get(&self, name: &str) -> Option<&Value<'a>> {
        let members = self.members();
        // Most names differ in length, so reading a few of them in turn is faster than halving.
        if members.len() <= FEW_MEMBERS {
            let found = members.iter().find(|(key, _)| key == name);
            return found.map(|(_, member)| member);
        }
        let found = members.binary_search_by(|(key, _)| order(key, name));
        found.ok().map(|index| &members[index].1)
    }

    /// A member, or null if there is none.
    pub fn at(&self, name: &str) -> &Value<'a> {
        self.get(name).unwrap_or(&Value::Null)
    }

    /// A member's text, or "" if it is absent or not a string.
    pub(crate) fn text_at(&self, name: &str) -> &str {
        self.at(name).as_str().unwrap_or_default()
    }

    pub(crate) fn get_mut(&mut self, name: &str) -> Option<&mut Value<'a>> {
        let Self::Object(members) = self else {
            return None;
        };
        let found = members.binary_search_by(|(key, _)| order(key, name));
        found.ok().map(|index| &mut members[index].1)
    }

    /// Adds or replaces a member of an object.
    pub(crate) fn insert(&mut self, name: impl Into<Text<'a>>, value: Value<'a>) {
        let (Self::Object(members), name) = (self, name.into()) else {
            return;
        };
        match members.binary_search_by(|(key, _)| order(key, &name)) {
            Ok(index) => members[index].1 = value,
            Err(index) => members.insert(index, (name, value)),
        }
    }

    pub(crate) fn remove(&mut self, name: &str) -> Option<Value<'a>> {
        let Self::Object(members) = self else {
            return None;
        };
        let index = members.binary_search_by(|(key, _)| order(key, name)).ok()?;
        Some(members.remove(index).1)
    }

    /// An object's members, or an array's elements with empty names.
    pub(crate) fn children_mut(&mut self) -> impl Iterator<Item = (&str, &mut Value<'a>)> {
        let (members, elements) = match self {
            Self::Object(members) => (members.as_mut_slice(), Default::default()),
            Self::Array(elements) => (Default::default(), elements.as_mut_slice()),
            _ => Default::default(),
        };
        let members = members.iter_mut().map(|(name, member)| (&**name, member));
        members.chain(elements.iter_mut().map(|element| ("", element)))
    }

    /// An object's members; none for any other value.
    pub fn members(&self) -> &[(Text<'a>, Value<'a>)] {
        match self {
            Self::Object(members) => members,
            _ => &[],
        }
    }

    /// Each name that either object has, in order, with the two members of that name.
    pub(crate) fn pairs<'v>(
        &'v self,
        other: &'v Self,
    ) -> impl Iterator<Item = (&'v str, Option<&'v Self>, Option<&'v Self>)> + Clone {
        let (mut ours, mut theirs) = (self.members(), other.members());
        std::iter::from_fn(move || {
            let next = match (ours.first(), theirs.first()) {
                (Some(a), Some(b)) => order(&a.0, &b.0),
                (Some(_), None) => Ordering::Less,
                (None, _) => Ordering::Greater,
            };
            let a = next.is_le().then(|| ours.split_off_first()).flatten();
            let b = next.is_ge().then(|| theirs.split_off_first()).flatten();
            Some((&*a.or(b)?.0, a.map(|a| &a.1), b.map(|b| &b.1)))
        })
    }

    /// An array's elements; none for any other value.
    pub fn elements(&self) -> &[Value<'a>] {
        match self {
            Self::Array(elements) => elements,
            _ => &[],
        }
    }

    /// The flag, if this is one.
    pub fn as_bool(&self) -> Option<bool> {
        match self {
            Self::Bool(flag) => Some(*flag),
            _ => None,
        }
    }

    /// The number, if this is a whole one that fits.
    pub fn as_i64(&self) -> Option<i64> {
        match self {
            Self::Int(number) => Some(*number),
            _ => None,
        }
    }

    /// The text, if this is a string.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) => Some(text),
            _ => None,
        }
    }

    /// Whether this is null.
    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    /// Null, or an empty string or collection.
    pub(crate) fn is_blank(&self) -> bool {
        match self {
            Self::Null => true,
            Self::String(text) => text.is_empty(),
            Self::Array(elements) => elements.is_empty(),
            Self::Object(members) => members.is_empty(),
            _ => false,
        }
    }

    pub(crate) fn is_true(&self) -> bool {
        matches!(self, Self::Bool(true))
    }

    /// The same value, with nothing borrowed from the file.
    pub fn into_owned(self) -> Value<'static> {
        let own = |text: Text| Cow::Owned(text.into_owned());
        match self {
            Self::Null => Value::Null,
            Self::Bool(value) => Value::Bool(value),
            Self::Int(value) => Value::Int(value),
            Self::Decimal(digits) => Value::Decimal(own(digits)),
            Self::String(text) => Value::String(own(text)),
            Self::Array(elements) => {
                Value::Array(elements.into_iter().map(Self::into_owned).collect())
            }
            Self::Object(members) => Value::Object(
                members
                    .into_iter()
                    .map(|(name, value)| (own(name), value.into_owned()))
                    .collect(),
            ),
            Self::Unknown(unknown) => Value::Unknown(unknown),
            Self::Hidden(hidden) => Value::Hidden(hidden),
        }
    }
}

impl schemars::JsonSchema for Value<'_> {
    fn schema_name() -> Cow<'static, str> {
        "Value".into()
    }

    fn inline_schema() -> bool {
        true
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({})
    }
}
