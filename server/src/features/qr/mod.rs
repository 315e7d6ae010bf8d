//! QR codes, drawn here to keep the encoder out of every player's download.

use aide::axum::routing::post_with;
use axum::Json;
use parlor_shared::protocol::{
    ErrorCode,
    api::{Qr, QrRequest},
};
use qrcodegen::{QrCode, QrCodeEcc};

use crate::{
    features::players::Account,
    platform::{
        error::{Error, Result},
        http::{Answer, Body, Routes, about},
    },
};

const MAX_BYTES: usize = 256;
/// The standard's quiet zone.
const MARGIN: i32 = 4;

fn draw(text: &str) -> Result<Qr> {
    let code = (text.len() <= MAX_BYTES).then(|| QrCode::encode_text(text, QrCodeEcc::Medium).ok());
    let too_large = || Error::denied(ErrorCode::TooLarge, format!("at most {MAX_BYTES} bytes fit"));
    let code = code.flatten().ok_or_else(too_large)?;
    let squares = (0..code.size()).flat_map(|y| (0..code.size()).map(move |x| (x, y)));
    let dark = squares.filter(|&(x, y)| code.get_module(x, y));
    let path = dark.map(|(x, y)| format!("M{} {}h1v1h-1z", x + MARGIN, y + MARGIN)).collect();
    Ok(Qr { size: (code.size() + 2 * MARGIN).unsigned_abs(), path })
}

pub fn routes() -> Routes {
    Routes::new().api_route("/qr", post_with(draw_qr, about("Draw a text as a QR code")))
}

async fn draw_qr(_: Account, Body(order): Body<QrRequest>) -> Answer<Qr> {
    draw(&order.text).map(Json)
}
