//! The part of Vulkan that does not depend on the shader.

use std::ffi::c_void;

use ash::vk;

use crate::Result;

pub struct Gpu {
    pub device: ash::Device,
    family: u32,
    memory: vk::PhysicalDeviceMemoryProperties,
}

impl Gpu {
    /// Opens the first device, through the library that `VULKAN_LOADER` names or else the system's.
    pub unsafe fn open() -> Result<Gpu> {
        unsafe {
            let entry = match std::env::var_os("VULKAN_LOADER") {
                Some(path) => ash::Entry::load_from(path)?,
                None => ash::Entry::load()?,
            };
            // The library must stay loaded as long as the device lives.
            let entry = Box::leak(Box::new(entry));
            let instance = entry.create_instance(&Default::default(), None)?;
            let physical = *instance.enumerate_physical_devices()?.first().ok_or("no device")?;

            let families = instance.get_physical_device_queue_family_properties(physical);
            let computes =
                |own: &vk::QueueFamilyProperties| own.queue_flags.contains(vk::QueueFlags::COMPUTE);
            let family = families.iter().position(computes).ok_or("no compute queue")? as u32;
            let queues = [vk::DeviceQueueCreateInfo::default()
                .queue_family_index(family)
                .queue_priorities(&[1.0])];
            let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues);
            let device = instance.create_device(physical, &info, None)?;
            Ok(Gpu {
                device,
                family,
                memory: instance.get_physical_device_memory_properties(physical),
            })
        }
    }

    /// A storage buffer, and where the host sees it.
    pub unsafe fn mapped_buffer(&self, size: usize) -> Result<(vk::Buffer, *mut c_void)> {
        let device = &self.device;
        let usage = vk::BufferUsageFlags::STORAGE_BUFFER;
        let wanted = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        unsafe {
            let info = vk::BufferCreateInfo::default().size(size as u64).usage(usage);
            let buffer = device.create_buffer(&info, None)?;
            let needs = device.get_buffer_memory_requirements(buffer);
            let fits = |&kind: &u32| {
                needs.memory_type_bits & (1 << kind) != 0
                    && self.memory.memory_types[kind as usize].property_flags.contains(wanted)
            };
            let kind = (0..self.memory.memory_type_count).find(fits).ok_or("no shared memory")?;

            let info = vk::MemoryAllocateInfo::default()
                .allocation_size(needs.size)
                .memory_type_index(kind);
            let memory = device.allocate_memory(&info, None)?;
            device.bind_buffer_memory(buffer, memory, 0)?;
            Ok((buffer, device.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default())?))
        }
    }

    /// Runs the commands that `record` gives, and waits until the host can see what they wrote.
    pub unsafe fn submit(&self, record: impl FnOnce(vk::CommandBuffer)) -> Result<()> {
        let device = &self.device;
        unsafe {
            let pool = vk::CommandPoolCreateInfo::default().queue_family_index(self.family);
            let info = vk::CommandBufferAllocateInfo::default()
                .command_pool(device.create_command_pool(&pool, None)?)
                .command_buffer_count(1);
            let buffers = device.allocate_command_buffers(&info)?;
            let commands = buffers[0];

            device.begin_command_buffer(commands, &Default::default())?;
            record(commands);
            let barrier = vk::MemoryBarrier::default()
                .src_access_mask(vk::AccessFlags::SHADER_WRITE)
                .dst_access_mask(vk::AccessFlags::HOST_READ);
            let from = vk::PipelineStageFlags::COMPUTE_SHADER;
            let to = vk::PipelineStageFlags::HOST;
            device.cmd_pipeline_barrier(
                commands,
                from,
                to,
                Default::default(),
                &[barrier],
                &[],
                &[],
            );
            device.end_command_buffer(commands)?;

            let queue = device.get_device_queue(self.family, 0);
            let submission = vk::SubmitInfo::default().command_buffers(&buffers);
            device.queue_submit(queue, &[submission], vk::Fence::null())?;
            Ok(device.queue_wait_idle(queue)?)
        }
    }
}
