//! Runs vector code with the processor's instructions.

/// As `fearless_simd::dispatch!`, but on x86-64 only for AVX2 and for SSE2, which every such processor has. Each level
/// compiles every kernel once more, and AVX2 holds eight lanes whole. With `wide`, for kernels of sixteen, also for AVX-512.
macro_rules! dispatch {
    (wide $level:expr, $simd:pat => $work:expr) => {{
        #[cfg(target_arch = "x86_64")]
        let done = match $level.as_avx512() {
            Some(avx512) => $crate::base::dispatch!(@with avx512, $simd => $work),
            None => $crate::base::dispatch!($level, $simd => $work),
        };
        #[cfg(not(target_arch = "x86_64"))]
        let done = $crate::base::dispatch!($level, $simd => $work);
        done
    }};
    ($level:expr, $simd:pat => $work:expr) => {{
        #[cfg(target_arch = "x86_64")]
        let done = match ($level.as_avx2(), $level.as_sse2()) {
            (Some(avx2), _) => $crate::base::dispatch!(@with avx2, $simd => $work),
            (None, Some(sse2)) => $crate::base::dispatch!(@with sse2, $simd => $work),
            (None, None) => unreachable!("x86-64 has SSE2"),
        };
        #[cfg(not(target_arch = "x86_64"))]
        let done = fearless_simd::dispatch!($level, $simd => $work);
        done
    }};
    (@with $token:ident, $simd:pat => $work:expr) => {{
        let $simd = $token;
        fearless_simd::Simd::vectorize($token, #[inline(always)] || $work)
    }};
}

pub(crate) use dispatch;

/// Each level that kernels are compiled for, and that this processor has.
#[cfg(test)]
pub(crate) fn levels() -> Vec<fearless_simd::Level> {
    use fearless_simd::Level;
    #[cfg(target_arch = "x86_64")]
    return [
        Some(Level::baseline()),
        Level::new().as_avx2().map(Level::Avx2),
        Level::new().as_avx512().map(Level::Avx512),
    ]
    .into_iter()
    .flatten()
    .collect();
    #[cfg(not(target_arch = "x86_64"))]
    vec![Level::new()]
}
