//! A game's own shader reads the cells that the library reports.

use super::image::wait_bytes;
use crate::harness::{Backend, Dice, Suite, classic};
use grainfall::render::CellReader;
use grainfall::{
    Bitmap, CellPos, Edit, Gpu, Grid, Kind, Mass, Material, MaterialId, Materials, Rect, Shape,
    Side, Stamp, World, wgpu,
};

pub fn register(suite: &mut Suite) {
    cases!(suite.gpu: a_shader_reads_every_cell_and_sidecar, a_shader_sees_which_cells_fly_or_are_in_bodies, a_reader_follows_new_materials);
}

/// The world and a wide border around it.
pub const AREA: Rect = Rect::new(-20, -20, 128, 96);

const SHADER: &str = "
    @group(0) @binding(0) var<storage, read_write> cells: array<GrainfallCell>;
    @compute @workgroup_size(8, 8)
    fn copy(@builtin(global_invocation_id) id: vec3<u32>) {
        let at = vec2<i32>(id.xy) - 20;
        cells[id.y * 128u + id.x] = READ;
    }";

/// `read` is a WGSL expression for a `GrainfallCell`, made from `at`.
pub fn wait_cells(gpu: &Gpu, world: &World, read: &str) -> Vec<[u32; 4]> {
    wait_cells_with(gpu, &CellReader::new(world, wgpu::ShaderStages::COMPUTE).unwrap(), read)
}

fn wait_cells_with(gpu: &Gpu, reader: &CellReader, read: &str) -> Vec<[u32; 4]> {
    let device = &gpu.device;
    let size = u64::from(AREA.width * AREA.height * 16);
    let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC;
    let cells = wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
    let cells = device.create_buffer(&cells);
    let ty = wgpu::BindingType::Buffer {
        ty: wgpu::BufferBindingType::Storage { read_only: false },
        has_dynamic_offset: false,
        min_binding_size: None,
    };
    let visibility = wgpu::ShaderStages::COMPUTE;
    let entries = &[wgpu::BindGroupLayoutEntry { binding: 0, visibility, ty, count: None }];
    let own =
        device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries });
    let entries = &[wgpu::BindGroupEntry { binding: 0, resource: cells.as_entire_binding() }];
    let group =
        device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout: &own, entries });
    let source =
        wgpu::ShaderSource::Wgsl((CellReader::wgsl(1) + &SHADER.replace("READ", read)).into());
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: Some(&device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&own), Some(reader.layout())],
            ..Default::default()
        })),
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &group, &[]);
    pass.set_bind_group(1, reader.bind_group(), &[]);
    pass.dispatch_workgroups(AREA.width / 8, AREA.height / 8, 1);
    drop(pass);
    let copy = |encoder: &mut wgpu::CommandEncoder, to: &wgpu::Buffer| {
        encoder.copy_buffer_to_buffer(&cells, 0, to, 0, size);
    };
    bytemuck::pod_collect_to_vec(&wait_bytes(gpu, encoder, size, copy))
}

fn a_shader_reads_every_cell_and_sidecar(gpu: &Gpu) {
    for count in [16, 256] {
        let tracked = classic().change("water", |water| water.mass_tracked = true);
        let rock = |id| Material::new(format!("rock {id}"), Kind::Static, [0; 3]);
        let materials = (8..count).map(rock).fold(tracked, |all, rock| all.material(rock));
        let mut bitmap = Bitmap::new(Grid::new(75, 50).unwrap(), materials.build().unwrap());
        let mut dice = Dice(count as u64);
        for round in 0..60 {
            let spot = Shape::circle((dice.within(0..75), dice.within(0..50)), 3);
            let material = MaterialId::new(dice.within(1..[8, count][round % 2]) as u8);
            bitmap.apply(&Edit::paint_with_mass(spot, material, Mass::new(0.6).unwrap())).unwrap();
        }
        let mut world = Backend::Gpu(gpu.clone()).world(bitmap);
        world.step(None, 7).unwrap();
        let truth = world.wait_snapshot().unwrap().bitmap;

        let read = wait_cells(gpu, &world, "grainfall_cell(at)");
        for (at, found) in AREA.cells().zip(&read) {
            let cell = truth.cell(at);
            let side = cell.flow_source.map_or(0, |side| if side == Side::Left { -1 } else { 1 });
            let mass = cell.mass.to_f32().to_bits();
            let expected = [cell.material.index().into(), cell.timer.into(), side as u32, mass];
            assert_eq!(*found, expected, "{at:?} among {count} materials");
        }
        let seen = |test: &dyn Fn(&[u32; 4]) -> bool| read.iter().any(test);
        assert!(seen(&|cell| cell[0] >= count as u32 / 2) && seen(&|cell| cell[1] > 0));
        assert!(seen(&|cell| cell[2] == 1) && seen(&|cell| cell[2] == u32::MAX));
        assert!(seen(&|cell| cell[0] != 0 && f32::from_bits(cell[3]) < 1.0));
    }
}

