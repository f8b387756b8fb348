//! Walks one value beside its masks and its schema, and hides what is secret.

use std::mem::take;

use super::labels::Labels;
use super::names::{self, Named};
use super::ordinary::{self, Guess};
use super::revisions::Revision;
use super::trace::Trace;
use super::{Redactor, manifests, words};
use crate::embedded::Layer;
use crate::embedded::packed::{Unpacked, unpack};
use crate::model::mask::{self, any_true};
use crate::schema::value_schema::{Flag, ValueSchema};
use crate::value::{Hidden, Members, Reason, Shape, Value};
use crate::warnings::Effect;

/// How much a value is to be kept from view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Secrecy {
    Open,
    /// No schema says that it isn't a secret.
    Withheld,
    /// It goes into a secret, and may be a harmless part of it, so it is hidden and its copies stay.
    Ingredient,
    /// Inside a secret collection, where a plain word is more likely a name than a password.
    InsideSecret,
    Secret,
}

#[derive(Clone, Copy)]
pub struct Position<'p> {
    pub value_schema: ValueSchema<'p>,
    /// The value's own mask, and that of the other side of its change.
    pub masks: [&'p Value<'p>; 2],
    pub secrecy: Secrecy,
    pub named: Named,
    /// Its key is one such as `name` or `PROJECT_ID`. This is set only where a value may be hidden.
    pub is_setting: bool,
    pub withholds: bool,
    /// The top-level attributes that are no secret, though no schema describes them.
    pub cleared: &'p [String],
    /// It is no secret even if a withheld value equals it.
    pub is_cleared: bool,
    /// The value is a mask, and only has to keep the shape of what it mirrors.
    pub is_mirror: bool,
    /// Its members are attributes, each with labels of its own.
    pub is_top: bool,
    /// It is a `terraform_data`, whose `output` is its `input` without the marks.
    pub echoes_input: bool,
    /// By index, the attributes that need no walk, since the other side's walk covered them.
    pub repeats: &'p [bool],
}

impl Position<'_> {
    pub const UNTYPED: Self = Self {
        value_schema: ValueSchema::Untyped,
        masks: [&Value::Null; 2],
        secrecy: Secrecy::Open,
        named: Named::Plain,
        is_setting: false,
        withholds: false,
        cleared: &[],
        is_cleared: false,
        is_mirror: false,
        is_top: false,
        echoes_input: false,
        repeats: &[],
    };
}

/// What a first walk learns for the second.
#[derive(Default)]
pub struct Gathered {
    pub secrets: Vec<String>,
    /// Plain words in secret collections. Their copies are hidden only in base64 and in messages.
    pub words: Vec<String>,
    /// Names and constants in secret collections. Their copies stay.
    pub names: Vec<String>,
    /// The withheld values that could be secrets.
    pub withheld: Vec<String>,
    /// The others.
    pub withheld_names: Vec<String>,
    pub revisions: Vec<Revision>,
    pub trace: Trace,
    /// By address, the labels and the new mask of each change that has secrets.
    pub changes: Vec<(String, (Labels, Value<'static>))>,
}

impl Gathered {
    /// Of the secrets, words and names.
    pub fn count(&self) -> usize {
        self.secrets.len() + self.words.len() + self.names.len()
    }

    /// Notes a text that is a secret unless it is a plain word or a region.
    pub fn add_unless_word(&mut self, text: &str) {
        match text {
            _ if names::is_stand_in(text) => {}
            _ if ordinary::is_word_or_region(text) => self.words.push(text.into()),
            _ => self.secrets.push(text.into()),
        }
    }
}

pub struct Scrubber<'r> {
    pub redactor: &'r Redactor,
    pub labels: Labels,
    /// Present while gathering.
    pub gathered: Option<Gathered>,
    /// Whether a key was changed, so that masks and types no longer match.
    pub reshaped: bool,
    /// Whether that has happened anywhere so far.
    pub has_renamed: bool,
    pub layer: Layer,
}

/// The members that name, and those that hold, the value of a name/value pair.
const PAIR_NAMES: [&str; 6] = [
    "name",
    "key",
    "Name",
    "Key",
    "ParameterKey",
    "ParameterName",
];
const PAIR_VALUES: [&str; 3] = ["value", "Value", "ParameterValue"];

/// Whether a member's secrecy may depend on its siblings.
pub fn depends_on_sibling(name: &str) -> bool {
    PAIR_VALUES.contains(&name) || manifests::is_data(name) || name == "secret"
}

impl<'r> Scrubber<'r> {
    pub fn new(redactor: &'r Redactor) -> Self {
        Self {
            redactor,
            labels: Labels::default(),
            gathered: None,
            reshaped: false,
            has_renamed: false,
            layer: Layer::default(),
        }
    }

