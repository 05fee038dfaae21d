//! How much memory the process can still take.

use std::fs;
use std::path::Path;

/// How much more memory the process can take, by the least of the limits that Linux reports; `None` on other systems.
pub(crate) fn available_bytes() -> Option<u64> {
    let free = number_after("/proc/meminfo", "MemAvailable:").map(|kib| kib * 1024);
    let left = |limit: u64, used: &str| {
        limit.saturating_sub(1024 * number_after("/proc/self/status", used).unwrap_or(0))
    };
    let own = [("Max address space", "VmSize:"), ("Max data size", "VmData:")]
        .map(|(limit, used)| Some(left(number_after("/proc/self/limits", limit)?, used)));
    let mut limits: Vec<u64> = free.into_iter().chain(own.into_iter().flatten()).collect();
    for line in fs::read_to_string("/proc/self/cgroup").unwrap_or_default().lines() {
        let (root, name, group) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", group] => ("/sys/fs/cgroup", "memory.max", group),
            [_, "memory", group] => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes", group),
            _ => continue,
        };
        // The limit of every group above ours holds too.
        let groups = Path::new(group.trim_start_matches('/')).ancestors();
        let least = groups.filter_map(|group| number_after(Path::new(root).join(group).join(name), "")).min();
        limits.extend(least.map(|limit| left(limit, "RssAnon:")));
    }
    limits.into_iter().min()
}

fn number_after(path: impl AsRef<Path>, label: &str) -> Option<u64> {
    let text = fs::read_to_string(path).ok()?;
    text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[cfg(target_os = "linux")]
    fn linux_reports_its_memory() {
        assert!(available_bytes().unwrap() > 1 << 20);
    }
}
