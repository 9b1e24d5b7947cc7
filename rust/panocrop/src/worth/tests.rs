//! What is found in drawn scenes. The Python tests look at the crops that follow.

use super::*;
use crate::crop::SubjectKind;
use crate::random::Random;
use crate::{Image, Size};

const SIZE: Size = Size::new(480, 300);
const GROUND: usize = 180;

/// The worth of a blue sky over grass, with `things` of one colour each.
fn worth_with(things: &[(Rect, [u8; 3])]) -> Worth {
    let image = Image::from_rows(SIZE, 3, |y, row| {
        let mut random = Random::new(y as u64);
        for (x, pixel) in row.chunks_mut(3).enumerate() {
            let grain = random.below(40) as u8;
            let behind = if y < GROUND { [110, 160, 225] } else { [70 + grain, 120 + grain, 40] };
            let thing = things.iter().find(|(area, _)| area.contains(Rect::new(x, y, 1, 1)));
            pixel.copy_from_slice(&thing.map_or(behind, |&(_, colour)| colour));
        }
    });
    Worth::of(&Panorama::new(image.picture(), Grid::new(SIZE, true).view()).unwrap(), None)
}

fn areas(worth: &Worth, kind: SubjectKind) -> Vec<Rect> {
    worth.subjects.iter().filter(|it| it.kind == kind).map(|it| it.area).collect()
}

fn tower(top: usize) -> (Rect, [u8; 3]) {
    (Rect::spanning(200..260, top..GROUND), [120, 80, 60])
}

#[test]
fn ground_is_worth_more_than_sky_and_the_skyline_most() {
    let worth = worth_with(&[]);
    let at = |y: usize| worth.map[SIZE.under_centre((240, y), worth.map.size())];
    assert!(0.0 < at(40) && at(40) < at(280) && at(280) < at(GROUND));
    assert_eq!(worth.subjects, []);
}

#[test]
fn a_tower_has_air_above_it_unless_the_input_cuts_it() {
    let [air] = areas(&worth_with(&[tower(60)]), SubjectKind::Summit)[..] else { panic!() };
    // It is found in a copy whose pixels are nearly two of these wide.
    assert!(air.contains(Rect::spanning(200..260, 45..58)) && air.bottom() <= 62, "{air}");
    assert_eq!(areas(&worth_with(&[tower(0)]), SubjectKind::Summit), []);
}

#[test]
fn a_deep_blue_sky_is_found_above_brighter_snow() {
    let snow = (Rect::spanning(0..SIZE.width, 120..SIZE.height), [225, 230, 240]);
    let sky = (SIZE.frame(), [25, 70, 150]);
    assert_eq!(areas(&worth_with(&[tower(60), snow, sky]), SubjectKind::Summit).len(), 1);
}

#[test]
fn a_cloud_is_no_subject_even_if_it_is_sharp_or_dark() {
    let white = (Rect::new(60, 40, 40, 30), [250, 250, 250]);
    let dark = (Rect::new(300, 60, 40, 30), [110, 110, 120]);
    assert_eq!(worth_with(&[white, dark]).subjects, []);
}

#[test]
fn a_figure_is_an_object_unless_the_input_cuts_it() {
    let figure = |y| (Rect::new(100, y, 16, 48), [200, 20, 30]);
    let found = areas(&worth_with(&[figure(220)]), SubjectKind::Object);
    assert!(found[0].contains(Rect::new(100, 226, 16, 36)), "{found:?}");
    assert_eq!(areas(&worth_with(&[figure(270)]), SubjectKind::Object), []);
}

#[test]
fn a_picture_of_any_size_has_a_worth() {
    for size in [Size::new(1, 1), Size::new(1, 90_000), Size::new(90_000, 1), Size::new(3, 2)] {
        let (image, known) = (crate::testing::scene::<u8>(size, 1), Grid::new(size, true));
        let worth = Worth::of(&Panorama::new(image.picture(), known.view()).unwrap(), None);
        assert!(worth.map.values().iter().all(|&worth| worth > 0.0));
    }
}
