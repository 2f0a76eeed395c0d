//! Requests without streams. Each is repeated as it is, with its idempotency key, until it has an answer.

use std::time::Duration;

use http_body_util::{BodyExt, Full};
use hyper::body::{Bytes, Incoming};
use hyper::header::CONTENT_TYPE;
use hyper::http::request::Builder;
use hyper::{Method, Response, StatusCode};
use tokio::time::{Instant, timeout};

use super::endpoint::Connection;
use super::{Backoff, Endpoint, Setback, Target};
use crate::codec::Json;
use crate::{ErrorKind, WeirError};

/// A silent connection may be a long method or a dead network. Asking again tells which.
const ASK_AGAIN: Duration = Duration::from_secs(60);

/// Longer than connecting may take, so a request that lasted so long had reached the server.
const REACHED: Duration = Duration::from_secs(15);

pub(crate) async fn post(target: &Target, path: &str, body: String) -> Result<Vec<u8>, WeirError> {
    let body = Bytes::from(body);
    let mut backoff = Backoff::new(target);
    loop {
        let begun = Instant::now();
        let (setback, may_be_running) = match exchange(&target.endpoint, path, body.clone()).await {
            Ok((StatusCode::OK, answer)) => return Ok(answer),
            // A proxy answers so to a method that takes longer than it likes.
            Ok((status, answer)) => (refusal(status, &answer), status == StatusCode::GATEWAY_TIMEOUT),
            Err(setback) => (setback, true),
        };
        if may_be_running && begun.elapsed() > REACHED {
            backoff.reset();
        }
        backoff.pause(setback).await?;
    }
}

async fn exchange(endpoint: &Endpoint, path: &str, body: Bytes) -> Result<(StatusCode, Vec<u8>), Setback> {
    let request = endpoint.request(Method::POST, path)?.header(CONTENT_TYPE, "application/json");
    let mut connection = match endpoint.take_idle() {
        Some(connection) => connection,
        None => endpoint.connect().await?,
    };
    let response = timeout(ASK_AGAIN, send(&mut connection, request, body)).await.map_err(|_| {
        endpoint.forget_idle();
        Setback::passing("it did not answer")
    })??;
    let answer = (response.status(), read(response).await?);
    endpoint.keep_idle(connection);
    Ok(answer)
}

pub(super) async fn send(
    connection: &mut Connection,
    request: Builder,
    body: Bytes,
) -> Result<Response<Incoming>, Setback> {
    let request = request.body(Full::new(body)).map_err(|why| {
        Setback::Final(WeirError::refused("not-configured", format!("the server's URL cannot be used: {why}")))
    })?;
    connection.ready().await.map_err(Setback::passing)?;
    connection.send_request(request).await.map_err(Setback::passing)
}

pub(super) async fn read(mut response: Response<Incoming>) -> Result<Vec<u8>, Setback> {
    let mut body = Vec::new();
    while let Some(frame) = timeout(ASK_AGAIN, response.frame()).await.map_err(Setback::passing)? {
        if let Some(data) = frame.map_err(Setback::passing)?.data_ref() {
            body.extend_from_slice(data);
        }
    }
    Ok(body)
}

/// Reads the server's error envelope. A proxy's answer has none.
pub(super) fn refusal(status: StatusCode, body: &[u8]) -> Setback {
    let envelope: Json = serde_json::from_slice(body).unwrap_or_default();
    let mut texts = Vec::new();
    let errors = envelope["errors"].as_array().into_iter().flatten();
    for text in [&envelope["error"], &envelope["workerError"]["cause"]].into_iter().chain(errors).flat_map(Json::as_str)
    {
        if !texts.iter().any(|known: &&str| known.contains(text)) {
            texts.push(text);
        }
    }
    let message = if texts.is_empty() { format!("the server answered {status}") } else { texts.join(": ") };
    let kind = if status.is_server_error() { ErrorKind::Failed } else { ErrorKind::Refused };
    let failure = WeirError::new(kind, envelope["code"].as_str().unwrap_or(status.as_str()), message);
    match status.as_u16() {
        408 | 429 | 502..=504 => Setback::passing(failure),
        _ => Setback::Final(failure),
    }
}
