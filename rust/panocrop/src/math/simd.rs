//! Running a loop with the best vectors that this processor has. The numbers are the same with any.

pub(crate) use fearless_simd::Simd;
use fearless_simd::{Level, dispatch};

/// Work that is compiled once for each kind of processor, and is given its vectors.
pub(crate) trait Vectorised {
    type Output;

    /// Must be `#[inline(always)]`, as must all that it passes `simd` to.
    fn run<S: Simd>(self, simd: S) -> Self::Output;
}

pub(crate) fn vectorised<W: Vectorised>(work: W) -> W::Output {
    dispatch!(Level::new(), simd => work.run(simd))
}

/// The same for plain loops, which the compiler vectorises. `work` must be `#[inline(always)]`.
#[inline(always)]
pub(crate) fn autovectorised<R>(work: impl FnOnce() -> R) -> R {
    struct Plain<F>(F);
    impl<R, F: FnOnce() -> R> Vectorised for Plain<F> {
        type Output = R;

        #[inline(always)]
        fn run<S: Simd>(self, _: S) -> R {
            self.0()
        }
    }
    vectorised(Plain(work))
}
