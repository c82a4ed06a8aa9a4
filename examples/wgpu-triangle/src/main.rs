//! Draws a textured triangle without a window, and prints it as text.

use std::error::Error;

use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu::{BindingResource, BufferUsages, TextureUsages};

spirant_macros::glsl_module!(
    mod triangle,
    "src/triangle.vert",
    "src/triangle.frag",
    target = "webgpu",
    optimize = "performance",
    bytemuck = true,
);

const WIDTH: u32 = 64;
const HEIGHT: u32 = 24;
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
const CORNERS: [[f32; 2]; 3] = [[-0.9, 0.9], [0.9, 0.9], [0.0, -0.9]];
/// Two texels, one red and one green.
const PATTERN: [u8; 8] = [255, 0, 0, 255, 0, 255, 0, 255];

fn main() -> Result<(), Box<dyn Error>> {
    let instance = wgpu::Instance::default();
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;

    // Half a turn. Under std140 each column of a `mat2` is padded to four numbers.
    let turn = [[-1.0, 0.0, 0.0, 0.0], [0.0, -1.0, 0.0, 0.0]];
    let scene = triangle::Scene { turn, tint: [1.0, 0.2, 1.0], ..Default::default() };
    let pixels = draw(&device, &queue, &scene)?;

    for row in pixels.chunks(WIDTH as usize) {
        let letter = |&[red, green, ..]: &[u8; 4]| match (red, green) {
            (0, 0) => '.',
            (0, _) => 'g',
            _ => 'R',
        };
        println!("{}", row.iter().map(letter).collect::<String>());
    }
    let at = |x: u32, y: u32| pixels[(y * WIDTH + x) as usize];
    assert_eq!([at(16, 20), at(48, 20), at(16, 3)], [[0, 51, 0, 255], [255, 0, 0, 255], [0; 4]]);
    Ok(())
}

fn pipeline(device: &wgpu::Device) -> wgpu::RenderPipeline {
    let module = |words: &'static [u32]| {
        let source = wgpu::ShaderSource::SpirV(words.into());
        device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
    };
    let corners = wgpu::VertexBufferLayout {
        array_stride: triangle::VERTEX_ATTRIBUTES[0].size.into(),
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![triangle::POSITION_LOCATION => Float32x2],
    };
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module: &module(triangle::VERT),
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[Some(corners)],
        },
        fragment: Some(wgpu::FragmentState {
            module: &module(triangle::FRAG),
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(FORMAT.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

fn texture(width: u32, height: u32, usage: TextureUsages) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}

fn draw(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    scene: &triangle::Scene,
) -> Result<Vec<[u8; 4]>, Box<dyn Error>> {
    let buffer = |contents: &[u8], usage| {
        device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
    };
    let scene = buffer(bytemuck::bytes_of(scene), BufferUsages::UNIFORM);
    let corners = buffer(bytemuck::bytes_of(&CORNERS), BufferUsages::VERTEX);
    let pixels = buffer(
        &[0; (4 * WIDTH * HEIGHT) as usize],
        BufferUsages::COPY_DST | BufferUsages::MAP_READ,
    );

    let pattern = texture(2, 1, TextureUsages::TEXTURE_BINDING);
    let pattern = device.create_texture_with_data(queue, &pattern, Default::default(), &PATTERN);
    let pattern = pattern.create_view(&Default::default());
    let sampler = device.create_sampler(&Default::default());
    let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
    let target = device.create_texture(&texture(WIDTH, HEIGHT, usage));

    // The one `sampler2D` of the shader is a texture and a sampler here.
    let pipeline = pipeline(device);
    let entries = [
        (triangle::SCENE_BINDING, scene.as_entire_binding()),
        (triangle::PATTERN_IMAGE_BINDING, BindingResource::TextureView(&pattern)),
        (triangle::PATTERN_SAMPLER_BINDING, BindingResource::Sampler(&sampler)),
    ];
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(triangle::SCENE_SET),
        entries: &entries.map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }),
    });

    let mut commands = device.create_command_encoder(&Default::default());
    let mut pass = commands.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: &target.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        })],
        ..Default::default()
    });
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(triangle::SCENE_SET, &group, &[]);
    pass.set_vertex_buffer(0, corners.slice(..));
    pass.draw(0..3, 0..1);
    drop(pass);

    let layout =
        wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * WIDTH), ..Default::default() };
    let destination = wgpu::TexelCopyBufferInfo { buffer: &pixels, layout };
    commands.copy_texture_to_buffer(target.as_image_copy(), destination, target.size());
    queue.submit([commands.finish()]);

    pixels.map_async(wgpu::MapMode::Read, .., |outcome| outcome.expect("the buffer can be mapped"));
    device.poll(wgpu::PollType::wait_indefinitely())?;
    Ok(pixels.get_mapped_range(..)?.as_chunks().0.to_vec())
}
