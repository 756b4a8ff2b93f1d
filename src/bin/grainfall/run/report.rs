//! What a run prints when it ends.

use anyhow::{Context, Result};
use grainfall::{Amount, Bitmap, ChunkPos};
use serde_json::{Map, Value, json};
use std::io::Write;
use std::time::Duration;

pub struct Report<'a> {
    pub end: &'a Bitmap,
    pub settled: bool,
    /// None on the CPU.
    pub adapter: Option<String>,
    pub stepping: Duration,
}

impl Report<'_> {
    pub fn print(&self, json: bool) -> Result<()> {
        let text = if json { self.json().to_string() } else { self.prose() };
        match writeln!(std::io::stdout(), "{text}") {
            // The reader, such as `head`, has seen all that it wants.
            Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => Ok(()),
            written => written.context("cannot print the report"),
        }
    }

    fn totals(&self) -> Vec<(&str, Amount)> {
        let named =
            |amount: Amount| Some((&*self.end.materials().get(amount.material)?.name, amount));
        self.end.totals().into_iter().filter_map(named).collect()
    }

    fn json(&self) -> Value {
        let totals = self.totals();
        let by_name = |number: fn(&Amount) -> Value| -> Map<_, _> {
            totals.iter().map(|(name, amount)| (name.to_string(), number(amount))).collect()
        };
        let pair = |chunk: ChunkPos| [chunk.x, chunk.y];
        json!({
            "tick": self.end.tick(),
            "settled": self.settled,
            "awake_tiles": self.end.awake_tiles().count(),
            "hash": self.end.hash().to_string(),
            "cells": by_name(|amount| amount.cells.into()),
            "mass": by_name(|amount| amount.mass.into()),
            "dirty_chunks": self.end.dirty_chunks().map(pair).collect::<Vec<_>>(),
            "visual_dirty_chunks": self.end.visual_dirty_chunks().map(pair).collect::<Vec<_>>(),
            "backend": if self.adapter.is_some() { "gpu" } else { "cpu" },
            "adapter": self.adapter,
            "step_seconds": self.stepping.as_secs_f64(),
        })
    }

    fn prose(&self) -> String {
        let state = match self.end.awake_tiles().count() {
            _ if self.settled => "settled".into(),
            0 => "waiting for a paint".into(),
            awake => format!("awake tiles {awake}"),
        };
        let totals = self.totals();
        let cells =
            totals.iter().map(|(name, sum)| format!("{} {}", name.escape_debug(), sum.cells));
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
