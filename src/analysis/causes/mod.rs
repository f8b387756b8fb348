//! Traces each replacement through the configuration's references to the change that starts it.
//!
//! References say what an expression mentions, not which part of it is used. Where that leaves
//! several possible roots, none is named.

mod question;
mod rules;
#[cfg(test)]
mod tests;

use foldhash::HashMap;
use question::{Breakdown, Combine, Question};
use rules::Rules;

use super::graph::Graph;
use crate::model::{Configuration, Extension};

/// What the tracing needs to know of one change. Attributes are top-level names.
#[derive(Clone, Debug, Default)]
pub struct Changed<'a> {
    pub address: &'a str,
    /// Created or replaced.
    pub is_new: bool,
    pub is_replaced: bool,
    /// A data source that is read during apply.
    pub is_read: bool,
    /// Replaced because of `replace_triggered_by`.
    pub by_trigger: bool,
    /// The attributes that force replacement.
    pub forcing: Vec<String>,
    /// The attributes that differ or become unknown.
    pub changed: Vec<String>,
    /// Those of `changed` with an unknown part.
    pub unknown: Vec<String>,
}

/// Indexes into the changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cause {
    /// Where the cascade starts.
    pub root: usize,
    /// The immediate predecessor, or the root if it could be one of several.
    pub through: usize,
}

/// The cause of each change that is a replacement and follows from another.
///
/// The extension has locals, dynamic blocks and triggers, which a plan's JSON lacks.
pub fn trace(
    configuration: &Configuration,
    extension: Option<&Extension>,
    changes: &[Changed],
) -> Vec<Option<Cause>> {
    if !changes.iter().any(|change| change.is_replaced) {
        return vec![None; changes.len()];
    }
    // A deposed object has the address of the current one, which is the one that is referred to.
    let mut order: Vec<_> = (0..changes.len()).collect();
    order.sort_by_key(|&at| (!changes[at].is_new, changes[at].unknown.is_empty()));
    let instances = order.into_iter().map(|at| (at, changes[at].address));
    let graph = Graph::new(configuration, extension, instances);
    let mut rules = Rules { graph, changes };
    let mut answers = HashMap::default();
    let causes = changes.iter().enumerate().map(|(at, change)| {
        if !change.is_replaced {
            return None;
        }
        match solve(&mut rules, &mut answers, Question::Reason(at)) {
            Answer::Found(cause) if cause.root != at && cause.through != at => Some(cause),
            _ => None,
        }
    });
    causes.collect()
}

#[derive(Clone, Copy)]
enum Answer {
    Nothing,
    /// Something changes, but there is no telling what.
    Unclear,
    Found(Cause),
}

/// A question whose inputs are being answered.
struct Frame<'a> {
    question: Question<'a>,
    combine: Combine,
    inputs: std::vec::IntoIter<Question<'a>>,
    answer: Answer,
}

impl Frame<'_> {
    fn take(&mut self, input: Answer) {
        self.answer = match (self.combine, self.answer, input) {
            (_, answer, Answer::Nothing) | (_, Answer::Nothing, answer) => answer,
            (Combine::SameRoot, Answer::Found(one), Answer::Found(other)) if one == other => input,
            (Combine::SameRoot, Answer::Found(one), Answer::Found(other))
                if one.root == other.root =>
            {
                Answer::Found(Cause {
                    through: one.root,
                    ..one
                })
            }
            (Combine::SameRoot, ..) => Answer::Unclear,
            _ => input,
        };
    }

    fn next_is_needed(&self) -> bool {
        match self.answer {
            Answer::Nothing => true,
            Answer::Unclear => self.combine == Combine::FirstFound,
            Answer::Found(_) => self.combine == Combine::SameRoot,
        }
    }

    fn finish(&self) -> Answer {
        match (self.combine, self.answer) {
            (Combine::RelayOrRoot(through) | Combine::RelayOnly(through), Answer::Found(cause)) => {
                Answer::Found(Cause { through, ..cause })
            }
            (Combine::RelayOrRoot(at), _) => Answer::Found(Cause {
                root: at,
                through: at,
            }),
            (_, answer) => answer,
        }
    }
}

/// Depth first, on a stack of its own since a chain can be as long as the plan.
fn solve<'a>(
    rules: &mut Rules<'a>,
    answers: &mut HashMap<Question<'a>, Answer>,
    start: Question<'a>,
) -> Answer {
    let mut stack: Vec<Frame> = Vec::new();
    let mut next = Some(start);
    loop {
        let answer = if let Some(question) = next {
            let known = answers.get(&question).copied();
            if known.is_none() {
                // A cycle that comes back here finds nothing.
                answers.insert(question, Answer::Nothing);
                let Breakdown(combine, inputs) = rules.break_down(question);
                stack.push(Frame {
                    question,
                    combine,
                    inputs: inputs.into_iter(),
                    answer: Answer::Nothing,
                });
            }
            known
        } else {
            stack.pop().map(|frame| {
                answers.insert(frame.question, frame.finish());
                frame.finish()
            })
        };
        let answer = answer.unwrap_or(Answer::Nothing);
        let Some(frame) = stack.last_mut() else {
            return answer;
        };
        frame.take(answer);
        next = frame.inputs.next().filter(|_| frame.next_is_needed());
    }
}
