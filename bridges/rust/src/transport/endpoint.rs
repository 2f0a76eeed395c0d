use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;
use std::{fmt, io};

use http_body_util::Full;
use hyper::body::Bytes;
use hyper::client::conn::http1::{self, SendRequest};
use hyper::header::{AUTHORIZATION, HOST, HeaderValue};
use hyper::http::request::Builder;
use hyper::rt::{Read, Write};
use hyper::{Method, Request};
use hyper_util::rt::TokioIo;
use tokio::net::TcpStream;
use tokio::runtime::{self, Handle};
use tokio::time::timeout;
use tokio_rustls::TlsConnector;
use tokio_rustls::rustls::pki_types::ServerName;
use tokio_rustls::rustls::{ClientConfig, RootCertStore, crypto};
use url::{Position, Url};

use super::Setback;
use crate::server::Token;
use crate::{WeirError, WeirServer, local};

const CONNECTING_MAX: Duration = Duration::from_secs(10);
const IDLE_CONNECTIONS_MAX: usize = 32;

pub(super) type Connection = SendRequest<Full<Bytes>>;

/// A server's API port, with the idle connections to it.
pub(crate) struct Endpoint {
    url: Url,
    token: Token,
    /// A connection only works while the runtime that opened it runs, so no other may use it.
    idle: Mutex<Vec<(runtime::Id, Connection)>>,
}

impl Endpoint {
    pub fn new(server: WeirServer) -> Result<Self, WeirError> {
        let (url, token) = server.resolve()?;
        let refuse = |problem| WeirError::refused("not-configured", problem);
        if !matches!(url.scheme(), "http" | "https") {
            return Err(refuse("the server's URL must start with http:// or https://"));
        }
        if !url.username().is_empty() || url.password().or(url.query()).or(url.fragment()).is_some() {
            return Err(refuse("the server's URL must have no user, query or fragment"));
        }
        if matches!(&token, Token::Given(text) if bearer(text).is_none()) {
            return Err(refuse("the token holds a control character, such as a line break"));
        }
        Ok(Self { url, token, idle: Mutex::default() })
    }

    pub(super) fn request(&self, method: Method, path: &str) -> Result<Builder, Setback> {
        let authorization = match &self.token {
            Token::Given(text) => bearer(text),
            Token::InFile(file) => bearer(&local::read_token(file).map_err(Setback::Passing)?),
        };
        Ok(Request::builder()
            .method(method)
            .uri(format!("{}{path}", self.url.path().trim_end_matches('/')))
            .header(HOST, &self.url[Position::BeforeHost..Position::AfterPort])
            .header(AUTHORIZATION, authorization.ok_or_else(|| Setback::passing("its token's file is damaged"))?))
    }

    pub(super) async fn connect(&self) -> Result<Connection, Setback> {
        timeout(CONNECTING_MAX, self.dial()).await.map_err(|_| Setback::passing("connecting timed out"))?
    }

    async fn dial(&self) -> Result<Connection, Setback> {
        let host = self.url.host_str().unwrap_or_default().trim_matches(['[', ']']);
        let port = self.url.port_or_known_default().unwrap_or_default();
        let tcp = TcpStream::connect((host, port)).await.map_err(Setback::passing)?;
        tcp.set_nodelay(true).map_err(Setback::passing)?;
        if self.url.scheme() == "http" {
            return speak_http(TokioIo::new(tcp)).await;
        }
        let refuse = |why: &dyn fmt::Display| {
            Setback::Final(WeirError::refused("tls-failed", format!("TLS to {self} failed: {why}")))
        };
        let name = ServerName::try_from(host.to_owned()).map_err(|why| refuse(&why))?;
        match tls().connect(name, tcp).await {
            Ok(stream) => speak_http(TokioIo::new(stream)).await,
            Err(why) if why.kind() == io::ErrorKind::InvalidData => Err(refuse(&why)),
            Err(why) => Err(Setback::passing(why)),
        }
    }

    pub(super) fn take_idle(&self) -> Option<Connection> {
        let here = Handle::current().id();
        let mut idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        idle.retain(|(_, connection)| !connection.is_closed());
        let index = idle.iter().rposition(|(runtime, _)| *runtime == here)?;
        Some(idle.remove(index).1)
    }

    pub(super) fn keep_idle(&self, connection: Connection) {
        let mut idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        if idle.len() < IDLE_CONNECTIONS_MAX {
            idle.push((Handle::current().id(), connection));
        }
    }

    /// When one connection has gone silent, the others may have too.
    pub(super) fn forget_idle(&self) {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner).clear();
    }
}

impl fmt::Display for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.url.fmt(f)
    }
}

fn bearer(token: &str) -> Option<HeaderValue> {
    let mut header = HeaderValue::try_from(format!("Bearer {token}")).ok()?;
    header.set_sensitive(true);
    Some(header)
}

async fn speak_http(io: impl Read + Write + Unpin + Send + 'static) -> Result<Connection, Setback> {
    // Boxed, so that hyper is compiled for one kind of stream.
    trait Io: Read + Write + Unpin + Send {}
    impl<T: Read + Write + Unpin + Send> Io for T {}
    let (connection, driver) = http1::handshake(Box::new(io) as Box<dyn Io>).await.map_err(Setback::passing)?;
    tokio::spawn(driver.with_upgrades());
    Ok(connection)
}

/// Trusts the system's roots, or those in `SSL_CERT_FILE` and `SSL_CERT_DIR`.
fn tls() -> &'static TlsConnector {
    static TLS: OnceLock<TlsConnector> = OnceLock::new();
    TLS.get_or_init(|| {
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
        // Named here, since a program that also enables aws-lc has no default provider.
        #[allow(deprecated, reason = "ring has no post-quantum key exchange, but builds far faster than aws-lc")]
        let config = ClientConfig::builder_with_provider(Arc::new(crypto::ring::default_provider()))
            .with_safe_default_protocol_versions()
            .expect("ring supports the default versions of TLS")
            .with_root_certificates(roots)
            .with_no_client_auth();
        Arc::new(config).into()
    })
}
