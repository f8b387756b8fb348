//! The further questions that answer each question.

use super::Changed;
use super::question::{Breakdown, Combine, Question, Sort, Usage};
use crate::address::Reference;
use crate::analysis::graph::{Graph, Referent, Scope, Site, Symbol};

const NOTHING: Breakdown = Breakdown(Combine::FirstFound, Vec::new());

/// The graph numbers its instances as `changes` does.
pub struct Rules<'a> {
    pub graph: Graph<'a>,
    pub changes: &'a [Changed<'a>],
}

fn has(names: &[String], name: &str) -> bool {
    names.iter().any(|other| other == name)
}

fn any_one_of<'a>(all: impl Iterator<Item = Referent<'a>>, usage: Usage<'a>) -> Breakdown<'a> {
    let questions = all.map(|referent| Question::Value(referent, usage));
    Breakdown(Combine::SameRoot, questions.collect())
}

impl<'a> Rules<'a> {
    pub fn break_down(&mut self, question: Question<'a>) -> Breakdown<'a> {
        let (referent, usage) = match question {
            Question::Reason(at) => return self.reason(at),
            Question::Attribute(at, name, sort) => return self.attribute(at, name, sort),
            Question::Value(referent, usage) => (referent, usage),
        };
        match referent {
            Referent::Instance(at, name) => self.source(at, name, usage),
            Referent::Instances(scope, name, attribute) => {
                let all = self.graph.resources.all(scope, name).iter();
                any_one_of(all.map(|&at| Referent::Instance(at, attribute)), usage)
            }
            Referent::Calls(scope, name, output) => {
                let all = self.graph.calls.all(scope, name).iter();
                any_one_of(all.map(|&inner| Referent::output(inner, output)), usage)
            }
            Referent::Outputs(scope) => self.some_output(scope, usage),
            Referent::Symbol(symbol) => {
                self.graph.definition(symbol).map_or(NOTHING, |(site, it)| {
                    Breakdown(usage.combine(), self.follow(site, it.uses(), usage))
                })
            }
        }
    }

    fn reason(&mut self, at: usize) -> Breakdown<'a> {
        let (change, Some(declaration)) = (&self.changes[at], self.graph.declaration(at)) else {
            return NOTHING;
        };
        let (attributes, listed) = if change.is_replaced && change.by_trigger {
            (&change.forcing, declaration.triggers())
        } else if change.is_replaced {
            (&change.forcing, &[][..])
        } else if change.is_read {
            (&change.unknown, &declaration.config.depends_on[..])
        } else if change.is_new {
            return NOTHING;
        } else {
            (&change.changed, &[][..])
        };
        let set = attributes.iter().filter(|name| declaration.sets(name));
        let mut inputs: Vec<_> = set
            .map(|name| Question::Attribute(at, name, self.sort(at, name)))
            .collect();
        for is_loose in [false, true] {
            let usage = Usage {
                key: declaration.key,
                is_loose,
                ..Usage::new(Sort::Any, "")
            };
            inputs.extend(self.follow(Site::Module(declaration.scope), listed, usage));
        }
        Breakdown(Combine::FirstFound, inputs)
    }

    fn sort(&self, at: usize, name: &str) -> Sort {
        if has(&self.changes[at].unknown, name) {
            Sort::Unknown
        } else {
            Sort::Known
        }
    }

