//! Generated JSON and YAML documents, through every output.
