//! Paths into an object, as rules write them: `container.env[2]`, `pod.metadata.annotations['a.b/c']`.

use regex::regex;
use serde_json::{Value as Json, json};

use crate::expr::like::Part;

/// Where `pod` and `container` are in the object.
pub struct Roots {
    pod: Option<Vec<Part>>,
    pub container: Option<Vec<Part>>,
}

impl Roots {
    /// From the keys that lead to the pod, and the list that has the container, with its index there.
    pub fn new(pod: Option<&[&str]>, container: Option<(&str, usize)>) -> Self {
        let within = |(pod, (list, at))| [keys(pod), keys(&["spec", list]), vec![Part::Index(at)]].concat();
        Self { pod: pod.map(keys), container: pod.zip(container).map(within) }
    }

    pub fn resolve(&self, text: &str) -> Result<Vec<Part>, String> {
        let step_pattern = regex!(r#"^(?:\.([^.\[\s]+)|\[([0-9]+)\]|\['([^']*)'\]|\[("(?:[^"\\]|\\.)*")\])"#);
        let (root, mut rest) = text.split_at(text.find(['.', '[']).unwrap_or(text.len()));
        let start: Option<Vec<Part>> = match root {
            "object" => Some(Vec::new()),
            "pod" => self.pod.clone(),
            "container" => self.container.clone(),
            _ => None,
        };
        let mut path = start
            .ok_or_else(|| format!("`{text}` starts from no `object`, `pod` or `container` of this rule"))?;
        while let Some(step) = step_pattern.captures(rest) {
            let part: Option<Part> = match (step.get(1).or(step.get(3)), step.get(2), step.get(4)) {
                (Some(key), ..) => Some(Part::Key(key.as_str().to_owned())),
                (_, Some(index), _) => index.as_str().parse().ok().map(Part::Index),
                (.., quoted) => quoted.and_then(|it| serde_json::from_str(it.as_str()).ok()).map(Part::Key),
            };
            let Some(part) = part else { break };
            path.push(part);
            rest = &rest[step[0].len()..];
        }
        if rest.is_empty() { Ok(path) } else { Err(format!("`{text}` is no path")) }
    }
}

pub fn keys(keys: &[&str]) -> Vec<Part> {
    keys.iter().map(|&key| Part::Key(key.to_owned())).collect()
}

/// From `object`, in the form that `resolve` reads.
pub fn text(path: &[Part]) -> String {
    let step = |part: &Part| match part {
        Part::Key(key) if !key.is_empty() && key.chars().all(char::is_alphanumeric) => format!(".{key}"),
        Part::Key(key) => format!("[{}]", Json::from(key.as_str())),
        Part::Index(index) => format!("[{index}]"),
    };
    std::iter::once("object".to_owned()).chain(path.iter().map(step)).collect()
}

pub fn at_mut<'a>(json: &'a mut Json, path: &[Part]) -> Option<&'a mut Json> {
    path.iter().try_fold(json, |json, part| match part {
        Part::Key(key) => json.get_mut(key),
        Part::Index(index) => json.get_mut(index),
    })
}

/// Makes the maps on the way. Null removes, and an index past the end appends.
pub fn set(json: &mut Json, path: &[Part], value: Json) {
    let Some((first, rest)) = path.split_first() else { return *json = value };
    let removes = value.is_null();
    if json.is_null() && !removes {
        *json = if matches!(first, Part::Key(_)) { json!({}) } else { json!([]) };
    }
    match (json, first) {
        (Json::Object(map), Part::Key(key)) if removes && (rest.is_empty() || !map.contains_key(key)) => {
            map.shift_remove(key);
        }
        (Json::Object(map), Part::Key(key)) => set(map.entry(key).or_insert(Json::Null), rest, value),
        (Json::Array(items), Part::Index(index)) if *index >= items.len() && !removes => {
            set(items.push_mut(Json::Null), rest, value);
        }
        (Json::Array(items), Part::Index(index)) if *index < items.len() => {
            match removes && rest.is_empty() {
                true => _ = items.remove(*index),
                false => set(&mut items[*index], rest, value),
            }
        }
        _ => {}
    }
}
