//! The bind group and the WGSL through which shaders read cells.

use crate::gpu::bindings::{bind_group, bind_group_layout, buffer_type};
use crate::gpu::{CellBuffers, filled_buffer};
use crate::{Result, World, WorldView, layout};

/// Lets your own shaders read a world's cells, without knowing how they are stored.
///
/// Put [`CellReader::wgsl`] before your shader's source, [`CellReader::layout`] in its pipeline
/// layout, and [`CellReader::bind_group`] in the pass. The shader can then use:
///
/// ```wgsl
/// struct GrainfallCell {
///     material: u32,    // the id; 0 is air
///     timer: u32,       // in ticks
///     flow_source: i32, // -1 from the left, 1 from the right, 0 neither
///     mass: f32,        // 1.0 is full
/// }
/// fn grainfall_cell(at: vec2<i32>) -> GrainfallCell // air outside the world
/// fn grainfall_material(at: vec2<i32>) -> u32       // cheaper, when the id is enough
/// fn grainfall_flying(at: vec2<i32>) -> bool        // whether that cell is in flight
/// fn grainfall_in_body(at: vec2<i32>) -> bool       // whether it belongs to a body
/// fn grainfall_size() -> vec2<u32>
/// fn grainfall_origin() -> vec2<i32> // a window's top left cell, which the others count from
/// ```
///
/// The source is the same for every world, and readers made for the same stages have compatible
/// layouts, so one pipeline serves all the worlds on a device.
#[derive(Clone, Debug)]
pub struct CellReader {
    layout: wgpu::BindGroupLayout,
    bind_group: wgpu::BindGroup,
}

impl CellReader {
    /// A reader for shaders of these `stages`. It takes two storage buffers and one uniform buffer
    /// from their limits, and stays valid when the world is restored. Make a new one once a
    /// [change](crate::Edit::change_materials) has added a material, or changed one's kind.
    ///
    /// # Errors
    /// [`Error::Unsupported`](crate::Error::Unsupported) for a CPU world that is not [shown](World::show_on), or for stages in
    /// which the device cannot read storage buffers; or if the device is lost.
    pub fn new(world: &World, stages: wgpu::ShaderStages) -> Result<Self> {
        Self::for_view(&world.view()?, stages)
    }

    /// [`new`](Self::new), for a thread that does not own the world.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn for_view(view: &WorldView, stages: wgpu::ShaderStages) -> Result<Self> {
        view.new_guard().catching(|| {
            // The bind group is the game's to keep, so it cannot wait for the world to need them.
            let cells = view.cells();
            Self::unguarded(view, &cells, cells.sidecars(view.device()), stages)
        })
    }

    pub(super) fn unguarded(
        view: &WorldView,
        CellBuffers { strips, layout: sizes, .. }: &CellBuffers,
        sidecars: &wgpu::Buffer,
        stages: wgpu::ShaderStages,
    ) -> Result<Self> {
        let device = view.device();
        let mut numbers =
            vec![sizes.width, sizes.height, sizes.strips_across(), sizes.vecs_per_strip()];
        numbers.extend(view.materials().statics().0);
        numbers.extend([sizes.strip_words() / 4, 0, 0, 0]);
        let uniform =
            filled_buffer(device, "grainfall cell layout", wgpu::BufferUsages::UNIFORM, &numbers)?;
        let storage = wgpu::BufferBindingType::Storage { read_only: true };
        let types = [wgpu::BufferBindingType::Uniform, storage, storage]
            .map(|ty| buffer_type(ty, false, 0));
        let layout = bind_group_layout(device, stages, &types);
        let resources = [&uniform, strips, sidecars].map(wgpu::Buffer::as_entire_binding);
        Ok(Self { bind_group: bind_group(device, &layout, resources), layout })
    }

    /// The WGSL source, with its bindings in bind group number `group`.
    pub fn wgsl(group: u32) -> String {
        let constants = [
            ("GROUP", group),
            ("STRIP", layout::STRIP),
            ("MARGIN", layout::MARGIN),
            ("FROM_LEFT", layout::FROM_LEFT as u32),
            ("FROM_RIGHT", layout::FROM_RIGHT as u32),
            ("CARRIES", layout::CARRIES as u32),
            ("FULL", layout::FULL),
            ("MASS_MASK", layout::MASS.mask()),
            ("TIMER_SHIFT", layout::TIMER.shift),
            ("TIMER_MASK", layout::TIMER.mask()),
        ];
        let prelude = constants.map(|(name, n)| format!("const grainfall_own_{name} = {n}u;\n"));
        prelude.concat() + crate::shader::wgsl!("render/cell_reader")
    }

    /// The layout of [`CellReader::bind_group`].
    pub fn layout(&self) -> &wgpu::BindGroupLayout {
        &self.layout
    }

    /// The world's cells, as the last step recorded before the pass leaves them.
    pub fn bind_group(&self) -> &wgpu::BindGroup {
        &self.bind_group
    }
}
