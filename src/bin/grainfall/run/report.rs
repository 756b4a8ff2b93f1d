//! What a run prints when it ends.

use super::film::Repainted;
use crate::words::brief;
use grainfall::bodies::{Body, Form};
use grainfall::{Amount, Bitmap, ChunkPos, Temperatures};
use serde_json::{Value, json};
use std::fmt;
use std::time::Duration;

pub struct Report<'a> {
    pub end: &'a Bitmap,
    /// The chunks that have been visually dirty in this run.
    pub repainted: Repainted,
    pub settled: bool,
    /// None on the CPU.
    pub adapter: Option<String>,
    pub stepping: Duration,
}

impl Report<'_> {
    pub fn print(&self, json: bool) {
        if json { say!("{}", fmt::from_fn(|out| self.json(out))) } else { say!("{}", self.prose()) }
    }

    fn named(&self, amounts: Vec<Amount>) -> Vec<(&str, Amount)> {
        let named =
            |amount: Amount| Some((&*self.end.materials().get(amount.material)?.name, amount));
        amounts.into_iter().filter_map(named).collect()
    }

    fn bodies(&self) -> Value {
        let describe = |body: Body| {
            let form = Form::new(body.cells, self.end.materials());
            let center = body.pose.to_world(form.center());
            json!({ "center": center, "angle": body.pose.angle(), "cells": form.cell_count() })
        };
        self.end.bodies().filter(|body| !body.wader).map(describe).collect()
    }

    fn temperatures(&self) -> Value {
        let describe = |Temperatures { material, min, mean, max, .. }| {
            let name = self.end.materials().get(material)?.name.clone();
            Some((name, json!({ "min": min, "mean": mean, "max": max })))
        };
        Value::Object(self.end.temperatures().into_iter().filter_map(describe).collect())
    }

    fn json(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [totals, lost] = [self.end.totals(), self.end.lost()].map(|all| self.named(all));
        let by_name = |amounts: &[(&str, Amount)], number: fn(&Amount) -> Value| -> Value {
            amounts.iter().map(|(name, amount)| (*name, number(amount))).collect()
        };
        let entries: &[(&str, &dyn fmt::Display)] = &[
            ("tick", &json!(self.end.tick())),
            ("settled", &json!(self.settled)),
            ("awake_tiles", &json!(self.end.awake_tiles().count())),
            ("hash", &json!(self.end.hash().to_string())),
            ("cells", &by_name(&totals, |amount| amount.cells.into())),
            ("mass", &by_name(&totals, |amount| amount.mass.into())),
            ("lost", &by_name(&lost, |amount| amount.mass.into())),
            ("temperature", &self.temperatures()),
            ("flying", &json!(self.end.flying_cells().len())),
            ("bodies", &self.bodies()),
            ("dirty_chunks", &fmt::from_fn(|out| list(out, self.end.dirty_chunks()))),
            ("visual_dirty_chunks", &fmt::from_fn(|out| list(out, self.repainted.iter()))),
            ("backend", &json!(if self.adapter.is_some() { "gpu" } else { "cpu" })),
            ("adapter", &json!(self.adapter)),
            ("step_seconds", &json!(self.stepping.as_secs_f64())),
        ];
        for (index, (key, value)) in entries.iter().enumerate() {
            write!(out, "{}\"{key}\":{value}", if index == 0 { '{' } else { ',' })?;
        }
        out.write_str("}")
    }

    fn prose(&self) -> String {
        let state = match self.end.awake_tiles().count() {
            _ if self.settled => "settled".into(),
            0 => "waiting for an edit or a body".into(),
            awake => format!("awake tiles {awake}"),
        };
        let totals = self.named(self.end.totals());
        let cells = totals
            .iter()
            .map(|(name, sum)| format!("{} {}", brief(name).escape_debug(), sum.cells));
        let cells = cells.reduce(|list, next| list + ", " + &next).unwrap_or("only air".into());
        format!(
            "tick {}, {state}, hash {}\ncells: {cells}\nstepped for {:.3} s on {}",
            self.end.tick(),
            self.end.hash(),
            self.stepping.as_secs_f64(),
            self.adapter.as_deref().unwrap_or("the CPU"),
        )
    }
}

/// A world can have a chunk for each cell, so these are written out as they are found.
fn list(out: &mut fmt::Formatter<'_>, chunks: impl Iterator<Item = ChunkPos>) -> fmt::Result {
    out.write_str("[")?;
    for (index, ChunkPos { x, y }) in chunks.enumerate() {
        write!(out, "{}[{x},{y}]", if index == 0 { "" } else { "," })?;
    }
    out.write_str("]")
}
