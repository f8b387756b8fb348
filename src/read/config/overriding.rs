//! How a block in an override file changes the block of the same name.

use foldhash::HashSet;

use crate::hcl::{Block, Body, Diagnostic};

/// Blocks whose arguments are overridden one by one. Others are replaced whole.
const MERGED_BLOCKS: [&str; 2] = ["lifecycle", "_"];

pub(super) fn apply(base: &mut Body, mut changes: Body) -> Result<(), Diagnostic> {
    for name in MERGED_BLOCKS {
        for block in changes.take_blocks(name, 0)? {
            let mut merged = base.take_blocks(name, 0)?;
            match merged.first_mut() {
                Some(original) => replace(&mut original.body, block.body),
                None => merged.push(block),
            }
            base.blocks.append(&mut merged);
        }
    }
    replace(base, changes);
    Ok(())
}

/// An argument replaces its namesake, and any block of a type, dynamic or not, replaces all blocks
/// of that type. A JSON property may be either.
pub(crate) fn replace(base: &mut Body, mut changes: Body) {
    for body in [&mut *base, &mut changes] {
        if body
            .attribute("dynamic")
            .is_some_and(|property| property.is_json)
            && let Ok(mut dynamic) = body.clone().take_blocks("dynamic", 1)
        {
            body.take_attribute("dynamic");
            body.blocks.retain(|block| block.name != "dynamic");
            body.blocks.append(&mut dynamic);
        }
    }
    let arguments: HashSet<&str> = changes
        .attributes
        .iter()
        .map(|found| &*found.name)
        .collect();
    let mut types: HashSet<&str> = changes.blocks.iter().map(generated_type).collect();
    base.attributes.retain(|found| {
        !(arguments.contains(&*found.name) || found.is_json && types.contains(&*found.name))
    });
    let properties = changes.attributes.iter().filter(|found| found.is_json);
    let with_blocks =
        properties.filter(|found| found.as_blocks(0).is_ok_and(|blocks| !blocks.is_empty()));
    types.extend(with_blocks.map(|found| &*found.name));
    base.blocks
        .retain(|block| !types.contains(generated_type(block)));
    drop((arguments, types));
    base.append(changes);
}

fn generated_type(block: &Block) -> &str {
    if block.name == "dynamic" {
        block.label(0)
    } else {
        &block.name
    }
}
