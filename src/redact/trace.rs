//! Follows references back from a secret to the variables, locals and outputs that feed it.

use foldhash::HashMap;

use super::walk::Secrecy;
use crate::address::child_module;
use crate::address::reference::{Target, steps};
use crate::model::Expression;

/// Something in a module that holds a value.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Symbol {
    /// Its address without instance keys.
    module: String,
    /// `var`, `local`, `output`, or `each` for a block's `each.value`.
    pub kind: &'static str,
    pub name: String,
}

#[derive(Default)]
pub struct Trace {
    demands: Vec<(Symbol, Secrecy)>,
    /// What each symbol is made from, and whether it is just that.
    sources: HashMap<Symbol, Vec<(Symbol, bool)>>,
}

/// Where an expression is written.
#[derive(Clone, Copy)]
pub struct Scope<'s> {
    pub module: &'s str,
    /// The resource or module call whose `each` it may use.
    pub owner: &'s str,
}

impl Symbol {
    pub fn is_each(&self) -> bool {
        self.kind == "each"
    }
}

impl Scope<'_> {
    pub fn variable(self, name: &str) -> Symbol {
        self.symbol("var", name)
    }

    pub fn local(self, name: &str) -> Symbol {
        self.symbol("local", name)
    }

    pub fn output(self, name: &str) -> Symbol {
        self.symbol("output", name)
    }

    pub fn each(self) -> Symbol {
        self.symbol("each", self.owner)
    }

    pub fn symbol(self, kind: &'static str, name: &str) -> Symbol {
        Symbol {
            module: self.module.into(),
            kind,
            name: name.into(),
        }
    }

    /// What an expression uses, and whether it is just that.
    fn symbols(self, expression: &Expression) -> Vec<(Symbol, bool)> {
        let count = expression.references.len();
        let symbol = |reference: &String| match Target::of(&steps(reference)) {
            Target::Variable { name, .. } => Some((self.symbol("var", name), count == 1)),
            Target::Local { name, .. } => Some((self.symbol("local", name), count == 1)),
            Target::EachValue { .. } => Some((self.symbol("each", self.owner), false)),
            Target::Module {
                call,
                path: [output, ..],
                ..
            } => {
                let inner = Scope {
                    module: &child_module(self.module, call),
                    owner: "",
                };
                Some((inner.symbol("output", output), count == 2))
            }
            _ => None,
        };
        expression.references.iter().filter_map(symbol).collect()
    }
}

/// One of several parts of a secret may be as harmless as an environment's name.
fn passed_on(secrecy: Secrecy, is_whole: bool) -> Secrecy {
    if is_whole {
        secrecy
    } else {
        secrecy.min(Secrecy::Ingredient)
    }
}

impl Trace {
    pub fn demand(&mut self, symbol: Symbol, secrecy: Secrecy) {
        self.demands.push((symbol, secrecy));
    }

    /// The expression's value goes somewhere that has this secrecy.
    pub fn sink(&mut self, scope: Scope, expression: &Expression, secrecy: Secrecy) {
        for (symbol, is_whole) in scope.symbols(expression) {
            self.demand(symbol, passed_on(secrecy, is_whole));
        }
    }

    pub fn define(&mut self, symbol: Symbol, scope: Scope, expression: &Expression) {
        self.sources
            .entry(symbol)
            .or_default()
            .extend(scope.symbols(expression));
    }

    /// Adds the secrecy of every symbol that has one.
    pub fn settle(mut self, symbols: &mut HashMap<Symbol, Secrecy>) {
        while let Some((symbol, secrecy)) = self.demands.pop() {
            if symbols.get(&symbol).is_none_or(|known| *known < secrecy) {
                let sources = self.sources.get(&symbol).into_iter().flatten();
                self.demands.extend(
                    sources
                        .map(|(source, is_whole)| (source.clone(), passed_on(secrecy, *is_whole))),
                );
                symbols.insert(symbol, secrecy);
            }
        }
    }
}
