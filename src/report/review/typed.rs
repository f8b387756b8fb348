//! The paths and values behind an edit's words, for programs. They are built only when JSON is written.

use std::fmt::{self, Debug, Formatter};
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Serialize, Serializer};

use super::draft::{DraftEdit, INDEX_VARIES, Inference};
use crate::analysis::edits::{Kind, Label, Note, Same, Segment};
use crate::embedded::{Encoding, LineEnding};
use crate::redact::has_hidden;
use crate::value::{Hidden, Value};

/// The part of an item's typed edits that one [`Edit`](super::Edit) describes. Two are equal only
/// if their hidden values are too.
#[derive(Clone, Default)]
pub struct Changes {
    pub all: Arc<[DraftEdit]>,
    /// One for each place where the edit happens.
    pub runs: Vec<Range<usize>>,
}

impl Changes {
    pub fn runs(&self) -> impl Iterator<Item = &[DraftEdit]> {
        self.runs.iter().map(|run| &self.all[run.clone()])
    }
}

impl PartialEq for Changes {
    fn eq(&self, other: &Self) -> bool {
        self.runs().eq(other.runs())
    }
}

impl Eq for Changes {}

impl Hash for Changes {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.runs().for_each(|run| run.hash(state));
    }
}

/// Leaves out the fingerprints, which would let a secret be guessed.
impl Debug for Changes {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let edits = self.runs().flatten().map(|draft| &draft.edit);
        out.debug_list().entries(edits).finish()
    }
}

impl Serialize for Changes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.runs().flatten().map(TypedChange::new))
    }
}

/// What happens at one path. It is true of each of the item's subjects.
#[derive(Serialize, JsonSchema)]
pub struct TypedChange<'e> {
    /// Names and indexes, which go on into a decoded string. An index is that after the change, or
    /// before it for an element that is removed. It is null if the subjects have the element at
    /// different indexes; `labels` then says which element it is, or for a scalar its value does.
    path: Vec<Option<PathStep<'e>>>,
    /// What identifies the elements on the path, for those that have a name or a number.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    labels: Vec<ElementLabel<'e>>,
    /// Where the path enters a string, from the outside in.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    decoded: Vec<Decoded>,
    /// Absent if there is no old value, and in a fold.
    #[serde(skip_serializing_if = "Option::is_none")]
    before: Option<Value<'e>>,
    /// Absent if there is no new value, and in a fold.
    #[serde(skip_serializing_if = "Option::is_none")]
    after: Option<Value<'e>>,
    /// Mirrors `before`, with `true` where it is null because it is unknown. Absent if no part is.
    #[serde(skip_serializing_if = "Option::is_none")]
    before_unknown: Option<Value<'e>>,
    /// The same for `after`.
    #[serde(skip_serializing_if = "Option::is_none")]
    after_unknown: Option<Value<'e>>,
    /// Mirrors `before`, with `true` where it is null because it is hidden, and where a label stands
    /// for a secret in a string or in a member's name. Absent if nothing is hidden.
    #[serde(skip_serializing_if = "Option::is_none")]
    before_hidden: Option<Value<'e>>,
    /// The same for `after`.
    #[serde(skip_serializing_if = "Option::is_none")]
    after_hidden: Option<Value<'e>>,
    /// Mirrors `before`, with `true` where a number is written as a string because it is past the
    /// range of a 64-bit float, which many readers of JSON refuse. Absent if none is.
    #[serde(skip_serializing_if = "Option::is_none")]
    before_huge: Option<Value<'e>>,
    /// The same for `after`.
    #[serde(skip_serializing_if = "Option::is_none")]
    after_huge: Option<Value<'e>>,
    /// The plan calls the new value unknown, and it is worked out from the source. What stays unknown
    /// in it is written `${ADDRESS.ATTRIBUTE}` or `${unknown}`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    inferred: bool,
    /// Why it is folded, or what the values alone don't make plain.
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<NoteKind>,
    /// The old index of an element that moves.
    #[serde(skip_serializing_if = "Option::is_none")]
    from_index: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
enum PathStep<'e> {
    Name(&'e str),
    Index(usize),
}

#[derive(Serialize, JsonSchema)]
struct ElementLabel<'e> {
    /// The position of the element's index in `path`.
    step: usize,
    /// The text or the number that tells it from the other elements.
    label: Value<'e>,
    /// For a number, the member that holds it.
    #[serde(skip_serializing_if = "Option::is_none")]
    member: Option<&'e str>,
}

