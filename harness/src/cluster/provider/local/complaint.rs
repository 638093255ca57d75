//! What a component says when it does not start with the settings that it was given.

use std::sync::LazyLock;

use regex::Regex;

use crate::model::text::pattern;

/// How Kubernetes' programs and k3s begin their last words, over the versions. A usage text or a trace may follow.
static FATAL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"^(?:[Ee]rror: |panic: |F\d{4} |E\d{4} .*"command failed"|time=\S+ level=fatal)"#)
});
/// The time and the source line that a log puts before a message.
static HEADER: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[EFWI]\d{4} [^\]]*\] "));

/// It was only waiting for another part of the cluster.
const PASSING: [&str; 6] = [
    "connection refused",
    "deadline exceeded",
    "timed out waiting",
    "leaderelection lost",
    "open /var/lib/kubelet/config.yaml",
    "validate service connection",
];

/// From the log of one that has exited.
pub fn last_words(log: &str) -> Option<String> {
    let fatal = log.lines().rfind(|line| FATAL.is_match(line));
    let line = fatal.or(log.lines().rfind(|line| !line.trim().is_empty()))?;
    let is_notice = line.starts_with('I') && HEADER.is_match(line);
    (!is_notice && !PASSING.iter().any(|words| line.contains(words)))
        .then(|| HEADER.replace(line, "").into_owned())
}

/// kubeadm and the kubelet only warn of a field that they do not know, and go on without it.
pub fn unknown_field(log: &str) -> Option<String> {
    // kubelore itself sets this one, also for versions that lack it.
    let is_users =
        |line: &&str| line.matches("unknown field").count() > usize::from(line.contains("failCgroupV1"));
    let is_kubelets = |line: &&str| line.contains("KubeletConfiguration") || line.contains("lenient");
    Some(HEADER.replace(log.lines().filter(is_kubelets).find(is_users)?, "").into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_words_are_found_among_a_usage_text_and_are_not_those_of_a_wait() {
        let usage = "I0101 1 a.go:1] start\nError: unknown flag: --nope\nUsage:\n  kube-apiserver [flags]\n";
        for (log, words) in [
            (usage, "Error: unknown flag: --nope"),
            (r#"E0101 10:00 7 run.go:72] "command failed" err="locked""#, r#""command failed" err="locked""#),
            ("a\n\"nope\" is not a controller\n\n", "\"nope\" is not a controller"),
        ] {
            assert_eq!(last_words(log).unwrap(), words);
        }
        for passing in ["", "I0101 1 a.go:1] stopping", "Error: context deadline exceeded"] {
            assert_eq!(last_words(passing), None);
        }
    }

    #[test]
    fn only_an_unknown_field_of_the_users_counts() {
        let warning =
            |fields: &str| unknown_field(&format!("W0101 1 a.go:1] KubeletConfiguration: {fields}"));
        assert_eq!(warning("unknown field \"failCgroupV1\""), None);
        assert!(
            warning("unknown field \"failCgroupV1\", unknown field \"maxPod\"").unwrap().contains("maxPod")
        );
    }
}
