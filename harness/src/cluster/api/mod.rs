//! The API server, as JSON. Typed objects would fit only recent versions.

mod config;

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use bytes::Bytes;
use http::{Method, Request, Response, StatusCode, header};
use kube::client::Body;
use kube::config::Kubeconfig;
use serde_json::Value as Json;

pub use self::config::is_loopback;
use crate::host::proxy::Proxy;
use crate::model::Version;

/// For one request. A server that takes longer is in trouble.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// By this the audit log tells kubelore's own writes from those of a person with the same kubeconfig.
pub const USER_AGENT: &str = "kubelore";

/// Of a request that a busy server asks to have again; as many as kubectl's.
const REPEATS: usize = 10;

#[derive(Clone)]
pub struct Api {
    pub client: kube::Client,
    breaks: Arc<AtomicU64>,
    /// The server is to be upgraded, so a break is no accident.
    pub expects_restarts: bool,
}

/// The server's "no", which says itself what is missing or forbidden.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
struct Refusal {
    code: u16,
    message: String,
}

/// The HTTP status with which the server refused, if that is what `error` is.
pub fn refusal(error: &anyhow::Error) -> Option<u16> {
    error.downcast_ref::<Refusal>().map(|refusal| refusal.code)
}

/// rustls refuses to work until a provider is chosen. One that the host program chose is as good.
#[expect(deprecated, reason = "ring needs no C++ or CMake to build, and is what kube uses")]
pub fn choose_crypto() {
    rustls::crypto::ring::default_provider().install_default().ok();
}

fn asked_pause(answer: &Response<Body>) -> Option<Duration> {
    let is_busy = answer.status() == StatusCode::TOO_MANY_REQUESTS || answer.status().is_server_error();
    let seconds: u64 = answer.headers().get(header::RETRY_AFTER)?.to_str().ok()?.parse().ok()?;
    is_busy.then(|| Duration::from_secs(seconds))
}

impl Api {
    pub async fn connect(kubeconfig: &Path) -> Result<Self> {
        choose_crypto();
        Ok(Self::new(config::config(Kubeconfig::read_from(kubeconfig)?, &Proxy::of_host())?.try_into()?))
    }

    fn new(client: kube::Client) -> Self {
        Self { client, breaks: Arc::default(), expects_restarts: false }
    }

    /// The same server, with a count of `breaks` of its own.
    pub fn apart(&self) -> Self {
        Self { breaks: Arc::default(), ..self.clone() }
    }

    /// How often the server could not be reached so far.
    pub fn breaks(&self) -> u64 {
        self.breaks.load(Ordering::Relaxed)
    }

    pub async fn text(&self, path: &str) -> Result<String> {
        self.send(Request::get(path).body(Vec::new())?).await
    }

    /// In the first of these media types that the server has.
    pub async fn text_as(&self, path: &str, types: &str) -> Result<String> {
        self.send(Request::get(path).header("accept", types).body(Vec::new())?).await
    }

    pub async fn get(&self, path: &str) -> Result<Json> {
        Ok(serde_json::from_str(&self.text(path).await?)?)
    }

    /// A list whose items have only their metadata, if the server can leave the rest out.
    pub async fn list_metadata(&self, path: &str) -> Result<Json> {
        let types = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json";
        Ok(serde_json::from_str(&self.text_as(path, types).await?)?)
    }

    /// Of a file that is served, and is not empty. Returns too the length of all of it.
    pub async fn part(&self, path: &str, range: Range<u64>) -> Result<(Bytes, u64)> {
        let request =
            Request::get(path).header(header::RANGE, format!("bytes={}-{}", range.start, range.end - 1));
        let answer: Response<Bytes> = self.exchange(request.body(Vec::new())?).await?;
        let told =
            answer.headers().get(header::CONTENT_RANGE).context("it is not served in parts")?.to_str()?;
        let length: u64 = told.rsplit('/').next().unwrap_or_default().parse()?;
        Ok((answer.into_body(), length))
    }

    pub async fn version(&self) -> Result<Version> {
        let info = self.get("/version").await?;
        Version::of_build(info["gitVersion"].as_str().context("the server names no version")?)
    }

    pub async fn get_if_there(&self, path: &str) -> Result<Option<Json>> {
        match self.get(path).await {
            Err(error) if refusal(&error) == Some(404) => Ok(None),
            found => found.map(Some),
        }
    }

    pub async fn write(&self, method: Method, path: &str, body: &Json) -> Result<Json> {
        let request = Request::builder().method(method).uri(path).header("content-type", "application/json");
        Ok(serde_json::from_str(&self.send(request.body(serde_json::to_vec(body)?)?).await?)?)
    }

    pub async fn create(&self, path: &str, body: &Json) -> Result<Json> {
        self.write(Method::POST, path, body).await
    }

