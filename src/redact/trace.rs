//! Follows references back from a secret to the variables, locals and outputs that feed it.

use foldhash::HashMap;

use super::walk::Secrecy;
pub use crate::analysis::graph::blocks::Item as Symbol;
use crate::analysis::graph::blocks::Kind;
use crate::model::Expression;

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
        self.kind == Kind::EachValue
    }
}

impl Scope<'_> {
    pub fn variable(self, name: &str) -> Symbol {
        Symbol::new(self.module, Kind::Variable, name)
    }

    pub fn local(self, name: &str) -> Symbol {
        Symbol::new(self.module, Kind::Local, name)
    }

    pub fn output(self, name: &str) -> Symbol {
        Symbol::new(self.module, Kind::Output, name)
    }

    pub fn each(self) -> Symbol {
        Symbol::new(self.module, Kind::EachValue, self.owner)
    }

    /// What an expression uses, and whether it is just that.
    fn symbols(self, expression: &Expression) -> Vec<(Symbol, bool)> {
        let count = expression.references.len();
        let symbols = expression.references.iter().filter_map(|reference| {
            let symbol = Symbol::named_by(reference, self.module, self.owner)?;
            let is_whole = match symbol.kind {
                Kind::Variable | Kind::Local => count == 1,
                // `module.a.b` is listed with `module.a`.
                Kind::Output => count == 2,
                Kind::EachValue => false,
                _ => return None,
            };
            Some((symbol, is_whole))
        });
        symbols.collect()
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
