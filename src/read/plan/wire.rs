//! The messages of a plan's `tfplan` entry.
//!
//! Fields that we never print are declared too, so that a difference in encoded length reveals a
//! field that we don't know. A number that releases use differently is kept as bytes.

use prost::Message;
use prost::bytes::Bytes;

#[derive(Message)]
pub struct Plan {
    #[prost(uint64, tag = "1")]
    pub format_version: u64,
    #[prost(message, repeated, tag = "2")]
    pub variables: Vec<Variable>,
    #[prost(message, repeated, tag = "3")]
    pub resource_changes: Vec<ResourceChange>,
    #[prost(message, repeated, tag = "4")]
    pub output_changes: Vec<OutputChange>,
    #[prost(string, repeated, tag = "5")]
    pub targets: Vec<String>,
    #[prost(string, repeated, tag = "6")]
    pub excludes: Vec<String>,
    #[prost(bytes = "bytes", optional, tag = "13")]
    pub backend: Option<Bytes>,
    #[prost(string, tag = "14")]
    pub engine_version: String,
    /// [`RelevantAttribute`]s, but provider hashes up to Terraform 1.0.
    #[prost(bytes = "bytes", repeated, tag = "15")]
    pub relevant_attributes: Vec<Bytes>,
    #[prost(string, repeated, tag = "16")]
    pub forced_replacements: Vec<String>,
    #[prost(int32, tag = "17")]
    pub mode: i32,
    #[prost(message, repeated, tag = "18")]
    pub resource_drift: Vec<ResourceChange>,
    /// [`CheckResults`], but [`ConditionResult`]s in Terraform 1.2.
    #[prost(bytes = "bytes", repeated, tag = "19")]
    pub checks: Vec<Bytes>,
    #[prost(bool, tag = "20")]
    pub errored: bool,
    #[prost(string, tag = "21")]
    pub timestamp: String,
    /// Terraform's function results, or OpenTofu's ephemeral variables.
    #[prost(bytes = "bytes", repeated, tag = "22")]
    pub apply_time_records: Vec<Bytes>,
    #[prost(bool, tag = "25")]
    pub applyable: bool,
    #[prost(bool, tag = "26")]
    pub complete: bool,
    #[prost(message, repeated, tag = "27")]
    pub deferred_changes: Vec<DeferredChange>,
    #[prost(string, repeated, tag = "28")]
    pub apply_time_variables: Vec<String>,
    #[prost(bytes = "bytes", optional, tag = "29")]
    pub state_store: Option<Bytes>,
    #[prost(message, repeated, tag = "30")]
    pub action_invocations: Vec<ActionInvocation>,
    #[prost(message, repeated, tag = "31")]
    pub deferred_action_invocations: Vec<DeferredInvocation>,
    #[prost(string, repeated, tag = "32")]
    pub action_targets: Vec<String>,
    #[prost(bytes = "bytes", tag = "500000000")]
    pub execution_graph: Bytes,
    #[prost(bool, tag = "500000001")]
    pub destroying: bool,
}

#[derive(Message)]
pub struct Backend {
    #[prost(string, tag = "3")]
    pub workspace: String,
}

#[derive(Message)]
pub struct Variable {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(message, optional, tag = "2")]
    pub value: Option<Encoded>,
}

#[derive(Message, PartialEq)]
pub struct Encoded {
    #[prost(bytes = "bytes", tag = "1")]
    pub msgpack: Bytes,
}

#[derive(Message, PartialEq)]
pub struct Path {
    #[prost(message, repeated, tag = "1")]
    pub steps: Vec<Step>,
}

#[derive(Message, PartialEq)]
pub struct Step {
    #[prost(string, optional, tag = "1")]
    pub name: Option<String>,
    #[prost(message, optional, tag = "2")]
    pub key: Option<Encoded>,
}

#[derive(Message)]
pub struct ResourceChange {
    // Up to Terraform 1.0, the address came in these six parts.
    #[prost(string, tag = "1")]
    pub module: String,
    #[prost(bool, tag = "2")]
    pub is_data: bool,
    #[prost(string, tag = "3")]
    pub type_name: String,
    #[prost(string, tag = "4")]
    pub name: String,
    #[prost(string, optional, tag = "5")]
    pub string_key: Option<String>,
    #[prost(int64, optional, tag = "6")]
    pub int_key: Option<i64>,

    #[prost(string, tag = "7")]
    pub deposed: String,
    #[prost(string, tag = "8")]
    pub provider: String,
    #[prost(message, required, tag = "9")]
    pub change: Change,
    #[prost(bytes = "bytes", tag = "10")]
    pub private: Bytes,
    #[prost(message, repeated, tag = "11")]
    pub replace_paths: Vec<Path>,
    #[prost(int32, tag = "12")]
    pub reason: i32,
    #[prost(string, tag = "13")]
    pub address: String,
    #[prost(string, tag = "14")]
    pub previous_address: String,
}