#[derive(Serialize, JsonSchema)]
struct Decoded {
    /// How many steps of `path` lead to the string.
    steps: usize,
    encoding: EncodingName,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum EncodingName {
    Json,
    Yaml,
    YamlStream,
    Base64,
    Base64Gzip,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum NoteKind {
    NullAndEmpty,
    SetOrder,
    JsonLayout,
    YamlLayout,
    EquivalentPolicy,
    SameTextRepacked,
    Computed,
    Inserted,
    Moved,
    Widened,
    LineEndingsToLf,
    LineEndingsToCrlf,
    EncodingChanges,
    BecomesSensitive,
    NoLongerSensitive,
    OtherPartsSensitive,
}

impl<'e> TypedChange<'e> {
    fn new(draft: &'e DraftEdit) -> Self {
        let edit = &draft.edit;
        let (mut path, mut labels, mut decoded) = (Vec::new(), Vec::new(), Vec::new());
        for segment in &edit.path.0 {
            let step = path.len();
            match segment {
                Segment::Name(name) => path.push(Some(PathStep::Name(name))),
                Segment::Element(element) => {
                    let index = element.index;
                    path.push((index != INDEX_VARIES).then_some(PathStep::Index(index)));
                    let (label, member) = match &element.label {
                        Some(Label::Name(name)) => (Value::String(name.into()), None),
                        Some(Label::Number(member, number)) => {
                            (Value::Int(*number), Some(member.as_str()))
                        }
                        _ => continue,
                    };
                    labels.push(ElementLabel {
                        step,
                        label,
                        member,
                    });
                }
                Segment::Decode(encoding) => decoded.push(Decoded {
                    steps: step,
                    encoding: (*encoding).into(),
                }),
            }
        }
        let from_index = match edit.kind {
            Kind::Move { from, .. } => Some(from),
            _ => None,
        };
        let (before, after) = (edit.before.as_ref(), edit.after.as_ref());
        let unknown = |value| mask(value, &|_, leaf| leaf.is_unknown(), "");
        let huge = |value| mask(value, &|_, leaf| is_huge(leaf), "");
        let layer = edit.path.layer();
        let is_hidden = |name: &str, leaf: &Value| {
            Hidden::is_in(name)
                || !matches!(leaf, Value::Array(_) | Value::Object(_)) && has_hidden(leaf, layer)
        };
        let hidden = |value| mask(value, &is_hidden, "");
        Self {
            path,
            labels,
            decoded,
            before: before.map(plain),
            after: after.map(plain),
            before_unknown: before.and_then(unknown),
            after_unknown: after.and_then(unknown),
            before_hidden: before.and_then(hidden),
            after_hidden: after.and_then(hidden),
            before_huge: before.and_then(huge),
            after_huge: after.and_then(huge),
            note: (edit.note.as_ref().map(NoteKind::from)).or(from_index.map(|_| NoteKind::Moved)),
            from_index,
            inferred: draft.inference != Inference::None,
        }
    }
}

fn is_huge(value: &Value) -> bool {
    matches!(value, Value::Decimal(digits) if !digits.parse().is_ok_and(f64::is_finite))
        && !value.is_bare_word()
}

/// With null for each unknown or hidden part.
fn plain<'e>(value: &'e Value<'static>) -> Value<'e> {
    match value {
        Value::Unknown(_) | Value::Hidden(_) => Value::Null,
        Value::Decimal(digits) if is_huge(value) => Value::String((&**digits).into()),
        Value::String(text) => Value::String((&**text).into()),
        Value::Array(elements) => Value::Array(elements.iter().map(plain).collect()),
        Value::Object(members) => {
            let members = members.iter();
            let members = members.map(|(name, member)| ((&**name).into(), plain(member)));
            Value::Object(members.collect())
        }
        scalar => scalar.clone(),
    }
}

/// `true` where `holds` does for a part and its name, or `None` if it does nowhere.
fn mask<'e>(
    value: &'e Value<'static>,
    holds: &dyn Fn(&str, &Value) -> bool,
    name: &str,
) -> Option<Value<'e>> {
    match value {
        _ if holds(name, value) => Some(Value::Bool(true)),
        Value::Array(elements) => {
            let masks = Vec::from_iter(elements.iter().map(|element| mask(element, holds, "")));
            masks.iter().any(Option::is_some).then(|| {
                let masks = masks.into_iter();
                Value::Array(
                    masks
                        .map(|mask| mask.unwrap_or(Value::Bool(false)))
                        .collect(),
                )
            })
        }
        _ => {
            let masks = (value.members().iter())
                .filter_map(|(name, member)| Some(((&**name).into(), mask(member, holds, name)?)));
            let masks = Vec::from_iter(masks);
            (!masks.is_empty()).then_some(Value::Object(masks))
        }
    }
}

impl From<Encoding> for EncodingName {
    fn from(encoding: Encoding) -> Self {
        match encoding {
            Encoding::Json => Self::Json,
            Encoding::Yaml => Self::Yaml,
            Encoding::YamlStream => Self::YamlStream,
            Encoding::Base64 => Self::Base64,
            Encoding::Base64Gzip => Self::Base64Gzip,
        }
    }
}

impl From<&Note> for NoteKind {
    fn from(note: &Note) -> Self {
        match note {
            Note::Same(Same::NullAndEmpty) => Self::NullAndEmpty,
            Note::Same(Same::SetOrder) => Self::SetOrder,
            Note::Same(Same::JsonLayout) => Self::JsonLayout,
            Note::Same(Same::YamlLayout) => Self::YamlLayout,
            Note::Same(Same::PolicySpelling) => Self::EquivalentPolicy,
            Note::Same(Same::Packing) => Self::SameTextRepacked,
            Note::Computed => Self::Computed,
            Note::Inserted { .. } => Self::Inserted,
            Note::Widened => Self::Widened,
            Note::LineEndings(LineEnding::Lf) => Self::LineEndingsToLf,
            Note::LineEndings(LineEnding::Crlf) => Self::LineEndingsToCrlf,
            Note::Repacked { .. } => Self::EncodingChanges,
            Note::BecomesSensitive => Self::BecomesSensitive,
            Note::NoLongerSensitive => Self::NoLongerSensitive,
            Note::OtherPartsSensitive => Self::OtherPartsSensitive,
        }
    }
}
