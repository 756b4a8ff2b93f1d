//! Checks the shaders without an adapter: validity, struct layouts, and every output language.

use super::packet::Request;
use super::{Map, prelude};
use crate::rules::{Entry, Pass, Rules, Stages, Tick};
use crate::{Grid, Kind, Material, Materials};
use naga::back::{glsl, hlsl, msl, spv};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use std::mem::offset_of;

/// A registry that turns on every switch in the shaders.
fn elaborate() -> Materials {
    let liquid = |i: u8| Material {
        mass_tracked: true,
        displaces: i < 3,
        rank: Some(f32::from(i) / 2.0),
        ..Material::new(format!("liquid {i}"), Kind::Water, [i; 3])
    };
    let builder = (0..20).map(liquid).fold(Materials::builder(), |builder, m| builder.material(m));
    let settle = |sand: &mut Material| {
        (sand.settles_to, sand.settle_after_ticks) = (Some("stone".into()), Some(9))
    };
    builder.change("sand", settle).build().unwrap()
}

fn modules(materials: &Materials) -> Vec<(Pass, naga::Module, ModuleInfo)> {
    let (map, rules) = (Map::new(Grid::new(300, 200).unwrap(), materials), Rules::new(materials));
    let compile = |pass: Pass| {
        let source = prelude::source(pass, &map, &rules);
        let module = naga::front::wgsl::parse_str(&source)
            .unwrap_or_else(|e| panic!("{}", e.emit_to_string(&source)));
        let info = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module);
        (pass, module, info.unwrap_or_else(|e| panic!("{}", e.emit_to_string(&source))))
    };
    Stages::every_pass(&rules).into_iter().map(compile).collect()
}

#[test]
fn every_pass_translates_to_every_language() {
    let all = [Materials::default(), elaborate()].map(|materials| modules(&materials));
    assert_eq!(all.each_ref().map(Vec::len), [11, 22]);
    for (pass, module, info) in all.iter().flatten() {
        let (shader_stage, name) = (naga::ShaderStage::Compute, pass.name());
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

#[test]
fn structs_have_the_same_layout_in_wgsl_and_rust() {
    let (_, module, _) = modules(&Materials::default())
        .into_iter()
        .find(|(pass, ..)| *pass == Pass::Gather)
        .unwrap();
    macro_rules! compare {
        ($name:ident: $($field:ident),*) => {
            let (_, found) = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(stringify!($name))).unwrap();
            let naga::TypeInner::Struct { members, span } = &found.inner else { panic!("not a struct") };
            let members: Vec<_> = members.iter().map(|m| (m.name.as_deref().unwrap(), m.offset as usize)).collect();
            assert_eq!(members, [$((stringify!($field), offset_of!($name, $field))),*]);
            assert_eq!(*span as usize, size_of::<$name>());
        };
    }
    compare!(Tick: number, phase, shift_x, shift_y, key, shuffle, round, reach, sleepless, rise, pools, first_job);
    compare!(Entry: flags, rank, stride, channel, life, becomes, decay_chance, burns_as);
    compare!(Request: room, watched, start, rotation, regions);
}
