//! Follows references back from a secret to the variables, locals and outputs that feed it.

use foldhash::HashMap;

use super::walk::Cover;
use crate::address::ModulePath;
use crate::value::Value;

/// A static module address, and `var.NAME`, `local.NAME`, `output.NAME` or `each.ADDRESS` in it.
pub type Symbol = (String, String);

#[derive(Default)]
pub struct Trace {
    demands: Vec<(Symbol, Cover)>,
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

impl Scope<'_> {
    pub fn symbol(self, kind: &str, name: &str) -> Symbol {
        (self.module.into(), format!("{kind}.{name}"))
    }

    pub fn child(self, call: &str) -> String {
        format!(
            "{}{}module.{call}",
            self.module,
            if self.module.is_empty() { "" } else { "." }
        )
    }

    fn symbols(self, expression: &Value) -> Vec<(Symbol, bool)> {
        let references = expression.at("references").elements();
        let symbol = |reference: &str| {
            let first_name =
                |text: &'_ str| text.split(['.', '[']).next().unwrap_or_default().to_owned();
            match reference.split_once('.')? {
                (kind @ ("var" | "local"), rest) => {
                    Some((self.symbol(kind, &first_name(rest)), references.len() == 1))
                }
                ("each", rest) if rest.starts_with("value") => {
                    Some((self.symbol("each", self.owner), false))
                }
                ("module", _) => {
                    let (path, output) = ModulePath::split(reference).ok()?;
                    Some((
                        (
                            self.child(path.calls.first()?.name),
                            format!("output.{}", first_name(output)),
                        ),
                        references.len() == 2,
                    ))
                }
                _ => None,
            }
        };
        references
            .iter()
            .filter_map(Value::as_str)
            .filter_map(symbol)
            .collect()
    }
}

/// One of several parts of a secret may be as harmless as an environment's name.
fn passed_on(cover: Cover, is_whole: bool) -> Cover {
    if is_whole {
        cover
    } else {
        cover.min(Cover::Hidden)
    }
}

impl Trace {
    pub fn demand(&mut self, symbol: Symbol, cover: Cover) {
        self.demands.push((symbol, cover));
    }

    /// The expression's value goes somewhere that has this cover.
    pub fn sink(&mut self, scope: Scope, expression: &Value, cover: Cover) {
        for (symbol, is_whole) in scope.symbols(expression) {
            self.demand(symbol, passed_on(cover, is_whole));
        }
    }

    pub fn define(&mut self, symbol: Symbol, scope: Scope, expression: &Value) {
        self.sources
            .entry(symbol)
            .or_default()
            .extend(scope.symbols(expression));
    }

    /// Adds the cover of every symbol that has one.
    pub fn settle(mut self, covers: &mut HashMap<Symbol, Cover>) {
        while let Some((symbol, cover)) = self.demands.pop() {
            if covers.get(&symbol).is_none_or(|known| *known < cover) {
                let sources = self.sources.get(&symbol).into_iter().flatten();
                self.demands.extend(
                    sources.map(|(source, is_whole)| (source.clone(), passed_on(cover, *is_whole))),
                );
                covers.insert(symbol, cover);
            }
        }
    }
}
