//! The storage image, the two textures and their samplers.

use ash::vk;
use spirant_shadergen::program::INPUT_WORDS;

use super::{Result, allocate};

/// An image has a texel for each input word.
const SIDE: u32 = INPUT_WORDS.isqrt() as u32;
const EXTENT: vk::Extent3D = vk::Extent3D { width: SIDE, height: SIDE, depth: 1 };
const LAYOUT: vk::ImageLayout = vk::ImageLayout::GENERAL;

pub struct Images {
    /// The storage image, and then the textures.
    images: Vec<vk::Image>,
    /// In the same order.
    pub views: Vec<vk::DescriptorImageInfo>,
    pub samplers: Vec<vk::DescriptorImageInfo>,
}

fn whole() -> vk::ImageSubresourceRange {
    vk::ImageSubresourceRange::default()
        .aspect_mask(vk::ImageAspectFlags::COLOR)
        .level_count(1)
        .layer_count(1)
}

fn region(offset: u64) -> [vk::BufferImageCopy; 1] {
    let layers = vk::ImageSubresourceLayers::default()
        .aspect_mask(vk::ImageAspectFlags::COLOR)
        .layer_count(1);
    [vk::BufferImageCopy::default()
        .buffer_offset(offset)
        .image_subresource(layers)
        .image_extent(EXTENT)]
}

impl Images {
    pub fn new(device: &ash::Device, kinds: &vk::PhysicalDeviceMemoryProperties) -> Result<Self> {
        use vk::ImageUsageFlags as Usage;
        let mut all = Self { images: Vec::new(), views: Vec::new(), samplers: Vec::new() };
        // SAFETY: see the top of `mod.rs`.
        unsafe {
            for format in [vk::Format::R32_UINT, vk::Format::R32_UINT, vk::Format::R8G8B8A8_UINT] {
                let info = vk::ImageCreateInfo::default()
                    .image_type(vk::ImageType::TYPE_2D)
                    .format(format)
                    .extent(EXTENT)
                    .mip_levels(1)
                    .array_layers(1)
                    .samples(vk::SampleCountFlags::TYPE_1)
                    .usage(
                        Usage::STORAGE | Usage::SAMPLED | Usage::TRANSFER_SRC | Usage::TRANSFER_DST,
                    );
                let image = device.create_image(&info, None)?;
                let needs = device.get_image_memory_requirements(image);
                device.bind_image_memory(
                    image,
                    allocate(device, kinds, needs, Default::default())?,
                    0,
                )?;
                all.images.push(image);

                let view = vk::ImageViewCreateInfo::default()
                    .image(image)
                    .view_type(vk::ImageViewType::TYPE_2D);
                let view = device
                    .create_image_view(&view.format(format).subresource_range(whole()), None)?;
                all.views
                    .push(vk::DescriptorImageInfo::default().image_view(view).image_layout(LAYOUT));
            }

            for mode in [vk::SamplerAddressMode::REPEAT, vk::SamplerAddressMode::CLAMP_TO_EDGE] {
                let info =
                    vk::SamplerCreateInfo::default().address_mode_u(mode).address_mode_v(mode);
                all.samplers.push(
                    vk::DescriptorImageInfo::default().sampler(device.create_sampler(&info, None)?),
                );
            }
        }
        Ok(all)
    }

    /// Records commands that fill each image from the start of the buffer.
    pub fn fill(&self, device: &ash::Device, commands: vk::CommandBuffer, buffer: vk::Buffer) {
        for &image in &self.images {
            let to_general = vk::ImageMemoryBarrier::default()
                .image(image)
                .subresource_range(whole())
                .new_layout(LAYOUT)
                .dst_access_mask(vk::AccessFlags::TRANSFER_WRITE);
            let all = vk::PipelineStageFlags::ALL_COMMANDS;

            // SAFETY: see the top of `mod.rs`.
            unsafe {
                device.cmd_pipeline_barrier(
                    commands,
                    all,
                    all,
                    Default::default(),
                    &[],
                    &[],
                    &[to_general],
                );
                device.cmd_copy_buffer_to_image(commands, buffer, image, LAYOUT, &region(0));
            }
        }
    }

    /// Records a command that copies the storage image into the buffer.
    pub fn read_back(
        &self,
        device: &ash::Device,
        commands: vk::CommandBuffer,
        buffer: vk::Buffer,
        offset: u64,
    ) {
        // SAFETY: see the top of `mod.rs`.
        unsafe {
            device.cmd_copy_image_to_buffer(
                commands,
                self.images[0],
                LAYOUT,
                buffer,
                &region(offset),
            )
        }
    }
}
