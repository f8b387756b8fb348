//! The `json` and `minified_json` of an `aws_iam_policy_document`.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{elements, in_some_order, is_empty, member, sort_key};
use crate::hcl::{Clue, Constant, Evaluator, Piece};

const NEWEST_VERSION: &str = "2012-10-17";

/// The order in which the provider writes the members of a document and of a statement.
const DOCUMENT: [&str; 3] = ["Version", "Id", "Statement"];
const STATEMENT: [&str; 9] = [
    "Sid",
    "Effect",
    "Action",
    "NotAction",
    "Resource",
    "NotResource",
    "Principal",
    "NotPrincipal",
    "Condition",
];

pub struct Arguments {
    pub version: Constant,
    pub id: Constant,
    pub statements: Constant,
    pub sources: Constant,
    pub overrides: Constant,
}

/// A null member is left out.
type Statement = [Constant; STATEMENT.len()];

struct Document {
    version: Constant,
    id: Constant,
    statements: Vec<Statement>,
    /// It may have any number of other statements, which are written as one hole.
    has_unknown_statements: bool,
}

/// `None` if no statement is known, or past the budget.
pub fn policy(arguments: &Arguments, is_indented: bool, mut budget: Evaluator) -> Option<Constant> {
    let mut builder = Builder::default();
    let mut merged = Document {
        version: Constant::NULL,
        id: Constant::NULL,
        statements: Vec::new(),
        has_unknown_statements: false,
    };
    // The provider refuses a Sid that two sources have, so neither replaces the other's.
    for text in elements(&arguments.sources) {
        if !is_empty(&text) {
            merged.append(Document::parse(&text, &mut budget)?);
        }
    }
    merged.give_way_to(builder.document(arguments), false, &mut budget)?;
    for text in elements(&arguments.overrides) {
        if !is_empty(&text) {
            merged.give_way_to(Document::parse(&text, &mut budget)?, true, &mut budget)?;
        }
    }
    if merged.has_unknown_statements && merged.statements.is_empty() {
        return None;
    }
    let mut writer = Writer {
        pieces: Vec::new(),
        is_indented,
    };
    writer.write(&merged.into_value(), 0)?;
    let text = Constant::from_pieces(writer.pieces);
    Some(match builder.has_hashed_order {
        true => in_some_order(text),
        false => text,
    })
}

impl Document {
    const UNKNOWN: Self = Self {
        version: Constant::UNKNOWN,
        id: Constant::UNKNOWN,
        statements: Vec::new(),
        has_unknown_statements: true,
    };

    /// `None` past the budget.
    fn parse(text: &Constant, budget: &mut Evaluator) -> Option<Self> {
        budget.spend(sort_key(text).len() / 4).ok()?;
        let Some(document @ Constant::Mapping(..)) = text.decoded_json() else {
            return Some(Self::UNKNOWN);
        };
        let [version, id, statements] = fields(&document, DOCUMENT);
        let all = match statements {
            Constant::Mapping(..) => vec![statements],
            _ => elements(&statements),
        };
        let known = all.iter().filter(|it| matches!(it, Constant::Mapping(..)));
        let statements = Vec::from_iter(known.map(|statement| {
            let mut statement = fields(statement, STATEMENT);
            let [.., principal, not_principal, condition] = &mut statement;
            *principal = rewritten_principal(principal);
            *not_principal = rewritten_principal(not_principal);
            *condition = rewritten_condition(condition);
            statement
        }));
        Some(Self {
            version,
            id,
            has_unknown_statements: statements.len() < all.len(),
            statements,
        })
    }

