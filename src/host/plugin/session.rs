//! One plugin, from its package to its reply.

use std::path::Path;
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use bytes::Bytes;
use tokio::time::timeout;

use super::grpc::{Endpoint, Protocol};
use super::process::{Process, Scratch};
use super::settings::variable;
use super::{Origin, Plugin, Reply, failure, package};
use crate::error::{Error, Result};

const TIMEOUT: &str = "TFJSON_PLUGIN_TIMEOUT";
/// How long a plugin may take to stop when asked.
const GRACE: Duration = Duration::from_secs(1);

pub fn ask(plugin: &Plugin) -> Result<Reply> {
    let (provider, patience) = (&*plugin.provider, patience()?);
    let start = |scratch: Scratch, package: &Path| {
        let program = package::program(package, plugin.type_name())?;
        run(
            provider,
            scratch.start(&program, &plugin.directory)?,
            patience,
        )
    };
    match &plugin.origin {
        Origin::Running(endpoint) => {
            let answers = converse(endpoint, patience, false)?;
            Reply::decode(
                provider,
                endpoint.protocol,
                answers.ok_or_else(|| hung(patience))?,
            )
        }
        Origin::Suspect(reason) => Err(failure(format!(
            "not started: {reason}, so a pull request could have supplied the program. If you trust this checkout, pass --allow-tracked-plugins"
        ))),
        Origin::Override(package) => start(Scratch::new()?, package),
        Origin::Installed { packages, hashes } => {
            let scratch = Scratch::new()?;
            let package = package::verified(packages, hashes, scratch.path())?;
            start(scratch, &package)
        }
    }
}

fn patience() -> Result<Duration> {
    let Some(text) = variable(TIMEOUT) else {
        return Ok(Duration::from_secs(60));
    };
    let seconds = text.to_str().and_then(|text| text.parse().ok());
    seconds
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .filter(|patience| !patience.is_zero())
        .ok_or_else(|| failure(format!("{TIMEOUT} must be a positive number of seconds")))
}

fn hung(patience: Duration) -> Error {
    let seconds = patience.as_secs_f64();
    failure(format!(
        "no answer within {seconds} s; {TIMEOUT} sets the limit"
    ))
}

fn run(provider: &str, process: Process, patience: Duration) -> Result<Reply> {
    let error = match question(provider, &process, patience) {
        Ok(reply) => {
            process.wait(GRACE);
            return Ok(reply);
        }
        Err(error) => error,
    };
    let lines = process.last_words();
    if lines.is_empty() {
        return Err(error);
    }
    let tail = lines.join("\n    ");
    Err(failure(format!(
        "{error}\n  its standard error ends:\n    {tail}"
    )))
}

fn question(provider: &str, process: &Process, patience: Duration) -> Result<Reply> {
    let started = Instant::now();
    // A closed pipe or socket is only the symptom, if the process has gone.
    let crashed_or = |error| match process.wait(GRACE) {
        Some(status) => failure(format!("it crashed before it answered ({status})")),
        None => error,
    };
    let endpoint = match process.first_line(patience) {
        Ok(line) => Endpoint::from_handshake(&line)?,
        Err(RecvTimeoutError::Timeout) => return Err(hung(patience)),
        Err(RecvTimeoutError::Disconnected) => {
            return Err(crashed_or(failure("bad handshake: it printed nothing")));
        }
    };
    let left = patience.saturating_sub(started.elapsed());
    let answers = converse(&endpoint, left, true).map_err(crashed_or)?;
    Reply::decode(
        provider,
        endpoint.protocol,
        answers.ok_or_else(|| hung(patience))?,
    )
}

/// The replies about schemas and identities, or `None` if time ran out. A plugin of `ours` is then
/// asked to stop.
fn converse(endpoint: &Endpoint, patience: Duration, ours: bool) -> Result<Option<(Bytes, Bytes)>> {
    let (service, method) = match endpoint.protocol {
        Protocol::V5 => ("tfplugin5.Provider", "GetSchema"),
        Protocol::V6 => ("tfplugin6.Provider", "GetProviderSchema"),
    };
    let calls = async {
        let client = endpoint.connect().await?;
        if ours {
            // What a plugin prints after the handshake comes this way, and stalls it if left unread.
            tokio::spawn(client.clone().discard("plugin.GRPCStdio/StreamStdio"));
        }
        let schemas = client.call(&format!("{service}/{method}")).await?;
        let schemas = schemas.ok_or_else(|| failure("the plugin is not a provider"))?;
        let identities = format!("{service}/GetResourceIdentitySchemas");
        let identities = client.call(&identities).await?.unwrap_or_default();
        Ok::<_, Error>((client, (schemas, identities)))
    };
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    runtime.enable_all().build()?.block_on(async {
        let Ok(outcome) = timeout(patience, calls).await else {
            return Ok(None);
        };
        let (client, answers) = outcome?;
        if ours {
            // It hangs up instead of answering.
            _ = timeout(GRACE, client.call("plugin.GRPCController/Shutdown")).await;
        }
        Ok(Some(answers))
    })
}
