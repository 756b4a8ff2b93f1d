//! A game at the desktop: what the keys and the mouse do.

use crate::draw::{self, Painter};
use crate::state::{Input, Session};
use crate::tools::{TOOLS, Tool};
use crate::{Arguments, DVec2, Result, level::VIEW};
use grainfall::characters::Controls;
use grainfall::desktop::{self, KeyCode::*, MouseButton};
use std::ops::ControlFlow::{self, Break, Continue};

struct Window(Box<dyn Session>, Painter, Tool);

pub fn play(arguments: &Arguments) -> Result {
    desktop::run("grainfall caves", VIEW.map(|cells| 3 * cells), |gpu, format| {
        let mut session = arguments.start(Some(gpu))?;
        let painter = Painter::new(gpu.clone(), format, &mut *session)?;
        Ok(Window(session, painter, Tool::Dig))
    })
}

impl desktop::Game for Window {
    fn tick(&mut self, input: &desktop::Input) -> Result<ControlFlow<()>> {
        let Self(session, _, tool) = self;
        let any = |keys: &[_]| keys.iter().any(|&key| input.is_down(key));
        let walk = f32::from(any(&[KeyD, ArrowRight])) - f32::from(any(&[KeyA, ArrowLeft]));
        let (up, down) = (any(&[KeyW, ArrowUp, Space]), any(&[KeyS, ArrowDown]));
        let mut slots = TOOLS.iter().copied().zip([Digit1, Digit2, Digit3, Digit4, Digit5, Digit6]);
        *tool = slots.find(|slot| any(&[slot.1])).map_or(*tool, |slot| slot.0);
        let aim = draw::camera(DVec2::ZERO, input.viewport).to_world(input.pointer);
        let [using, scooping] = [MouseButton::Left, MouseButton::Right].map(|it| input.is_down(it));
        let (tool, retry, aim) = (*tool, any(&[KeyR]), aim.map(|cells| cells as i16));
        session.tick(
            Controls { walk, up, down, dig: true },
            Input { tool, using, scooping, retry, aim },
        )?;
        Ok(if any(&[Escape]) { Break(()) } else { Continue(()) })
    }

    fn draw(&mut self, target: &grainfall::wgpu::Texture) -> Result {
        self.1.draw(&*self.0, target)
    }

    fn quit(&mut self) -> Result {
        self.0.save()
    }
}
