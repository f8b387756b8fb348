//! An opened file. Whatever takes time runs without the GIL.

use std::path::PathBuf;
use std::sync::OnceLock;

use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use tfjson::{
    Change, GetOptions, JsonOptions, ListOptions, Mode, Options, Plan, Resource, ReviewOptions,
    State, TextOptions,
};

use crate::gate::Settings;
use crate::reports::{Comparison, Review, Snapshot};
use crate::values::Converter;
use crate::{Failure, Result};

/// Each is the clear model and the redacted one, and is made when it is first needed. Redaction takes
/// most of the time, and only values need it.
#[derive(Default)]
struct Models<'a> {
    plans: [OnceLock<tfjson::Result<Plan<'a>>>; 4],
    states: [OnceLock<tfjson::Result<Listed<'a>>>; 2],
}

self_cell::self_cell!(
    struct Opened {
        owner: tfjson::Document,
        #[not_covariant]
        dependent: Models,
    }
);

#[pyclass(frozen, module = "tfjson._native")]
pub struct Document(Opened);

/// The attributes of Python's `Options`.
#[derive(FromPyObject)]
struct Reading {
    schemas: Vec<PathBuf>,
    dialect: Option<String>,
    directory: PathBuf,
    exact: bool,
    trust_marks: bool,
    secret: Vec<String>,
    not_secret: Vec<String>,
    ignore: Vec<String>,
    allow_tracked_plugins: bool,
    settings: Option<Py<Settings>>,
}

impl Reading {
    fn options(self) -> Result<Options> {
        let mut options = Options::default();
        options.dialect = self.dialect.map(|name| name.parse()).transpose()?;
        (options.schema_files, options.directory) = (self.schemas, self.directory);
        (options.exact, options.trust_marks) = (self.exact, self.trust_marks);
        (options.secret_names, options.plain_names) = (self.secret, self.not_secret);
        options.ignore = self.ignore;
        options.allow_tracked_plugins = self.allow_tracked_plugins;
        Ok(match self.settings {
            Some(settings) => settings.get().0.added_to(options),
            None => options,
        })
    }
}

/// The globs, the actions, and what must be depended on.
type Selection = (Vec<String>, Vec<String>, Option<String>);

fn list_options((addresses, only, depends_on): Selection) -> tfjson::Result<ListOptions> {
    let mut options = ListOptions::default();
    (options.addresses, options.depends_on) = (addresses, depends_on);
    for word in only {
        options.only.push(word.parse()?);
    }
    Ok(options)
}

/// The address, the key of a deposed object, whether it is a data source, the type, the name and the provider.
type Names = (String, Option<String>, bool, String, String, String);
/// Those, the actions, the engine's reason and the address that it moves from.
type Heading = (Names, Vec<String>, Option<String>, Option<String>);
/// The name, the actions, the old value and the new.
type OutputChange<'py> = (String, Vec<String>, Object<'py>, Object<'py>);
/// A state with its resources, which it can't reach by their index.
type Listed<'a> = (State<'a>, Vec<Resource<'a>>);
type Moves = Vec<(String, String)>;
/// The instances' moves, the blocks, the warnings, the pairs in doubt, and the shifts.
type Advice = (
    Moves,
    Moves,
    Vec<String>,
    Vec<(String, String, String)>,
    Vec<(String, Vec<String>)>,
);
type Object<'py> = Bound<'py, PyAny>;

const CLEAR: usize = 0;
const REDACTED: usize = 1;
const INFERRED: usize = 2;
const INFERRED_AND_REDACTED: usize = 3;

impl<'a> Models<'a> {
    fn plan(&self, document: &'a tfjson::Document, form: usize) -> Result<&Plan<'a>> {
        let read = || match form {
            CLEAR => document.plan(),
            REDACTED => document.redacted_plan(),
            INFERRED => document.inferred_plan(),
            _ => document.redacted_inferred_plan(),
        };
        self.plans[form]
            .get_or_init(read)
            .as_ref()
            .map_err(|error| Failure(error.clone()))
    }

    fn state(&self, document: &'a tfjson::Document, form: usize) -> Result<&Listed<'a>> {
        let read = || {
            let state = if form == CLEAR {
                document.state()
            } else {
                document.redacted_state()
            }?;
            let resources = state.resources().collect::<tfjson::Result<_>>()?;
            Ok((state, resources))
        };
        self.states[form]
            .get_or_init(read)
            .as_ref()
            .map_err(|error| Failure(error.clone()))
    }

    fn plans(&self, py: Python, document: &'a tfjson::Document) -> Result<[&Plan<'a>; 2]> {
        py.detach(|| Ok([self.plan(document, CLEAR)?, self.plan(document, REDACTED)?]))
    }

    fn states(&self, py: Python, document: &'a tfjson::Document) -> Result<[&Listed<'a>; 2]> {
        py.detach(|| {
            Ok([
                self.state(document, CLEAR)?,
                self.state(document, REDACTED)?,
            ])
        })
    }
}

macro_rules! names {
    ($of:expr) => {
        (
            $of.address().into(),
            $of.deposed().map(Into::into),
            $of.mode() == Mode::Data,
            $of.type_name().into(),
            $of.name().into(),
            $of.provider().into(),
        )
    };
}

fn heading(change: tfjson::Result<Change>) -> Result<Heading> {
    let change = change?;
    let actions = change.delta().steps().into_iter().map(Into::into).collect();
    Ok((
        names!(change),
        actions,
        change.reason().map(Into::into),
        change.moved_from().map(Into::into),
    ))
}

impl Document {
    fn of(document: tfjson::Document) -> Self {
        Self(Opened::new(document, |_| Models::default()))
    }

    pub fn document(&self) -> &tfjson::Document {
        self.0.borrow_owner()
    }

    fn printed(
        py: Python,
        print: impl FnOnce(&mut Vec<u8>) -> tfjson::Result<()> + Send,
    ) -> Result<String> {
        py.detach(|| {
            let mut bytes = Vec::new();
            print(&mut bytes)?;
            Ok(String::from_utf8_lossy(&bytes).into())
        })
    }
}

#[pymethods]
impl Document {
    /// `source` is a path, or a file's contents.
    #[new]
    fn new(py: Python, source: &Bound<PyAny>, reading: Reading) -> PyResult<Self> {
        let options = reading.options()?;
        let document = if let Ok(bytes) = source.cast::<PyBytes>() {
            let bytes = bytes.as_bytes();
            py.detach(|| tfjson::Document::from_bytes("the given bytes", bytes.into(), &options))
        } else {
            let path: PathBuf = source.extract()?;
            py.detach(|| tfjson::Document::open(path, &options))
        };
        Ok(Self::of(document.map_err(Failure)?))
    }

    #[staticmethod]
    fn search(py: Python, paths: Vec<PathBuf>, reading: Reading) -> Result<Vec<Self>> {
        let options = reading.options()?;
        let plans = || {
            tfjson::Document::search(paths, &options)
                .map(|plan| Ok(Self::of(plan?)))
                .collect()
        };
        py.detach(plans)
    }

    #[staticmethod]
    fn compare_directories(
        py: Python,
        a: PathBuf,
        b: PathBuf,
        reading: Reading,
    ) -> Result<Comparison> {
        let options = reading.options()?;
        let comparison = py.detach(|| tfjson::Document::compare_directories(a, b, &options))?;
        Ok(Comparison(comparison))
    }

    fn name(&self) -> &str {
        self.document().name()
    }

    fn addresses(&self, py: Python, selection: Selection) -> Result<Vec<String>> {
        Ok(py.detach(|| self.document().list(&list_options(selection)?))?)
    }

    /// The path, whether it is only withheld, whether only the old value has it, and the deposed key.
    fn secrets(
        &self,
        py: Python,
        selection: Selection,
    ) -> Result<Vec<(String, bool, bool, String)>> {
        let secrets = py.detach(|| self.document().list_secrets(&list_options(selection)?))?;
        let fields = |it: tfjson::Secret| {
            (
                it.path,
                it.kind == tfjson::SecretKind::Withheld,
                it.before,
                it.deposed,
            )
        };
        Ok(secrets.into_iter().map(fields).collect())
    }

    fn get<'py>(
        &self,
        py: Python<'py>,
        path: &str,
        before: bool,
        deposed: Option<String>,
        show_sensitive: bool,
    ) -> PyResult<Object<'py>> {
        let mut options = GetOptions::default();
        (options.before, options.deposed, options.show_sensitive) =
            (before, deposed, show_sensitive);
        let value = py.detach(|| self.document().get(path, &options));
        Converter::new(py)?.plain(&value.map_err(Failure)?)
    }

    fn moves(&self, py: Python) -> Result<Advice> {
        let advice = py.detach(|| self.document().moves())?;
        let pairs =
            |moves: Vec<tfjson::Move>| moves.into_iter().map(|it| (it.from, it.to)).collect();
        let doubtful = (advice.doubtful.into_iter()).map(|it| (it.from, it.to, it.doubt));
        let shifts = (advice.shifts.into_iter()).map(|it| (it.summary, it.commands));
        Ok((
            pairs(advice.moves),
            pairs(advice.blocks),
            advice.warnings,
            doubtful.collect(),
            shifts.collect(),
        ))
    }

    fn is_plan(&self) -> bool {
        self.document().is_plan()
    }

    fn dialect(&self) -> String {
        self.document().dialect().to_string()
    }

    fn warnings(&self) -> Vec<String> {
        self.document().warnings()
    }

    fn has_changes(&self, py: Python) -> Result<bool> {
        Ok(py.detach(|| self.document().has_changes())?)
    }

    fn errored(&self, py: Python) -> Result<bool> {
        py.detach(|| {
            self.0
                .with_dependent(|document, models| Ok(models.plan(document, CLEAR)?.errored()))
        })
    }

    fn changes(&self, py: Python, is_drift: bool) -> Result<Vec<Heading>> {
        py.detach(|| {
            self.0
                .with_dependent(|document, models| match models.plan(document, CLEAR)? {
                    plan if is_drift => plan.drift().map(heading).collect(),
                    plan => plan.changes().map(heading).collect(),
                })
        })
    }

    /// The old value and the new.
    fn change_values<'py>(
        &self,
        py: Python<'py>,
        is_drift: bool,
        index: usize,
    ) -> PyResult<(Object<'py>, Object<'py>)> {
        self.0.with_dependent(|document, models| {
            let [clear, redacted] = models.plans(py, document)?.map(|plan| {
                let change = if is_drift {
                    plan.drift().nth(index)
                } else {
                    plan.changes().nth(index)
                };
                PyResult::Ok(
                    change
                        .ok_or_else(|| PyIndexError::new_err(index))?
                        .map_err(Failure)?,
                )
            });
            let (clear, redacted, converter) = (clear?, redacted?, Converter::new(py)?);
            Ok((
                converter.guarded(clear.before(), redacted.before())?,
                converter.guarded(clear.after(), redacted.after())?,
            ))
        })
    }

    fn inferred_after<'py>(&self, py: Python<'py>, index: usize) -> PyResult<Object<'py>> {
        self.0.with_dependent(|document, models| {
            let [clear, redacted] = [INFERRED, INFERRED_AND_REDACTED].map(|form| {
                let change = py
                    .detach(|| models.plan(document, form))?
                    .changes()
                    .nth(index);
                PyResult::Ok(
                    change
                        .ok_or_else(|| PyIndexError::new_err(index))?
                        .map_err(Failure)?,
                )
            });
            Converter::new(py)?.guarded(clear?.after(), redacted?.after())
        })
    }

    fn output_changes<'py>(&self, py: Python<'py>) -> PyResult<Vec<OutputChange<'py>>> {
        self.0.with_dependent(|document, models| {
            let ([clear, redacted], converter) = (models.plans(py, document)?, Converter::new(py)?);
            let outputs =
                clear
                    .outputs()
                    .zip(redacted.outputs())
                    .map(|((name, clear), (_, redacted))| {
                        let actions = clear.steps().into_iter().map(Into::into).collect();
                        Ok((
                            name.into(),
                            actions,
                            converter.guarded(clear.before(), redacted.before())?,
                            converter.guarded(clear.after(), redacted.after())?,
                        ))
                    });
            outputs.collect()
        })
    }

    fn variables<'py>(&self, py: Python<'py>) -> PyResult<Vec<(String, Object<'py>)>> {
        self.0.with_dependent(|document, models| {
            let [clear, redacted] = models.plans(py, document)?;
            let (pairs, converter) = (
                clear.variables().zip(redacted.variables()),
                Converter::new(py)?,
            );
            pairs
                .map(|((name, clear), (_, redacted))| {
                    Ok((name.into(), converter.guarded(clear, redacted)?))
                })
                .collect()
        })
    }

    fn resources(&self, py: Python) -> Result<Vec<Names>> {
        py.detach(|| {
            self.0.with_dependent(|document, models| {
                Ok(models
                    .state(document, CLEAR)?
                    .1
                    .iter()
                    .map(|resource| names!(resource))
                    .collect())
            })
        })
    }

    fn resource_values<'py>(&self, py: Python<'py>, index: usize) -> PyResult<Object<'py>> {
        self.0.with_dependent(|document, models| {
            let [clear, redacted] = models
                .states(py, document)?
                .map(|(_, resources)| resources.get(index));
            let (clear, redacted) = clear
                .zip(redacted)
                .ok_or_else(|| PyIndexError::new_err(index))?;
            Converter::new(py)?.guarded(clear.values(), redacted.values())
        })
    }

    fn outputs<'py>(&self, py: Python<'py>) -> PyResult<Vec<(String, Object<'py>)>> {
        self.0.with_dependent(|document, models| {
            let [(clear, _), (redacted, _)] = models.states(py, document)?;
            let (pairs, converter) = (clear.outputs().zip(redacted.outputs()), Converter::new(py)?);
            pairs
                .map(|((name, clear), (_, redacted))| {
                    Ok((
                        name.into(),
                        converter.guarded(clear.value(), redacted.value())?,
                    ))
                })
                .collect()
        })
    }

    fn json(
        &self,
        py: Python,
        redact: bool,
        stable: bool,
        extended: bool,
        infer: bool,
        pretty: bool,
    ) -> Result<String> {
        let mut variant = JsonOptions::default();
        (
            variant.redact,
            variant.stable,
            variant.extended,
            variant.pretty,
        ) = (redact, stable, extended, pretty);
        variant.infer = infer;
        Self::printed(py, |out| self.document().write_json(out, &variant))
    }

    fn text(&self, py: Python, redact: bool, color: bool) -> Result<String> {
        let mut variant = TextOptions::default();
        (variant.redact, variant.color) = (redact, color);
        Self::printed(py, |out| self.document().write_text(out, &variant))
    }

    fn review(
        &self,
        py: Python,
        summary: bool,
        addresses: Vec<String>,
        all_drift: bool,
    ) -> Result<Review> {
        let mut options = ReviewOptions::default();
        (options.summary, options.addresses) = (summary, addresses);
        options.all_drift = all_drift;
        Ok(Review(py.detach(|| self.document().review(&options))?))
    }

    fn snapshot(&self, py: Python, addresses: Vec<String>) -> Result<Snapshot> {
        let mut keep = tfjson::SnapshotOptions::default();
        keep.addresses = addresses;
        Ok(Snapshot(py.detach(|| self.document().snapshot(&keep))?))
    }

    fn compare(&self, py: Python, other: &Self) -> Result<Comparison> {
        Ok(Comparison(
            py.detach(|| self.document().compare(other.document()))?,
        ))
    }
}
