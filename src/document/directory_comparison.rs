//! Pairs the plans below two directories, and compares each pair.

use std::path::Path;

use super::{Document, Options};
use crate::analysis::edits::Pairs;
use crate::error::{Error, Result};
use crate::host::roots::{is_generic, stem};
use crate::host::terragrunt;
use crate::report::comparison::{ComparedSide, Comparison};
use crate::report::review::{ReviewOptions, Rules};

/// A plan, after its path below the directory.
type Found = (String, Document);

impl Document {
    /// Compares the plans that [`Self::search`] finds below two directories, paired by their paths.
    /// A plan that only one directory has is a difference.
    ///
    /// ```
    /// use tfjson::{Document, Options};
    ///
    /// let plans = "examples/golden/plans";
    /// let comparison = Document::compare_directories(plans, plans, &Options::default())?;
    /// assert!(comparison.is_same() && !comparison.plans().is_empty());
    /// # Ok::<(), tfjson::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Fails unless both are directories and each has a plan, and if a plan can't be read.
    pub fn compare_directories(
        a: impl AsRef<Path>,
        b: impl AsRef<Path>,
        options: &Options,
    ) -> Result<Comparison> {
        let roots = [a.as_ref(), b.as_ref()];
        if let Some(other) = roots.iter().find(|it| !it.is_dir()) {
            let message = "this is not a directory; give two directories or two files";
            return Err(Error::invalid(message).in_file(other.display()));
        }
        let (a, b) = (
            plans_below(roots[0], options)?,
            plans_below(roots[1], options)?,
        );
        let mut pairs = Pairs::none(a.len(), b.len());
        pairs.by_key(&a, &b, |(path, _)| Some(path.clone()));
        pairs.by_key(&a, &b, |(path, _)| Some(without_cache(path)));
        pairs.by_key(&a, &b, |(path, _)| {
            Some(without_format(&without_cache(path)))
        });
        let lone = |side, (path, plan): &Found| {
            let review = plan.plan_report(&ReviewOptions::default(), &Rules::default())?;
            Ok((path.clone(), Comparison::of_lone_plan(path, side, review)))
        };
        let compared = pairs.rows(&a, &b).into_iter().filter_map(|row| {
            Some(match row {
                (Some((_, a)), Some((path, b))) => a.compare(b).map(|it| (path.clone(), it)),
                (Some(only), None) => lone(ComparedSide::A, only),
                (None, only) => lone(ComparedSide::B, only?),
            })
        });
        Ok(Comparison::of_directories(compared.collect::<Result<_>>()?))
    }
}

fn plans_below(root: &Path, options: &Options) -> Result<Vec<Found>> {
    let prefix = root.strip_prefix(".").unwrap_or(root);
    let found = Document::search([root], options).map(|plan| {
        let plan = plan?;
        let name = Path::new(plan.name());
        let steps = name.strip_prefix(prefix).unwrap_or(name).iter();
        let path = Vec::from_iter(steps.map(|it| it.to_string_lossy())).join("/");
        Ok((path, plan))
    });
    found.collect()
}

/// Puts a Terragrunt unit's plan in the unit's folder, since the cache's names depend on the checkout.
fn without_cache(path: &str) -> String {
    match terragrunt::unit_above(Path::new(path)).zip(Path::new(path).file_name()) {
        Some((unit, name)) => unit.join(name).to_string_lossy().replace('\\', "/"),
        None => path.into(),
    }
}

/// The same for a saved plan and its JSON, such as `prod.tfplan` and `prod.json`, or `tfplan` and
/// `plan.json`.
fn without_format(path: &str) -> (String, Option<String>) {
    let (folder, _) = path.rsplit_once('/').unwrap_or_default();
    let stem = Some(stem(Path::new(path))).filter(|it| !is_generic(it));
    (folder.into(), stem)
}
