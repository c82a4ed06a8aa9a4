//! Builder methods for the options of the tools.

/// Within an `impl`, writes for each field a method of the same name that sets it.
#[macro_export]
macro_rules! setters {
    ($($field:ident: $ty:ty),* $(,)?) => {
        $(
            #[doc = concat!(
                "Sets [`", stringify!($field), "`](#structfield.", stringify!($field), ")."
            )]
            #[must_use]
            pub fn $field(mut self, value: $ty) -> Self {
                self.$field = value;
                self
            }
        )*
    };
}
