use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::*;

/// A grey PNG that is white where `lit` says so.
fn png(width: u32, height: u32, lit: impl Fn(usize, usize) -> bool) -> Vec<u8> {
    let places = (0..height as usize).flat_map(|y| (0..width as usize).map(move |x| (x, y)));
    let samples: Vec<_> = places.map(|(x, y)| if lit(x, y) { 255 } else { 0 }).collect();
    let mut bytes = Vec::new();
    let mut writer = png::Encoder::new(&mut bytes, width, height).write_header().unwrap();
    writer.write_image_data(&samples).unwrap();
    writer.finish().unwrap();
    bytes
}

fn compare(a: &[u8], b: &[u8], options: &VisualOptions) -> Result<Report, Error> {
    Ok(compare_pictures(Picture::from_png("a", a)?, Picture::from_png("b", b)?, options)?.0)
}

fn within(area: &Area, x: usize, y: usize) -> bool {
    (area.x..area.x + area.width).contains(&x) && (area.y..area.y + area.height).contains(&y)
}

/// Changes one byte of a chunk's data, and mends the chunk's CRC.
fn tamper(bytes: &mut [u8], kind: &[u8], at: impl Fn(usize) -> usize) {
    let start = bytes.windows(4).position(|window| window == kind).unwrap();
    let length = u32::from_be_bytes(bytes[start - 4..start].try_into().unwrap()) as usize;
    bytes[start + 4 + at(length)] ^= 0x40;
    let crc = crc32fast::hash(&bytes[start..start + 4 + length]);
    bytes[start + 4 + length..][..4].copy_from_slice(&crc.to_be_bytes());
}

#[test]
fn a_solid_block_fails_unless_a_ratio_is_given() {
    let blank = png(700, 500, |_, _| false);
    let block =
        |width, height| png(700, 500, |x, y| within(&Area { x: 57, y: 41, width, height }, x, y));
    let usual = VisualOptions { parallel: true, ..VisualOptions::default() };
    let report = compare(&blank, &block(16, 16), &usual).unwrap();
    assert_eq!((report.ok, report.findings[0].kind.as_str()), (false, "solid-block"));
    let region = json!({"x": 57, "y": 41, "width": 16, "height": 16, "changed_pixels": 256});
    assert_eq!(report.details["regions"], json!([region]));
    assert!(compare(&blank, &block(15, 20), &usual).unwrap().ok);
    assert!(compare(&blank, &block(20, 15), &usual).unwrap().ok);
    assert!(
        compare(&blank, &block(16, 16), &VisualOptions { ratio: Some(0.001), ..usual }).unwrap().ok
    );
}

#[test]
fn damage_behind_good_crcs_is_refused() {
    let good = png(40, 40, |x, y| x > y);
    let refusal = |kind, at: fn(usize) -> usize| {
        let mut bad = good.clone();
        tamper(&mut bad, kind, at);
        compare(&good, &bad, &VisualOptions::default()).unwrap_err().to_string()
    };
    assert!(refusal(b"IHDR", |_| 0).contains("16,777,216 pixels"));
    assert!(refusal(b"IHDR", |_| 7).starts_with("Cannot read b"));
    assert!(refusal(b"IDAT", |length| length - 1).contains("hecksum"));
}

fn areas() -> impl Strategy<Value = Vec<Area>> {
    let area = (0..60_usize, 0..20_usize, 0..30_usize, 0..20_usize);
    prop::collection::vec(area.prop_map(|(x, y, width, height)| Area { x, y, width, height }), 0..5)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 100, ..Default::default() })]

    #[test]
    fn counts_and_blocks_agree_with_looking_at_every_pixel(lit in areas(), ignore in areas()) {
        let any = |areas: &[Area], x, y| areas.iter().any(|area| within(area, x, y));
        let changed = |x, y| any(&lit, x, y) && !any(&ignore, x, y);
        let places = |width, height| (0..height).flat_map(move |y| (0..width).map(move |x| (x, y)));
        let options = VisualOptions { ignore: ignore.clone(), ..VisualOptions::default() };
        let mut changes = Changes::new(90, 40, &options);
        let (a, b) = (png(90, 40, |_, _| false), png(90, 40, |x, y| any(&lit, x, y)));
        for (a, b) in Picture::from_png("a", &a).unwrap().zip(Picture::from_png("b", &b).unwrap()) {
            changes.add(&a.unwrap(), &b.unwrap());
        }
        prop_assert_eq!(changes.changed, places(90, 40).filter(|&(x, y)| changed(x, y)).count());
        prop_assert_eq!(changes.compared, places(90, 40).filter(|&(x, y)| !any(&ignore, x, y)).count());
        let solid = |&(x, y): &(usize, usize)| places(BLOCK, BLOCK).all(|(i, j)| changed(x + i, y + j));
        prop_assert_eq!(changes.block, places(90, 40).find(solid));
    }
}
