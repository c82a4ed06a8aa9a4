//! spirant's libshaderc against the original, both loaded into this process.

use std::cell::RefCell;
use std::collections::HashMap;
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs, ptr};

use libloading::Library;
use spirant::Stage;
use spirant::spirv::Client;

use crate::jobs::Job;
use crate::report::{Comparison, Times, record};
use crate::{Bench, Result, measure};

type Handle = *mut c_void;

/// Calls a function of shaderc.h. Each argument's type must be the one that the header gives.
macro_rules! call {
    ($library:expr, $name:ident($($value:expr => $type:ty),*) $(-> $result:ty)?) => {{
        let name = stringify!($name).as_bytes();
        $library.get::<unsafe extern "C" fn($($type),*) $(-> $result)?>(name)?($($value),*)
    }};
}

/// `shaderc_include_result`, and then what it points to.
#[repr(C)]
struct Included {
    name: *const u8,
    name_length: usize,
    text: *const u8,
    text_length: usize,
    user_data: Handle,
    owned_name: String,
    owned_text: Vec<u8>,
}

/// Reads each file once, so that the best run has none to read.
struct Includes<'a> {
    job: &'a Job,
    /// By the includer's name, the name in the directive and its kind.
    found: RefCell<HashMap<(CString, CString, c_int), Box<Included>>>,
}

impl Includes<'_> {
    fn read(&self, name: &str, includer: &str, is_relative: bool) -> Included {
        let beside = is_relative.then(|| Path::new(includer).with_file_name(""));
        let mut paths =
            beside.iter().chain(&self.job.include_folders).map(|folder| folder.join(name));
        let found = paths.find_map(|path| Some((path.display().to_string(), fs::read(path).ok()?)));
        // An empty name says that there is no such file, and the text says why.
        let (name, text) = found.unwrap_or_else(|| (String::new(), b"not found".into()));
        Included {
            name: name.as_ptr(),
            name_length: name.len(),
            text: text.as_ptr(),
            text_length: text.len(),
            user_data: ptr::null_mut(),
            owned_name: name,
            owned_text: text,
        }
    }
}

unsafe extern "C" fn resolve(
    data: Handle,
    name: *const c_char,
    kind: c_int,
    includer: *const c_char,
    _: usize,
) -> Handle {
    // SAFETY: `data` is the `Includes` that `time` holds, and the library passes two C strings.
    let (includes, name, includer) =
        unsafe { (&*data.cast::<Includes>(), CStr::from_ptr(name), CStr::from_ptr(includer)) };
    let read =
        || Box::new(includes.read(&name.to_string_lossy(), &includer.to_string_lossy(), kind == 0));
    let mut found = includes.found.borrow_mut();
    let included = found.entry((includer.into(), name.into(), kind)).or_insert_with(read);
    ptr::from_mut::<Included>(included).cast()
}

/// The results belong to [`Includes`], which outlives the compilations.
extern "C" fn release(_: Handle, _: Handle) {}

/// The value of `shaderc_shader_kind`.
fn kind(job: &Job) -> c_int {
    match job.stage {
        Stage::Fragment => 1,
        Stage::Compute => 2,
        Stage::Geometry => 3,
        Stage::TessControl => 4,
        Stage::TessEvaluation => 5,
        Stage::RayGeneration => 14,
        Stage::AnyHit => 15,
        Stage::ClosestHit => 16,
        Stage::Miss => 17,
        Stage::Intersection => 18,
        Stage::Callable => 19,
        Stage::Task => 26,
        Stage::Mesh => 27,
        _ => 0,
    }
}

struct Shaderc {
    library: Library,
    compiler: Handle,
}

impl Shaderc {
    fn open(path: &Path) -> Result<Self> {
        // SAFETY: the file is a libshaderc.
        unsafe {
            let library = Library::new(path)?;
            Ok(Self { compiler: call!(library, shaderc_compiler_initialize() -> Handle), library })
        }
    }

    /// The least time of a few compilations, or `None` if the library refuses the job.
    fn time(&self, job: &Job) -> Result<Option<Duration>> {
        let library = &self.library;
        let text = fs::read(&job.path)?;
        let name = CString::new(job.path.display().to_string())?;
        let includes = Includes { job, found: Default::default() };
        // These are a `shaderc_target_env` and a `shaderc_env_version`.
        let (api, api_version) = match job.target.client {
            Client::Vulkan(major, minor) => (0, u32::from(major) << 22 | u32::from(minor) << 12),
            _ => (1, 450),
        };

        // SAFETY: the calls are as shaderc.h declares them, and all that they point to outlives
        // `options`.
        unsafe {
            let options = call!(library, shaderc_compile_options_initialize() -> Handle);
            call!(library, shaderc_compile_options_set_target_env(options => Handle,
                api => c_int, api_version => u32));
            call!(library, shaderc_compile_options_set_target_spirv(options => Handle,
                job.target.version.0 => u32));
            for (name, value) in &job.defines {
                call!(library, shaderc_compile_options_add_macro_definition(options => Handle,
                    name.as_ptr() => *const u8, name.len() => usize,
                    value.as_ptr() => *const u8, value.len() => usize));
            }
            call!(library, shaderc_compile_options_set_include_callbacks(options => Handle,
                resolve as Handle => Handle, release as Handle => Handle,
                &raw const includes => *const Includes));

            let mut status = 0;
            let time = measure::call(|| {
                let result = call!(library, shaderc_compile_into_spv(self.compiler => Handle,
                    text.as_ptr() => *const u8, text.len() => usize, kind(job) => c_int,
                    name.as_ptr() => *const c_char, c"main".as_ptr() => *const c_char,
                    options => Handle) -> Handle);
                status = call!(library,
                    shaderc_result_get_compilation_status(result => Handle) -> c_int);
                call!(library, shaderc_result_release(result => Handle));
                Ok(())
            })?;
            call!(library, shaderc_compile_options_release(options => Handle));
            Ok((status == 0).then_some(time))
        }
    }
}

/// The folder in which the glslc on `PATH` is installed.
pub fn installation() -> Result<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let bin = env::split_paths(&path).find(|folder| folder.join("glslc").is_file());
    Ok(bin.ok_or("glslc is not on PATH")?.join(".."))
}

/// The library that is installed with it.
pub fn original() -> Result<PathBuf> {
    let names = ["shaderc_shared", "shaderc"].map(|name| format!("{DLL_PREFIX}{name}{DLL_SUFFIX}"));
    let root = installation()?;
    let folders = ["lib".into(), "lib64".into(), format!("lib/{}-linux-gnu", env::consts::ARCH)];
    let mut places =
        folders.iter().flat_map(|folder| names.each_ref().map(|name| root.join(folder).join(name)));
    Ok(places
        .find(|place| place.is_file())
        .ok_or_else(|| format!("there is no libshaderc in {}", root.display()))?)
}

pub fn compare(bench: &Bench, comparisons: &mut Vec<Comparison>) -> Result<()> {
    let theirs = Shaderc::open(&original()?)?;
    let ours = Shaderc::open(&bench.built.join(format!("{DLL_PREFIX}shaderc_shared{DLL_SUFFIX}")))?;
    for list in &bench.lists {
        let mut times = Times::default();
        for job in &list.jobs {
            let Some(reference) = theirs.time(job)? else { continue };
            let refused = || format!("{} is refused", job.path.display());
            times.add(reference, ours.time(job)?.ok_or_else(refused)?);
        }

        let interface = "libshaderc_shared, warm";
        let against = "libshaderc";
        record(
            comparisons,
            Comparison { interface, against, input: list.name.clone(), times, start_up: None },
        );
    }
    Ok(())
}
