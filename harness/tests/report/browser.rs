//! Chromium, driven through its DevTools pipe, so that keys and clicks have their default effects too.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

pub const DESKTOP: (u32, u32) = (1280, 720);
pub const PHONE: (u32, u32) = (390, 700);

const HELPERS: &str = "
  const visible = (selector) => [...document.querySelectorAll(selector)].filter((e) => e.checkVisibility());
  const named = (selector, text = '') => visible(selector).find((e) => e.textContent.includes(text));
  const isAt = (e, x, y) => e.contains(document.elementFromPoint(x, y));
  const inSight = (e) => {
    const box = e.getBoundingClientRect();
    return isAt(e, box.left + 8, box.top + 2) && isAt(e, box.right - 8, box.bottom - 2);
  };";

pub struct Browser {
    process: Child,
    answers: BufReader<ChildStdout>,
    session: Option<Value>,
    sent: u64,
    /// Every address that a page has asked for.
    pub requests: Vec<String>,
    _profile: TempDir,
}

impl Browser {
    pub fn new((width, height): (u32, u32)) -> Self {
        let profile = tempfile::tempdir().unwrap();
        // The same engine without a window's parts, for less than half the CPU. Ubuntu has no package of it.
        let program = which::which("chromium-headless-shell").unwrap_or_else(|_| "chromium".into());
        // Chromium reads descriptor 3 and writes 4.
        let mut process = Command::new("sh")
            .args(["-c", r#"exec "$0" "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#])
            .arg(program)
            .args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"])
            .args(["--disable-background-networking", "--disable-component-update"])
            .args(["--disable-smooth-scrolling", "--host-resolver-rules=MAP * ~NOTFOUND"])
            .args(rustix::process::geteuid().is_root().then_some("--no-sandbox"))
            .args(["--remote-debugging-pipe", "--no-startup-window"])
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let answers = BufReader::new(process.stdout.take().unwrap());
        let mut browser =
            Self { process, answers, session: None, sent: 0, requests: Vec::new(), _profile: profile };
        let target = browser.call("Target.createTarget", json!({"url": "about:blank"}));
        let attached =
            browser.call("Target.attachToTarget", json!({"targetId": target["targetId"], "flatten": true}));
        browser.session = Some(attached["sessionId"].clone());
        for method in ["Page.enable", "Runtime.enable", "Network.enable"] {
            browser.call(method, json!({}));
        }
        let screen = json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        browser.call("Emulation.setDeviceMetricsOverride", screen);
        browser
    }

    fn send(&mut self, method: &str, params: Value) {
        self.sent += 1;
        let mut message = json!({"id": self.sent, "method": method, "params": params});
        if let Some(session) = &self.session {
            message["sessionId"] = session.clone();
        }
        self.process.stdin.as_mut().unwrap().write_all(format!("{message}\0").as_bytes()).unwrap();
    }

    /// Reads up to the message that is wanted. An error in a page's script fails the test.
    fn receive(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            let mut bytes: Vec<u8> = Vec::new();
            self.answers.read_until(0, &mut bytes).unwrap();
            bytes.pop().expect("chromium has ended, or is not on the PATH");
            let message: Value = serde_json::from_slice(&bytes).unwrap();
            assert!(
                message["error"].is_null() && message["method"] != "Runtime.exceptionThrown",
                "{message}"
            );
            self.requests.extend(message["params"]["request"]["url"].as_str().map(str::to_owned));
            if is_wanted(&message) {
                return message;
            }
        }
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.send(method, params);
        let id = self.sent;
        self.receive(|message| message["id"] == id)["result"].take()
    }

    fn load(&mut self, method: &str, params: Value) {
        self.send(method, params);
        self.receive(|message| message["method"] == "Page.loadEventFired");
    }

    /// Loads the file afresh.
    pub fn open(&mut self, file: &Path, fragment: &str) {
        for url in ["about:blank".to_owned(), format!("file://{}{fragment}", file.display())] {
            self.load("Page.navigate", json!({"url": url}));
        }
    }

    /// Presses Enter on a link to another page.
    pub fn follow(&mut self) {
        self.load("Input.dispatchKeyEvent", key_event("keyDown", "Enter"));
    }

    pub fn value(&mut self, expression: &str) -> Value {
        let script = format!("{{ {HELPERS} {expression} }}");
        let mut answer = self.call(
            "Runtime.evaluate",
            json!({"expression": script, "returnByValue": true, "awaitPromise": true}),
        );
        assert!(answer["exceptionDetails"].is_null(), "{expression}: {answer}");
        answer["result"]["value"].take()
    }

    /// For what the browser does in a later task, such as telling of a new address.
    pub fn until(&mut self, condition: &str) {
        let wait = format!(
            "new Promise((done) => {{
               setTimeout(() => done(false), 20000);
               const look = () => ({condition}) ? done(true) : setTimeout(look, 10);
               look();
             }})"
        );
        assert_eq!(self.value(&wait), true, "{condition}");
    }

    /// The texts of the visible elements, with `+` between them.
    pub fn texts(&mut self, selector: &str) -> String {
        let texts = self.value(&format!("visible({selector:?}).map((e) => e.innerText).join('+')"));
        texts.as_str().unwrap().to_owned()
    }

    /// Whether a screen reader is given this text.
    pub fn tells(&mut self, text: &str) -> bool {
        let tree = self.call("Accessibility.getFullAXTree", json!({}));
        let mut nodes = tree["nodes"].as_array().unwrap().iter().filter(|node| node["ignored"] == false);
        nodes.any(|node| node.to_string().contains(text))
    }

    /// Keys with spaces between them, such as `Home Shift+ArrowRight`.
    pub fn press(&mut self, keys: &str) {
        for key in keys.split(' ') {
            self.call("Input.dispatchKeyEvent", key_event("keyDown", key));
            self.call("Input.dispatchKeyEvent", key_event("keyUp", key));
        }
    }

    /// Replaces the text of the field that has the focus.
    pub fn paste(&mut self, text: &str) {
        self.value("document.activeElement.select()");
        self.call("Input.insertText", json!({"text": text}));
    }

    /// A point at the start of the first visible element that has this text.
    pub fn point(&mut self, selector: &str, text: &str) -> Value {
        self.value(&format!(
            "const e = named({selector:?}, {text:?});
             e.scrollIntoView({{ block: 'center' }});
             const box = e.getClientRects()[0];
             [box.left + 3, box.top + box.height / 2]"
        ))
    }

    pub fn drag(&mut self, from: &Value, to: &Value) {
        for (kind, at) in [("mousePressed", from), ("mouseMoved", to), ("mouseReleased", to)] {
            let event = json!({"type": kind, "x": at[0], "y": at[1], "button": "left", "clickCount": 1});
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    pub fn click(&mut self, selector: &str, text: &str) {
        let point = self.point(selector, text);
        self.drag(&point, &point);
    }
}

fn key_event(kind: &str, keys: &str) -> Value {
    let (key, modifiers) = keys.strip_prefix("Shift+").map_or((keys, 0), |key| (key, 8));
    let (code, text) = match key {
        "Tab" => (9, ""),
        "Enter" => (13, "\r"),
        "Escape" => (27, ""),
        "PageDown" => (34, ""),
        "End" => (35, ""),
        "Home" => (36, ""),
        "ArrowLeft" => (37, ""),
        "ArrowRight" => (39, ""),
        "ArrowDown" => (40, ""),
        _ => panic!("no code for {key}"),
    };
    json!({"type": kind, "key": key, "windowsVirtualKeyCode": code, "text": text, "modifiers": modifiers})
}

impl Drop for Browser {
    fn drop(&mut self) {
        // Chromium ends when its pipe is closed.
        drop(self.process.stdin.take());
        std::io::copy(&mut self.answers, &mut std::io::sink()).ok();
        self.process.wait().ok();
    }
}
