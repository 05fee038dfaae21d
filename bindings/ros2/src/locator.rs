//! Where the robot is: by TF, or else by odometry, or else by an initial pose.

use hillwise::nalgebra::Isometry3;

use crate::msg::{Header, Pose, Time};
use crate::tf::Tree;

pub struct Locator {
    pub tree: Tree,
    pub frame: String,
    base_frame: String,
    /// The newest, with its frame.
    odometry: Option<(String, Isometry3<f64>)>,
    /// In the map's frame, or why the newest could not be put there.
    initial: Option<Result<Isometry3<f64>, String>>,
    /// The odometry when the robot was at its initial pose.
    datum: Option<Isometry3<f64>>,
}

impl Locator {
    pub fn new(frame: &str, base_frame: &str) -> Self {
        let (frame, base_frame) = (frame.to_owned(), base_frame.to_owned());
        Self { tree: Tree::default(), frame, base_frame, odometry: None, initial: None, datum: None }
    }

    /// A stamped pose, in the map's frame.
    pub fn place(&self, header: &Header, pose: &Pose) -> Result<Isometry3<f64>, String> {
        self.tree.place(&self.frame, header, pose)
    }

    pub fn set_odometry(&mut self, header: &Header, pose: &Pose) -> Result<(), String> {
        let pose = pose.isometry().ok_or("a pose has a number that is not finite. Check its sender.")?;
        self.odometry = Some((header.frame_id.clone(), pose));
        self.datum.get_or_insert(pose);
        Ok(())
    }

    pub fn set_initial(&mut self, header: &Header, pose: &Pose) {
        self.initial = Some(self.place(header, pose));
        self.datum = self.odometry.as_ref().map(|it| it.1);
    }

    /// The robot's pose in the map's frame.
    pub fn pose(&self) -> Result<Isometry3<f64>, String> {
        let newest = |frame: &str| self.tree.lookup(&self.frame, frame, Time::ZERO).ok();
        let by_odometry = || self.odometry.as_ref().and_then(|(frame, pose)| Some(newest(frame)? * pose));
        let pose = match (newest(&self.base_frame).or_else(by_odometry), &self.initial) {
            (Some(pose), _) => pose,
            (_, Some(Ok(initial))) => match (self.datum, &self.odometry) {
                (Some(datum), Some((_, now))) => initial * datum.inv_mul(now),
                _ => *initial,
            },
            (_, Some(Err(why))) => return Err(format!("The initial pose cannot be used: {why}")),
            (_, None) => {
                return Err(format!(
                    "The robot's pose is not known. Link `{}` or the odometry's frame to `{}` in TF, \
                     or publish an initial pose.",
                    self.base_frame, self.frame
                ));
            }
        };
        Ok(pose)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tf::tests::{link, pose};

    #[test]
    fn each_better_source_takes_over() {
        let mut locator = Locator::new("map", "base_link");
        let at = |locator: &Locator| {
            locator.pose().map(|it| [it.translation.x, it.translation.y].map(|it| it.round() as i64))
        };
        let header = |frame| Header::new(Time::ZERO, frame);
        locator.set_odometry(&header("odom"), &pose([1.0, 1.0, 0.0])).unwrap();
        assert!(at(&locator).unwrap_err().contains("not known"), "odom is not taken for the map");

        locator.set_initial(&header("map"), &pose([50.0, 60.0, 90.0]));
        assert_eq!(at(&locator), Ok([50, 60]));
        locator.set_odometry(&header("odom"), &pose([4.0, 1.0, 0.0])).unwrap();
        assert_eq!(at(&locator), Ok([50, 63]), "it has driven 3 m ahead since");
        locator.set_initial(&header("moon"), &pose([0.0; 3]));
        assert!(at(&locator).unwrap_err().contains("`moon`"));

        locator.tree.insert(&link("map", "odom", 0, [10.0, 0.0, 0.0]), true).unwrap();
        assert_eq!(at(&locator), Ok([14, 1]));
        locator.tree.insert(&link("odom", "base_link", 1, [7.0, 2.0, 0.0]), false).unwrap();
        assert_eq!(at(&locator), Ok([17, 2]));
    }
}
