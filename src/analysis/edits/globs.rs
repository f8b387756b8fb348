//! The user's globs over addresses and `address.path`.

use aho_corasick::AhoCorasick;
use foldhash::HashMap;
use wildmatch::WildMatch;

use super::{EditPath, Element, Label, Segment, spelling};
use crate::address::reference::{steps, without_keys};
use crate::embedded::Encoding;

/// An attribute that a provider fills in, and the one that it copies there beside its defaults.
pub const PROVIDER_COPIES: [(&str, &str); 3] = [
    ("tags_all", "tags"),
    ("effective_labels", "labels"),
    ("terraform_labels", "labels"),
];

/// Up to this many globs, trying each is faster than building an index.
const FEW: usize = 4;

/// Globs in which one that matches an address or a path also covers all that is below it.
#[derive(Default)]
pub struct Globs {
    /// Each glob as it is, before `.name`, and before `[key]`.
    forms: Vec<Vec<WildMatch>>,
    /// Finds pieces of the globs' literal text. A glob is tried only on a text that has its piece.
    pieces: Option<AhoCorasick>,
    globs_by_piece: Vec<Vec<usize>>,
    /// The globs that are tried on every text, such as `*`.
    unindexed: Vec<usize>,
}

impl Globs {
    pub fn new<'g>(globs: impl IntoIterator<Item = &'g String>) -> Self {
        let globs = Vec::from_iter(globs);
        let forms = |glob: &&String| {
            let mut globs = vec![glob.to_string(), replace_encodings(glob, "")];
            globs.dedup();
            let forms =
                |glob| ["", ".*", "[*"].map(|below| WildMatch::new(&format!("{glob}{below}")));
            globs.iter().flat_map(forms).collect()
        };
        let mut all = Self {
            forms: globs.iter().map(forms).collect(),
            unindexed: (0..globs.len()).collect(),
            ..Self::default()
        };
        if globs.len() > FEW {
            all.index(&Vec::from_iter(
                globs.iter().map(|glob| replace_encodings(glob, "*")),
            ));
        }
        all
    }

    /// Files each glob under the piece that the fewest others have: of `module.m7.*.tags.Name`,
    /// most likely `module.m7.`.
    fn index(&mut self, globs: &[String]) {
        fn pieces(glob: &str) -> impl Iterator<Item = &str> {
            glob.split(['*', '?']).filter(|piece| !piece.is_empty())
        }
        let mut uses = HashMap::<&str, usize>::default();
        for piece in globs.iter().flat_map(|glob| pieces(glob)) {
            *uses.entry(piece).or_default() += 1;
        }
        let mut filed = HashMap::<&str, Vec<usize>>::default();
        for (index, glob) in globs.iter().enumerate() {
            let rarest =
                pieces(glob).min_by_key(|piece| (uses[piece], std::cmp::Reverse(piece.len())));
            filed
                .entry(rarest.unwrap_or_default())
                .or_default()
                .push(index);
        }
        let unindexed = filed.remove("").unwrap_or_default();
        let (pieces, globs_by_piece): (Vec<_>, _) = filed.into_iter().unzip();
        if let Ok(pieces) = AhoCorasick::new(pieces) {
            (self.pieces, self.globs_by_piece, self.unindexed) =
                (Some(pieces), globs_by_piece, unindexed);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.forms.is_empty()
    }

    /// The globs that cover a text, in any order and perhaps more than once.
    fn covering(&self, text: &str) -> impl Iterator<Item = usize> {
        let found = self
            .pieces
            .iter()
            .flat_map(move |pieces| pieces.find_overlapping_iter(text));
        let candidates = found.flat_map(|piece| &self.globs_by_piece[piece.pattern()]);
        let candidates = candidates.chain(&self.unindexed).copied();
        candidates.filter(move |&index| self.forms[index].iter().any(|form| form.matches(text)))
    }

    pub fn cover(&self, text: &str) -> bool {
        let covers = |text: &str| self.covering(text).next().is_some();
        covers(text) || !self.is_empty() && without_module_keys(text).iter().any(|it| covers(it))
    }

    /// The indexes of the globs that cover a text, ascending.
    pub fn matching(&self, text: &str) -> impl Iterator<Item = usize> + use<> {
        let mut found = Vec::from_iter(self.covering(text));
        for text in if self.is_empty() {
            Vec::new()
        } else {
            without_module_keys(text)
        } {
            found.extend(self.covering(&text));
        }
        found.sort_unstable();
        found.dedup();
        found.into_iter()
    }

    /// Whether they cover a place in an instance, or in all of its block's instances. A glob may
    /// name elements by index or by label, and what covers `tags` covers `tags_all` too.
    pub fn cover_edit(&self, address: &str, path: &EditPath) -> bool {
        if self.is_empty() {
            return false;
        }
        let copy = PROVIDER_COPIES
            .into_iter()
            .find(|(copy, _)| path.attribute() == Some(copy));
        spellings(path).iter().any(|spelt| {
            self.cover_spelt(address, spelt)
                || copy.is_some_and(|(copy, original)| {
                    self.cover_spelt(address, &spelt.replacen(copy, original, 1))
                })
        })
    }

    fn cover_spelt(&self, address: &str, path: &str) -> bool {
        let dot = if path.is_empty() || path.starts_with('[') {
            ""
        } else {
            "."
        };
        self.cover(&format!("{address}{dot}{path}"))
            || address.contains('[') && self.cover(&format!("{}{dot}{path}", without_keys(address)))
    }
}