    fn append(&mut self, mut later: Self) {
        if later.id.is_unknown() && !later.id.is_never_empty() && !is_empty(&self.id) {
            self.id = Constant::UNKNOWN;
        } else if !is_empty(&later.id) {
            self.id = later.id;
        }
        let versions = [&self.version, &later.version];
        let newest = versions.iter().filter_map(|it| it.as_str()).max();
        let is_open = versions.iter().any(|it| it.is_unknown()) && newest != Some(NEWEST_VERSION);
        self.version = match newest {
            _ if is_open => Constant::UNKNOWN,
            Some(newest) => Constant::string(newest),
            None => Constant::NULL,
        };
        self.has_unknown_statements |= later.has_unknown_statements;
        self.statements.append(&mut later.statements);
    }

    /// Each later statement replaces the one with its Sid. One that only may be replaced is unknown.
    fn give_way_to(
        &mut self,
        mut later: Self,
        may_repeat_sids: bool,
        budget: &mut Evaluator,
    ) -> Option<()> {
        if later.has_unknown_statements {
            self.statements.retain(|it| is_empty(&it[0]));
        }
        let mut added = Vec::new();
        for statement in std::mem::take(&mut later.statements) {
            let sid = statement[0].clone();
            if !is_empty(&sid) {
                budget.spend(self.statements.len()).ok()?;
                let is_same = |it: &Statement| !sid.is_unknown() && it[0].as_str() == sid.as_str();
                let count = self.statements.len();
                (self.statements).retain(|it| is_same(it) || !may_be_equal(&it[0], &sid));
                self.has_unknown_statements |= self.statements.len() < count;
                if let Some(replaced) = self.statements.iter_mut().find(|it| is_same(it)) {
                    *replaced = statement;
                    continue;
                }
            }
            match may_repeat_sids {
                true => self.statements.push(statement),
                false => added.push(statement),
            }
        }
        later.statements = added;
        self.append(later);
        Some(())
    }

    fn into_value(self) -> Constant {
        let known = self.statements.into_iter().map(|mut statement| {
            for text in statement[..2].iter_mut().filter(|it| is_empty(it)) {
                *text = Constant::NULL;
            }
            let members = STATEMENT.into_iter().zip(statement);
            object(members.filter(|it| !matches!(it.1, Constant::Null(_))))
        });
        let unknown = self.has_unknown_statements.then_some(Constant::UNKNOWN);
        let statements = Constant::tuple(known.chain(unknown).collect());
        let members = DOCUMENT
            .into_iter()
            .zip([self.version, self.id, statements]);
        object(members.filter(|it| !is_empty(&it.1)))
    }
}

/// Go matches the names of a struct's fields in any case, and drops other members.
fn fields<const N: usize>(object: &Constant, names: [&str; N]) -> [Constant; N] {
    names.map(|name| {
        let mut members = members(object).filter(|it| it.0.eq_ignore_ascii_case(name));
        match (members.next(), members.next()) {
            (None, _) => Constant::NULL,
            (Some((_, value)), None) => value.clone(),
            _ => Constant::UNKNOWN,
        }
    })
}

fn members(object: &Constant) -> impl Iterator<Item = (&str, &Constant)> {
    let members = match object {
        Constant::Mapping(_, members) => Some(members.iter()),
        _ => None,
    };
    members
        .into_iter()
        .flatten()
        .map(|(name, it)| (&**name, it))
}

fn object<'n>(members: impl Iterator<Item = (&'n str, Constant)>) -> Constant {
    Constant::object(members.map(|(name, it)| (name.into(), it)).collect())
}

/// Whether two Sids may turn out to be the same, to judge by how they start.
fn may_be_equal(a: &Constant, b: &Constant) -> bool {
    let start = |sid: &Constant| match sid.pieces().as_deref() {
        Some([Piece::Known(text), ..]) => text.clone(),
        _ => "".into(),
    };
    let may_become =
        |open: &Constant, other| open.is_unknown() && start(other).starts_with(&*start(open));
    !is_empty(a) && (may_become(a, b) || may_become(b, a))
}

/// A `Principal` after the provider has read and written it.
fn rewritten_principal(principal: &Constant) -> Constant {
    match principal {
        Constant::String(_) => Constant::string("*"),
        Constant::Mapping(..) => principal_of(
            members(principal)
                .map(|(kind, names)| match names {
                    Constant::Sequence(..) => (kind.into(), Constant::tuple(descending(names))),
                    _ => (kind.into(), names.clone()),
                })
                .collect(),
        ),
        _ => principal.clone(),
    }
}

