//! Runs vector code with the processor's instructions.

/// As `fearless_simd::dispatch!`, but on x86-64 only for AVX2 and for SSE2, which every such processor has. Each level
/// compiles every kernel once more, and the kernels are half of the crate's build. Their vectors have eight lanes, which
/// AVX2 holds whole.
macro_rules! dispatch {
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
