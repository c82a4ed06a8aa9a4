//! Runs a compute shader once on a Vulkan 1.3 device.

// Vulkan is a C interface. Each call gets live handles of one device, and structures that outlive
// it.
#![allow(unsafe_code)]

mod bindings;
mod images;

use std::error::Error;

use ash::vk;
use images::Images;
use spirant_shadergen::program::OUTPUT_BLOCKS;

/// One buffer holds all memory, in blocks of this size. The first are those of the bindings.
pub const BLOCK_WORDS: usize = 2048;
const BLOCK_BYTES: u64 = 4 * BLOCK_WORDS as u64;
/// What buffer references point to.
const NODE_BLOCK: usize = OUTPUT_BLOCKS + 1;
/// Where the storage image is copied to.
const IMAGE_BLOCK: usize = NODE_BLOCK + 1;
/// The blocks up to here are compared.
pub const RESULT_BLOCKS: usize = IMAGE_BLOCK + 1;
/// Where buffer references are stored.
const LINK_BLOCK: usize = RESULT_BLOCKS;
const WORDS: usize = BLOCK_WORDS * (LINK_BLOCK + 1);

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// What it creates lasts as long as the process.
pub struct Device {
    _entry: ash::Entry,
    device: ash::Device,
    queue: vk::Queue,
    layout: vk::PipelineLayout,
    set: vk::DescriptorSet,
    commands: vk::CommandBuffer,
    buffer: vk::Buffer,
    images: Images,
    memory: *mut [u32; WORDS],
}

impl Device {
    /// Opens the first device, through the library that `VULKAN_LOADER` names or else the system's.
    pub fn open() -> Result<Device> {
        // SAFETY: see the top of the file.
        unsafe {
            let entry = std::env::var_os("VULKAN_LOADER")
                .map_or_else(|| ash::Entry::load(), |path| ash::Entry::load_from(path))?;
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
            let instance = entry.create_instance(
                &vk::InstanceCreateInfo::default().application_info(&application),
                None,
            )?;
            let physical = *instance
                .enumerate_physical_devices()?
                .first()
                .ok_or("there is no Vulkan device")?;
            let families = instance.get_physical_device_queue_family_properties(physical);
            let family = families
                .iter()
                .position(|family| family.queue_flags.contains(vk::QueueFlags::COMPUTE))
                .ok_or("no compute queue")? as u32;

            // The features that the random programs use.
            let mut v11 = vk::PhysicalDeviceVulkan11Features::default()
                .storage_buffer16_bit_access(true)
                .uniform_and_storage_buffer16_bit_access(true);
            let mut v12 = vk::PhysicalDeviceVulkan12Features::default()
                .storage_buffer8_bit_access(true)
                .uniform_and_storage_buffer8_bit_access(true)
                .shader_int8(true)
                .shader_float16(true)
                .buffer_device_address(true)
                .vulkan_memory_model(true)
                .scalar_block_layout(true);
            let mut v13 = vk::PhysicalDeviceVulkan13Features::default().maintenance4(true);
            let core = vk::PhysicalDeviceFeatures::default()
                .shader_int16(true)
                .shader_int64(true)
                .shader_float64(true)
                .shader_sampled_image_array_dynamic_indexing(true);
            let queues = [vk::DeviceQueueCreateInfo::default()
                .queue_family_index(family)
                .queue_priorities(&[1.0])];
            let info =
                vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_features(&core);
            let device = instance.create_device(
                physical,
                &info.push_next(&mut v11).push_next(&mut v12).push_next(&mut v13),
                None,
            )?;

            let kinds = instance.get_physical_device_memory_properties(physical);
            let (buffer, memory) = mapped_buffer(&device, &kinds)?;
            let images = Images::new(&device, &kinds)?;
            let (layout, set) = bindings::bind(&device, buffer, &images)?;
            let pool = vk::CommandPoolCreateInfo::default()
                .flags(vk::CommandPoolCreateFlags::RESET_COMMAND_BUFFER);
            let pool = device.create_command_pool(&pool.queue_family_index(family), None)?;
            let commands =
                vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            let commands = device.allocate_command_buffers(&commands)?[0];
            let queue = device.get_device_queue(family, 0);
            Ok(Device {
                _entry: entry,
                device,
                queue,
                layout,
                set,
                commands,
                buffer,
                images,
                memory,
            })
        }
    }

