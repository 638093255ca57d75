//! From a kubeconfig of one context, with no file names in it, to a client's settings.
//!
//! kube's own loader refuses a `NO_PROXY` that kubectl takes, such as one that ends in a comma, and uses a proxy even
//! for 127.0.0.1.

use std::net::IpAddr;
use std::time::Duration;

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use http::{HeaderValue, Uri, header};
use hyper_util::client::proxy::matcher::Matcher;
use kube::config::{Config, Kubeconfig};
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;

use crate::host::proxy::Proxy;

pub fn config(file: Kubeconfig, proxy: &Proxy) -> Result<Config> {
    let cluster =
        file.clusters.into_iter().find_map(|it| it.cluster).context("the kubeconfig has no cluster")?;
    let mut config = Config::new(cluster.server.as_ref().context("the kubeconfig has no server")?.parse()?);
    config.auth_info = file.auth_infos.into_iter().find_map(|it| it.auth_info).unwrap_or_default();
    if let Some(login) = config.auth_info.exec.as_mut().filter(|login| login.provide_cluster_info) {
        login.cluster = Some((&cluster).try_into()?);
    }
    if let Some(authority) = &cluster.certificate_authority_data {
        let pem = BASE64_STANDARD.decode(authority)?;
        let certificates = CertificateDer::pem_slice_iter(&pem).map(|it| Ok(it?.to_vec()));
        config.root_cert = Some(certificates.collect::<Result<_>>()?);
    }
    config.accept_invalid_certs = cluster.insecure_skip_tls_verify.unwrap_or(false);
    config.disable_compression = cluster.disable_compression.unwrap_or(false);
    config.tls_server_name = cluster.tls_server_name;
    // kube would repeat any 503 for minutes, such as that of an aggregated API whose server is gone.
    config.default_retry = false;
    config.headers.push((header::USER_AGENT, HeaderValue::from_static(super::USER_AGENT)));
    config.connect_timeout = Some(Duration::from_secs(10));
    let url =
        cluster.proxy_url.filter(|url| !url.is_empty()).or_else(|| proxy_for(&config.cluster_url, proxy));
    config.proxy_url = url.map(|url| url.parse()).transpose().context("the proxy's address is no URL")?;
    Ok(config)
}

fn proxy_for(server: &Uri, proxy: &Proxy) -> Option<String> {
    let url = if server.scheme_str() == Some("http") { proxy.http.as_ref() } else { proxy.https.as_ref() }?;
    let url = if url.contains("://") { url.clone() } else { format!("http://{url}") };
    // The matcher knows neither a port nor `*.` in an exemption.
    let port = format!(":{}", server.port_u16().unwrap_or(443));
    let hosts = proxy.exempt.iter().map(|it| it.strip_suffix(&port).unwrap_or(it));
    let hosts: Vec<&str> = hosts.map(|it| it.strip_prefix("*.").unwrap_or(it)).collect();
    let is_exempt = hosts.contains(&"*")
        || Matcher::builder().all(&url).no(hosts.join(",")).build().intercept(server).is_none();
    (!is_exempt && !server.host().is_some_and(is_loopback)).then_some(url)
}

pub fn is_loopback(host: &str) -> bool {
    host == "localhost" || host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok_and(|ip| ip.is_loopback())
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};
    use tokio::io::AsyncReadExt;
    use tokio::net::TcpListener;

    use super::*;
    use crate::cluster::api::choose_crypto;

    fn kubeconfig(cluster: Value, user: Value) -> Kubeconfig {
        let file =
            json!({"clusters": [{"name": "c", "cluster": cluster}], "users": [{"name": "u", "user": user}]});
        serde_json::from_value(file).unwrap()
    }

    #[test]
    fn the_proxy_is_that_which_kubectl_would_use() {
        let chosen = |server: &str, no_proxy: &str| {
            let variables = |name: &str| match name {
                "https_proxy" => Some("proxy.test:3128".to_owned()),
                "NO_PROXY" => Some(no_proxy.to_owned()),
                _ => None,
            };
            let file = kubeconfig(json!({"server": format!("https://{server}:6443")}), json!({}));
            config(file, &Proxy::of(variables)).unwrap().proxy_url.map(|url| url.to_string())
        };
        for no_proxy in ["", "other.test,", "api.corp.test:8443", "10.1.0.0/16"] {
            assert_eq!(chosen("api.corp.test", no_proxy).unwrap(), "http://proxy.test:3128/", "{no_proxy}");
        }
        for no_proxy in
            ["api.corp.test,", "a,, .corp.test", "corp.test", "*.corp.test", "api.corp.test:6443", "*"]
        {
            assert_eq!(chosen("api.corp.test", no_proxy), None, "{no_proxy}");
        }
        for (server, no_proxy) in [("10.1.2.3", "10.1.0.0/16,"), ("10.1.2.3", "*"), ("127.0.0.1", "a,")] {
            assert_eq!(chosen(server, no_proxy), None, "{no_proxy}");
        }
    }

    /// What a listener on this machine is sent first.
    async fn first_bytes(file: impl Fn(&str) -> Kubeconfig) -> Vec<u8> {
        choose_crypto();
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let config = config(file(&listener.local_addr().unwrap().to_string()), &Proxy::of(|_| None)).unwrap();
        let client = kube::Client::try_from(config).unwrap();
        let heard = async {
            let mut bytes = Vec::with_capacity(1024);
            listener.accept().await.unwrap().0.read_buf(&mut bytes).await.unwrap();
            bytes
        };
        tokio::select! {
            biased;
            bytes = heard => bytes,
            answer = client.request_text(http::Request::get("/version").body(Vec::new()).unwrap()) => panic!("{answer:?}"),
        }
    }

    #[tokio::test]
    async fn requests_go_through_a_proxy_of_either_sort() {
        let through = |scheme: &'static str| {
            first_bytes(move |address| {
                let proxy = format!("{scheme}://{address}");
                kubeconfig(
                    json!({"server": "https://127.0.0.1:1", "proxy-url": proxy, "insecure-skip-tls-verify": true}),
                    json!({}),
                )
            })
        };
        assert!(through("http").await.starts_with(b"CONNECT 127.0.0.1:1 "));
        assert_eq!(through("socks5").await[0], 5);
    }

    #[tokio::test]
    async fn an_expired_oidc_token_is_renewed_at_its_issuer() {
        let expired = format!("e30.{}.c2ln", base64::prelude::BASE64_URL_SAFE_NO_PAD.encode(r#"{"exp":1}"#));
        let sent = first_bytes(|address| {
            let issuer = format!("https://{address}");
            let settings = json!({"id-token": expired, "refresh-token": "r", "idp-issuer-url": issuer, "client-id": "i", "client-secret": "s"});
            kubeconfig(
                json!({"server": "http://127.0.0.1:1"}),
                json!({"auth-provider": {"name": "oidc", "config": settings}}),
            )
        });
        // A TLS handshake.
        assert_eq!(sent.await[0], 0x16);
    }
}
