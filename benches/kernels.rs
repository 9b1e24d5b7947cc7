//! The inner loops beside plain ones, and the stages that are built on them.

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use panocrop::bench::{self, PATCH};
use panocrop::crop::{CropOptions, conservative_crop};
use panocrop::{Backend, FillOptions, Grid, Image, Panorama, PatchMatch, Progress, Size};

const SIZE: Size = Size::new(1600, 1000);

fn noise(x: usize, y: usize) -> [u8; 4] {
    ((x * x + 977 * y * y) as u32).wrapping_mul(2_654_435_761).to_le_bytes()
}

/// The sum of squared differences as one would first write it, without weights or shifts.
fn plain_distance(pixels: &Grid<[u8; 4]>, target: usize, source: usize) -> u32 {
    let row =
        |start: usize, y: usize| pixels.values()[start + y * SIZE.width..][..PATCH].as_flattened();
    let pairs = (0..PATCH).flat_map(|y| row(target, y).iter().zip(row(source, y)));
    pairs.map(|(a, b)| u32::from(a.abs_diff(*b)).pow(2)).sum()
}

fn plain_vote(pixels: &Grid<[u8; 4]>, source: usize, sums: &mut [[f32; 5]; PATCH * PATCH]) {
    for (index, sums) in sums.iter_mut().enumerate() {
        let pixel = pixels.values()[source + index / PATCH * SIZE.width + index % PATCH];
        (0..4).for_each(|c| sums[c] += (f32::from(pixel[c]) + 1.5) * 0.3);
        sums[4] += 0.3;
    }
}

fn kernels(criterion: &mut Criterion) {
    let (pixels, weights) = (Grid::from_fn(SIZE, noise), Grid::new(SIZE, 3));
    let sources: Vec<usize> = (0..1000).map(|i| i * 7 % 60 * SIZE.width + i * 13 % 300).collect();
    let mut group = criterion.benchmark_group("patch");
    group.throughput(Throughput::Elements(sources.len() as u64));
    group.bench_function("distance", |b| b.iter(|| bench::distances(&pixels, &weights, &sources)));
    group.bench_function("plain distance", |b| {
        b.iter(|| {
            sources.iter().map(|&source| plain_distance(&pixels, black_box(0), source)).min()
        });
    });
    group.bench_function("vote", |b| b.iter(|| bench::votes(&pixels, &sources)));
    group.bench_function("plain vote", |b| {
        let mut sums = [[0.0; 5]; PATCH * PATCH];
        b.iter(|| sources.iter().for_each(|&at| plain_vote(&pixels, at, black_box(&mut sums))));
    });
}

fn stages(criterion: &mut Criterion) {
    let image = Image::from_rows(SIZE, 3, |y, row: &mut [u8]| {
        row.iter_mut()
            .enumerate()
            .for_each(|(x, v)| *v = (y / 8) as u8 + noise(x / 9, y / 3)[2] / 4);
    });
    let known = Grid::from_fn(SIZE, |x, y| y.abs_diff(500) < 490 - (x % 400).abs_diff(200) * 3 / 4);
    let panorama = Panorama::new(image.picture(), known.view()).unwrap();
    let (backend, progress) = (PatchMatch::default(), Progress::new());
    let analyze = || panocrop::analyze(&panorama, backend.model(), &progress).unwrap();
    let fill =
        || panocrop::fill(&panorama, SIZE.frame(), &backend, FillOptions::default(), &progress);
    let analysis = analyze();

    let mut group = criterion.benchmark_group("stage");
    group.sample_size(10);
    group.bench_function("analyze", |b| b.iter(analyze));
    group.bench_function("conservative crop", |b| b.iter(|| conservative_crop(known.view())));
    group.bench_function("best crop", |b| {
        b.iter(|| analysis.best_crop(&CropOptions::default(), &progress))
    });
    group.bench_function("fill", |b| b.iter(fill));
}

criterion_group!(benches, kernels, stages);
criterion_main!(benches);