    fn attribute(&mut self, at: usize, name: &'a str, sort: Sort) -> Breakdown<'a> {
        let Some(declaration) = self.graph.declaration(at) else {
            return NOTHING;
        };
        let (references, usage) = (declaration.references(name), Usage::new(sort, name));
        let mut inputs = self.follow(Site::Resource(at), references.clone(), usage);
        if sort == Sort::Unknown {
            // An unknown value comes from somewhere, so failing the same key, another will do.
            let loose = Usage {
                is_loose: true,
                ..usage
            };
            inputs.extend(self.follow(Site::Resource(at), references, loose));
            // A block's unknown part may be one that the provider computes.
            inputs.push(Question::Attribute(at, name, Sort::Known));
        }
        Breakdown(Combine::FirstFound, inputs)
    }

    fn source(&self, at: usize, named: Option<&'a str>, usage: Usage<'a>) -> Breakdown<'a> {
        let (change, Some(declaration)) = (&self.changes[at], self.graph.declaration(at)) else {
            return NOTHING;
        };
        let part = usage
            .part
            .filter(|part| has(&change.changed, part) || declaration.sets(part));
        let name = match (named.or(part), usage.sort) {
            (Some(name), _) => name,
            // References stop at a computed index, so `a.b[count.index].id` names no attribute.
            (None, Sort::Known) => usage.part.unwrap_or(usage.target),
            (None, Sort::Unknown) if change.unknown.is_empty() => return NOTHING,
            (None, _) => return Breakdown(Combine::RelayOrRoot(at), vec![Question::Reason(at)]),
        };
        let sort = self.sort(at, name);
        let explains = match usage.sort {
            Sort::Any => true,
            Sort::Unknown => sort == Sort::Unknown,
            // The part that is used may be another one, which was edited by hand.
            Sort::Known => sort == Sort::Known && usage.part.is_none_or(|part| part == name),
        };
        if !explains || !has(&change.changed, name) {
            return NOTHING;
        }
        let is_created = change.is_new && !change.is_replaced;
        if is_created || !declaration.sets(name) {
            return Breakdown(Combine::RelayOrRoot(at), vec![Question::Reason(at)]);
        }
        // A read has no old value, so its arguments only look changed.
        let combine = if change.is_read && sort == Sort::Known {
            Combine::RelayOnly(at)
        } else {
            Combine::RelayOrRoot(at)
        };
        // An argument that is null, or has computed parts, is unknown because the object is new.
        let reason =
            (sort == Sort::Unknown && !has(&change.forcing, name)).then_some(Question::Reason(at));
        let attribute = Question::Attribute(at, name, sort);
        match reason {
            Some(reason) if declaration.references(name).is_empty() => {
                Breakdown(combine, vec![reason])
            }
            _ => Breakdown(combine, vec![attribute]),
        }
    }

    /// `module.a[each.key].id` is listed as `module.a`, which leaves the output to be inferred.
    fn some_output(&self, scope: Scope, usage: Usage<'a>) -> Breakdown<'a> {
        let outputs = &self.graph.config(scope).outputs;
        let part = usage.part.filter(|part| outputs.contains_key(*part));
        let names = outputs
            .keys()
            .map(String::as_str)
            .filter(|&name| match part {
                Some(part) => name == part,
                None => usage.sort != Sort::Known || name == usage.target,
            });
        let outputs = names.map(|name| Referent::output(scope, Some(name)));
        any_one_of(
            outputs,
            Usage {
                part: None,
                ..usage
            },
        )
    }

    fn follow(
        &mut self,
        site: Site,
        references: impl IntoIterator<Item = &'a Reference>,
        usage: Usage<'a>,
    ) -> Vec<Question<'a>> {
        let resolved = self.graph.resolve(site, references);
        let key = resolved.own_key.or(usage.key);
        let usage = Usage { key, ..usage };
        // Once a key has selected an instance it is dropped, so that all who ask share one answer.
        let of_call = Usage { key: None, ..usage };
        let of_instance = Usage {
            is_loose: false,
            ..of_call
        };
        let selects = key.is_some() && !usage.is_loose;
        let questions = resolved
            .referents
            .into_iter()
            .filter_map(|(referent, path)| {
                let (referent, usage) = match referent {
                    Referent::Symbol(Symbol::EachValue(_)) => {
                        let element = usage.under(&path).under(&["[]"]);
                        (
                            referent,
                            Usage {
                                key: resolved.own_key,
                                ..element
                            },
                        )
                    }
                    Referent::Symbol(_) | Referent::Outputs(_) => (referent, usage.under(&path)),
                    Referent::Calls(scope, name, output) if selects => {
                        let inner = self.graph.enter(scope, name, key)?;
                        (Referent::output(inner, output), of_call)
                    }
                    Referent::Calls(..) => (referent, of_call),
                    Referent::Instances(scope, name, attribute) if selects => {
                        let at = self.graph.resources.get(scope, name, key)?;
                        (Referent::Instance(at, attribute), of_instance)
                    }
                    Referent::Instances(..) | Referent::Instance(..) => (referent, of_instance),
                };
                Some(Question::Value(referent, usage))
            });
        questions.collect()
    }
}
