//! What a run may leave behind on the machine.

use std::fs;

use crate::machine::{Machine, children};

impl Machine {
    /// The volumes without a container, except those that kind has just made for somebody else's node.
    pub(super) fn unused_volumes(&self) -> Vec<String> {
        let mut volumes =
            self.ask(&["volume", "ls", "--filter=dangling=true", "--format={{.Name}} {{.Labels}}"]);
        let is_own = |line: &str| self.names.borrow().iter().any(|name| line.contains(name));
        volumes.retain(|line| is_own(line) || !line.contains("kubelore-"));
        volumes
    }

    /// The processes that were started with this home. Podman's DNS server serves all networks, whoever started it.
    pub fn processes(&self) -> Vec<String> {
        let variable = format!("KUBELORE_HOME={}", self.path("").to_str().unwrap().trim_end_matches('/'));
        let read = |path| String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).replace('\0', " ");
        let own = children("/proc").into_iter().filter(|dir| read(dir.join("environ")).contains(&variable));
        own.map(|dir| read(dir.join("cmdline"))).filter(|line| !line.contains("aardvark-dns")).collect()
    }

    /// The file behind the one disk of the cluster that runs.
    pub fn disk(&self) -> String {
        let holder = self.containers("running").into_iter().find(|name| name.ends_with("control-plane"));
        let disk = self.ask(&["exec", &holder.unwrap(), "ls", "/var/disks"]).remove(0);
        assert!(Self::is_looped(&disk), "{disk} has no loop device");
        disk
    }

    pub fn is_looped(disk: &str) -> bool {
        let read = |dir: std::path::PathBuf| fs::read_to_string(dir.join("loop/backing_file")).ok();
        children("/sys/block").into_iter().filter_map(read).any(|file| file.contains(disk))
    }

    #[track_caller]
    pub fn assert_nothing_left(&self) {
        assert!(!self.names.borrow().is_empty(), "no cluster was seen, so there is nothing to look for");
        let mut left = self.own(&["ps", "--all", "--format={{.Names}}"]);
        left.extend(self.own(&["network", "ls", "--format={{.Name}}"]));
        left.extend(self.unused_volumes().into_iter().filter(|volume| !self.unused_volumes.contains(volume)));
        left.extend(self.processes());
        let files = self.entries().into_iter().chain(children(self.path("tmp")));
        left.extend(files.map(|path| path.display().to_string()));
        assert!(left.is_empty(), "left behind: {left:#?}");
        self.assert_users_kubeconfig_unchanged();
    }
}