    /// What is gone already, or going, counts as deleted.
    pub async fn delete(&self, path: &str) -> Result<()> {
        self.delete_with(path, &Json::Null).await
    }

    /// With these `DeleteOptions`. An object that does not meet their preconditions stays.
    pub async fn delete_with(&self, path: &str, options: &Json) -> Result<()> {
        let request = Request::delete(path).header("content-type", "application/json");
        // With a body, the server would not read the options in the path.
        let body: Vec<u8> = if options.is_null() { Vec::new() } else { serde_json::to_vec(options)? };
        match self.send(request.body(body)?).await {
            Err(error) if !matches!(refusal(&error), Some(404 | 409)) => Err(error),
            _ => Ok(()),
        }
    }

    async fn send(&self, request: Request<Vec<u8>>) -> Result<String> {
        Ok(String::from_utf8(self.exchange(request).await?.into_body().into())?)
    }

    /// kube's `request_text` loses the status of a refusal that is JSON but no `Status`, as before 1.23 for OpenAPI v3.
    async fn exchange(&self, request: Request<Vec<u8>>) -> Result<Response<Bytes>> {
        let exchange = async {
            let mut answer = self.client.send(request.clone().map(Into::into)).await?;
            for _ in 0..REPEATS {
                let Some(pause) = asked_pause(&answer) else { break };
                tokio::time::sleep(pause).await;
                answer = self.client.send(request.clone().map(Into::into)).await?;
            }
            let (head, body) = answer.into_parts();
            Ok(Response::from_parts(head, body.collect_bytes().await?))
        };
        let answer = tokio::time::timeout(PATIENCE, exchange).await.ok();
        let answer =
            answer.context("the API server gave no answer in 60s")?.map_err(|error| self.explain(error))?;
        let status = answer.status();
        if status.as_u16() < 400 {
            return Ok(answer);
        }
        let text = String::from_utf8_lossy(answer.body());
        let message = match serde_json::from_str::<Json>(&text) {
            Ok(body) => body["message"].as_str().map_or_else(|| status.to_string(), str::to_owned),
            Err(_) => text.trim().to_owned(),
        };
        Err(Refusal { code: status.as_u16(), message }.into())
    }

    pub fn explain(&self, error: kube::Error) -> anyhow::Error {
        if let kube::Error::Api(status) = error {
            return Refusal { code: status.code, message: status.message }.into();
        }
        self.breaks.fetch_add(1, Ordering::Relaxed);
        anyhow!("cannot reach the API server: {}", anyhow::Error::from(error).root_cause())
    }
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Write};

    use super::*;

    /// A server that gives these answers, each a status with any headers, and a body; and then listens no more.
    fn answering(answers: &'static [(&str, &str)]) -> Api {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let server = format!("http://{}", listener.local_addr().unwrap());
        std::thread::spawn(move || {
            for (head, body) in answers {
                let (mut peer, _) = listener.accept().unwrap();
                BufReader::new(&peer).lines().find(|line| line.as_ref().unwrap().is_empty());
                let length = format!("content-length: {}", body.len());
                write!(peer, "HTTP/1.1 {head}\r\nconnection: close\r\n{length}\r\n\r\n{body}").unwrap();
            }
        });
        let file = serde_json::json!({"clusters": [{"name": "c", "cluster": {"server": server}}]});
        let config = config::config(serde_json::from_value(file).unwrap(), &Proxy::of_host()).unwrap();
        Api::new(config.try_into().unwrap())
    }

    #[tokio::test]
    async fn a_refusal_has_the_status_of_its_answer_whatever_its_body() {
        let error = answering(&[("404 Not Found", r#"{"paths":[]}"#)]).text("/").await.unwrap_err();
        assert_eq!((refusal(&error), error.to_string().as_str()), (Some(404), "404 Not Found"));
    }

    #[tokio::test]
    async fn a_request_is_repeated_only_if_the_server_asks_for_that() {
        let busy = answering(&[("429 Too Many Requests\r\nretry-after: 0", ""), ("200 OK", "second")]);
        assert_eq!(busy.text("/").await.unwrap(), "second");
        let dead = answering(&[("503 Service Unavailable", ""), ("200 OK", "second")]);
        assert_eq!(refusal(&dead.text("/").await.unwrap_err()), Some(503));
    }

    #[tokio::test]
    async fn a_broken_connection_counts_only_for_the_attempt_that_had_it() {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let config = kube::Config::new(format!("http://{}", listener.local_addr().unwrap()).parse().unwrap());
        let shared = Api::new(kube::Client::try_from(config).unwrap());
        let (unlucky, other) = (shared.apart(), shared.apart());
        let (answer, ()) = tokio::join!(unlucky.text("/"), async { drop(listener.accept().await) });
        assert!(answer.is_err());
        assert_eq!([unlucky.clone(), other, shared].map(|api| api.breaks()), [1, 0, 0]);
    }
}
