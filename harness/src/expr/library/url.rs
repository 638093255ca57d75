//! URLs as Go reads them. The `url` crate follows browsers instead: it refuses a bare path, drops port 80 and adds a `/`.

use std::fmt;
use std::net::Ipv6Addr;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};
use serde_json::{Map, Value as Json};

use super::{Entry, opaque};
use crate::expr::outcome::result;

pub(super) const ENTRIES: &[Entry] = &[
    entry!("url(text)", |call| opaque::outcome(call.parsed(0, Url::parse)?)),
    entry!("isURL(text)", |call| result(Url::check(call.text(0)?).is_ok())),
    entry!(".getScheme()", |call| result(call.opaque::<Url>(0)?.scheme)),
    entry!(".getHost()", |call| result(call.opaque::<Url>(0)?.host)),
    entry!(".getHostname()", |call| result(name_and_port(&call.opaque::<Url>(0)?.host).0)),
    entry!(".getPort()", |call| result(name_and_port(&call.opaque::<Url>(0)?.host).1)),
    entry!(".getEscapedPath()", |call| result(call.opaque::<Url>(0)?.path)),
    entry!(".getQuery()", |call| result(call.opaque::<Url>(0)?.query())),
];

/// What each part may hold besides letters and digits.
const IN_USER: &str = "-._~!$&'()*+,;=%:@";
const IN_HOST: &str = "-._~!$&'()*+,;=%:[]<>\"";
const IN_PATH: &str = "-._~!$&'()*+,;=%:@[]/";
/// What is escaped in a path that holds anything else.
const ESCAPED: &AsciiSet = &{
    let (mut set, mut kept) = (NON_ALPHANUMERIC.union(AsciiSet::EMPTY), "-._~$&+,/:;=@".as_bytes());
    while let [first, rest @ ..] = kept {
        (set, kept) = (set.remove(*first), rest);
    }
    set
};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Url {
    scheme: String,
    /// As written between the scheme and the path: `//user@host`, or the address after `mailto:`.
    middle: String,
    /// With its port.
    host: String,
    /// Escaped.
    path: String,
    query: Option<String>,
    fragment: String,
}

impl Url {
    /// Whether a request could ask for it. In a request, a `#` is a character like any other.
    pub fn check(text: &str) -> Result<(), &'static str> {
        Self::split(text, true).map(drop)
    }

    fn parse(text: &str) -> Result<Self, &'static str> {
        Self::check(text)?;
        let (text, fragment) = text.split_once('#').unwrap_or((text, ""));
        Ok(Self { fragment: well_escaped(fragment)?.to_owned(), ..Self::split(text, false)? })
    }

    fn split(text: &str, is_request: bool) -> Result<Self, &'static str> {
        if text.is_empty() {
            return Err("the URL is empty");
        } else if text.contains(|c: char| c.is_ascii_control()) {
            return Err("the URL holds a control character, such as a line break");
        }
        let is_scheme = |word: &str| word.starts_with(|c: char| c.is_ascii_alphabetic()) && only(word, "+-.");
        let (scheme, rest) = text.split_once(':').filter(|(word, _)| is_scheme(word)).unwrap_or(("", text));
        let (rest, query) = rest.split_once('?').map_or((rest, None), |(rest, it)| (rest, Some(it.into())));
        let mut url = Self { scheme: scheme.to_ascii_lowercase(), query, ..Self::default() };
        let may_have_host = !scheme.is_empty() || !(is_request || rest.starts_with("///"));
        match rest.strip_prefix("//").filter(|_| may_have_host) {
            Some(rest) => {
                let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
                (url.middle, url.host, url.path) =
                    (format!("//{authority}"), host(authority)?, escaped(path)?);
            }
            None if rest.starts_with('/') => url.path = escaped(rest)?,
            None if text == "*" => url.path = text.to_owned(),
            None if !scheme.is_empty() => url.middle = rest.to_owned(),
            None => return Err("a URL starts with a scheme, such as `https:`, or with `/`"),
        }
        Ok(url)
    }

    /// Each key with all its values. A pair with a `;` or a bad escape is left out.
    fn query(&self) -> Json {
        let pairs = self.query.iter().flat_map(|query| query.split('&'));
        let sound = pairs.filter(|pair| !pair.contains(';') && well_escaped(pair).is_ok());
        let mut found = Map::new();
        for (key, value) in sound.flat_map(|pair| form_urlencoded::parse(pair.as_bytes())) {
            if let Json::Array(values) = found.entry(key).or_insert(Json::Array(Vec::new())) {
                values.push(value.into());
            }
        }
        found.into()
    }
}

impl fmt::Display for Url {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { scheme, middle, path, query, fragment, .. } = self;
        write!(f, "{scheme}{}{middle}{path}", if scheme.is_empty() { "" } else { ":" })?;
        query.iter().try_for_each(|query| write!(f, "?{query}"))?;
        write!(f, "{}{fragment}", if fragment.is_empty() { "" } else { "#" })
    }
}

fn only(text: &str, marks: &str) -> bool {
    text.chars().all(|c| c.is_ascii_alphanumeric() || marks.contains(c))
}

fn well_escaped(text: &str) -> Result<&str, &'static str> {
    let is_escape = |rest: &str| rest.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2;
    match text.split('%').skip(1).all(is_escape) {
        true => Ok(text),
        false => Err("a `%` is not followed by two hexadecimal digits"),
    }
}

fn escaped(path: &str) -> Result<String, &'static str> {
    if only(well_escaped(path)?, IN_PATH) {
        return Ok(path.to_owned());
    }
    Ok(percent_encode(&Vec::from_iter(percent_decode_str(path)), ESCAPED).to_string())
}

fn host(authority: &str) -> Result<String, &'static str> {
    let (user, host) = authority.rsplit_once('@').unwrap_or(("", authority));
    if !only(well_escaped(user)?, IN_USER) {
        return Err("the user or the password holds a character that has to be escaped");
    }
    let after_name = match host.strip_prefix('[') {
        Some(rest) => {
            let (inside, after) = rest.rsplit_once(']').ok_or("the host lacks its `]`")?;
            let address = inside.split_once("%25").map_or(inside, |(address, _zone)| address);
            address.parse::<Ipv6Addr>().map_err(|_| "the host in brackets is no IPv6 address")?;
            after
        }
        None => host.rfind(':').map_or("", |colon| &host[colon..]),
    };
    let is_port = |port: &str| port.bytes().all(|byte| byte.is_ascii_digit());
    if !after_name.is_empty() && !after_name.strip_prefix(':').is_some_and(is_port) {
        return Err("the port is no number");
    }
    let escapes_ascii = |rest: &str| !rest.starts_with("25") && rest.starts_with(|c: char| c < '8');
    let ascii: String = well_escaped(host)?.chars().filter(char::is_ascii).collect();
    if !only(&ascii, IN_HOST) || host.split('%').skip(1).any(escapes_ascii) {
        return Err("the host holds a character that no host may");
    }
    Ok(percent_decode_str(host).decode_utf8_lossy().into_owned())
}

/// An IPv6 address loses its brackets.
fn name_and_port(host: &str) -> (&str, &str) {
    let (name, port) = host.rsplit_once(':').filter(|_| !host.ends_with(']')).unwrap_or((host, ""));
    (name.strip_prefix('[').and_then(|name| name.strip_suffix(']')).unwrap_or(name), port)
}
