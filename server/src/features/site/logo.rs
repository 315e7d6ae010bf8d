//! Makes a logo of any picture. Drawing it anew also drops what a camera notes, such as the place.

use std::io::Cursor;

use bytes::Bytes;
use image::{
    DynamicImage, ImageDecoder, ImageError, ImageReader, Limits, RgbaImage,
    codecs::png::{CompressionType, FilterType, PngEncoder},
    imageops,
};
use parlor_shared::protocol::ErrorCode;
use sha2::{Digest, Sha256};

use crate::platform::error::{Error, Result};

/// For the page's header and icon.
pub const SMALL: u32 = 192;
/// For an installed app and a link's preview.
pub const LARGE: u32 = 512;
/// A photo of 50 megapixels fits.
const MAX_SIDE: u32 = 8200;

#[derive(Default)]
pub struct Logo {
    /// `None` if the site has none.
    pub hash: Option<String>,
    pub pictures: Vec<(u32, Bytes)>,
}

pub fn path(hash: &str, pixels: u32) -> String {
    format!("/logo/{hash}-{pixels}.png")
}

/// Each side in pixels, with its PNG.
type Pictures = Vec<(u32, Vec<u8>)>;

/// The PNG of each size, and a hash of them.
pub fn draw(file: &[u8]) -> Result<(Pictures, String)> {
    let pictures = resize(file).map_err(|cause| match cause {
        ImageError::Limits(_) => {
            Error::denied(ErrorCode::TooLarge, format!("a logo is at most {MAX_SIDE} pixels wide"))
        }
        cause => {
            Error::denied(ErrorCode::BadRequest, format!("a logo is a PNG or a JPEG: {cause}"))
        }
    })?;
    let hash = pictures.iter().fold(Sha256::new(), |hash, (_, png)| hash.chain_update(png));
    Ok((pictures, hex::encode(&hash.finalize()[..8])))
}

fn resize(file: &[u8]) -> Result<Vec<(u32, Vec<u8>)>, ImageError> {
    let mut limits = Limits::default();
    limits.max_image_width = Some(MAX_SIDE);
    limits.max_image_height = Some(MAX_SIDE);
    let mut reader = ImageReader::new(Cursor::new(file)).with_guessed_format()?;
    reader.limits(limits);
    let mut decoder = reader.into_decoder()?;
    let orientation = decoder.orientation()?;
    let original = DynamicImage::from_decoder(decoder)?;
    let square = |pixels| {
        let mut picture = original.thumbnail(pixels, pixels);
        picture.apply_orientation(orientation);
        let left = (pixels - picture.width()) / 2;
        let top = (pixels - picture.height()) / 2;
        let mut square = RgbaImage::new(pixels, pixels);
        imageops::replace(&mut square, &picture.into_rgba8(), left.into(), top.into());
        let mut png = Vec::new();
        let encoder =
            PngEncoder::new_with_quality(&mut png, CompressionType::Best, FilterType::Adaptive);
        square.write_with_encoder(encoder)?;
        Ok((pixels, png))
    };
    [SMALL, LARGE].into_iter().map(square).collect()
}
