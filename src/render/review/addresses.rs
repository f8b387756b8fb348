//! Many addresses in little space: `aws_subnet.private["a", "b"]`.

use std::collections::HashMap;

use crate::address::reference::steps;
use crate::text::visible;

/// Up to this many instances are each spelt out, so that they can be searched for and copied.
const MOST_WHOLE: usize = 6;

/// Joins the addresses that differ only in their last key and have the same remark, in the order of each one's first.
/// A block with many more than `most_keys` has the rest counted.
pub fn by_block<'a>(
    addresses: impl Iterator<Item = (&'a str, Option<String>)>,
    most_keys: usize,
) -> Vec<(String, Option<String>)> {
    let (mut blocks, mut indexes) = (Vec::<(_, Vec<&str>)>::new(), HashMap::new());
    for (address, remark) in addresses {
        let (around, key) = split_at_last_key(address);
        let index = *indexes
            .entry((around, remark.clone()))
            .or_insert(blocks.len());
        if index == blocks.len() {
            blocks.push(((around, remark), Vec::new()));
        }
        blocks[index].1.push(key);
    }
    let spell = |(((before, after), remark), keys): (_, Vec<&str>)| {
        let whole = |key: &&str| format!("{before}{key}{after}");
        let text = match keys.len() {
            ..=MOST_WHOLE => keys.iter().map(whole).collect::<Vec<_>>().join(", "),
            all if all / 2 > most_keys => {
                let (first, more) = (keys[..most_keys].join(", "), all - most_keys);
                whole(&&*format!("{first}, and {more} more"))
            }
            _ => whole(&&*keys.join(", ")),
        };
        (visible(&text).into(), remark)
    };
    blocks.into_iter().map(spell).collect()
}

/// The text on both sides of the key, and the key. It is empty if there is none.
fn split_at_last_key(address: &str) -> ((&str, &str), &str) {
    let mut end = address.len();
    for step in steps(address).into_iter().rev() {
        if step.starts_with('[') && step.ends_with(']') {
            let start = end - step.len() + 1;
            return (
                (&address[..start], &address[end - 1..]),
                &address[start..end - 1],
            );
        }
        end = end.saturating_sub(step.len() + usize::from(!step.starts_with('[')));
    }
    ((address, ""), "")
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_addresses_that_differ_in_the_last_key_are_joined() {
        let mut addresses: Vec<_> = (0..7).map(|key| format!("module.m[{key}].a.b")).collect();
        addresses
            .extend([r#"a.b["x.]"]"#, "c.d", r#"a.b["y"]"#, "module.m[1].a.c"].map(String::from));
        let joined = super::by_block(addresses.iter().map(|address| (&**address, None)), 6);
        let joined: Vec<_> = joined.iter().map(|(text, _)| &**text).collect();
        assert_eq!(
            joined,
            [
                "module.m[0, 1, 2, 3, 4, 5, 6].a.b",
                r#"a.b["x.]"], a.b["y"]"#,
                "c.d",
                "module.m[1].a.c"
            ]
        );
    }
}
