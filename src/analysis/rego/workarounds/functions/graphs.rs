//! Functions on graphs.

use std::collections::BTreeSet;

use regorus::Value;

use super::printing::deeper;
use super::{Function, Invalid, Outcome, array, check_count, elements, set};

pub const FUNCTIONS: &[Function] = &[("graph.reachable_paths", 2, reachable_paths)];

fn reachable_paths(arguments: &[Value]) -> Outcome {
    let graph = &arguments[0];
    graph.as_object().map_err(|_| Invalid)?;
    let mut paths = Vec::new();
    for start in elements(&arguments[1])? {
        let neighbours = elements(&graph[start]).unwrap_or_default();
        if neighbours.is_empty() && graph[start] != Value::Undefined {
            paths.push(array([start.clone()]));
        }
        for next in neighbours {
            follow(
                graph,
                next,
                &mut vec![start],
                &mut BTreeSet::from([start]),
                &mut paths,
            )?;
        }
    }
    Ok(set(paths))
}

/// As in OPA, a path ends before a node that an earlier branch went through, and is repeated
/// for each such neighbour.
fn follow<'a>(
    graph: &'a Value,
    node: &'a Value,
    path: &mut Vec<&'a Value>,
    reached: &mut BTreeSet<&'a Value>,
    paths: &mut Vec<Value>,
) -> Outcome<()> {
    let length = path.len();
    deeper(length)?;
    check_count(paths.len() as u128)?;
    if graph[node] != Value::Undefined {
        path.push(node);
    }
    let neighbours = elements(&graph[node]).unwrap_or_default();
    if neighbours.is_empty() {
        paths.push(array(path.iter().copied().cloned()));
    }
    let mut repeats = 0;
    for next in neighbours {
        if reached.contains(next) {
            repeats += 1;
            paths.push(array(path.repeat(repeats).into_iter().cloned()));
        } else {
            reached.insert(node);
            follow(graph, next, path, reached, paths)?;
        }
    }
    path.truncate(length);
    Ok(())
}
