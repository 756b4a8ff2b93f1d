//! Checks the shaders without an adapter: validity, bindings, struct layouts, and every output language.

use super::tick::FEATURES;
use crate::engine::gpu::generated;
use crate::engine::gpu::packet::Request;
use crate::engine::gpu::pipelines::{bindings, kernels, source};
use crate::engine::gpu::sizes::Extras;
use crate::engine::gpu::tuning::Tuning;
use crate::engine::needs::Needs;
use crate::engine::params::Params;
use crate::engine::pass::Kernel;
use crate::rules::outcomes::Outcome;
use crate::rules::thermal::Thermal;
use crate::rules::{Entry, Rules};
use crate::sim::bodies::constants::Placed;
use crate::sim::flight::gpu::{NODE_WORDS, ROOM_WORDS, SUMS_WORDS, check_record_layout};
use crate::sim::pools::constants::POOL_ROW_WORDS;
use crate::{Edges, Explosion, Kind, Material, Materials};
use naga::back::{glsl, hlsl, msl, spv};
use naga::valid::{Capabilities, GlobalUse, ModuleInfo, ValidationFlags, Validator};
use std::collections::{BTreeMap, BTreeSet};
use std::mem::offset_of;

/// A registry that turns on every switch in the shaders.
fn elaborate() -> Materials {
    let liquid = |i: u8| Material {
        mass_tracked: true,
        displaces: i < 3,
        viscosity: Some(0.5),
        temperature: Some(40.0),
        inertia: i > 2,
        explodes: (i == 0).then_some(Explosion::new(4, 9)),
        rank: Some(f32::from(i) / 2.0),
        ..Material::new(format!("liquid {i}"), Kind::Water, [i; 3])
    };
    let builder = (0..20).map(liquid).fold(Materials::builder(), |builder, m| builder.material(m));
    let settle = |sand: &mut Material| {
        (sand.settles_to, sand.settle_after_ticks) = (Some("stone".into()), Some(9))
    };
    builder.change("sand", settle).build().unwrap()
}

fn modules(materials: &Materials) -> Vec<(&'static Kernel, naga::Module, ModuleInfo)> {
    let all = *materials != Materials::classic();
    let (extras, rules) = (Extras { events: all, open_edges: all }, Rules::new(materials));
    let printed = [Tuning::Hardware, Tuning::Software]
        .map(|tuning| (tuning, generated::all(&rules, extras, tuning, FEATURES)));
    let compile = |(pass, (tuning, generated)): (_, &(Tuning, _))| {
        let source = source(pass, generated, *tuning);
        let module = naga::front::wgsl::parse_str(&source)
            .unwrap_or_else(|e| panic!("{}", e.emit_to_string(&source)));
        let info = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module);
        (pass, module, info.unwrap_or_else(|e| panic!("{}", e.emit_to_string(&source))))
    };
    let mut needs = Needs::most(&rules);
    (needs.bodies, needs.open) = (all, if all { Edges::ALL } else { Edges::NONE });
    needs.window = all;
    let all: BTreeMap<_, _> =
        kernels(FEATURES, needs).map(|kernel| (kernel.name, kernel)).collect();
    let tunings = |kernel| printed.iter().map(move |one| (kernel, one));
    all.into_values().flat_map(tunings).map(compile).collect()
}

#[test]
fn every_pass_translates_to_every_language() {
    let all = [Materials::classic(), elaborate()].map(|materials| modules(&materials));
    assert_eq!(all.each_ref().map(Vec::len), [2 * 15, 2 * 77]);
    for (pass, module, info) in all.iter().flatten() {
        let (shader_stage, name) = (naga::ShaderStage::Compute, pass.name);
        let entry = spv::PipelineOptions { shader_stage, entry_point: name.into() };
        assert!(
            spv::write_vec(module, info, &Default::default(), Some(&entry)).unwrap().len() > 100
        );

        let options = msl::Options { lang_version: (2, 1), ..Default::default() };
        let (metal, _) = msl::write_string(module, info, &options, &Default::default()).unwrap();
        assert!(metal.contains(&format!("kernel void {name}")), "{name}");

        let (mut text, options, pipeline) = (String::new(), Default::default(), Default::default());
        hlsl::Writer::new(&mut text, &options, &pipeline).write(module, info, None).unwrap();
        assert!(text.contains(&format!("void {name}")), "{name}");
        // naga defines an array's constructor twice if the type is used both with an alias and without.
        let mut seen = BTreeSet::new();
        let twice = text.lines().find(|line| line.starts_with("typedef") && !seen.insert(*line));
        assert_eq!(twice, None, "{name}");

        let (mut text, options) = (String::new(), glsl::Options::default());
        let entry =
            glsl::PipelineOptions { shader_stage, entry_point: name.into(), multiview: None };
        glsl::Writer::new(&mut text, module, info, &options, &entry, Default::default())
            .unwrap()
            .write()
            .unwrap();
        assert!(text.contains("void main()"), "{name}");
    }
}