fn principal_of(by_kind: BTreeMap<Arc<str>, Constant>) -> Constant {
    let is_star = |names: &Constant| match names {
        Constant::Sequence(_, names) => matches!(&names[..], [one] if one.as_str() == Some("*")),
        _ => names.as_str() == Some("*"),
    };
    match by_kind.len() {
        0 => Constant::NULL,
        1 if by_kind.get("*").is_some_and(is_star) => Constant::string("*"),
        _ => Constant::object(by_kind),
    }
}

/// A `Condition` after the provider has read and written it.
fn rewritten_condition(condition: &Constant) -> Constant {
    if condition.is_unknown() {
        return condition.clone();
    }
    let value = |value: &Constant| match value {
        Constant::Bool(flag) => Some(Constant::string(&flag.to_string())),
        Constant::Sequence(_, items) => Some(one_or_many(items.to_vec())),
        Constant::String(_) | Constant::Unknown(..) => Some(value.clone()),
        // The provider drops a number, and its test with it. That is too odd to rely on.
        _ => None,
    };
    let tests = members(condition).filter(|it| it.1.is_unknown() || members(it.1).count() > 0);
    let tests = Vec::from_iter(tests.map(|(test, variables)| {
        let values = members(variables).map(|(name, it)| Some((name.into(), value(it)?)));
        let values = values.collect::<Option<_>>();
        let values = values.filter(|_| !variables.is_unknown());
        (test, values.map_or(Constant::UNKNOWN, Constant::object))
    }));
    match tests.is_empty() {
        true => Constant::NULL,
        false => object(tests.into_iter()),
    }
}

fn descending(set: &Constant) -> Vec<Constant> {
    let mut items = elements(set);
    items.sort_by_cached_key(|it| std::cmp::Reverse(sort_key(it)));
    items
}

fn one_or_many(mut items: Vec<Constant>) -> Constant {
    match items.len() {
        1 => items.remove(0),
        _ => Constant::tuple(items),
    }
}

/// With each `&{`, which spares the author an escape, as the `${` of a policy variable.
fn with_variables(text: Constant) -> Constant {
    let replaced = |piece: &Piece| match piece {
        Piece::Known(text) => Piece::Known(text.replace("&{", "${").into()),
        hole => hole.clone(),
    };
    match text {
        Constant::String(text) => Constant::from_pieces([replaced(&Piece::Known(text))]),
        Constant::Unknown(_, Clue::Text(pieces)) => {
            Constant::from_pieces(pieces.iter().map(replaced))
        }
        Constant::Null(_) => Constant::string(""),
        other => other,
    }
}

/// Makes a document of the data source's own blocks.
#[derive(Default)]
struct Builder {
    has_hashed_order: bool,
}

impl Builder {
    fn document(&mut self, arguments: &Arguments) -> Document {
        let blocks = elements(&arguments.statements);
        let known = blocks.iter().filter(|it| !it.is_unknown());
        Document {
            version: or_default(arguments.version.clone(), NEWEST_VERSION),
            id: arguments.id.clone(),
            statements: known.map(|it| self.statement(it)).collect(),
            has_unknown_statements: blocks.iter().any(Constant::is_unknown),
        }
    }

    fn statement(&mut self, block: &Constant) -> Statement {
        let set = |name, edit: fn(Constant) -> Constant| match member(block, name) {
            set if is_empty(&set) => Constant::NULL,
            set => one_or_many(descending(&set).into_iter().map(edit).collect()),
        };
        let mut principal = |name| self.principal(&member(block, name));
        [
            member(block, "sid"),
            or_default(member(block, "effect"), "Allow"),
            set("actions", |it| it),
            set("not_actions", |it| it),
            set("resources", with_variables),
            set("not_resources", with_variables),
            principal("principals").unwrap_or(Constant::UNKNOWN),
            principal("not_principals").unwrap_or(Constant::UNKNOWN),
            (self.condition(&member(block, "condition"))).unwrap_or(Constant::UNKNOWN),
        ]
    }

