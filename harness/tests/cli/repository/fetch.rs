//! `--fetch`, from a chart repository on loopback.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::gitops::object;
use super::{CHART, MILLIBYTES};
use crate::Folder;

/// Returns its address, and the count of its requests.
fn serve(folder: PathBuf) -> (String, Arc<AtomicUsize>) {
    let (listener, requests) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::<AtomicUsize>::default());
    let served = (format!("http://{}", listener.local_addr().unwrap()), Arc::clone(&requests));
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines: Vec<String> = BufReader::new(&stream)
                .lines()
                .map_while(Result::ok)
                .take_while(|it| !it.is_empty())
                .collect();
            requests.fetch_add(1, Ordering::SeqCst);
            let file = std::fs::read(folder.join(&lines[0].split(' ').nth(1).unwrap()[1..]));
            let (status, body) = file.map_or((404, Vec::new()), |it| (200, it));
            write!(
                stream,
                "HTTP/1.1 {status} X\r\nContent-Length: {}\r\nConnection: close\r\n\r\n",
                body.len()
            )
            .unwrap();
            stream.write_all(&body).unwrap();
        }
    });
    served
}

#[test]
fn a_chart_from_elsewhere_is_fetched_on_request_and_then_kept() {
    let server = Folder::with(&[]);
    assert_eq!(server.with_chart("shop").shell("helm package shop; helm repo index .").code, 0);
    let (address, requests) = serve(server.path(""));
    let release = |version: &str| {
        let chart = format!(
            "{{chart: shop, version: '{version}', sourceRef: {{kind: HelmRepository, name: theirs}}}}"
        );
        object("HelmRelease", "shop", &format!("chart: {{spec: {chart}}}, values: {{memory: 256m}}"))
    };
    let source = format!(
        "source: {{repoURL: '{address}', chart: shop, targetRevision: 1.0.0, helm: {{values: 'memory: 256m'}}}}"
    );
    let top = format!("name: top, dependencies: [{{name: shop, version: 1.0.0, repository: '{address}'}}]");
    let inflating = format!(
        "helmCharts: [{{name: shop, repo: '{address}', version: 1.0.0, releaseName: a, valuesInline: {{memory: 256m}}}}]"
    );
    let folder = Folder::with(&[
        ("flux/release.yaml", &release("1.0.0")),
        ("flux/source.yaml", &object("HelmRepository", "theirs", &format!("url: '{address}'"))),
        ("argo/a.yaml", &object("Application", "shop", &source)),
        ("top/Chart.yaml", &CHART.replace("name: shop", &top)),
        ("top/values.yaml", "shop: {memory: 256m}"),
        ("built/kustomization.yaml", &inflating),
        (".gitignore", ".home"),
    ]);
    folder.git("git init -q; git add .; git commit -qm a");
    folder.report("").has(0, &[]).passes_over(&[
        "HelmRelease shop: it needs the chart shop",
        "Application shop",
        "shop of top",
        "shop of built",
    ]);
    assert_eq!(requests.load(Ordering::SeqCst), 0);
    let wanted = ["HelmRelease shop", "Application shop", "top", "built"].map(|it| (MILLIBYTES, it));
    for _ in 0..2 {
        folder.report("--fetch").has(1, &wanted).passes_over(&[]);
        // The index, and the archive.
        assert_eq!(requests.load(Ordering::SeqCst), 2);
    }
    assert_eq!(folder.shell("git status --short").stdout, "");

    folder.write("flux/release.yaml", release("1.x"));
    folder.report("flux --fetch").has(1, &wanted[..1]);
    folder.write("flux/release.yaml", release("2.0.0"));
    let report = folder.report("flux --fetch");
    assert!(report.code == 3 && report.stderr.contains("cannot fetch the chart shop"), "{}", report.stderr);
}
