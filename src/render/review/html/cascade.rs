//! Orders a plan's destroys and replacements as trees, each under the change that causes it.

use foldhash::HashMap;

use super::index::Indexed;
use crate::report::review::Facet;

/// Deeper rows are indented no further.
pub const DEEPEST: usize = 12;

pub struct Row<'r> {
    pub address: &'r str,
    /// Its place in the plan's resources. A cause that the report leaves out has none.
    pub resource: Option<usize>,
    pub depth: usize,
    /// The lines that join it to its cause, such as `│  └─ `.
    pub branch: String,
}

pub fn is_lost(facet: Facet) -> bool {
    matches!(facet, Facet::Destroy | Facet::Replace)
}

struct Branch<'r> {
    address: &'r str,
    resource: Option<usize>,
    parent: Option<usize>,
}

/// What is destroyed or replaced, and then any other change that causes one of those.
fn nodes<'r>(plan: &Indexed<'r>) -> Vec<Branch<'r>> {
    let (mut nodes, mut places, mut caused) = (Vec::new(), HashMap::default(), Vec::new());
    for (number, resource) in plan.resources.iter().enumerate() {
        let subject = resource.subject;
        if is_lost(resource.item.facet) {
            if subject.deposed.is_none() {
                places.insert(&*subject.address, nodes.len());
            }
            caused.push((nodes.len(), subject));
            nodes.push(Branch {
                address: &subject.address,
                resource: Some(number),
                parent: None,
            });
        }
    }
    for (mut child, subject) in caused {
        for address in subject.caused_by.iter().chain(&subject.root_cause) {
            let parent = *places.entry(address).or_insert_with(|| {
                nodes.push(Branch {
                    address,
                    resource: plan.find(address),
                    parent: None,
                });
                nodes.len() - 1
            });
            if parent != child {
                nodes[child].parent.get_or_insert(parent);
            }
            // A replacement names its own cause; any other link in the chain hangs from the root.
            let resource = nodes[parent].resource.map(|number| &plan.resources[number]);
            if resource.is_some_and(|resource| resource.subject.caused_by.is_some()) {
                break;
            }
            child = parent;
        }
    }
    nodes
}

pub fn rows<'r>(plan: &Indexed<'r>) -> Vec<Row<'r>> {
    let nodes = nodes(plan);
    let mut children = vec![Vec::new(); nodes.len()];
    for (place, node) in nodes.iter().enumerate() {
        if let Some(parent) = node.parent {
            children[parent].push(place);
        }
    }
    let (mut rows, mut is_listed) = (Vec::new(), vec![false; nodes.len()]);
    let roots = (0..nodes.len()).filter(|&place| nodes[place].parent.is_none());
    // The second pass finds what a circle of causes would otherwise hide.
    for root in roots.chain(0..nodes.len()) {
        // A stack of our own, since a chain can be as long as the plan.
        let mut stack = vec![(root, 0, String::new(), true)];
        while let Some((place, depth, trunk, is_last)) = stack.pop() {
            if std::mem::replace(&mut is_listed[place], true) {
                continue;
            }
            let (twig, below) = match (depth, is_last) {
                (0, _) => ("", ""),
                (DEEPEST.., _) => ("├─ ", ""),
                (_, true) => ("└─ ", "   "),
                (_, false) => ("├─ ", "│  "),
            };
            rows.push(Row {
                address: nodes[place].address,
                resource: nodes[place].resource,
                depth,
                branch: format!("{trunk}{twig}"),
            });
            for (from_end, &child) in children[place].iter().rev().enumerate() {
                stack.push((child, depth + 1, format!("{trunk}{below}"), from_end == 0));
            }
        }
    }
    rows
}
