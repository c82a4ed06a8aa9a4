//! Runs a compute shader once on a Vulkan 1.3 device.

// Vulkan is a C interface. Each call gets live handles of one device, and structures that outlive it.
#![allow(unsafe_code)]

use std::error::Error;

use ash::vk;

use spirant_shadergen::program::{OUTPUT_BLOCKS, SPECIALIZATION};

/// The room of each binding.
pub const BLOCK_WORDS: usize = 2048;
const WORDS: usize = BLOCK_WORDS * (OUTPUT_BLOCKS + 1);

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// What it creates lasts as long as the process.
pub struct Device {
    _entry: ash::Entry,
    device: ash::Device,
    queue: vk::Queue,
    layout: vk::PipelineLayout,
    set: vk::DescriptorSet,
    commands: vk::CommandBuffer,
    memory: *mut [u32; WORDS],
}

impl Device {
    /// Opens the first device, through the library that `VULKAN_LOADER` names or else the system's.
    pub fn open() -> Result<Device> {
        // SAFETY: see the top of the file.
        unsafe {
            let entry =
                std::env::var_os("VULKAN_LOADER").map_or_else(|| ash::Entry::load(), |it| ash::Entry::load_from(it))?;
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
            let instance =
                entry.create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None)?;
            let physical = *instance.enumerate_physical_devices()?.first().ok_or("there is no Vulkan device")?;
            let families = instance.get_physical_device_queue_family_properties(physical);
            let family = families
                .iter()
                .position(|it| it.queue_flags.contains(vk::QueueFlags::COMPUTE))
                .ok_or("no compute queue")? as u32;

            let mut v11 = vk::PhysicalDeviceVulkan11Features::default()
                .storage_buffer16_bit_access(true)
                .uniform_and_storage_buffer16_bit_access(true);
            let mut v12 = vk::PhysicalDeviceVulkan12Features::default()
                .storage_buffer8_bit_access(true)
                .uniform_and_storage_buffer8_bit_access(true)
                .shader_int8(true)
                .shader_float16(true)
                .scalar_block_layout(true);
            let mut v13 = vk::PhysicalDeviceVulkan13Features::default().maintenance4(true);
            let core = vk::PhysicalDeviceFeatures::default().shader_int16(true).shader_int64(true).shader_float64(true);
            let queues = [vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[1.0])];
            let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_features(&core);
            let device = instance.create_device(
                physical,
                &info.push_next(&mut v11).push_next(&mut v12).push_next(&mut v13),
                None,
            )?;

            let (buffer, memory) = mapped_buffer(&device, &instance.get_physical_device_memory_properties(physical))?;
            let (layout, set) = bind(&device, buffer)?;
            let pool = vk::CommandPoolCreateInfo::default().flags(vk::CommandPoolCreateFlags::RESET_COMMAND_BUFFER);
            let pool = device.create_command_pool(&pool.queue_family_index(family), None)?;
            let commands = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            let (commands, queue) =
                (device.allocate_command_buffers(&commands)?[0], device.get_device_queue(family, 0));
            Ok(Device { _entry: entry, device, queue, layout, set, commands, memory })
        }
    }

    /// The words of every binding after a valid module has run, once for each of the contents of binding 0.
    pub fn run<'a>(&mut self, words: &[u32], inputs: impl Iterator<Item = &'a [u32]>) -> Result<Vec<u32>> {
        let (device, point) = (&self.device, vk::PipelineBindPoint::COMPUTE);
        let data: Vec<u8> = SPECIALIZATION.iter().flat_map(|word| word.to_ne_bytes()).collect();
        let entries = [0, 1, 2].map(|id| vk::SpecializationMapEntry { constant_id: id, offset: 4 * id, size: 4 });
        let specialization = vk::SpecializationInfo::default().map_entries(&entries).data(&data);
        // SAFETY: see the top of the file. The memory is touched only while the queue is idle.
        unsafe {
            let module = device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(words), None)?;
            let stage =
                vk::PipelineShaderStageCreateInfo::default().stage(vk::ShaderStageFlags::COMPUTE).module(module);
            let stage = stage.name(c"main").specialization_info(&specialization);
            let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(self.layout);
            let pipeline =
                device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None).map_err(|it| it.1)?[0];
            device.begin_command_buffer(self.commands, &Default::default())?;
            device.cmd_bind_pipeline(self.commands, point, pipeline);
            device.cmd_bind_descriptor_sets(self.commands, point, self.layout, 0, &[self.set], &[]);
            device.cmd_dispatch(self.commands, 1, 1, 1);
            let to_host = vk::MemoryBarrier::default()
                .src_access_mask(vk::AccessFlags::SHADER_WRITE)
                .dst_access_mask(vk::AccessFlags::HOST_READ);
            let (from, to) = (vk::PipelineStageFlags::COMPUTE_SHADER, vk::PipelineStageFlags::HOST);
            device.cmd_pipeline_barrier(self.commands, from, to, Default::default(), &[to_host], &[], &[]);
            device.end_command_buffer(self.commands)?;
            let mut results = Vec::new();
            for input in inputs {
                self.memory.write(std::array::from_fn(|index| input.get(index).copied().unwrap_or(0)));
                device.queue_submit(
                    self.queue,
                    &[vk::SubmitInfo::default().command_buffers(&[self.commands])],
                    vk::Fence::null(),
                )?;
                device.queue_wait_idle(self.queue)?;
                results.extend(self.memory.read());
            }
            device.destroy_pipeline(pipeline, None);
            device.destroy_shader_module(module, None);
            Ok(results)
        }
    }
}

