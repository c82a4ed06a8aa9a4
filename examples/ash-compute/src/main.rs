//! Moves particles with a compute shader. Each structure, binding and range comes from the shader.

mod gpu;

use std::error::Error;

use ash::vk;
use gpu::Gpu;

spirant_macros::glsl_module!(mod fall, "src/fall.comp", optimize = "performance", bytemuck = true);

const COUNT: u32 = 100;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let particle = |index| fall::Particle {
        position: [index as f32, 10.0, 0.0],
        velocity: [0.0, 0.0, 2.0],
        ..Default::default()
    };
    let mut particles: Vec<fall::Particle> = (0..COUNT).map(particle).collect();
    let step =
        fall::Step { seconds: 0.5, gravity: [0.0, -8.0, 0.0], count: COUNT, ..Default::default() };

    // SAFETY: each call gets live handles of one device, and structures that outlive it.
    unsafe { run(&mut particles, &step)? };

    for (index, particle) in particles.iter().enumerate() {
        assert_eq!(particle.position, [index as f32, 8.0, 1.0]);
    }
    println!(
        "{COUNT} particles fell, and the last is at {:?}",
        particles[COUNT as usize - 1].position
    );
    Ok(())
}

/// The layouts of set 0 and of the pipeline, from the shader's tables.
unsafe fn layouts(device: &ash::Device) -> Result<(vk::DescriptorSetLayout, vk::PipelineLayout)> {
    let bindings = fall::SET_LAYOUT_BINDINGS.map(|row| {
        vk::DescriptorSetLayoutBinding::default()
            .binding(row.binding)
            .descriptor_type(vk::DescriptorType::from_raw(row.descriptor_type as i32))
            .descriptor_count(row.descriptor_count)
            .stage_flags(vk::ShaderStageFlags::from_raw(row.stage_flags))
    });
    let ranges = fall::PUSH_CONSTANT_RANGES.map(|row| vk::PushConstantRange {
        stage_flags: vk::ShaderStageFlags::from_raw(row.stage_flags),
        offset: row.offset,
        size: row.size,
    });

    let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
    let sets = [unsafe { device.create_descriptor_set_layout(&info, None)? }];
    let info =
        vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(&ranges);
    Ok((sets[0], unsafe { device.create_pipeline_layout(&info, None)? }))
}

/// Runs one step. What it creates lasts as long as the process.
unsafe fn run(particles: &mut [fall::Particle], step: &fall::Step) -> Result<()> {
    unsafe {
        let gpu = Gpu::open()?;
        let device = &gpu.device;
        let (buffer, mapped) = gpu.mapped_buffer(size_of_val(particles))?;
        let mapped = std::slice::from_raw_parts_mut(mapped.cast(), particles.len());
        mapped.copy_from_slice(particles);

        let (set_layout, layout) = layouts(device)?;
        let module = vk::ShaderModuleCreateInfo::default().code(fall::WORDS);
        let stage = vk::PipelineShaderStageCreateInfo::default()
            .stage(vk::ShaderStageFlags::COMPUTE)
            .module(device.create_shader_module(&module, None)?)
            .name(c"main");
        let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout);
        let pipelines = device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None);
        let pipeline = pipelines.map_err(|(_, error)| error)?[0];

        let ty = vk::DescriptorType::STORAGE_BUFFER;
        let sizes = [vk::DescriptorPoolSize { ty, descriptor_count: 1 }];
        let pool = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
        let sets = device.allocate_descriptor_sets(
            &vk::DescriptorSetAllocateInfo::default()
                .descriptor_pool(device.create_descriptor_pool(&pool, None)?)
                .set_layouts(&[set_layout]),
        )?;
        let whole = [vk::DescriptorBufferInfo { buffer, offset: 0, range: vk::WHOLE_SIZE }];
        let write = vk::WriteDescriptorSet::default()
            .dst_set(sets[0])
            .dst_binding(fall::PARTICLES_BINDING)
            .descriptor_type(ty)
            .buffer_info(&whole);
        device.update_descriptor_sets(&[write], &[]);

        gpu.submit(|commands| {
            let point = vk::PipelineBindPoint::COMPUTE;
            device.cmd_bind_pipeline(commands, point, pipeline);
            device.cmd_bind_descriptor_sets(
                commands,
                point,
                layout,
                fall::PARTICLES_SET,
                &sets,
                &[],
            );
            device.cmd_push_constants(commands, layout, stage.stage, 0, bytemuck::bytes_of(step));
            device.cmd_dispatch(commands, step.count.div_ceil(fall::WORKGROUP_SIZE_X), 1, 1);
        })?;
        particles.copy_from_slice(mapped);
        Ok(())
    }
}