    pub fn gathering(redactor: &'r Redactor) -> Self {
        Self {
            gathered: Some(Gathered::default()),
            ..Self::new(redactor)
        }
    }

    pub fn value(&mut self, value: &mut Value, mut at: Position) {
        if value.is_blank() || value.is_unknown() {
            return;
        }
        at.value_schema = at.value_schema.checked(value);
        if at.masks.iter().any(|mask| mask.is_true()) || at.named == Named::Listed {
            at.secrecy = Secrecy::Secret;
        } else if at.withholds
            && !at.is_cleared
            && matches!(at.value_schema, ValueSchema::Undescribed)
            // An inferred list or map may be one hole, which is a string.
            && !value.as_str().is_some_and(is_one_hole)
        {
            at.secrecy = at.secrecy.max(Secrecy::Withheld);
        }
        if matches!(value, Value::Hidden(hidden) if at.secrecy == Secrecy::Open || hidden.is_map) {
            return;
        }
        if matches!(value, Value::Array(_) | Value::Object(_)) {
            at.secrecy = at.secrecy.min(Secrecy::InsideSecret);
        }
        match value {
            Value::Array(elements) => self.elements(elements, at),
            Value::Object(_) if at.secrecy > Secrecy::Open && !at.value_schema.declares_names() => {
                self.collapse(value, at)
            }
            Value::Object(members) => self.members(members, at),
            _ if at.is_mirror => {}
            _ => self.scalar(value, at),
        }
    }

    fn elements(&mut self, elements: &mut [Value], at: Position) {
        // Otherwise the other side's element at an index may be another one altogether.
        let lines_up = at.masks[1].elements().len() == elements.len() && !at.value_schema.is_set();
        let masks = [
            at.masks[0],
            if lines_up { at.masks[1] } else { &Value::Null },
        ];
        let names = &self.redactor.names;
        let texts = elements
            .windows(2)
            .map(|pair| pair[0].as_str().zip(pair[1].as_str()));
        let after_flags: Vec<_> = (1..)
            .zip(texts)
            .filter(|(_, pair)| {
                pair.is_some_and(|(flag, value)| names.is_secret_argument(flag, value))
            })
            .map(|(index, _)| index)
            .collect();
        for (index, element) in elements.iter_mut().enumerate() {
            let masks = masks.map(|mask| mask.elements().get(index).unwrap_or(&Value::Null));
            let named = if at.named != Named::Plain && element.as_str().is_some()
                || after_flags.binary_search(&index).is_ok()
            {
                Named::Secret
            } else {
                Named::Plain
            };
            self.value(
                element,
                Position {
                    value_schema: at.value_schema.element(index),
                    masks,
                    named,
                    is_top: false,
                    ..at
                },
            );
        }
    }

