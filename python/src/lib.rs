//! The native half of the Python package. `python/tfjson/` gives it its classes and documentation.

mod document;
mod gate;
mod reports;
mod values;

use pyo3::prelude::*;
use tfjson::ErrorKind;

/// A library error on its way to Python.
struct Failure(tfjson::Error);

type Result<T> = std::result::Result<T, Failure>;

impl From<tfjson::Error> for Failure {
    fn from(error: tfjson::Error) -> Self {
        Self(error)
    }
}

impl From<Failure> for PyErr {
    fn from(Failure(error): Failure) -> Self {
        let kind = match error.kind() {
            ErrorKind::Io => "io",
            ErrorKind::Unsupported => "unsupported",
            ErrorKind::Limit => "limit",
            ErrorKind::Schema => "schema",
            _ => "invalid",
        };
        Python::attach(|py| {
            let made = py
                .import("tfjson.errors")
                .and_then(|module| module.call_method1("Error", (error.to_string(), kind)));
            made.map_or_else(|other| other, Self::from_value)
        })
    }
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<document::Document>()?;
    module.add_class::<gate::Gate>()?;
    module.add_class::<gate::Settings>()?;
    module.add_class::<gate::Verdict>()?;
    module.add_class::<reports::Review>()?;
    module.add_class::<reports::Snapshot>()?;
    module.add_class::<reports::Comparison>()
}
