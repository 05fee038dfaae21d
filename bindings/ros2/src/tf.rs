//! The tree of frames, with the last seconds of each transform that moves.

use std::collections::{BTreeMap, HashMap};

use hillwise::nalgebra::Isometry3;

use crate::msg::{Header, Pose, Time, TransformStamped};

const KEPT_NS: i64 = 10_000_000_000;
/// How far beyond its first and last stamps a transform still holds.
const SLACK_NS: i64 = 1_000_000_000;

#[derive(Default)]
pub struct Tree {
    /// By the child's name.
    links: HashMap<String, Link>,
}

struct Link {
    parent: String,
    is_static: bool,
    /// The child's pose in the parent, by stamp; never empty.
    poses: BTreeMap<i64, Isometry3<f64>>,
}

/// ROS 1 wrote a slash before a frame's name.
fn plain(frame: &str) -> &str {
    frame.strip_prefix('/').unwrap_or(frame)
}

impl Link {
    /// A stamp of zero asks for the newest.
    fn at(&self, stamp_ns: i64) -> Option<Isometry3<f64>> {
        if self.is_static || stamp_ns == 0 {
            return self.poses.values().next_back().copied();
        }
        match (self.poses.range(..stamp_ns).next_back(), self.poses.range(stamp_ns..).next()) {
            (Some((&from_ns, from)), Some((&to_ns, to))) => from
                .try_lerp_slerp(to, (stamp_ns - from_ns) as f64 / (to_ns - from_ns) as f64, 1e-9)
                .or(Some(*to)),
            (before, after) => before
                .or(after)
                .filter(|(near_ns, _)| (**near_ns - stamp_ns).abs() <= SLACK_NS)
                .map(|it| *it.1),
        }
    }
}

impl Tree {
    pub fn insert(&mut self, message: &TransformStamped, is_static: bool) -> Result<(), String> {
        let (parent, child) = (plain(&message.header.frame_id), plain(&message.child_frame_id));
        let wrong = |why| {
            format!("the transform from `{parent}` to `{child}` {why}, and is left out. Check its sender.")
        };
        let pose = message.transform.isometry().ok_or_else(|| wrong("has a number that is not finite"))?;
        if parent.is_empty() || child.is_empty() {
            return Err(wrong("lacks a frame's name"));
        }
        if self.ancestry(parent).contains(&child) {
            return Err(wrong("would close a loop"));
        }
        let stamp_ns = message.header.stamp.to_nanos();
        let fresh = || Link { parent: parent.to_owned(), is_static, poses: BTreeMap::new() };
        let link = self.links.entry(child.to_owned()).or_insert_with(fresh);
        // Time runs backwards when a simulation or a recording starts again.
        let is_rewound =
            link.poses.last_key_value().is_some_and(|(last_ns, _)| last_ns - stamp_ns > SLACK_NS);
        if is_static || link.is_static || is_rewound || link.parent != parent {
            *link = fresh();
        }
        link.poses.insert(stamp_ns, pose);
        link.poses = link.poses.split_off(&(stamp_ns - KEPT_NS));
        Ok(())
    }

    /// A frame, its parent, and so on up to its root.
    fn ancestry<'a>(&'a self, frame: &'a str) -> Vec<&'a str> {
        std::iter::successors(Some(frame), |&child| self.links.get(child).map(|link| &*link.parent)).collect()
    }

    /// The pose of the frame `source` in the frame `target`.
    pub fn lookup(&self, target: &str, source: &str, stamp: Time) -> Result<Isometry3<f64>, String> {
        let (target, source) = (plain(target), plain(source));
        if source.is_empty() {
            return Err(format!("it has no frame. Set its frame_id, such as to `{target}`."));
        }
        let (ups, downs) = (self.ancestry(source), self.ancestry(target));
        let shared = ups.iter().find(|frame| downs.contains(frame)).ok_or_else(|| {
            format!("no transform links `{source}` to `{target}`. Publish one on /tf or /tf_static.")
        })?;
        let in_shared = |frames: &[&str]| {
            frames.iter().take_while(|frame| *frame != shared).try_fold(
                Isometry3::identity(),
                |below, &frame| {
                    self.links[frame].at(stamp.to_nanos()).map(|pose| pose * below).ok_or_else(|| {
                        format!(
                            "where `{frame}` was at {:.3} s is not known. \
                         Stamp it by the clock of /tf, or with 0 for the newest transform.",
                            stamp.to_nanos() as f64 / 1e9
                        )
                    })
                },
            )
        };
        Ok(in_shared(&downs)?.inv_mul(&in_shared(&ups)?))
    }

