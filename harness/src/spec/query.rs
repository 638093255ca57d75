//! What a watch selects, which is written like the arguments of `kubectl get`.

use super::read::{Read, Reader};
use super::yaml::Node;
use crate::expr::Template;
use crate::model::did_you_mean;

const FLAGS: [&str; 7] =
    ["-l", "--selector", "--field-selector", "-n", "--namespace", "-A", "--all-namespaces"];
const FORMS: &str =
    "write `TYPE [-l SELECTOR] [--field-selector SELECTOR] [-n NAMESPACE | -A]` or `TYPE/NAME`";

/// What a watch selects. Its expressions read only `vars` and the variables that every case has.
#[derive(Clone, Debug, PartialEq)]
pub struct Query<T> {
    /// A type, by any of kubectl's names for it.
    pub kind: T,
    /// With a name the watch is one object or null; without, a list.
    pub name: Option<T>,
    pub labels: Option<T>,
    pub fields: Option<T>,
    pub namespace: Namespace<T>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Namespace<T> {
    /// The attempt's own.
    Own,
    Named(T),
    All,
}

/// A watch, or a name without a query once that was refused.
#[derive(Clone)]
pub struct Selection(pub Option<Query<Template>>);

impl Read for Selection {
    fn read(node: &Node, reader: &mut Reader) -> Option<Self> {
        Some(Self(Template::read(node, reader).and_then(|line| {
            parse(&line).map_err(|message| reader.problems.advise(&node.place, message, FORMS)).ok()
        })))
    }
}

fn parse(line: &Template) -> Result<Query<Template>, String> {
    let mut words = line.words()?.into_iter();
    let (mut target, mut labels, mut fields, mut namespace, mut all) = (None, None, None, None, false);
    while let Some(word) = words.next() {
        let (head, attached) = word.split_once('=').unzip();
        let flag = head.as_ref().unwrap_or(&word).literal().unwrap_or_default();
        let (slot, value) = match flag.as_str() {
            "-l" | "--selector" => (&mut labels, attached.or_else(|| words.next())),
            "--field-selector" => (&mut fields, attached.or_else(|| words.next())),
            "-n" | "--namespace" => (&mut namespace, attached.or_else(|| words.next())),
            "-A" | "--all-namespaces" if attached.is_none() => {
                all = true;
                continue;
            }
            _ if flag.starts_with('-') => {
                let nearest = did_you_mean(&flag, FLAGS).filter(|_| flag.len() > 2);
                let hint = nearest.map(|nearest| format!(": {nearest}")).unwrap_or_default();
                return Err(format!("a watch has no flag `{flag}`{hint}"));
            }
            _ if target.is_some() => return Err("a watch has one type, and no other word".into()),
            _ => (&mut target, Some(word)),
        };
        if slot.replace(value.ok_or_else(|| format!("`{flag}` needs a value"))?).is_some() {
            return Err(format!("`{flag}` is given twice: join selectors with a comma"));
        }
    }
    let target = target.ok_or("a watch needs a type")?;
    let (kind, name) = target.split_once('/').map_or((target, None), |(kind, name)| (kind, Some(name)));
    let is_blank = |part: &Template| part.literal().is_some_and(|text| text.is_empty());
    if is_blank(&kind) || [&name, &labels, &fields, &namespace].into_iter().flatten().any(is_blank) {
        return Err("a part of this watch is empty".into());
    } else if kind.split_once(',').is_some() {
        return Err("a watch has one type".into());
    } else if name.is_some() && (labels.is_some() || fields.is_some() || all) {
        return Err("a watch of one object takes no selector and no `-A`".into());
    }
    let namespace = match (namespace, all) {
        (Some(_), true) => return Err("`-n` and `-A` exclude each other".into()),
        (Some(name), false) => Namespace::Named(name),
        (None, true) => Namespace::All,
        (None, false) => Namespace::Own,
    };
    Ok(Query { kind, name, labels, fields, namespace })
}

impl<T> Query<T> {
    /// The type, the name, the selectors and the namespace, as far as it has them.
    pub fn parts(&self) -> impl Iterator<Item = &T> {
        let namespace = if let Namespace::Named(name) = &self.namespace { Some(name) } else { None };
        std::iter::once(&self.kind).chain(&self.name).chain(&self.labels).chain(&self.fields).chain(namespace)
    }
}
