//! How features get their names, so that no list of names runs beside a list of values.

/// Declares a struct of measures, whose fields' names are part of the features' names.
macro_rules! measures {
    ($(#[$about:meta])* $vis:vis struct $name:ident { $($(#[$doc:meta])* $field:ident),* $(,)? }) => {
        $(#[$about])*
        #[derive(Debug, Clone, Copy, Default)]
        $vis struct $name<T = f32> { $($(#[$doc])* pub $field: T),* }

        impl $name {
            pub const NAMES: &[&str] = &[$(stringify!($field)),*];
        }

        impl<T> $name<T> {
            /// In the order of [`NAMES`](Self::NAMES).
            pub fn values(self) -> [T; <$name>::NAMES.len()] {
                [$(self.$field),*]
            }
        }

        impl<T> From<[T; <$name>::NAMES.len()]> for $name<T> {
            fn from([$($field),*]: [T; <$name>::NAMES.len()]) -> Self {
                Self { $($field),* }
            }
        }
    };
}
pub(super) use measures;

/// Every combination of one of the `prefixes`, an underscore, and one of the `names`.
pub(super) fn prefixed(prefixes: &[&str], names: &[&str]) -> Vec<String> {
    let with = |prefix| names.iter().map(move |name| format!("{prefix}_{name}"));
    prefixes.iter().flat_map(with).collect()
}

pub(super) fn plain(names: &[&str]) -> Vec<String> {
    names.iter().map(|&name| name.into()).collect()
}

/// Where each of the `wanted` features stands among `names`, which must hold them all.
pub(super) fn columns(wanted: &[String], names: &[String]) -> Vec<usize> {
    let column = |wanted| names.iter().position(|name| name == wanted).expect("it is measured");
    wanted.iter().map(column).collect()
}

/// The `parts` one after the other. Together they must have `N` values.
#[inline]
pub(super) fn joined<const N: usize>(parts: &[&[f32]]) -> [f32; N] {
    let (mut values, mut end) = ([0.0; N], 0);
    for part in parts {
        values[end..][..part.len()].copy_from_slice(part);
        end += part.len();
    }
    assert_eq!(end, N);
    values
}
