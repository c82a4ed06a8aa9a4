//! The values of `spv_target_env`.

use std::ffi::{CString, c_char, c_uint};
use std::sync::LazyLock;

use spirant::TargetEnv;
use spirant::spirv::Client;

use super::diagnostic::c_string;
use crate::ffi::{store, terminated_bytes};

/// The number 19 was a draft of WebGPU, which SPIRV-Tools has withdrawn.
const ENVIRONMENTS: &[(c_uint, TargetEnv)] = &[
    (0, TargetEnv::SPIRV_1_0),
    (1, TargetEnv::VULKAN_1_0),
    (2, TargetEnv::SPIRV_1_1),
    (3, TargetEnv::OPENCL_2_1),
    (4, TargetEnv::OPENCL_2_2),
    (5, TargetEnv::OPENGL_4_0),
    (6, TargetEnv::OPENGL_4_1),
    (7, TargetEnv::OPENGL_4_2),
    (8, TargetEnv::OPENGL_4_3),
    (9, TargetEnv::OPENGL_4_5),
    (10, TargetEnv::SPIRV_1_2),
    (11, TargetEnv::OPENCL_1_2),
    (12, TargetEnv::OPENCL_1_2_EMBEDDED),
    (13, TargetEnv::OPENCL_2_0),
    (14, TargetEnv::OPENCL_2_0_EMBEDDED),
    (15, TargetEnv::OPENCL_2_1_EMBEDDED),
    (16, TargetEnv::OPENCL_2_2_EMBEDDED),
    (17, TargetEnv::SPIRV_1_3),
    (18, TargetEnv::VULKAN_1_1),
    (20, TargetEnv::SPIRV_1_4),
    (21, TargetEnv::VULKAN_1_1_SPIRV_1_4),
    (22, TargetEnv::SPIRV_1_5),
    (23, TargetEnv::VULKAN_1_2),
    (24, TargetEnv::SPIRV_1_6),
    (25, TargetEnv::VULKAN_1_3),
    (26, TargetEnv::VULKAN_1_4),
];

pub fn target_of(env: c_uint) -> Option<TargetEnv> {
    ENVIRONMENTS.iter().find(|(number, _)| *number == env).map(|&(_, target)| target)
}

fn describe(target: TargetEnv) -> CString {
    let client = match target.client {
        Client::Vulkan(major, minor) => Some(format!("Vulkan {major}.{minor}")),
        Client::OpenGl(major, minor) => Some(format!("OpenGL {major}.{minor}")),
        Client::OpenCl(major, minor) => Some(format!("OpenCL {major}.{minor} Full Profile")),
        Client::OpenClEmbedded(major, minor) => {
            Some(format!("OpenCL {major}.{minor} Embedded Profile"))
        }
        _ => None,
    };
    let rules = client.map(|client| format!(" (under {client} semantics)")).unwrap_or_default();
    c_string(format!("SPIR-V {}{rules}", target.version).as_bytes())
}

#[unsafe(no_mangle)]
pub extern "C" fn spvTargetEnvDescription(env: c_uint) -> *const c_char {
    static DESCRIPTIONS: LazyLock<Vec<CString>> =
        LazyLock::new(|| ENVIRONMENTS.iter().map(|&(_, target)| describe(target)).collect());
    match ENVIRONMENTS.iter().position(|(number, _)| *number == env) {
        Some(row) => DESCRIPTIONS[row].as_ptr(),
        None => c"".as_ptr(),
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvParseTargetEnv(name: *const c_char, env: *mut c_uint) -> bool {
    let name = unsafe { terminated_bytes(name) }.and_then(|name| str::from_utf8(name).ok());
    let named = name.and_then(TargetEnv::parse);
    let row = ENVIRONMENTS.iter().find(|(_, target)| Some(*target) == named);
    unsafe { store(env, row.map_or(0, |&(number, _)| number)) };
    row.is_some()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvParseVulkanEnv(vulkan: u32, spirv: u32, env: *mut c_uint) -> bool {
    // The rows of Vulkan are in order of age, so the first that will do has the fewest features.
    for &(number, target) in ENVIRONMENTS {
        if let Client::Vulkan(major, minor) = target.client
            && vulkan <= (u32::from(major) << 22 | u32::from(minor) << 12)
            && spirv <= target.version.0
        {
            unsafe { store(env, number) };
            return true;
        }
    }
    false
}