    /// `None` if a block's type is unknown.
    fn principal(&mut self, blocks: &Constant) -> Option<Constant> {
        let mut by_kind = BTreeMap::<Arc<str>, Vec<Constant>>::new();
        for block in elements(blocks) {
            let names = by_kind.entry(member(&block, "type").as_str()?.into());
            let (names, added) = (names.or_default(), member(&block, "identifiers"));
            self.has_hashed_order |= !names.is_empty();
            names.extend(descending(&added).into_iter().map(with_variables));
        }
        let by_kind = by_kind
            .into_iter()
            .map(|(kind, it)| (kind, one_or_many(it)));
        Some(principal_of(by_kind.collect()))
    }

    /// `None` if a block's test is unknown. An unknown variable may add to any other of its test.
    fn condition(&mut self, blocks: &Constant) -> Option<Constant> {
        let mut by_test = BTreeMap::<Arc<str>, BTreeMap<Option<Arc<str>>, Vec<Constant>>>::new();
        for block in elements(blocks) {
            let variables = by_test.entry(member(&block, "test").as_str()?.into());
            let variable = member(&block, "variable").as_str().map(Arc::from);
            let values = variables.or_default().entry(variable).or_default();
            self.has_hashed_order |= !values.is_empty();
            let added = elements(&member(&block, "values"));
            values.extend(added.into_iter().map(with_variables));
        }
        if by_test.is_empty() {
            return Some(Constant::NULL);
        }
        let tests = by_test.into_iter().map(|(test, variables)| {
            let variables = variables.into_iter();
            let variables = variables.map(|(name, it)| Some((name?, one_or_many(it))));
            let variables = variables.collect::<Option<_>>();
            (test, variables.map_or(Constant::UNKNOWN, Constant::object))
        });
        Some(Constant::object(tests.collect()))
    }
}

fn or_default(value: Constant, default: &str) -> Constant {
    match is_empty(&value) {
        true => Constant::string(default),
        false => value,
    }
}

/// Unlike `jsonencode`, it can indent, and keeps the provider's order of members.
struct Writer {
    pieces: Vec<Piece>,
    is_indented: bool,
}

impl Writer {
    fn text(&mut self, text: &str) {
        self.pieces.push(Piece::Known(text.into()));
    }

    fn new_line(&mut self, depth: usize) {
        if self.is_indented {
            self.text(&format!("\n{}", "  ".repeat(depth)));
        }
    }

    fn write(&mut self, value: &Constant, depth: usize) -> Option<()> {
        let (open, close, mut children): (_, _, Vec<_>) = match value {
            Constant::Sequence(_, items) if !items.is_empty() => {
                ("[", "]", items.iter().map(|it| (None, it)).collect())
            }
            Constant::Mapping(_, all) if !all.is_empty() => {
                let named = members(value).map(|(name, it)| (Some(name), it));
                ("{", "}", named.collect())
            }
            _ => {
                self.pieces.extend(value.encoded_json()?.pieces()?);
                return Some(());
            }
        };
        let order: &[&str] = match depth {
            0 => &DOCUMENT,
            2 => &STATEMENT,
            _ => &[],
        };
        children.sort_by_key(|(name, _)| order.iter().position(|it| Some(*it) == *name));
        for (index, (name, child)) in children.into_iter().enumerate() {
            self.text(if index == 0 { open } else { "," });
            self.new_line(depth + 1);
            if let Some(name) = name {
                self.write(&Constant::string(name), depth + 1)?;
                self.text(if self.is_indented { ": " } else { ":" });
            }
            self.write(child, depth + 1)?;
        }
        self.new_line(depth);
        self.text(close);
        Some(())
    }
}