    fn members(&mut self, members: &mut Members, at: Position) {
        let (names, is_declared) = (&self.redactor.names, at.value_schema.declares_names());
        // Most objects have no such member, and are then searched only once.
        let has_dependent = members.iter().any(|(name, _)| depends_on_sibling(name));
        let has =
            |test: fn(&str) -> bool| has_dependent && members.iter().any(|(name, _)| test(name));
        let is_pair = has(|name| PAIR_VALUES.contains(&name));
        let pair_names = members
            .iter()
            .filter(|(name, _)| is_pair && PAIR_NAMES.contains(&&**name));
        let pair_names = pair_names.filter_map(|(_, name)| name.as_str());
        let gathers_parts =
            self.gathered.is_some() && (at.secrecy > Secrecy::Open || at.named == Named::Entries);
        let is_pair_setting = gathers_parts && pair_names.clone().any(words::name_a_setting);
        let pair = pair_names
            .map(|name| {
                let value = members
                    .iter()
                    .find(|(name, _)| PAIR_VALUES.contains(&&**name));
                names.classify_member(name, value.and_then(|(_, value)| value.as_str()))
            })
            .find(|named| *named != Named::Plain);
        let is_manifest = has(manifests::is_data) && manifests::is_secret(members);
        // A provider's block that says which version of which secret to fetch.
        let is_reference = is_declared
            && has(|name| name == "secret")
            && has(|name| matches!(name, "version" | "items"));
        let mut renamed = false;
        for (index, (name, member)) in members.iter_mut().enumerate() {
            if at.is_top && at.repeats.get(index) == Some(&true) {
                continue;
            }
            if !member.is_blank() && !member.is_unknown() {
                if at.is_top {
                    self.labels.enter(name);
                }
                let by_name = match member {
                    // Only the user can say that a flag is a secret.
                    Value::Bool(_) if !names.lists_secrets() => Named::Plain,
                    _ => names.classify_member(name, member.as_str().filter(|_| !is_declared)),
                };
                let named = match by_name {
                    Named::Secret if is_reference && name == "secret" => Named::Plain,
                    Named::Plain if is_manifest && manifests::is_data(name) => Named::Entries,
                    Named::Plain | Named::Plural if at.named == Named::Entries => Named::Entries,
                    Named::Plain if is_pair && PAIR_VALUES.contains(&&**name) => {
                        pair.unwrap_or(Named::Plain)
                    }
                    Named::Plain
                        if at.named != Named::Plain
                            && !is_declared
                            && member.as_str().is_some()
                            && !names::identifies(name) =>
                    {
                        Named::Secret
                    }
                    named => named,
                };
                let (value_schema, flag) = at.value_schema.member(name);
                let secrecy = if flag == Flag::None {
                    at.secrecy
                } else {
                    Secrecy::Secret
                };
                let may_withhold = at.withholds && matches!(value_schema, ValueSchema::Undescribed);
                let is_setting = (gathers_parts || may_withhold)
                    && match &**name {
                        name if PAIR_VALUES.contains(&name) => is_pair_setting,
                        name if is_pair && PAIR_NAMES.contains(&name) => true,
                        "secret" => is_reference,
                        name => words::name_a_setting(name),
                    };
                self.value(
                    member,
                    Position {
                        value_schema,
                        masks: at.masks.map(|mask| {
                            if at.is_top && at.echoes_input && name == "output" {
                                mask::of_output(mask)
                            } else {
                                mask.at(name)
                            }
                        }),
                        secrecy,
                        named,
                        is_setting,
                        is_cleared: at.is_cleared
                            || at.is_top && at.cleared.iter().any(|cleared| cleared == name),
                        is_top: false,
                        ..at
                    },
                );
            }
            if !is_declared && let Some(scrubbed) = self.redactor.key(name) {
                (*name, renamed) = (scrubbed.into(), true);
            }
        }
        if renamed {
            members.sort_by(|a, b| a.0.cmp(&b.0));
            (self.reshaped, self.has_renamed) = (true, true);
        }
    }

    /// A hidden map's keys may be secrets too, so one member stands in for all.
    fn collapse(&mut self, object: &mut Value, at: Position) {
        let reason = self.reason(at.secrecy);
        let key = Hidden {
            reason,
            number: 1,
            is_map: false,
        }
        .to_string()
        .into();
        let collapsed = if at.is_mirror {
            Value::Object(
                any_true(object)
                    .then_some((key, Value::Bool(true)))
                    .into_iter()
                    .collect(),
            )
        } else if object.has_known_member() {
            Value::Hidden(Hidden {
                is_map: true,
                ..self.labels.get(reason, &object.to_string())
            })
        } else {
            Value::Object(vec![(key, Value::unknown(Shape::Scalar))])
        };
        if let (Value::Object(members), Some(_)) = (&mut *object, &self.gathered) {
            let labels = take(&mut self.labels);
            self.members(members, at);
            self.labels = labels;
        }
        *object = collapsed;
        (self.reshaped, self.has_renamed) = (true, true);
    }

