use std::io;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use hyper::body::Bytes;
use hyper::header::{
    CONNECTION, SEC_WEBSOCKET_ACCEPT, SEC_WEBSOCKET_KEY, SEC_WEBSOCKET_PROTOCOL, SEC_WEBSOCKET_VERSION, UPGRADE,
};
use hyper::upgrade::{self, Upgraded};
use hyper::{Method, StatusCode};
use hyper_util::rt::TokioIo;
use ring::digest::{SHA1_FOR_LEGACY_USE_ONLY, digest};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::time::timeout;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};
use uuid::Uuid;

use super::{Endpoint, Setback, rest};
use crate::WeirError;

pub(crate) const MESSAGE_BYTES_MAX: usize = 32 << 20;

const SUBPROTOCOL: &str = "golem.agent-invocation.v1";
const UPGRADING_MAX: Duration = Duration::from_secs(15);

/// From RFC 6455, section 1.3.
const KEY_SUFFIX: &str = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";

pub(crate) type Socket = WebSocketStream<Watched>;

/// Returns a session's socket, and a flag that is set whenever the server shows a sign of life.
pub(crate) async fn open_socket(endpoint: &Endpoint) -> Result<(Socket, Arc<AtomicBool>), Setback> {
    let key = BASE64_STANDARD.encode(Uuid::new_v4().as_bytes());
    let request = endpoint
        .request(Method::GET, "/v1/agents/invoke-agent-session")?
        .header(CONNECTION, "Upgrade")
        .header(UPGRADE, "websocket")
        .header(SEC_WEBSOCKET_VERSION, "13")
        .header(SEC_WEBSOCKET_KEY, &key)
        .header(SEC_WEBSOCKET_PROTOCOL, SUBPROTOCOL);
    let mut connection = endpoint.connect().await?;
    let response = timeout(UPGRADING_MAX, rest::send(&mut connection, request, Bytes::new()))
        .await
        .map_err(|_| Setback::passing("it did not answer"))??;
    if response.status() != StatusCode::SWITCHING_PROTOCOLS {
        return Err(rest::refusal(response.status(), &rest::read(response).await?));
    }
    let proof = BASE64_STANDARD.encode(digest(&SHA1_FOR_LEGACY_USE_ONLY, (key + KEY_SUFFIX).as_bytes()));
    let says = |name, expected: &str| response.headers().get(name).is_some_and(|value| value == expected);
    if !says(SEC_WEBSOCKET_ACCEPT, &proof) || !says(SEC_WEBSOCKET_PROTOCOL, SUBPROTOCOL) {
        return Err(Setback::Final(WeirError::protocol("it did not agree to the session protocol")));
    }
    let io = TokioIo::new(upgrade::on(response).await.map_err(Setback::passing)?);
    let alive = Arc::new(AtomicBool::new(false));
    let config =
        WebSocketConfig::default().max_message_size(Some(MESSAGE_BYTES_MAX)).max_frame_size(Some(MESSAGE_BYTES_MAX));
    let watched = Watched { io, alive: alive.clone(), was_blocked: false };
    Ok((WebSocketStream::from_raw_socket(watched, Role::Client, Some(config)).await, alive))
}

/// Sees life in bytes rather than in messages, since a pong may wait behind a large message on a slow line.
pub(crate) struct Watched {
    io: TokioIo<Upgraded>,
    alive: Arc<AtomicBool>,
    was_blocked: bool,
}

impl AsyncRead for Watched {
    fn poll_read(mut self: Pin<&mut Self>, cx: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        let read = Pin::new(&mut self.io).poll_read(cx, buffer);
        self.alive.fetch_or(read.is_ready(), Ordering::Relaxed);
        read
    }
}

impl AsyncWrite for Watched {
    /// The kernel takes bytes for a dead peer too, but only a live one makes room once its buffer is full.
    fn poll_write(mut self: Pin<&mut Self>, cx: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        let written = Pin::new(&mut self.io).poll_write(cx, bytes);
        self.alive.fetch_or(self.was_blocked && written.is_ready(), Ordering::Relaxed);
        self.was_blocked = written.is_pending();
        written
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.io).poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.io).poll_shutdown(cx)
    }
}
