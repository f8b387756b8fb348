//! JSON Schemas of the documents, from the types that serialize them.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;

use crate::model::Extension;

/// For a file that users write.
pub fn of_input<T: JsonSchema>() -> String {
    let schema = SchemaSettings::draft07()
        .into_generator()
        .into_root_schema_for::<T>();
    serde_json::to_string_pretty(&schema).expect("a schema is plain JSON") + "\n"
}

/// Draft 7 is the newest that `opa check --schema` reads.
pub fn of<T: JsonSchema>() -> String {
    let mut generator = SchemaSettings::draft07().for_serialize().into_generator();
    let extension = generator.subschema_for::<Extension>();
    let mut schema = generator.into_root_schema_for::<T>().to_value();
    schema["properties"][Extension::KEY] = extension.to_value();
    serde_json::to_string_pretty(&schema).expect("a schema is plain JSON") + "\n"
}
