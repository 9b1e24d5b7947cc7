//! The constants of the engine, for each method and effort.

use crate::Effort;

pub(super) fn knob(name: &str, default: f32) -> f32 {
    std::env::var(format!("K_{name}")).map_or(default, |v| v.parse().unwrap())
}

#[derive(Debug, Clone)]
pub(super) struct Settings {
    pub side: usize,
    pub restricted: bool,
    pub texture_gain: u8,
    pub max_shift: f32,
    pub shift_cost: f32,
    pub coarsest_depth: f32,
    pub searched_pixels: usize,
    pub guess_weight: u8,
    pub stray: f32,
    pub locality: f32,
    pub vertical: f32,
    pub reuse: f32,
    pub floor: f32,
    pub cost_power: f32,
    pub depth_power: f32,
    pub known_power: f32,
    pub agree: f32,
    pub focus: f32,
    pub final_focus: f32,
    pub schedule: Vec<Rounds>,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Rounds {
    pub up_to_pixels: usize,
    pub count: usize,
    pub stride: usize,
    pub draws: usize,
    pub radius: usize,
    pub coherence: f32,
}

impl Settings {
    pub fn improved(_effort: Effort) -> Self {
        let rounds =
            |i: usize, up_to_pixels, count: usize, stride: usize, draws: usize, radius: usize| {
                Rounds {
                    up_to_pixels,
                    count: (knob(&format!("n{i}"), count as f32) * knob("n", 1.0)).ceil() as usize,
                    stride: knob(&format!("s{i}"), stride as f32) as usize,
                    draws: knob(&format!("d{i}"), draws as f32) as usize,
                    radius: knob(&format!("r{i}"), radius as f32) as usize,
                    coherence: knob(&format!("c{i}"), knob("c", 0.0)),
                }
            };
        Self {
            side: knob("side", 8.0) as usize,
            restricted: knob("restricted", 1.0) > 0.0,
            texture_gain: knob("tex", 6.0) as u8,
            max_shift: knob("shift", 10.0),
            shift_cost: knob("shiftcost", 0.0),
            coarsest_depth: knob("depth", 8.0),
            searched_pixels: knob("searched", 8e6) as usize,
            guess_weight: knob("guess", 4.0) as u8,
            stray: knob("stray", 100.0),
            locality: knob("loc", 0.0),
            vertical: knob("vert", 1.0),
            reuse: knob("reuse", 0.0),
            floor: knob("floor", 4.0),
            cost_power: knob("cp", 1.0),
            depth_power: knob("dp", 1.0),
            known_power: knob("kp", 1.0),
            agree: knob("agree", 0.0),
            focus: knob("focus", 1.0),
            final_focus: knob("ffocus", 2.0),
            schedule: vec![
                rounds(0, 12_000, 12, 1, 3, 8),
                rounds(1, 50_000, 8, 1, 2, 8),
                rounds(2, 200_000, 6, 2, 2, 8),
                rounds(3, 800_000, 4, 2, 1, 4),
                rounds(4, usize::MAX, 2, 4, 0, 2),
            ],
        }
    }

    pub fn draft() -> Self {
        let rounds = |up_to_pixels, count, stride| Rounds {
            up_to_pixels,
            count,
            stride,
            draws: 2,
            radius: 4,
            coherence: 0.0,
        };
        Self {
            schedule: vec![rounds(12_000, 6, 2), rounds(usize::MAX, 3, 3)],
            ..Self::improved(Effort::Fast)
        }
    }

    pub fn paper(effort: Effort) -> Self {
        Self { side: 7, texture_gain: 0, max_shift: 0.0, ..Self::improved(effort) }
    }

    pub fn rounds(&self, pixels: usize) -> &Rounds {
        self.schedule
            .iter()
            .find(|rounds| pixels <= rounds.up_to_pixels)
            .expect("the last has no bound")
    }
}
