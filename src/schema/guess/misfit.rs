//! How far a schema is from what a file shows.

use std::iter::Sum;
use std::ops::Add;

use super::sample::{Forms, Sample, TypeSample, form};
use crate::schema::{AttributeKind, Block, Member, Nesting, Schema};
use crate::value::Type;

/// Lower is better, and the default is a fit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Misfit {
    /// Things in the file that the schema lacks or contradicts.
    pub undescribed: usize,
    /// Attributes of the schema that the file lacks.
    pub surplus: usize,
}

impl Misfit {
    /// For a release that lacks the type altogether.
    pub const NO_TYPE: Self = Self {
        undescribed: 1000,
        surplus: 0,
    };

    fn undescribed_if(condition: bool) -> Self {
        Self {
            undescribed: condition.into(),
            surplus: 0,
        }
    }

    pub fn of_schema(sample: &TypeSample, schema: &Schema) -> Self {
        let version = sample.schema_version;
        Self::undescribed_if(version.is_some_and(|version| version != schema.version))
            + Self::undescribed_if(sample.has_identity && schema.identity.is_none())
            + Self::of_block(&sample.body, &schema.block)
    }

    fn of_block(sample: &Sample, block: &Block) -> Self {
        let declared = block.attributes.len() + block.blocks.len();
        Self::of_members(sample, declared, |name, sample| {
            Some(Self::of_whole_member(sample, block.member(name)?))
        })
    }

    fn of_whole_member(sample: &Sample, member: Member) -> Self {
        let inside = match member.body() {
            Some((Nesting::Map, body)) => {
                let entries = sample.members.values();
                entries.map(|entry| Self::of_block(entry, body)).sum()
            }
            Some((_, body)) => Self::of_block(sample, body),
            None => Self::default(),
        };
        Self::of_member(sample, member) + inside
    }

    /// Without what is inside a nested body.
    pub fn of_member(sample: &Sample, member: Member) -> Self {
        let of_body = |nesting, written| {
            let stored = match nesting {
                Nesting::List | Nesting::Set => form::ARRAY,
                _ => form::OBJECT,
            };
            Self::of_forms(sample.outer, stored | written)
                + Self::of_forms(sample.inner, form::OBJECT)
        };
        match member {
            Member::Block(nested) => of_body(nested.nesting, form::BLOCK),
            Member::Attribute(attribute) => match &attribute.kind {
                AttributeKind::Nested(nesting, _) => of_body(*nesting, form::ARGUMENT),
                AttributeKind::Typed(ty) => Self::of_type(sample, ty),
            },
        }
    }

    fn of_type(sample: &Sample, ty: &Type) -> Self {
        let mut inner = ty;
        while let Type::List(element) | Type::Set(element) = inner {
            inner = element;
        }
        // The old SDK lets a list of objects be written as blocks.
        let written = match inner {
            Type::Object(_) => form::ARGUMENT | form::BLOCK,
            _ => form::ARGUMENT,
        };
        let inside = match inner {
            Type::Dynamic | Type::Tuple(_) => return Self::default(),
            Type::Map(element) => {
                let entries = sample.members.values();
                entries.map(|entry| Self::of_type(entry, element)).sum()
            }
            Type::Object(members) => Self::of_members(sample, members.len(), |name, sample| {
                Some(Self::of_type(sample, inner.member(name)?))
            }),
            _ => Self::default(),
        };
        Self::of_forms(sample.outer, forms(ty) | written)
            + Self::of_forms(sample.inner, forms(inner))
            + inside
    }

    /// `judge` returns `None` for a name that is not among the `declared` ones.
    fn of_members(
        sample: &Sample,
        declared: usize,
        judge: impl Fn(&str, &Sample) -> Option<Self>,
    ) -> Self {
        let (mut total, mut found) = (Self::default(), 0);
        for (name, member) in &sample.members {
            let misfit = judge(name, member);
            found += usize::from(misfit.is_some());
            total = total + misfit.unwrap_or(Self::undescribed_if(true));
        }
        if sample.has_every_member {
            total.surplus += declared.saturating_sub(found);
        }
        total
    }

    fn of_forms(seen: Forms, allowed: Forms) -> Self {
        Self::undescribed_if(seen & !allowed != 0)
    }
}

/// The top-level attributes in which the file shows something that the schema doesn't describe.
pub(super) fn names(sample: &TypeSample, schema: &Schema) -> Vec<String> {
    let unfit = sample.body.members.iter().filter(|(name, sample)| {
        let member = schema.block.member(name);
        member.is_none_or(|member| Misfit::of_whole_member(sample, member).undescribed > 0)
    });
    unfit.map(|(name, _)| name.clone()).collect()
}

fn forms(ty: &Type) -> Forms {
    match ty {
        Type::Dynamic => Forms::MAX,
        Type::String => form::TEXT | form::DIGITS,
        Type::Number => form::NUMBER | form::DIGITS,
        Type::Bool => form::BOOL,
        Type::List(_) | Type::Set(_) | Type::Tuple(_) => form::ARRAY,
        Type::Map(_) | Type::Object(_) => form::OBJECT,
    }
}

impl Add for Misfit {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            undescribed: self.undescribed + other.undescribed,
            surplus: self.surplus + other.surplus,
        }
    }
}

impl Sum for Misfit {
    fn sum<I: Iterator<Item = Self>>(misfits: I) -> Self {
        misfits.fold(Self::default(), Add::add)
    }
}
