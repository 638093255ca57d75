//! A value that knows who wrote each part of it.

use indexmap::IndexMap;
use serde_json::Value as Json;

use crate::check::trace::site::Site;
use crate::check::trace::value::children;
use crate::check::without_nulls;
use crate::expr::like::Part;

#[derive(Clone)]
pub struct Node {
    /// Who brought it in, or last replaced it.
    pub site: Site,
    pub content: Content,
    /// The last patch that changed something inside it.
    pub changed: Option<Site>,
    /// Its keys that a patch took away. An item has the empty key.
    pub removed: Vec<(String, Site)>,
}

#[derive(Clone)]
pub enum Content {
    /// Nothing has looked inside it yet.
    Whole(Json),
    Map(IndexMap<String, Node>),
    List(Vec<Node>),
}

impl Node {
    pub fn new(json: &Json, site: Site) -> Self {
        Self { site, content: Content::Whole(without_nulls(json)), changed: None, removed: Vec::new() }
    }

    /// Only a scalar stays whole.
    pub fn open(&mut self) -> &mut Content {
        if let Content::Whole(json) = &self.content {
            let each = children(json)
                .map(|(part, it)| (Self::new(it, self.site.under(std::slice::from_ref(&part))), part));
            let named = |(node, part)| if let Part::Key(key) = part { Some((key, node)) } else { None };
            match json {
                Json::Object(_) => self.content = Content::Map(each.filter_map(named).collect()),
                Json::Array(_) => self.content = Content::List(each.map(|it| it.0).collect()),
                _ => {}
            }
        }
        &mut self.content
    }

    pub fn json(&self) -> Json {
        match &self.content {
            Content::Whole(json) => json.clone(),
            Content::Map(map) => map.iter().map(|(key, it)| (key, it.json())).collect(),
            Content::List(all) => all.iter().map(Self::json).collect(),
        }
    }

    /// A list's key is an index.
    pub fn child(&mut self, key: &str) -> Option<&mut Self> {
        match self.open() {
            Content::Map(map) => map.get_mut(key),
            Content::List(all) => all.get_mut(key.parse::<usize>().ok()?),
            Content::Whole(_) => None,
        }
    }

    pub fn at(&mut self, keys: &[impl AsRef<str>]) -> Option<&mut Self> {
        keys.iter().try_fold(self, |node, key| node.child(key.as_ref()))
    }

    /// Null if there is none.
    pub fn get(&mut self, keys: &[impl AsRef<str>]) -> Json {
        self.at(keys).map(|it| it.json()).unwrap_or_default()
    }

    /// Makes the maps on the way.
    pub fn put(&mut self, keys: &[&str], value: Self) {
        let Some((first, rest)) = keys.split_first() else { return *self = value };
        let site = self.site.key(first);
        if let Content::Map(map) = self.open() {
            map.entry((*first).to_owned())
                .or_insert_with(|| Self::new(&serde_json::json!({}), site))
                .put(rest, value);
        }
    }

    /// Notes a change on each node from this one to the end of the keys.
    pub fn touch(&mut self, keys: &[impl AsRef<str>], site: &Site) {
        self.changed = Some(site.clone());
        if let Some((first, rest)) = keys.split_first()
            && let Some(child) = self.child(first.as_ref())
        {
            child.touch(rest, site);
        }
    }
}
