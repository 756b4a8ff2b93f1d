//! The bind group and the WGSL through which shaders read cells.

use crate::base::heat::{KELVIN, REMAINDER_BITS};
use crate::engine::gpu::bindings::{bind_group, bind_group_layout, buffer_type};
use crate::engine::gpu::buffers::CellBuffers;
use crate::engine::gpu::filled_buffer;
use crate::layout::payload::{COLOR, HEAT};
use crate::{MaterialSet, Materials, Result, World, WorldView, layout};
use std::sync::{Arc, OnceLock};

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
/// fn grainfall_temperature(at: vec2<i32>) -> f32    // in °C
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
    view: WorldView,
    layout: wgpu::BindGroupLayout,
    first: Arc<Version>,
}

/// A reader's group, and the one that has replaced it. The game may still borrow the old one, so it stays.
#[derive(Debug)]
struct Version {
    cells: CellGroup,
    next: OnceLock<Box<Version>>,
}

/// The bind group for a world's cells as they are stored at one moment.
#[derive(Debug)]
pub(super) struct CellGroup {
    buffers: [wgpu::Buffer; 2],
    /// What its uniform holds of the materials.
    tables: Tables,
    /// Those that the tables were made from.
    materials: Materials,
    pub group: wgpu::BindGroup,
}

/// The static materials, and each one's temperatures.
type Tables = (MaterialSet, Vec<[i32; 3]>);

fn tables(all: &Materials) -> Tables {
    (all.statics(), all.iter().map(|(_, material)| all.temperature_steps(material)).collect())
}

impl CellGroup {
    pub fn layout(device: &wgpu::Device, stages: wgpu::ShaderStages) -> wgpu::BindGroupLayout {
        let storage = wgpu::BufferBindingType::Storage { read_only: true };
        let types = [wgpu::BufferBindingType::Uniform, storage, storage]
            .map(|ty| buffer_type(ty, false, 0));
        bind_group_layout(device, stages, &types)
    }

    pub fn new(view: &WorldView, layout: &wgpu::BindGroupLayout) -> Result<Self> {
        let (device, cells, materials) = (view.device(), view.cells(), view.materials());
        let tables = tables(&materials);
        let (buffers @ [strips, payloads], sizes) = (Self::buffers(&cells), cells.layout);
        let [first_color, first_heat] = [COLOR, HEAT]
            .map(|word| cells.words.slot(word).unwrap_or(0) * sizes.width * sizes.height);
        let mut numbers =
            vec![sizes.width, sizes.height, sizes.strips_across(), sizes.vecs_per_strip()];
        numbers.extend(tables.0.0);
        numbers.extend([
            sizes.strip_words() / 4,
            first_color,
            first_heat,
            cells.words.contains(HEAT).into(),
        ]);
        let temperatures = tables.1.iter().flat_map(|&[own, low, high]| [own, low, high, 0]);
        numbers.extend(
            temperatures.map(|steps| steps as u32).chain(std::iter::repeat(0)).take(4 * 256),
        );
        let uniform =
            filled_buffer(device, "grainfall cell layout", wgpu::BufferUsages::UNIFORM, &numbers)?;
        let resources = [&uniform, strips, payloads].map(wgpu::Buffer::as_entire_binding);
        let group = bind_group(device, layout, resources);
        Ok(Self { buffers: buffers.map(Clone::clone), tables, materials, group })
    }

    /// The strips stand in for payloads that are not there, since no cell then sends a shader to them.
    fn buffers(cells: &CellBuffers) -> [&wgpu::Buffer; 2] {
        [&cells.strips, cells.payloads.as_ref().unwrap_or(&cells.strips)]
    }

    pub fn is_of(&self, view: &WorldView) -> bool {
        let materials = view.materials();
        self.buffers.each_ref() == Self::buffers(&view.cells())
            && (materials.is_clone_of(&self.materials) || self.tables == tables(&materials))
    }
}

impl CellReader {
    /// A reader for shaders of these `stages`. It takes two storage buffers and one uniform buffer
    /// from their limits, and follows the world through a restore or a change of materials.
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
            let layout = CellGroup::layout(view.device(), stages);
            let first = Version { cells: CellGroup::new(view, &layout)?, next: OnceLock::new() };
            Ok(Self { view: view.clone(), layout, first: first.into() })
        })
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
            ("REMAINDER_BITS", REMAINDER_BITS),
            ("KELVIN", KELVIN as u32),
        ];
        let prelude = constants.map(|(name, n)| format!("const grainfall_own_{name} = {n}u;\n"));
        prelude.concat() + crate::engine::shader::wgsl!("render/cell_reader")
    }

    /// The layout of [`CellReader::bind_group`].
    pub fn layout(&self) -> &wgpu::BindGroupLayout {
        &self.layout
    }

    /// The world's cells, as the last step recorded before the pass leaves them. Ask for it in each
    /// frame: it is another one once the world has come to store its cells differently.
    pub fn bind_group(&self) -> &wgpu::BindGroup {
        let mut newest = &*self.first;
        while let Some(next) = newest.next.get() {
            newest = next;
        }
        // Only a device that has failed makes no group, and the world's own calls report that.
        if !newest.cells.is_of(&self.view)
            && let Ok(cells) =
                self.view.new_guard().catching(|| CellGroup::new(&self.view, &self.layout))
        {
            newest = newest.next.get_or_init(|| Version { cells, next: OnceLock::new() }.into());
        }
        &newest.cells.group
    }
}
