//! The flags that say how a file is read, which every command with a file shares.

use std::path::{Path, PathBuf};

use bytesize::ByteSize;
use clap::Args;
use tfjson::process::{STDIN, read_stdin};
use tfjson::{Dialect, Document, Options, Result, SchemaSource};

use super::terminal;
use super::variables::Variables;

#[derive(Args)]
#[command(next_help_heading = "Reading")]
pub struct Reading {
    /// Follow this release's rules, such as terraform-1.9.8 or tofu-1.11.5 [default: the file's writer]
    #[arg(long = "as", value_name = "PRODUCT-VERSION")]
    dialect: Option<Dialect>,
    /// The output of `providers schema -json`; may be repeated
    #[arg(long, value_name = "FILE")]
    schemas: Vec<PathBuf>,
    /// Where else schemas may come from
    #[arg(
        long,
        value_name = "LIST",
        value_delimiter = ',',
        default_value = "plan,cache,bundle,plugin",
        hide_possible_values = true
    )]
    schema_sources: Vec<SchemaSource>,
    /// Start a provider even if the repository tracks its package, which a pull request could supply
    #[arg(long)]
    allow_tracked_plugins: bool,
    /// Fail unless every schema is that of the provider version in use
    #[arg(long)]
    exact: bool,
    /// Print values that no schema describes, masked by the file's own marks alone
    #[arg(long)]
    trust_marks: bool,
    /// When redacting, treat values with this name as secrets; a glob, and may be repeated
    #[arg(long, value_name = "NAME")]
    secret: Vec<String>,
    /// When redacting, don't take this name for a secret's; a glob, and may be repeated
    #[arg(long, value_name = "NAME")]
    not_secret: Vec<String>,
    /// The most that a file may hold or inflate to, such as 4GiB or 800M
    #[arg(long, value_name = "SIZE", default_value_t = ByteSize(Options::default().max_size))]
    max_size: ByteSize,
    #[command(flatten)]
    variables: Variables,
}

impl Reading {
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.dialect = self.dialect;
        options.schema_files = self.schemas.clone();
        options.schema_sources = self.schema_sources.clone();
        options.allow_tracked_plugins = self.allow_tracked_plugins;
        options.exact = self.exact;
        options.trust_marks = self.trust_marks;
        options.secret_names = self.secret.clone();
        options.plain_names = self.not_secret.clone();
        options.variables = self.variables.0.clone();
        options.max_size = self.max_size.as_u64();
        options.progress = terminal::progress;
        options.wants_state = true;
        options
    }

    pub fn open(&self, file: &Path) -> Result<Document> {
        open(file, &self.options())
    }
}

pub fn open(file: &Path, options: &Options) -> Result<Document> {
    if file != Path::new("-") {
        return Document::open(file, options);
    }
    Document::from_bytes(STDIN, read_stdin(options)?, options)
}
