//! What a plan does to a resource as a whole, with the symbol and the legend line for each.

use crate::dialect::Dialect;
use crate::model::Action;

/// The symbol before `resource`, in markup.
pub(super) fn symbol(action: Action, dialect: Dialect) -> &'static str {
    match action {
        Action::NoOp => "   ",
        Action::Create => "  [green]+[reset]",
        Action::Read => " [cyan]<=[reset]",
        Action::Update => "  [yellow]~[reset]",
        Action::Delete => "  [red]-[reset]",
        Action::DeleteThenCreate => "[red]-[reset]/[green]+[reset]",
        Action::CreateThenDelete => "[green]+[reset]/[red]-[reset]",
        Action::Forget if dialect.forgetting_is_an_action() => "  [red].[reset]",
        Action::Forget => " [red].[reset]",
        Action::CreateThenForget => " [green]+[reset]/[red].[reset]",
        Action::ForgetThenCreate => "  [red].[reset]/[green]+[reset]",
        Action::Open | Action::Unrecognized => "  ?",
    }
}

/// How many resources a plan does each thing to.
#[derive(Default)]
pub(super) struct Totals {
    operations: [usize; Action::Unrecognized as usize + 1],
    imports: usize,
}

impl Totals {
    pub(super) fn add(&mut self, operation: Action, importing: bool) {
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

    fn count(&self, operations: &[Action]) -> usize {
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
        self.shown() > self.count(&[Action::NoOp])
    }

    /// The lines that explain the symbols in use, in markup.
    pub(super) fn legend(&self, dialect: Dialect) -> impl Iterator<Item = String> {
        let update = if dialect.legend_explains_arrows() {
            "update in-place (current -> planned)"
        } else {
            "update in-place"
        };
        [
            (Action::Create, "create"),
            (Action::Update, update),
            (Action::Delete, "destroy"),
            (
                Action::DeleteThenCreate,
                "destroy and then create replacement",
            ),
            (
                Action::CreateThenDelete,
                "create replacement and then destroy",
            ),
            (Action::Read, "read (data resources)"),
            (
                Action::ForgetThenCreate,
                "forget and then create replacement",
            ),
            (Action::Forget, "forget"),
            (Action::Unrecognized, "an action that tfjson doesn't know"),
        ]
        .into_iter()
        .filter(|&(operation, _)| self.count(&[operation]) > 0)
        .filter(move |&(operation, _)| {
            operation != Action::Forget || dialect.forgetting_is_an_action()
        })
        .map(move |(operation, meaning)| match operation {
            Action::ForgetThenCreate => {
                format!("{} {meaning}", symbol(operation, dialect).trim_start())
            }
            _ => format!("{} {meaning}", symbol(operation, dialect)),
        })
    }

    /// What follows `Plan: `.
    pub(super) fn summary(&self, dialect: Dialect) -> String {
        use Action::{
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
