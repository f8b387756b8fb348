//! As much of gRPC as a call with an empty request needs.

use bytes::Bytes;
use h2::client::SendRequest;
use http::{HeaderMap, Request};
use tokio::io::{AsyncRead, AsyncWrite};

use super::failure;
use crate::error::{Error, Result};

/// The engines' limit on a reply.
const REPLY_SIZE: u32 = 64 << 20;
/// A flag for compression, and the message's length.
const PREFIX: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    V5,
    V6,
}

/// Where a plugin listens.
#[derive(Clone, Debug)]
pub struct Endpoint {
    pub protocol: Protocol,
    socket: Socket,
}

#[derive(Clone, Debug)]
enum Socket {
    #[cfg(unix)]
    Unix(String),
    Tcp(String),
}

impl Endpoint {
    pub fn new(protocol: Protocol, network: &str, address: &str) -> Result<Self> {
        let socket = match network {
            #[cfg(unix)]
            "unix" => Socket::Unix(address.into()),
            "tcp" => Socket::Tcp(address.into()),
            _ => return Err(Error::invalid("the kind of network is not supported")),
        };
        Ok(Self { protocol, socket })
    }

    /// Reads the line that a plugin prints once it listens: `1|PROTOCOL|NETWORK|ADDRESS|grpc|`.
    pub fn from_handshake(line: &str) -> Result<Self> {
        let bad = |cause: &str| {
            let line: String = line.chars().take(200).collect();
            failure(format!("bad handshake {line:?}: {cause}"))
        };
        let parts: Vec<_> = line.split('|').collect();
        let ["1", version, network, address, ref rest @ ..] = *parts else {
            return Err(bad("this is not what a provider prints"));
        };
        let protocol = match (version, rest.first()) {
            ("5", Some(&"grpc")) => Protocol::V5,
            ("6", Some(&"grpc")) => Protocol::V6,
            _ => return Err(bad("only protocols 5 and 6, over gRPC, are supported")),
        };
        let is_local = |address: std::net::SocketAddr| address.ip().is_loopback();
        if network == "tcp" && !address.parse().is_ok_and(is_local) {
            return Err(bad("the address is not a loopback address"));
        }
        Self::new(protocol, network, address).map_err(|error| bad(&error.to_string()))
    }

    pub async fn connect(&self) -> Result<Client> {
        let refused = |to: &str, error| failure(format!("could not connect to {to}: {error}"));
        match &self.socket {
            #[cfg(unix)]
            Socket::Unix(path) => {
                let stream = tokio::net::UnixStream::connect(path).await;
                Client::over(stream.map_err(|error| refused(path, error))?).await
            }
            Socket::Tcp(address) => {
                let stream = tokio::net::TcpStream::connect(address).await;
                let stream = stream.map_err(|error| refused(address, error))?;
                stream.set_nodelay(true)?;
                Client::over(stream).await
            }
        }
    }
}

#[derive(Clone)]
pub struct Client(SendRequest<Bytes>);

fn broken(error: h2::Error) -> Error {
    failure(format!("the connection broke: {error}"))
}

impl Client {
    async fn over(stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static) -> Result<Self> {
        let handshake = h2::client::Builder::new()
            .initial_window_size(REPLY_SIZE)
            .initial_connection_window_size(REPLY_SIZE)
            .handshake(stream);
        let (requests, connection) = handshake.await.map_err(broken)?;
        tokio::spawn(connection);
        Ok(Self(requests))
    }

    /// The reply's message, or `None` if the plugin does not have this method.
    pub async fn call(&self, method: &str) -> Result<Option<Bytes>> {
        let (head, mut body) = self.send(method).await?.into_parts();
        let mut bytes = Vec::new();
        while let Some(chunk) = body.data().await {
            let chunk = chunk.map_err(broken)?;
            _ = body.flow_control().release_capacity(chunk.len());
            bytes.extend_from_slice(&chunk);
            if bytes.len() > REPLY_SIZE as usize + PREFIX {
                return Err(failure("its reply is larger than the limit of 64 MiB"));
            }
        }
        // A reply with no message has its status among the headers.
        let status = body.trailers().await.map_err(broken)?;
        let status = status.unwrap_or(head.headers);
        match header(&status, "grpc-status") {
            "0" => {}
            "12" => return Ok(None),
            code => {
                let message = header(&status, "grpc-message");
                return Err(failure(format!(
                    "it answered with gRPC status {code}: {message}"
                )));
            }
        }
        match bytes.split_first_chunk::<PREFIX>() {
            Some((&[0, length @ ..], rest))
                if u32::from_be_bytes(length) as usize == rest.len() =>
            {
                Ok(Some(Bytes::from(bytes).slice(PREFIX..)))
            }
            _ => Err(failure("its reply is malformed")),
        }
    }

    /// Reads a stream of replies and keeps none.
    pub async fn discard(self, method: &str) -> Result<()> {
        let mut body = self.send(method).await?.into_body();
        while let Some(Ok(chunk)) = body.data().await {
            _ = body.flow_control().release_capacity(chunk.len());
        }
        Ok(())
    }

    async fn send(&self, method: &str) -> Result<http::Response<h2::RecvStream>> {
        let request = Request::post(format!("http://localhost/{method}"))
            .header("content-type", "application/grpc")
            .header("te", "trailers")
            .body(())
            .expect("our methods' names are valid paths");
        let mut requests = self.0.clone().ready().await.map_err(broken)?;
        let (response, mut body) = requests.send_request(request, false).map_err(broken)?;
        // The plugin may have answered already; any real fault shows in the response.
        _ = body.send_data(Bytes::from_static(&[0; PREFIX]), true);
        response.await.map_err(broken)
    }
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> &'a str {
    let value = headers.get(name).and_then(|value| value.to_str().ok());
    value.unwrap_or("(none)")
}