    /// A stamped pose, in the frame `target`.
    pub fn place(&self, target: &str, header: &Header, pose: &Pose) -> Result<Isometry3<f64>, String> {
        let pose = pose.isometry().ok_or("it has a number that is not finite. Check its sender.")?;
        Ok(self.lookup(target, &header.frame_id, header.stamp)? * pose)
    }
}

#[cfg(test)]
pub mod tests {
    use hillwise::nalgebra::Vector3;

    use super::*;

    pub fn pose([x, y, yaw_deg]: [f64; 3]) -> Pose {
        Isometry3::new(Vector3::new(x, y, 0.0), Vector3::z() * yaw_deg.to_radians()).into()
    }

    pub fn link(parent: &str, child: &str, second: i32, at: [f64; 3]) -> TransformStamped {
        let header = Header::new(Time::new(second, 0), parent);
        TransformStamped { header, child_frame_id: child.to_owned(), transform: pose(at) }
    }

    fn xy(tree: &Tree, target: &str, source: &str, second: i32) -> Result<[i64; 2], String> {
        let found = tree.lookup(target, source, Time::new(second, 0))?.translation;
        Ok([found.x, found.y].map(|it| it.round() as i64))
    }

    #[test]
    fn a_chain_goes_up_and_down_the_tree() {
        let mut tree = Tree::default();
        tree.insert(&link("earth", "map", 0, [100.0, 0.0, 90.0]), true).unwrap();
        tree.insert(&link("earth", "/odom", 0, [100.0, 10.0, 180.0]), true).unwrap();
        tree.insert(&link("odom", "base", 5, [3.0, 0.0, 0.0]), false).unwrap();
        assert_eq!(xy(&tree, "earth", "base", 0), Ok([97, 10]));
        assert_eq!(xy(&tree, "map", "base", 5), Ok([10, 3]));
        assert_eq!(xy(&tree, "base", "map", 0), Ok([-3, 10]));
        assert_eq!(xy(&tree, "alone", "alone", 7), Ok([0, 0]));
        assert!(xy(&tree, "map", "alone", 0).unwrap_err().contains("no transform links"));
        assert!(xy(&tree, "map", "", 0).unwrap_err().contains("no frame"));
    }

    #[test]
    fn a_moving_frame_is_taken_at_the_stamp_or_not_at_all() {
        let mut tree = Tree::default();
        for (second, x) in [(80, -50.0), (100, 0.0), (104, 8.0)] {
            tree.insert(&link("map", "base", second, [x, 0.0, 0.0]), false).unwrap();
        }
        let x = |tree: &Tree, second| xy(tree, "map", "base", second).ok().map(|it| it[0]);
        let found = [0, 80, 100, 101, 105, 106].map(|second| x(&tree, second));
        assert_eq!(found, [Some(8), None, Some(0), Some(2), Some(8), None]);
        tree.insert(&link("map", "base", 1, [5.0, 0.0, 0.0]), false).unwrap();
        assert_eq!(x(&tree, 0), Some(5), "the clock started again");
    }

    #[test]
    fn loops_and_bad_numbers_are_left_out() {
        let mut tree = Tree::default();
        tree.insert(&link("a", "b", 0, [1.0, 0.0, 0.0]), true).unwrap();
        for bad in
            [link("b", "a", 0, [0.0; 3]), link("a", "a", 0, [0.0; 3]), link("a", "b", 0, [f64::NAN; 3])]
        {
            assert!(tree.insert(&bad, true).is_err());
        }
        assert_eq!(xy(&tree, "a", "b", 0), Ok([1, 0]));
    }
}
