//! What a plan does to a resource as a whole, with the symbol and the legend line for each.

use crate::dialect::Dialect;

/// A resource's list of actions, read as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operation {
    NoOp,
    Create,
    Read,
    Update,
    Delete,
    DeleteThenCreate,
    CreateThenDelete,
    Forget,
    CreateThenForget,
    ForgetThenCreate,
    /// From a release newer than we know.
    Unrecognized,
}

impl Operation {
    pub(super) fn of(actions: &[impl AsRef<str>]) -> Self {
        let action = |index: usize| actions.get(index).map(AsRef::as_ref);
        match (action(0), action(1), action(2)) {
            (Some("no-op"), None, _) => Self::NoOp,
            (Some("create"), None, _) => Self::Create,
            (Some("read"), None, _) => Self::Read,
            (Some("update"), None, _) => Self::Update,
            (Some("delete"), None, _) => Self::Delete,
            (Some("forget"), None, _) => Self::Forget,
            (Some("delete"), Some("create"), None) => Self::DeleteThenCreate,
            (Some("create"), Some("delete"), None) => Self::CreateThenDelete,
            (Some("create"), Some("forget"), None) => Self::CreateThenForget,
            (Some("forget"), Some("create"), None) => Self::ForgetThenCreate,
            _ => Self::Unrecognized,
        }
    }

    /// The symbol before `resource`, in markup.
    pub(super) fn symbol(self, dialect: Dialect) -> &'static str {
        match self {
            Self::NoOp => "   ",
            Self::Create => "  [green]+[reset]",
            Self::Read => " [cyan]<=[reset]",
            Self::Update => "  [yellow]~[reset]",
            Self::Delete => "  [red]-[reset]",
            Self::DeleteThenCreate => "[red]-[reset]/[green]+[reset]",
            Self::CreateThenDelete => "[green]+[reset]/[red]-[reset]",
            Self::Forget if dialect.forgetting_is_an_action() => "  [red].[reset]",
            Self::Forget => " [red].[reset]",
            Self::CreateThenForget => " [green]+[reset]/[red].[reset]",
            Self::ForgetThenCreate => "  [red].[reset]/[green]+[reset]",
            Self::Unrecognized => "  ?",
        }
    }
}

/// How many resources a plan does each thing to.
#[derive(Default)]
pub(super) struct Totals {
    operations: [usize; Operation::Unrecognized as usize + 1],
    imports: usize,
}

impl Totals {
    pub(super) fn add(&mut self, operation: Operation, importing: bool) {
        self.operations[operation as usize] += 1;
        self.imports += usize::from(importing);
    }

    pub(super) fn merge(&mut self, other: &Self) {
        self.operations
            .iter_mut()
            .zip(other.operations)
            .for_each(|(count, more)| *count += more);
        self.imports += other.imports;
    }

    fn count(&self, operations: &[Operation]) -> usize {
        operations
            .iter()
            .map(|&operation| self.operations[operation as usize])
            .sum()
    }

    /// How many resources are shown.
    pub(super) fn shown(&self) -> usize {
        self.operations.iter().sum()
    }

    /// Whether any resource is more than moved or imported.
    pub(super) fn acts(&self) -> bool {
        self.shown() > self.count(&[Operation::NoOp])
    }

    /// The lines that explain the symbols in use, in markup.
    pub(super) fn legend(&self, dialect: Dialect) -> impl Iterator<Item = String> {
        let update = if dialect.legend_explains_arrows() {
            "update in-place (current -> planned)"
        } else {
            "update in-place"
        };
        [
            (Operation::Create, "create"),
            (Operation::Update, update),
            (Operation::Delete, "destroy"),
            (
                Operation::DeleteThenCreate,
                "destroy and then create replacement",
            ),
            (
                Operation::CreateThenDelete,
                "create replacement and then destroy",
            ),
            (Operation::Read, "read (data resources)"),
            (
                Operation::ForgetThenCreate,
                "forget and then create replacement",
            ),
            (Operation::Forget, "forget"),
            (
                Operation::Unrecognized,
                "an action that tfjson doesn't know",
            ),
        ]
        .into_iter()
        .filter(|&(operation, _)| self.count(&[operation]) > 0)
        .filter(move |&(operation, _)| {
            operation != Operation::Forget || dialect.forgetting_is_an_action()
        })
        .map(move |(operation, meaning)| match operation {
            Operation::ForgetThenCreate => {
                format!("{} {meaning}", operation.symbol(dialect).trim_start())
            }
            _ => format!("{} {meaning}", operation.symbol(dialect)),
        })
    }

    /// What follows `Plan: `.
    pub(super) fn summary(&self, dialect: Dialect) -> String {
        use Operation::{
            Create, CreateThenDelete, CreateThenForget, Delete, DeleteThenCreate, Forget,
            ForgetThenCreate, Unrecognized, Update,
        };
        let replaced = self.count(&[DeleteThenCreate, CreateThenDelete]);
        let mut added = replaced + self.count(&[Create, ForgetThenCreate]);
        if dialect.counts_create_then_forget_as_add() {
            added += self.count(&[CreateThenForget]);
        }
        let forgotten = if dialect.totals_count_forgets() {
            self.count(&[Forget, ForgetThenCreate])
        } else {
            0
        };
        let parts = [
            (self.imports, "to import", false),
            (added, "to add", true),
            (self.count(&[Update]), "to change", true),
            (replaced + self.count(&[Delete]), "to destroy", true),
            (forgotten, "to forget", false),
            (self.count(&[Unrecognized]), "with an unknown action", false),
        ];
        let shown = parts
            .into_iter()
            .filter(|&(count, _, always)| always || count > 0);
        shown
            .map(|(count, what, _)| format!("{count} {what}"))
            .collect::<Vec<_>>()
            .join(", ")
            + "."
    }
}
