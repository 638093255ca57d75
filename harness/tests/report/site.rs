//! `kubelore site`, and its pages in a real browser.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Value, json};

use crate::Folder;
use crate::browser::{Browser, DESKTOP, PHONE};
use crate::page::IS_OPEN;

fn kubelore(folder: &Folder, arguments: &[&str]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_kubelore"));
    command.env_clear().current_dir(&folder.0).args(arguments).output().unwrap()
}

/// Built once for each build of the program, for the tests that only read it. They may be in several processes.
static SITE: LazyLock<PathBuf> = LazyLock::new(|| {
    let site = Path::new(env!("CARGO_TARGET_TMPDIR")).join("site");
    let lock = fs::File::create(site.with_extension("lock")).unwrap();
    lock.lock().unwrap();
    let build = format!("{:?}", fs::metadata(env!("CARGO_BIN_EXE_kubelore")).unwrap().modified().unwrap());
    if !fs::read_to_string(site.with_extension("build")).is_ok_and(|it| it == build) {
        if site.exists() {
            fs::remove_dir_all(&site).unwrap();
        }
        let output = kubelore(&Folder::new(), &["site", site.to_str().unwrap()]);
        assert!(output.status.success(), "{output:?}");
        fs::write(site.with_extension("build"), build).unwrap();
    }
    site
});

fn browse(page: &str, screen: (u32, u32)) -> Browser {
    let mut browser = Browser::new(screen);
    browser.open(&SITE.join(page), "");
    browser
}

fn hits(browser: &mut Browser, text: &str) -> Vec<String> {
    browser.paste(text);
    serde_json::from_value(browser.value("visible('li').map((e) => e.dataset.name)")).unwrap()
}

/// The name and the folder of each.
fn scenarios() -> Vec<(String, PathBuf)> {
    let folders =
        fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/scenarios")).unwrap().map(Result::unwrap);
    folders.map(|it| (it.file_name().display().to_string(), it.path())).collect()
}

#[test]
fn each_scenario_has_a_page_with_its_commands_and_its_row_of_the_matrix() {
    let read = |name: &str| fs::read_to_string(SITE.join(name)).unwrap();
    let (index, matrix) = (read("index.html"), include_str!("../../../docs/matrix.md"));
    let cell = Regex::new(r"<small>1\.\d+</small> ([^<]+)</li>").unwrap();
    assert_eq!(fs::read_dir(&*SITE).unwrap().count(), scenarios().len() + 1);
    for (name, source) in scenarios() {
        assert!(index.contains(&format!("href=\"{name}.html\"")), "{name}");
        let page = read(&format!("{name}.html"));
        assert!(page.contains(&format!("kubelore run {name}<")), "{name}");
        assert_eq!(page.contains("kubelore practice"), source.join("exercise.yaml").exists(), "{name}");
        let cells: Vec<String> = cell.captures_iter(&page).map(|it| it[1].replace("&#x2f;", "/")).collect();
        let row = format!("(scenarios/{name}.md) | {} |\n", cells.join(" | "));
        assert!(matrix.contains(&row), "{row}");
        assert_eq!(
            page.contains("No recorded value differs"),
            !matrix.contains(&format!("`{name}::")),
            "{name}"
        );
    }
}

#[test]
fn only_the_sites_own_files_are_replaced() {
    let folder = Folder::new();
    folder.write("rollout-status.html", "mine");
    for (target, message) in [
        (".", "cannot write ./rollout-status.html: it exists, and is no page of this site"),
        ("rollout-status.html/below", "cannot make the folder rollout-status.html/below"),
    ] {
        let output = kubelore(&folder, &["site", target]);
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains(message), "{output:?}");
        assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 1);
    }
    fs::rename(folder.0.path().join("rollout-status.html"), folder.0.path().join("CNAME")).unwrap();
    assert!(kubelore(&folder, &["site", "."]).status.success());
    let index = folder.read("index.html");
    folder.write("index.html", &format!("{index}stale"));
    assert!(kubelore(&folder, &["site", "."]).status.success());
    assert!(folder.read("index.html") == index && folder.read("CNAME") == "mine");
}

#[test]
#[ignore = "needs `chromium` on the PATH"]
fn the_search_finds_each_title_and_symptom() {
    let mut browser = browse("index.html", DESKTOP);
    browser.click("textarea", "");
    let all: Value = browser.value("JSON.parse(document.getElementById('lore').textContent).scenarios");
    assert_eq!(all.as_array().unwrap().len(), scenarios().len());
    for scenario in all.as_array().unwrap() {
        let name = scenario["name"].as_str().unwrap().to_owned();
        let title = browser.value(&format!("document.querySelector('[data-name={name}] a').textContent"));
        assert_eq!(hits(&mut browser, title.as_str().unwrap()).first(), Some(&name));
        for symptom in scenario["symptoms"].as_array().unwrap() {
            assert!(
                hits(&mut browser, symptom["text"].as_str().unwrap()).contains(&name),
                "{name}: {symptom}"
            );
        }
    }
}

