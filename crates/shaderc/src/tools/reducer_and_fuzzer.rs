//! The options of the reducer and the fuzzer.
//!
//! The public headers of SPIRV-Tools let a program make and set these, but have no function that
//! takes or reads one. So there is nothing for them to hold.

use crate::ffi::{handle, release};

/// It has a size, so that each handle differs from the others.
pub struct UnreadOptions {
    _size: u8,
}

macro_rules! option_objects {
    ($($create:ident, $destroy:ident { $($setter:ident($($ty:ty)?);)* })*) => {$(
        #[unsafe(no_mangle)]
        pub extern "C" fn $create() -> *mut UnreadOptions {
            handle(UnreadOptions { _size: 0 })
        }

        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $destroy(options: *mut UnreadOptions) {
            unsafe { release(options) }
        }

        $(
            #[unsafe(no_mangle)]
            pub extern "C" fn $setter(_: *mut UnreadOptions $(, _: $ty)?) {}
        )*
    )*};
}

option_objects! {
    spvReducerOptionsCreate, spvReducerOptionsDestroy {
        spvReducerOptionsSetStepLimit(u32);
        spvReducerOptionsSetFailOnValidationError(bool);
        spvReducerOptionsSetTargetFunction(u32);
    }

    spvFuzzerOptionsCreate, spvFuzzerOptionsDestroy {
        spvFuzzerOptionsEnableReplayValidation();
        spvFuzzerOptionsSetRandomSeed(u32);
        spvFuzzerOptionsSetReplayRange(i32);
        spvFuzzerOptionsSetShrinkerStepLimit(u32);
        spvFuzzerOptionsEnableFuzzerPassValidation();
        spvFuzzerOptionsEnableAllPasses();
    }
}