fn mapped_buffer(
    device: &ash::Device,
    kinds: &vk::PhysicalDeviceMemoryProperties,
) -> Result<(vk::Buffer, *mut [u32; WORDS])> {
    let info = vk::BufferCreateInfo::default().size(4 * WORDS as u64).usage(vk::BufferUsageFlags::STORAGE_BUFFER);
    let wanted = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
    // SAFETY: see the top of the file.
    unsafe {
        let buffer = device.create_buffer(&info, None)?;
        let needs = device.get_buffer_memory_requirements(buffer);
        let fits = |&kind: &u32| {
            needs.memory_type_bits >> kind & 1 == 1 && kinds.memory_types[kind as usize].property_flags.contains(wanted)
        };
        let kind = (0..kinds.memory_type_count).find(fits).ok_or("the host cannot see the device's memory")?;
        let memory = device.allocate_memory(
            &vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(kind),
            None,
        )?;
        device.bind_buffer_memory(buffer, memory, 0)?;
        Ok((buffer, device.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default())?.cast()))
    }
}

/// A set in which each binding is one block of the buffer.
fn bind(device: &ash::Device, buffer: vk::Buffer) -> Result<(vk::PipelineLayout, vk::DescriptorSet)> {
    const COUNT: usize = OUTPUT_BLOCKS + 1;
    let (ty, range) = (vk::DescriptorType::STORAGE_BUFFER, 4 * BLOCK_WORDS as u64);
    let binding = vk::DescriptorSetLayoutBinding::default()
        .descriptor_type(ty)
        .descriptor_count(1)
        .stage_flags(vk::ShaderStageFlags::COMPUTE);
    let bindings: [_; COUNT] = std::array::from_fn(|index| binding.binding(index as u32));
    let blocks: [_; COUNT] =
        std::array::from_fn(|index| vk::DescriptorBufferInfo { buffer, offset: index as u64 * range, range });
    let sizes = [vk::DescriptorPoolSize { ty, descriptor_count: COUNT as u32 }];
    // SAFETY: see the top of the file.
    unsafe {
        let layouts = [device
            .create_descriptor_set_layout(&vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings), None)?];
        let pool = device
            .create_descriptor_pool(&vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes), None)?;
        let set = device.allocate_descriptor_sets(
            &vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts),
        )?[0];
        // A write runs on into the bindings that follow.
        device.update_descriptor_sets(
            &[vk::WriteDescriptorSet::default().dst_set(set).descriptor_type(ty).buffer_info(&blocks)],
            &[],
        );
        Ok((device.create_pipeline_layout(&vk::PipelineLayoutCreateInfo::default().set_layouts(&layouts), None)?, set))
    }
}