    /// The words of the [`RESULT_BLOCKS`] after a valid module has run, once for each of the
    /// contents of binding 0.
    ///
    /// `specialization` has a word for each specialization constant from the id 0 on.
    pub fn run<'a>(
        &mut self,
        words: &[u32],
        specialization: &[u32],
        inputs: impl Iterator<Item = &'a [u32]>,
    ) -> Result<Vec<u32>> {
        let device = &self.device;
        let data: Vec<u8> = specialization.iter().flat_map(|word| word.to_ne_bytes()).collect();
        let entry = |id| vk::SpecializationMapEntry { constant_id: id, offset: 4 * id, size: 4 };
        let entries: Vec<_> = (0..specialization.len() as u32).map(entry).collect();
        let specialization = vk::SpecializationInfo::default().map_entries(&entries).data(&data);

        // SAFETY: see the top of the file. The memory is touched only while the queue is idle.
        unsafe {
            let module = device
                .create_shader_module(&vk::ShaderModuleCreateInfo::default().code(words), None)?;
            let stage = vk::PipelineShaderStageCreateInfo::default()
                .stage(vk::ShaderStageFlags::COMPUTE)
                .module(module);
            let stage = stage.name(c"main").specialization_info(&specialization);
            let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(self.layout);
            let pipelines =
                device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None);
            let pipeline = pipelines.map_err(|(_, error)| error)?[0];
            self.record(pipeline)?;

            let mut results = Vec::new();
            for input in inputs {
                self.memory
                    .write(std::array::from_fn(|index| input.get(index).copied().unwrap_or(0)));
                let commands = [self.commands];
                let submission = vk::SubmitInfo::default().command_buffers(&commands);
                device.queue_submit(self.queue, &[submission], vk::Fence::null())?;
                device.queue_wait_idle(self.queue)?;
                results.extend(&self.memory.read()[..RESULT_BLOCKS * BLOCK_WORDS]);
            }
            device.destroy_pipeline(pipeline, None);
            device.destroy_shader_module(module, None);
            Ok(results)
        }
    }

    /// Records the commands that fill the images, run one workgroup, and bring the results to the
    /// host.
    fn record(&self, pipeline: vk::Pipeline) -> Result<()> {
        let device = &self.device;
        let point = vk::PipelineBindPoint::COMPUTE;
        // SAFETY: see the top of the file.
        unsafe {
            let wait_for_writes = || {
                let barrier = vk::MemoryBarrier::default()
                    .src_access_mask(vk::AccessFlags::MEMORY_WRITE)
                    .dst_access_mask(vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE);
                let from = vk::PipelineStageFlags::ALL_COMMANDS;
                let to = from | vk::PipelineStageFlags::HOST;
                device.cmd_pipeline_barrier(
                    self.commands,
                    from,
                    to,
                    Default::default(),
                    &[barrier],
                    &[],
                    &[],
                );
            };

            let start = device.get_buffer_device_address(
                &vk::BufferDeviceAddressInfo::default().buffer(self.buffer),
            );
            let addresses = [NODE_BLOCK, LINK_BLOCK]
                .map(|block| (start + block as u64 * BLOCK_BYTES).to_ne_bytes());

            device.begin_command_buffer(self.commands, &Default::default())?;
            self.images.fill(device, self.commands, self.buffer);
            wait_for_writes();

            device.cmd_bind_pipeline(self.commands, point, pipeline);
            device.cmd_bind_descriptor_sets(self.commands, point, self.layout, 0, &[self.set], &[]);
            let stage = vk::ShaderStageFlags::COMPUTE;
            device.cmd_push_constants(
                self.commands,
                self.layout,
                stage,
                0,
                addresses.as_flattened(),
            );
            device.cmd_dispatch(self.commands, 1, 1, 1);
            wait_for_writes();

            self.images.read_back(
                device,
                self.commands,
                self.buffer,
                IMAGE_BLOCK as u64 * BLOCK_BYTES,
            );
            wait_for_writes();
            Ok(device.end_command_buffer(self.commands)?)
        }
    }
}

fn allocate(
    device: &ash::Device,
    kinds: &vk::PhysicalDeviceMemoryProperties,
    needs: vk::MemoryRequirements,
    wanted: vk::MemoryPropertyFlags,
) -> Result<vk::DeviceMemory> {
    let fits = |&kind: &u32| {
        needs.memory_type_bits >> kind & 1 == 1
            && kinds.memory_types[kind as usize].property_flags.contains(wanted)
    };
    let kind =
        (0..kinds.memory_type_count).find(fits).ok_or("the host cannot see the device's memory")?;
    let mut flags =
        vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
    let info =
        vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(kind);
    // SAFETY: see the top of the file.
    Ok(unsafe { device.allocate_memory(&info.push_next(&mut flags), None)? })
}

fn mapped_buffer(
    device: &ash::Device,
    kinds: &vk::PhysicalDeviceMemoryProperties,
) -> Result<(vk::Buffer, *mut [u32; WORDS])> {
    use vk::BufferUsageFlags as Usage;
    let usage = Usage::STORAGE_BUFFER
        | Usage::SHADER_DEVICE_ADDRESS
        | Usage::TRANSFER_SRC
        | Usage::TRANSFER_DST;
    let info = vk::BufferCreateInfo::default().size(4 * WORDS as u64).usage(usage);
    let wanted = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;

    // SAFETY: see the top of the file.
    unsafe {
        let buffer = device.create_buffer(&info, None)?;
        let memory =
            allocate(device, kinds, device.get_buffer_memory_requirements(buffer), wanted)?;
        device.bind_buffer_memory(buffer, memory, 0)?;
        Ok((buffer, device.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default())?.cast()))
    }
}