    fn scalar(&mut self, value: &mut Value, at: Position) {
        let (mut digits, label);
        let (text, may_be_named) = match &*value {
            Value::String(text) => (&**text, true),
            // A provider's own numbers are settings, whatever their names.
            Value::Int(number) => {
                digits = itoa::Buffer::new();
                (
                    digits.format(*number),
                    matches!(at.value_schema, ValueSchema::Untyped) && *number > 999,
                )
            }
            // It is numbered anew, so that it can't be taken for a secret beside it.
            Value::Hidden(hidden) => {
                label = hidden.to_string();
                (&*label, false)
            }
            Value::Decimal(digits) => (&**digits, false),
            Value::Bool(true) => ("true", false),
            _ => ("false", false),
        };
        let secrecy = match at.secrecy {
            _ if at.named == Named::Secret && may_be_named && !names::is_stand_in(text) => {
                Secrecy::Secret
            }
            Secrecy::Open | Secrecy::Withheld
                if at.named == Named::Entries && !names::is_stand_in(text) =>
            {
                Secrecy::InsideSecret
            }
            Secrecy::Open if !at.is_cleared && self.redactor.hunted.is_withheld(text) => {
                Secrecy::Withheld
            }
            // A flag is too little to be a secret, and often all that a reviewer needs.
            Secrecy::Withheld
                if matches!(value, Value::Bool(_))
                    && self.gathered.is_none()
                    && !self.redactor.hunted.hides_words =>
            {
                return;
            }
            secrecy => secrecy,
        };
        if secrecy > Secrecy::Open {
            *value = Value::Hidden(self.hide(text, secrecy, at.is_setting));
        } else if let Some(scrubbed) = self.scrub(text) {
            *value = Hidden::parse(&scrubbed).map_or(Value::String(scrubbed.into()), Value::Hidden);
        }
    }

    fn hide(&mut self, text: &str, secrecy: Secrecy, is_setting: bool) -> Hidden {
        if let Some(found) = &mut self.gathered {
            match secrecy {
                Secrecy::InsideSecret => self.add_part(text, is_setting),
                Secrecy::Secret => found.secrets.push(text.into()),
                Secrecy::Withheld
                    if ordinary::guess(text, is_setting) == Guess::Secret
                        && !names::is_stand_in(text) =>
                {
                    found.withheld.push(text.into())
                }
                Secrecy::Withheld => found.withheld_names.push(text.into()),
                Secrecy::Open | Secrecy::Ingredient => {}
            }
            // A hidden document may name secrets that are elsewhere in clear.
            self.scrub(text);
        }
        self.labels.get(self.reason(secrecy), text)
    }

    /// Gathers one value of a secret collection.
    pub fn add_part(&mut self, text: &str, is_setting: bool) {
        let Some(gathered) = self.gathered.as_mut().filter(|_| !names::is_stand_in(text)) else {
            return;
        };
        // A Kubernetes Secret has even its names in base64.
        let is_encoded_name = || match unpack(text, Layer::default()) {
            Unpacked::Text(inner, _) => ordinary::guess(&inner, is_setting) == Guess::Name,
            _ => false,
        };
        match ordinary::guess(text, is_setting) {
            _ if self.redactor.hunted.hides_words => gathered.add_unless_word(text),
            Guess::Word => gathered.words.push(text.into()),
            Guess::Secret if !is_encoded_name() => gathered.secrets.push(text.into()),
            _ => gathered.names.push(text.into()),
        }
    }

    /// The user is warned of withheld values only if there are any.
    fn reason(&self, secrecy: Secrecy) -> Reason {
        if secrecy != Secrecy::Withheld {
            return Reason::Sensitive;
        }
        if let (Some(warning), None) = (&self.redactor.warning, &self.gathered) {
            warning.has_effect(Effect::Withheld);
        }
        Reason::Withheld
    }
}

fn is_one_hole(text: &str) -> bool {
    crate::value::hole::find(text).any(|(place, _)| place.len() == text.len())
}
