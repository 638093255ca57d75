//! What a kubectl command line is about.

/// From after `kubectl`.
pub struct Arguments(pub Vec<String>);

impl Arguments {
    /// kubectl's own words, without a container's command.
    pub fn own(&self) -> &[String] {
        self.0.split(|word| word == "--").next().unwrap_or_default()
    }

    /// The values of a flag, however it is joined to them.
    pub fn values<'a>(&'a self, names: &'a [&str]) -> impl Iterator<Item = &'a str> {
        let own = self.own();
        own.iter().enumerate().filter_map(move |(index, word)| {
            names.iter().find_map(|name| match word.strip_prefix(name)? {
                "" => own.get(index + 1).map(String::as_str),
                rest => rest.strip_prefix('=').or((!name.starts_with("--")).then_some(rest)),
            })
        })
    }

    pub fn namespace(&self) -> Option<&str> {
        self.values(&["-n", "--namespace"]).last()
    }

    pub fn verb(&self) -> Option<&str> {
        let namespaces: Vec<&str> = self.values(&["-n", "--namespace"]).collect();
        let mut words = self.own().iter().map(String::as_str).filter(|word| !word.starts_with('-'));
        words.clone().find(|word| !namespaces.contains(word)).or_else(|| words.next())
    }

    /// Whether it can lose a write race and be repeated to the same end.
    pub fn overwrites(&self) -> bool {
        matches!(self.verb(), Some("replace" | "patch"))
    }

    /// The names of the programs that kubectl would look for on the PATH, if this were no command of its own.
    pub fn plugins(&self) -> Vec<String> {
        let words = self.0.iter().take_while(|word| !word.starts_with('-') && !word.contains('/'));
        let longer = |name: &mut String, word: &String| {
            *name = format!("{name}-{}", word.replace('-', "_"));
            Some(name.clone())
        };
        words.scan("kubectl".to_owned(), longer).collect()
    }

    /// The files, folders and addresses that it reads, as given. `-` is its standard input.
    pub fn inputs(&self) -> Vec<&str> {
        // There, `-f` means "follow".
        if self.own().iter().take_while(|word| !word.starts_with("-f")).any(|word| word == "logs") {
            return Vec::new();
        }
        let lists = self.values(&["-f", "--filename"]).flat_map(|list| list.split(','));
        lists.chain(self.values(&["-k", "--kustomize", "--patch-file"])).collect()
    }

    pub fn reaches_into_pods(&self) -> bool {
        matches!(self.verb(), Some("exec" | "logs" | "run" | "attach" | "debug"))
    }

    pub fn names_secrets(&self) -> bool {
        let is_secret = |kind: &str| matches!(kind.split(['/', '.']).next(), Some("secret" | "secrets"));
        let raw = self.values(&["--raw"]).any(|path| path.contains("/secrets"));
        raw || self.own().iter().any(|word| word.to_lowercase().split(',').any(is_secret))
    }

    /// Whether its output may be Secret data or a token, in a form that nobody could recognise.
    pub fn prints_secrets(&self, manifests_hold_secrets: bool) -> bool {
        let mut formats = self.values(&["-o", "--output", "--template", "--raw"]);
        let whole = formats.any(|format| !["name", "wide"].contains(&format));
        let token = self.own().windows(2).any(|pair| pair == ["create", "token"]);
        let credentials = self.verb() == Some("config")
            && self.own().iter().any(|word| word == "--raw" || word == "--flatten");
        token || credentials || (whole && (manifests_hold_secrets || self.names_secrets()))
    }

    /// The secret values on the line itself.
    pub fn secrets(&self) -> Vec<&str> {
        let literals = self.values(&["--from-literal"]).filter_map(|pair| Some(pair.split_once('=')?.1));
        let data = literals
            .chain(self.values(&["-p", "--patch"]).filter(|patch| patch.to_lowercase().contains("data")));
        data.filter(|_| self.names_secrets())
            .chain(self.values(&["--docker-password", "--token", "--password"]))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::shell::shell_line;

    fn of(line: &str) -> Arguments {
        Arguments(shell_words::split(line).unwrap())
    }

    #[test]
    fn the_line_can_be_pasted() {
        let line = r#"kubectl patch pod -l app=web -p '{"a": 1}' '$HOME' ''"#;
        assert_eq!(shell_line(&of(line).0), line);
    }

    #[test]
    fn only_replace_and_patch_are_repeated() {
        assert!(of("-n other patch pod x").overwrites() && of("replace -f x").overwrites());
        assert!(!of("apply -f patch").overwrites() && !of("exec x -- patch").overwrites());
    }

    #[test]
    fn files_are_found_however_the_flag_is_written() {
        let line = "apply -f a -f=b -fc --filename=d,e -f - --force -k logs";
        assert_eq!(of(line).inputs(), ["a", "b", "c", "d", "e", "-", "logs"]);
        assert!(of("exec x -- tail -f log").inputs().is_empty() && of("logs -f pod").inputs().is_empty());
    }

    #[test]
    fn secrets_are_recognised_in_and_out() {
        assert_eq!(of("create secret generic s --from-literal=a=b=c").secrets(), ["b=c"]);
        assert!(of("create configmap c --from-literal=a=b").secrets().is_empty());
        for line in ["get secret s -o jsonpath={.data.a}", "get cm,secrets -oyaml", "create token default"] {
            assert!(of(line).prints_secrets(false), "{line}");
        }
        for line in ["get secrets", "get secret -o name", "get pod secretary -o yaml"] {
            assert!(!of(line).prints_secrets(false), "{line}");
        }
    }
}
