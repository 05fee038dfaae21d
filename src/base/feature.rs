//! Calls into a module that a Cargo feature gates.

/// Evaluates `$call` in a build with the feature. In any other it is an error that says what cannot be done.
macro_rules! with_feature {
    ($feature:literal, $what:literal, $call:expr) => {{
        #[cfg(feature = $feature)]
        let result = $call;
        #[cfg(not(feature = $feature))]
        let result = Err($crate::Error::input(concat!("this build of Hillwise cannot ", $what))
            .fix(concat!("Turn on its `", $feature, "` feature."))
            .into());
        result
    }};
}

pub(crate) use with_feature;
