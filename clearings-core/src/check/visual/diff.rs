//! Draws the changes: red on a faded copy of the current picture, with ignored areas in blue.

use png::{ColorType, Compression, Encoder, EncodingError};

const IGNORED: u8 = 0;
const CHANGED: u8 = 1;
/// The palette's entries from here up are greys.
const DARKEST: u8 = 170;

pub(super) struct Drawing {
    width: usize,
    colours: Vec<u8>,
}

impl Drawing {
    pub(super) fn new(width: usize, height: usize) -> Self {
        Self { width, colours: vec![IGNORED; width * height] }
    }

    /// Draws unchanged pixels, whose colour is weighted by their alpha, from `x`, `y` rightward.
    pub(super) fn fade(&mut self, x: usize, y: usize, pixels: impl Iterator<Item = [u8; 4]>) {
        for (colour, [r, g, b, alpha]) in self.colours[y * self.width + x..].iter_mut().zip(pixels)
        {
            let on_white = (r / 4 + g / 2 + b / 4).saturating_add(u8::MAX - alpha);
            *colour = DARKEST + on_white / 3;
        }
    }

    pub(super) fn mark(&mut self, x: usize, y: usize) {
        self.colours[y * self.width + x] = CHANGED;
    }

    pub(super) fn into_png(self) -> Vec<u8> {
        self.encode()
            .expect("the size is that of a picture that was read, and memory takes any bytes")
    }

    fn encode(&self) -> Result<Vec<u8>, EncodingError> {
        let side = |length| u32::try_from(length).map_err(|_| EncodingError::LimitsExceeded);
        let palette = (0..=u8::MAX).flat_map(|colour| match colour {
            IGNORED => [190, 215, 255],
            CHANGED => [255, 0, 0],
            grey => [grey; 3],
        });
        let mut png = Vec::new();
        let mut encoder =
            Encoder::new(&mut png, side(self.width)?, side(self.colours.len() / self.width)?);
        encoder.set_color(ColorType::Indexed);
        encoder.set_palette(palette.collect::<Vec<_>>());
        encoder.set_compression(Compression::Fast);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&self.colours)?;
        writer.finish()?;
        Ok(png)
    }
}