fn a_shader_sees_which_cells_fly_or_are_in_bodies(gpu: &Gpu) {
    let mut bitmap = Bitmap::new(Grid::new(75, 50).unwrap(), classic().build().unwrap());
    bitmap.apply(&Edit::paint(Rect::new(30, 40, 10, 10), MaterialId::WATER)).unwrap();
    let thrown = Edit::paint(Rect::new(0, 0, 40, 6), MaterialId::SAND).with_velocity([1.0, 0.0]);
    let mut world = Backend::Gpu(gpu.clone()).world(bitmap);
    world.edit(thrown).unwrap();
    let plank = Stamp::from_fn(9, 3, |_| MaterialId::WOOD).unwrap();
    world.edit(Edit::add_body(Default::default(), plank, CellPos::new(60, 20))).unwrap();
    world.step(None, 3).unwrap();
    let truth = world.wait_snapshot().unwrap().bitmap;

    let read = "GrainfallCell(u32(grainfall_flying(at)), u32(grainfall_in_body(at)), grainfall_cell(at).flow_source, 0.0)";
    let read = wait_cells(gpu, &world, read);
    for (at, found) in AREA.cells().zip(&read) {
        assert_eq!(
            (found[0] == 1, found[1] == 1),
            (truth.cell(at).flying, truth.cell(at).in_body),
            "{at:?}"
        );
    }
    for [flying, in_body, side] in [[1, 0, 0], [0, 1, 0], [0, 0, 1], [0, 0, u32::MAX]] {
        assert!(
            read.contains(&[flying, in_body, side, 0]),
            "none is {flying}, {in_body} from {side}"
        );
    }
}

fn a_reader_follows_new_materials(gpu: &Gpu) {
    let level = Bitmap::new(Grid::new(75, 50).unwrap(), Materials::classic());
    let mut world = Backend::Gpu(gpu.clone()).world(level);
    let reader = CellReader::new(&world, wgpu::ShaderStages::COMPUTE).unwrap();
    // A ninth material changes which are static, and a seventeenth how cells are stored.
    for count in [9, 20] {
        let rock = |id| Material::new(format!("rock {id}"), Kind::Static, [0; 3]);
        let materials = (8..count).map(rock).fold(classic(), |all, one| all.material(one));
        world.edit(Edit::change_materials(materials.build().unwrap())).unwrap();
        let cells = Stamp::from_fn(3, 3, |_| MaterialId::new(count - 1)).unwrap();
        let (body, at) =
            (grainfall::bodies::BodyId::new(count.into()), CellPos::new(count.into(), 0));
        world.edit(Edit::add_body(body, cells, at)).and_then(|_| world.step(None, 0)).unwrap();
        let read = "GrainfallCell(grainfall_material(at), u32(grainfall_in_body(at)), 0, 0.0)";
        let found = AREA.cells().zip(wait_cells_with(gpu, &reader, read)).find(|one| one.0 == at);
        assert_eq!(found, Some((at, [u32::from(count) - 1, 1, 0, 0])));
    }
}
