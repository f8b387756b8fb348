//! JSON Schemas of the documents, from the types that serialize them.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;

/// Draft 7 is the newest that `opa check --schema` reads.
pub fn of<T: JsonSchema>() -> String {
    let schema = SchemaSettings::draft07()
        .for_serialize()
        .into_generator()
        .into_root_schema_for::<T>();
    serde_json::to_string_pretty(&schema).expect("a schema is plain JSON") + "\n"
}