#[derive(Message)]
pub struct Change {
    #[prost(int32, tag = "1")]
    pub action: i32,
    #[prost(message, repeated, tag = "2")]
    pub values: Vec<Encoded>,
    #[prost(message, repeated, tag = "3")]
    pub before_sensitive: Vec<Path>,
    #[prost(message, repeated, tag = "4")]
    pub after_sensitive: Vec<Path>,
    /// A [`TerraformImporting`] or a [`TofuImporting`].
    #[prost(bytes = "bytes", optional, tag = "5")]
    pub importing: Option<Bytes>,
    #[prost(string, tag = "6")]
    pub generated_config: String,
    #[prost(message, optional, tag = "7")]
    pub before_identity: Option<Encoded>,
    #[prost(message, optional, tag = "8")]
    pub after_identity: Option<Encoded>,
}

#[derive(Message)]
pub struct TerraformImporting {
    #[prost(string, tag = "1")]
    pub id: String,
    #[prost(bool, tag = "2")]
    pub unknown: bool,
    #[prost(message, optional, tag = "3")]
    pub identity: Option<Encoded>,
}

#[derive(Message)]
pub struct TofuImporting {
    #[prost(string, tag = "1")]
    pub id: String,
    #[prost(message, optional, tag = "2")]
    pub identity: Option<Encoded>,
}

#[derive(Message)]
pub struct OutputChange {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(message, required, tag = "2")]
    pub change: Change,
    #[prost(bool, tag = "3")]
    pub sensitive: bool,
}

#[derive(Message)]
pub struct RelevantAttribute {
    #[prost(string, tag = "1")]
    pub resource: String,
    #[prost(message, required, tag = "2")]
    pub path: Path,
}

#[derive(Message)]
pub struct CheckResults {
    #[prost(int32, tag = "1")]
    pub kind: i32,
    #[prost(string, tag = "2")]
    pub address: String,
    #[prost(int32, tag = "3")]
    pub status: i32,
    #[prost(message, repeated, tag = "4")]
    pub objects: Vec<CheckedObject>,
}

#[derive(Message)]
pub struct CheckedObject {
    #[prost(string, tag = "1")]
    pub address: String,
    #[prost(int32, tag = "2")]
    pub status: i32,
    #[prost(string, repeated, tag = "3")]
    pub messages: Vec<String>,
}

#[derive(Message)]
pub struct ConditionResult {
    #[prost(string, tag = "1")]
    pub address: String,
    #[prost(string, tag = "2")]
    pub condition_address: String,
    #[prost(bool, tag = "3")]
    pub result: bool,
    #[prost(bool, tag = "4")]
    pub unknown: bool,
    #[prost(int32, tag = "5")]
    pub kind: i32,
    #[prost(string, tag = "6")]
    pub message: String,
}

#[derive(Message)]
pub struct Deferral {
    #[prost(int32, tag = "1")]
    pub reason: i32,
}

#[derive(Message)]
pub struct DeferredChange {
    #[prost(message, required, tag = "1")]
    pub deferral: Deferral,
    #[prost(message, required, tag = "2")]
    pub change: ResourceChange,
}

#[derive(Message)]
pub struct DeferredInvocation {
    #[prost(message, required, tag = "1")]
    pub deferral: Deferral,
    #[prost(message, required, tag = "2")]
    pub invocation: ActionInvocation,
}

#[derive(Message)]
pub struct ActionInvocation {
    #[prost(string, tag = "1")]
    pub address: String,
    #[prost(string, tag = "2")]
    pub provider: String,
    #[prost(message, optional, tag = "4")]
    pub config: Option<Encoded>,
    #[prost(message, repeated, tag = "5")]
    pub sensitive: Vec<Path>,
    #[prost(message, optional, tag = "6")]
    pub resource_trigger: Option<ResourceTrigger>,
    #[prost(message, optional, tag = "7")]
    pub invoke_trigger: Option<InvokeTrigger>,
}

#[derive(Message)]
pub struct ResourceTrigger {
    #[prost(string, tag = "1")]
    pub resource: String,
    #[prost(int32, tag = "2")]
    pub event: i32,
    #[prost(int64, tag = "3")]
    pub block_index: i64,
    #[prost(int64, tag = "4")]
    pub list_index: i64,
    #[prost(int32, tag = "5")]
    pub on_failure: i32,
}

#[derive(Message)]
pub struct InvokeTrigger {
    #[prost(string, tag = "1")]
    pub calling_resource: String,
}
