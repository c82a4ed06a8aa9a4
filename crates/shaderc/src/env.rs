//! The environments that a module can be made for.

use std::ffi::c_uint;

/// The API that will run the module. WebGPU is refused.
pub type shaderc_target_env = c_uint;
pub const shaderc_target_env_vulkan: shaderc_target_env = 0;
pub const shaderc_target_env_opengl: shaderc_target_env = 1;
pub const shaderc_target_env_opengl_compat: shaderc_target_env = 2;
pub const shaderc_target_env_webgpu: shaderc_target_env = 3;
pub const shaderc_target_env_default: shaderc_target_env = 0;

/// The version of that API. Zero picks the lowest.
pub type shaderc_env_version = c_uint;
pub const shaderc_env_version_vulkan_1_0: shaderc_env_version = 0x400000;
pub const shaderc_env_version_vulkan_1_1: shaderc_env_version = 0x401000;
pub const shaderc_env_version_vulkan_1_2: shaderc_env_version = 0x402000;
pub const shaderc_env_version_vulkan_1_3: shaderc_env_version = 0x403000;
pub const shaderc_env_version_vulkan_1_4: shaderc_env_version = 0x404000;
pub const shaderc_env_version_opengl_4_5: shaderc_env_version = 450;
pub const shaderc_env_version_webgpu: shaderc_env_version = 451;

/// A version of SPIR-V, as a module's header has it.
pub type shaderc_spirv_version = c_uint;
pub const shaderc_spirv_version_1_0: shaderc_spirv_version = 0x10000;
pub const shaderc_spirv_version_1_1: shaderc_spirv_version = 0x10100;
pub const shaderc_spirv_version_1_2: shaderc_spirv_version = 0x10200;
pub const shaderc_spirv_version_1_3: shaderc_spirv_version = 0x10300;
pub const shaderc_spirv_version_1_4: shaderc_spirv_version = 0x10400;
pub const shaderc_spirv_version_1_5: shaderc_spirv_version = 0x10500;
pub const shaderc_spirv_version_1_6: shaderc_spirv_version = 0x10600;