/// The text with some of its modules' keys left out, since a glob that names a module covers its instances.
fn without_module_keys(text: &str) -> Vec<String> {
    /// Past this many keys, a glob must give all of the further ones or none.
    const APART: usize = 3;
    if !text.starts_with("module.") || !text.contains('[') {
        return Vec::new();
    }
    let (steps, mut keys, mut step, mut offset) = (steps(text), Vec::new(), 0, 0);
    while let ["module", name, rest @ ..] = &steps[step..] {
        offset += "module.".len() + name.len();
        step += 2;
        if let Some(key) = rest.first().filter(|it| it.starts_with('[')) {
            keys.push(offset..offset + key.len());
            (step, offset) = (step + 1, offset + key.len());
        }
        offset += 1;
    }
    let without = |chosen: usize| {
        let (mut out, mut copied) = (String::new(), 0);
        for (_, key) in keys
            .iter()
            .enumerate()
            .filter(|(at, _)| chosen >> (*at).min(APART) & 1 == 1)
        {
            out += text.get(copied..key.start)?;
            copied = key.end;
        }
        Some(out + text.get(copied..)?)
    };
    (1..1 << keys.len().min(APART + 1))
        .filter_map(without)
        .collect()
}

/// A glob may say where it enters a string, as a snapshot's `policy(json).Version` does, or not.
fn replace_encodings(glob: &str, with: &str) -> String {
    let encodings = Encoding::ALL.into_iter().filter(|_| glob.contains('('));
    encodings.fold(glob.into(), |glob, encoding| {
        glob.replace(&format!("({})", spelling::encoding(encoding)), with)
    })
}

/// The ways in which the commands print one path, where `spec` is the only block of its type:
/// `spec.rule[1:web]`, `spec[0].rule[1]`, `spec.rule[web]` and `spec[0].rule[web]`.
fn spellings(path: &EditPath) -> Vec<String> {
    let keeps_label: [fn(&Label) -> bool; 3] = [|_| false, |_| true, |label| *label != Label::Only];
    let mut spellings = vec![spelling::spell(path, false)];
    let is_labelled =
        |segment: &Segment| matches!(segment, Segment::Element(Element { label: Some(_), .. }));
    if path.0.iter().any(is_labelled) {
        for keeps in keeps_label {
            let mut path = path.clone();
            for segment in &mut path.0 {
                if let Segment::Element(element) = segment {
                    element.label.take_if(|label| !keeps(label));
                    element.is_positional = false;
                }
            }
            spellings.push(spelling::spell(&path, false));
        }
        spellings.sort();
        spellings.dedup();
    }
    spellings
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn the_index_finds_what_each_glob_finds_alone(
            globs in prop::collection::vec("[aé.*?\\[]{0,4}", 0..20),
            text in "[aé.\\[]{0,6}",
        ) {
            let alone = (0..globs.len()).filter(|&at| Globs::new([&globs[at]]).cover(&text));
            prop_assert_eq!(Vec::from_iter(Globs::new(&globs).matching(&text)), Vec::from_iter(alone));
        }
    }

    #[test]
    fn a_module_covers_its_instances() {
        let covers =
            |glob: &str| Globs::new([&glob.into()]).cover(r#"module.a["x.y"].module.b[0].t.n[1]"#);
        for glob in [
            "module.a.*",
            "module.a.module.b.t.n",
            "module.a.module.b[0].t.n[1]",
            r#"module.a["x.y"].module.b.t"#,
            "*.b.t.n",
        ] {
            assert!(covers(glob), "{glob}");
        }
        for glob in [
            "module.b.*",
            "module.a.module.b[1].*",
            r#"module.a["x"].*"#,
            "module.a.t.n",
        ] {
            assert!(!covers(glob), "{glob}");
        }
    }

    #[test]
    fn globs_that_share_their_longest_piece_are_filed_apart() {
        let globs = (0..100).flat_map(|n| {
            [
                format!("m{n}.*.tags.LastRelease"),
                format!("module.network.*.K{n}"),
            ]
        });
        let globs = Globs::new(&Vec::from_iter(globs));
        assert!(globs.unindexed.is_empty() && globs.globs_by_piece.len() == 200);
    }
}