#[test]
#[ignore = "needs `chromium` on the PATH"]
fn each_query_has_the_hits_of_the_command() {
    let mut browser = browse("index.html", DESKTOP);
    browser.click("textarea", "");
    for query in
        serde_saphyr::from_str::<Vec<Value>>(include_str!("../../src/lore/tests/queries.yaml")).unwrap()
    {
        let text = query["text"].as_str().unwrap();
        let shown = hits(&mut browser, text);
        assert_eq!(json!(shown.first()), query["first"], "{text}");
        assert_eq!(browser.texts("[role=status]").starts_with("No scenario fits."), shown.is_empty());
        let printed: Value =
            serde_json::from_slice(&kubelore(&Folder::new(), &["search", "--json", text]).stdout).unwrap();
        let printed: Value =
            printed["hits"].as_array().unwrap().iter().map(|it| it["name"].clone()).collect();
        assert_eq!(json!(shown), printed, "{text}");
    }
}

#[test]
#[ignore = "needs `chromium` on the PATH"]
fn the_index_narrows_by_area_and_level() {
    let mut browser = browse("index.html", DESKTOP);
    browser.press("Tab Tab ArrowDown Tab ArrowDown ArrowDown");
    let is_chosen = |yaml: &str| yaml.contains("\ntags: [apply") && yaml.contains("\nlevel: intermediate");
    let mut chosen: Vec<String> = scenarios()
        .into_iter()
        .filter(|it| is_chosen(&fs::read_to_string(it.1.join("scenario.yaml")).unwrap()))
        .map(|it| it.0)
        .collect();
    chosen.sort();
    assert_eq!(browser.value("visible('li').map((e) => e.dataset.name).sort()"), json!(chosen));
    assert_eq!(browser.texts("h2"), "Apply");
}

#[test]
#[ignore = "needs `chromium` on the PATH"]
fn the_keyboard_leads_from_an_error_through_its_recording_with_no_network() {
    let mut browser = browse("index.html", PHONE);
    browser.press("Tab");
    browser.paste(
        "Waiting for deployment \"shop\" rollout to finish: 1 old replicas are pending termination...",
    );
    browser.press("Tab Tab Tab");
    browser.follow();
    assert_eq!(browser.texts("#symptoms"), "old replicas are pending termination");
    assert!(browser.tells("What you see.") && !browser.tells("What to do."));

    browser.press("Tab Tab Tab Enter");
    browser.until(IS_OPEN);
    assert_eq!(browser.texts("output, .step"), "start");
    let label = Regex::new(r"^A real run on Kubernetes 1\.\d+\.\d+, recorded on \d{4}-\d\d-\d\d\.$").unwrap();
    assert!(label.is_match(&browser.texts("dialog .remark")));
    let title = "is printed before anything terminates";
    browser.press("ArrowRight");
    assert!(browser.tells("kubectl apply") && !browser.tells(title));
    browser.press("End");
    assert!(browser.tells(title));

    browser.press("Escape");
    browser.until("location.hash === ''");
    browser.press("Shift+Tab Enter");
    assert!(browser.tells("What to do."));
    let files = ["index", "rollout-status"].map(|it| format!("file://{}/{it}.html", SITE.display()));
    assert_eq!(browser.requests, files);
}

#[test]
#[ignore = "needs `chromium` on the PATH"]
fn every_page_fits_a_phone_and_its_recordings_open() {
    let mut browser = browse("index.html", PHONE);
    let excess = "visible('details').forEach((e) => (e.open = true));
        Math.max(...visible('html, dialog, .panes > *').map((e) => e.scrollWidth - e.clientWidth))";
    assert_eq!(browser.value(excess), 0);
    for (name, _) in scenarios() {
        browser.open(&SITE.join(format!("{name}.html")), "");
        assert_eq!(browser.value(excess), 0, "{name}");
        if browser.value("named('#recordings a')?.click(); location.hash") != "" {
            browser.until(IS_OPEN);
            browser.press("End");
            assert_eq!(browser.value(excess), 0, "{name}");
        }
    }
}

#[test]
#[ignore = "needs `chromium` on the PATH"]
fn text_stands_out_from_its_background_in_both_schemes() {
    // The page's luminance, and the texts whose contrast is below the 4.5 of WCAG AA.
    let measure = r"
      const channel = (n) => (n <= 0.04045 ? n / 12.92 : ((n + 0.055) / 1.055) ** 2.4);
      const light = (colour) => [0.2126, 0.7152, 0.0722].reduce((sum, part, i) => sum + part * channel(colour.match(/\d+/g)[i] / 255), 0.05);
      const behind = (e) => ((colour) => (colour.startsWith('rgba') ? behind(e.parentElement) : colour))(getComputedStyle(e).backgroundColor);
      const isFaint = (e) => Math.abs(Math.log(light(getComputedStyle(e).color) / light(behind(e)))) < Math.log(4.5);
      [light(behind(document.body)) < 0.2, visible('body *').filter((e) => e.textContent && isFaint(e)).map((e) => e.outerHTML)]";
    let mut browser = Browser::new(DESKTOP);
    for scheme in ["light", "dark"] {
        let features = json!([{"name": "prefers-color-scheme", "value": scheme}]);
        browser.call("Emulation.setEmulatedMedia", json!({"features": features}));
        for (page, fragment) in
            [("index.html", ""), ("rollout-status.html", "#case=rollout-status::recreate")]
        {
            browser.open(&SITE.join(page), fragment);
            assert_eq!(browser.texts(".step").is_empty(), fragment.is_empty());
            assert_eq!(browser.value(measure), json!([scheme == "dark", []]), "{page}");
        }
    }
}