/// Microsoft's FXC can do that only by unrolling the loops around it, and fails on those of no fixed length.
#[test]
fn no_shader_assigns_to_a_vector_by_a_variable_index() {
    fn stores(block: &naga::Block, found: &mut Vec<naga::Handle<naga::Expression>>) {
        for statement in block {
            match statement {
                naga::Statement::Store { pointer, .. } => found.push(*pointer),
                naga::Statement::Block(inner) => stores(inner, found),
                naga::Statement::If { accept: a, reject: b, .. }
                | naga::Statement::Loop { body: a, continuing: b, .. } => {
                    [a, b].into_iter().for_each(|inner| stores(inner, found));
                }
                _ => {}
            }
        }
    }
    for (kernel, module, info) in modules(&elaborate()) {
        let helpers = module.functions.iter().map(|(handle, function)| (function, &info[handle]));
        for (function, info) in
            helpers.chain([(&module.entry_points[0].function, info.get_entry_point(0))])
        {
            let mut pointers = Vec::new();
            stores(&function.body, &mut pointers);
            for pointer in pointers {
                let naga::Expression::Access { base, .. } = function.expressions[pointer] else {
                    continue;
                };
                let base = info[base].ty.inner_with(&module.types);
                let is_vector = base.pointer_base_type().is_some_and(|to| {
                    matches!(to.inner_with(&module.types), naga::TypeInner::Vector { .. })
                });
                let is_local = base.pointer_space() == Some(naga::AddressSpace::Function);
                assert!(!(is_vector && is_local), "{:?} in {}", function.name, kernel.name);
            }
        }
    }
}

fn has_atomics(module: &naga::Module, ty: naga::Handle<naga::Type>) -> bool {
    match &module.types[ty].inner {
        naga::TypeInner::Atomic(_) => true,
        naga::TypeInner::Array { base, .. } => has_atomics(module, *base),
        naga::TypeInner::Struct { members, .. } => {
            members.iter().any(|member| has_atomics(module, member.ty))
        }
        _ => false,
    }
}

#[test]
fn a_kernel_binds_just_what_it_uses_and_can_write_just_what_it_writes() {
    let mut wrong = Vec::new();
    for (kernel, module, info) in modules(&elaborate()) {
        let storage =
            |(number, binding): (u32, crate::engine::gpu::pipelines::Binding)| match binding.kind {
                wgpu::BufferBindingType::Storage { read_only } => Some((number, !read_only)),
                wgpu::BufferBindingType::Uniform => None,
            };
        let bound: BTreeMap<_, _> = (0..).zip(bindings(kernel)).filter_map(storage).collect();
        let mut unused = bound.clone();
        for (handle, global) in module.global_variables.iter() {
            let uses = info.get_entry_point(0)[handle];
            if !uses.is_empty() && matches!(global.space, naga::AddressSpace::Storage { .. }) {
                // WGSL has no read-only atomics. naga lets them pass, and a browser does not.
                let writes = uses.contains(GlobalUse::WRITE) || has_atomics(&module, global.ty);
                if unused.remove(&global.binding.unwrap().binding) != Some(writes) {
                    let verb = if writes { "must list as written" } else { "only reads" };
                    wrong.push(format!("{} {verb} {:?}", kernel.name, global.name));
                }
            }
        }
        wrong
            .extend(unused.keys().map(|number| format!("{} has no use for {number}", kernel.name)));
        let most = wgpu::Limits::default().max_storage_buffers_per_shader_stage;
        assert!(bound.len() <= most as usize, "{}", kernel.name);
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn structs_have_the_same_layout_in_wgsl_and_rust() {
    let modules = modules(&elaborate());
    let find = |name: &str| {
        let mut types = modules.iter().flat_map(|(_, module, _)| module.types.iter());
        match &types.find(|(_, ty)| ty.name.as_deref() == Some(name)).unwrap().1.inner {
            naga::TypeInner::Struct { members, span } => (members, *span as usize),
            _ => panic!("{name} is not a struct"),
        }
    };
    macro_rules! compare {
        ($name:ident: $($field:ident),*) => {
            let (members, span) = find(stringify!($name));
            let members: Vec<_> = members.iter().map(|m| (m.name.as_deref().unwrap(), m.offset as usize)).collect();
            assert_eq!(members, [$((stringify!($field), offset_of!($name, $field))),*]);
            assert_eq!(span, size_of::<$name>());
        };
    }
    compare!(Params: number, phase, shift_x, shift_y, key, shuffle, serial, reach, sleepless, rise, ignite, pools, first_job, jobs, gravity, budget, cause, open, relabel);
    compare!(Entry: flags, rank, stride, channel, life, becomes, decay_chance, burns_as, pace, lone_pace, hardness, debris, heft, explosion, ignite_chance, density);
    compare!(Placed: origin, back, ahead, turn, size, low, high, shift, twist, moved, reach, flags);
    compare!(Outcome: chance, products, needs, next, sensed, temperatures);
    compare!(Thermal: own, low, high, ignites_at, latent_below, latent_above, below, above, ease, lightness, recovery, flags);
    compare!(Request: room, start, stride, watched, rotation, regions);
    let words =
        [POOL_ROW_WORDS, ROOM_WORDS, SUMS_WORDS, NODE_WORDS].map(|words| 4 * words as usize);
    assert_eq!(["Row", "Room", "Sums", "Node"].map(|name| find(name).1), words);
    check_record_layout(|name| {
        (find(name).0.iter().map(|member| member.offset as usize).collect(), find(name).1)
    });
}
