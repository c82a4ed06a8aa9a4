//! Runs one workgroup through wgpu, with the buffers that the Vulkan device has.

use std::error::Error;

use spirant_shadergen::program::OUTPUT_BLOCKS;
use wgpu::BufferUsages as Usages;
use wgpu::util::{BufferInitDescriptor, DeviceExt};

use crate::device::BLOCK_WORDS;

const BLOCKS: u32 = OUTPUT_BLOCKS as u32 + 1;
const BLOCK_BYTES: u64 = 4 * BLOCK_WORDS as u64;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

pub struct Program<'a> {
    pub code: wgpu::ShaderSource<'a>,
    pub overrides: &'a [(String, f64)],
    /// Whether binding 0 is a uniform buffer.
    pub has_uniform: bool,
}

pub struct Gpu {
    device: wgpu::Device,
    queue: wgpu::Queue,
}

impl Gpu {
    /// The device has only the features and the limits that every WebGPU device has.
    pub fn open() -> Result<Gpu> {
        let instance = wgpu::Instance::default();
        let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
        Ok(Gpu { device, queue })
    }

    /// The words of all blocks, once for each of the contents of binding 0.
    pub fn run(&self, program: Program<'_>, inputs: &[Vec<u32>]) -> Result<Vec<Vec<u32>>> {
        let scope = self.device.push_error_scope(wgpu::ErrorFilter::Validation);
        let pipeline = self.pipeline(program);
        if let Some(error) = pollster::block_on(scope.pop()) {
            return Err(error.to_string().into());
        }
        inputs.iter().map(|input| self.dispatch(&pipeline, input)).collect()
    }

    fn pipeline(&self, program: Program<'_>) -> wgpu::ComputePipeline {
        let device = &self.device;
        let entry = |binding| {
            let ty = match binding {
                0 if program.has_uniform => wgpu::BufferBindingType::Uniform,
                _ => wgpu::BufferBindingType::Storage { read_only: binding == 0 },
            };
            let ty =
                wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
            wgpu::BindGroupLayoutEntry {
                binding,
                visibility: wgpu::ShaderStages::COMPUTE,
                ty,
                count: None,
            }
        };
        let entries: Vec<_> = (0..BLOCKS).map(entry).collect();
        let group = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: None,
            entries: &entries,
        });
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&group)],
            ..Default::default()
        });

        let constants: Vec<_> =
            program.overrides.iter().map(|(id, value)| (&**id, *value)).collect();
        let module = wgpu::ShaderModuleDescriptor { label: None, source: program.code };
        device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: Some(&layout),
            module: &device.create_shader_module(module),
            entry_point: None,
            compilation_options: wgpu::PipelineCompilationOptions {
                constants: &constants,
                ..Default::default()
            },
            cache: None,
        })
    }

    fn dispatch(&self, pipeline: &wgpu::ComputePipeline, input: &[u32]) -> Result<Vec<u32>> {
        let device = &self.device;
        let buffer = |words: &[u32], bytes: u64, usage| {
            let mut contents = spirant::spirv::bytes_from_words(words);
            contents.resize(bytes as usize, 0);
            device.create_buffer_init(&BufferInitDescriptor {
                label: None,
                contents: &contents,
                usage,
            })
        };
        let usage = Usages::STORAGE | Usages::UNIFORM | Usages::COPY_SRC;
        let block = |binding| buffer(if binding == 0 { input } else { &[] }, BLOCK_BYTES, usage);
        let blocks: Vec<_> = (0..BLOCKS).map(block).collect();
        let results =
            buffer(&[], u64::from(BLOCKS) * BLOCK_BYTES, Usages::MAP_READ | Usages::COPY_DST);

        let entries: Vec<_> = (0..)
            .zip(&blocks)
            .map(|(binding, block)| wgpu::BindGroupEntry {
                binding,
                resource: block.as_entire_binding(),
            })
            .collect();
        let layout = &pipeline.get_bind_group_layout(0);
        let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &entries,
        });

        let mut commands = device.create_command_encoder(&Default::default());
        let mut pass = commands.begin_compute_pass(&Default::default());
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.dispatch_workgroups(1, 1, 1);
        drop(pass);
        for (position, block) in (0..).zip(&blocks) {
            commands.copy_buffer_to_buffer(block, 0, &results, position * BLOCK_BYTES, BLOCK_BYTES);
        }
        self.queue.submit([commands.finish()]);

        results.map_async(wgpu::MapMode::Read, .., |outcome| {
            outcome.expect("the buffer can be mapped")
        });
        device.poll(wgpu::PollType::wait_indefinitely())?;
        let bytes = results.get_mapped_range(..)?;
        Ok(bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect())
    }
}
