//! A provider plugin for tests. Its program is a shell script, which points the command at a gRPC
//! server on a thread of the test.

use std::os::unix::fs::PermissionsExt;

use base64::Engine;
use bytes::Bytes;
use sha2::{Digest, Sha256};

use crate::support::Sandbox;

/// A protobuf message, written field by field so that it shares no mistake with the decoder.
#[derive(Clone, Default)]
pub struct Message(Vec<u8>);

impl Message {
    pub fn number(mut self, tag: u64, value: u64) -> Self {
        prost::encoding::encode_varint(tag << 3, &mut self.0);
        prost::encoding::encode_varint(value, &mut self.0);
        self
    }

    pub fn with(mut self, tag: u64, bytes: impl AsRef<[u8]>) -> Self {
        prost::encoding::encode_varint(tag << 3 | 2, &mut self.0);
        prost::encoding::encode_varint(bytes.as_ref().len() as u64, &mut self.0);
        self.0.extend(bytes.as_ref());
        self
    }

    /// An entry of a map.
    pub fn entry(self, tag: u64, name: &str, value: Self) -> Self {
        self.with(tag, message().with(1, name).with(2, value))
    }
}

impl AsRef<[u8]> for Message {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

pub fn message() -> Message {
    Message::default()
}

/// An optional attribute. `ty` is JSON.
pub fn attribute(name: &str, ty: &str) -> Message {
    message().with(1, name).with(2, ty).number(5, 1)
}

pub fn schema(attributes: impl IntoIterator<Item = Message>) -> Message {
    let attributes = attributes.into_iter();
    message().with(2, attributes.fold(message(), |block, it| block.with(2, it)))
}

/// The reply of a provider with one resource type.
pub fn reply(type_name: &str, attributes: impl IntoIterator<Item = Message>) -> Message {
    let provider = message().with(1, schema([]));
    provider.entry(2, type_name, schema(attributes))
}

/// A server that lasts as long as the tests do.
pub struct FakePlugin {
    protocol: u8,
    pub address: String,
}

impl FakePlugin {
    pub fn serve(protocol: u8, schemas: Message, identities: Option<Message>) -> Self {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let address = listener.local_addr().unwrap().to_string();
        let method = ["GetSchema", "GetProviderSchema"][usize::from(protocol - 5)];
        let answer =
            move |path: &str| match path.strip_prefix(&format!("/tfplugin{protocol}.Provider/"))? {
                "GetResourceIdentitySchemas" => identities.clone(),
                called => (called == method).then(|| schemas.clone()),
            };
        let serving = async move {
            let listener = tokio::net::TcpListener::from_std(listener).unwrap();
            while let Ok((stream, _)) = listener.accept().await {
                let mut connection = h2::server::handshake(stream).await.unwrap();
                while let Some(Ok((request, response))) = connection.accept().await {
                    _ = respond(response, answer(request.uri().path()));
                }
            }
        };
        std::thread::spawn(|| {
            let mut runtime = tokio::runtime::Builder::new_current_thread();
            runtime.enable_all().build().unwrap().block_on(serving);
        });
        Self { protocol, address }
    }

    /// The script that leads to this server.
    pub fn script(&self) -> String {
        format!("echo '1|{}|tcp|{}|grpc|'", self.protocol, self.address)
    }
}

fn respond(
    mut response: h2::server::SendResponse<Bytes>,
    message: Option<Message>,
) -> Result<(), h2::Error> {
    let Some(Message(bytes)) = message else {
        let unimplemented = http::Response::builder().header("grpc-status", "12");
        return response
            .send_response(unimplemented.body(()).unwrap(), true)
            .map(drop);
    };
    let mut body = response.send_response(http::Response::new(()), false)?;
    let length = (bytes.len() as u32).to_be_bytes();
    body.send_data([&[0][..], &length, &bytes].concat().into(), false)?;
    let mut trailers = http::HeaderMap::new();
    trailers.insert("grpc-status", 0.into());
    body.send_trailers(trailers)
}

pub fn platform() -> String {
    let system = std::env::consts::OS.replace("macos", "darwin");
    let processor = std::env::consts::ARCH.replace("x86_64", "amd64");
    format!("{system}_{}", processor.replace("aarch64", "arm64"))
}

pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    let hash = Sha256::digest(bytes);
    hash.iter().map(|byte| format!("{byte:02x}")).collect()
}

impl Sandbox {
    /// Makes `directory` a package whose program runs `script`, and returns its `h1:` hash. The
    /// hash depends on the name and the script alone.
    pub fn package(&self, directory: &str, name: &str, script: &str) -> String {
        let file = format!("terraform-provider-{name}_v1");
        let text = format!("#!/bin/sh\nPATH=/usr/bin:/bin\necho {name} >>starts\n{script}\n");
        let path = format!("{directory}/{file}");
        self.write(&path, &text);
        std::fs::set_permissions(self.path(&path), PermissionsExt::from_mode(0o755)).unwrap();
        let hash = Sha256::digest(format!("{}  {file}\n", sha256(text)));
        format!(
            "h1:{}",
            base64::engine::general_purpose::STANDARD.encode(hash)
        )
    }

    /// Adds a provider to the lock file.
    pub fn lock(&self, provider: &str, version: &str, hashes: &[&str]) -> &Self {
        let file = ".terraform.lock.hcl";
        let before = std::fs::read_to_string(self.path(file)).unwrap_or_default();
        let body = format!("  version = {version:?}\n  hashes = {hashes:?}\n");
        self.write(
            file,
            format!("{before}provider {provider:?} {{\n{body}}}\n"),
        )
    }

    /// Installs and locks a provider, as `init` would.
    pub fn install(&self, provider: &str, version: &str, script: &str) -> &Self {
        let directory = format!(".terraform/providers/{provider}/{version}/{}", platform());
        let hash = self.package(&directory, provider.rsplit('/').next().unwrap(), script);
        self.lock(provider, version, &[&hash])
    }

    /// How often any plugin has been started.
    pub fn starts(&self) -> usize {
        std::fs::read_to_string(self.path("starts")).map_or(0, |text| text.lines().count())
    }
}
