//! The descriptors and push constants that every program is given.

use ash::vk::{self, DescriptorType};
use spirant_shadergen::program::OUTPUT_BLOCKS;

use super::images::Images;
use super::{BLOCK_BYTES, Result};

const STAGE: vk::ShaderStageFlags = vk::ShaderStageFlags::COMPUTE;

/// The first bindings are each a block of the buffer. The storage image, the textures and the
/// samplers follow.
pub fn bind(
    device: &ash::Device,
    buffer: vk::Buffer,
    images: &Images,
) -> Result<(vk::PipelineLayout, vk::DescriptorSet)> {
    let block = |index: usize| {
        [vk::DescriptorBufferInfo {
            buffer,
            offset: index as u64 * BLOCK_BYTES,
            range: BLOCK_BYTES,
        }]
    };

    let blocks: Vec<_> = (0..=OUTPUT_BLOCKS).map(block).collect();
    let write = |ty| vk::WriteDescriptorSet::default().descriptor_type(ty);
    let mut writes: Vec<_> = blocks
        .iter()
        .map(|block| write(DescriptorType::STORAGE_BUFFER).buffer_info(block))
        .collect();
    writes.extend([
        write(DescriptorType::STORAGE_IMAGE).image_info(&images.views[..1]),
        write(DescriptorType::SAMPLED_IMAGE).image_info(&images.views[1..]),
        write(DescriptorType::SAMPLER).image_info(&images.samplers),
    ]);

    let mut bindings = Vec::new();
    let mut sizes = Vec::new();
    for (number, write) in (0..).zip(&mut writes) {
        write.dst_binding = number;
        let binding = vk::DescriptorSetLayoutBinding::default().binding(number).stage_flags(STAGE);
        bindings.push(
            binding.descriptor_type(write.descriptor_type).descriptor_count(write.descriptor_count),
        );
        sizes.push(vk::DescriptorPoolSize {
            ty: write.descriptor_type,
            descriptor_count: write.descriptor_count,
        });
    }

    // SAFETY: see the top of `mod.rs`.
    unsafe {
        let layout = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        let layouts = [device.create_descriptor_set_layout(&layout, None)?];
        let pool = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
        let pool = device.create_descriptor_pool(&pool, None)?;
        let wanted =
            vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts);
        let set = device.allocate_descriptor_sets(&wanted)?[0];
        for write in &mut writes {
            write.dst_set = set;
        }
        device.update_descriptor_sets(&writes, &[]);

        let addresses = [vk::PushConstantRange {
            stage_flags: STAGE,
            offset: 0,
            size: size_of::<[u64; 2]>() as u32,
        }];
        let layout = vk::PipelineLayoutCreateInfo::default()
            .set_layouts(&layouts)
            .push_constant_ranges(&addresses);
        Ok((device.create_pipeline_layout(&layout, None)?, set))
    }
}
