//! The cases in `tests/fixtures/cases/`, each with the steps that must hold.
