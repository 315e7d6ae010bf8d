//! The site's name, logo, texts and public address.

use std::io::Cursor;

use image::{GenericImageView, ImageFormat, RgbImage};
use parlor_shared::protocol::{ErrorCode, Event, api::Act};
use reqwest::Method;
use serde_json::{Value, json};

use super::{WEB_FILES, acts};
use crate::harness::{BackEnd, OPERATOR_TOKEN, Site, await_event};

const NAME: &str = "Sok's <b>\"Games\"";
const ESCAPED_NAME: &str = "Sok's &lt;b&gt;&quot;Games&quot;";

async fn named_site(back_end: BackEnd) -> Site {
    Site::configured(back_end, |config| {
        config.web_files = WEB_FILES;
        config.site.name = Some(NAME.into());
        config.site.public_url = Some("https://games.example.org".into());
    })
    .await
}

async fn upload(site: &Site, file: Vec<u8>) -> u16 {
    let request = site.request(Method::PUT, "/api/v1/admin/site/logo").bearer_auth(OPERATOR_TOKEN);
    request.body(file).send().await.unwrap().status().as_u16()
}

fn picture(width: u32, height: u32, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    RgbImage::from_pixel(width, height, [200, 0, 0].into()).write_to(&mut file, format).unwrap();
    file.into_inner()
}

#[tokio::test]
async fn the_name_and_the_texts_reach_the_page_the_app_and_every_socket_as_text() {
    let mut site = named_site(BackEnd::Sqlite).await;
    let mut player = site.guest().await;
    let texts = json!({ "welcome": " សួស្តី\n<i> ", "notice": "Back at 5" });
    site.operator().text("PATCH /admin/site", texts).await;
    site.operator().text("PATCH /admin/site", json!({ "notice": "", "welcome": "សួស្តី <i>" })).await;
    await_event!(player, Event::Site { site } if site.notice == "Back at 5" && site.name == NAME);
    await_event!(player, Event::Site { site } if site.notice.is_empty() && site.welcome == "សួស្តី <i>");
    assert_eq!(acts(&site).await, [Act::SetWelcome, Act::SetNotice, Act::SetNotice]);
    let too_long = json!({ "welcome": "new", "contact": "a".repeat(201) });
    assert_eq!(site.operator().refusal("PATCH /admin/site", too_long).await, ErrorCode::TooLarge);

    site.config.site.name = None;
    site.restart().await;
    let page = site.page("/").await;
    for wanted in [
        format!("<title>{ESCAPED_NAME}</title>"),
        r#""og:description" content="សួស្តី &lt;i&gt;""#.into(),
        r#""og:image" content="https://games.example.org{{preview.png}}""#.into(),
    ] {
        assert!(page.contains(&wanted), "{wanted} is not in {page}");
    }
    let manifest: Value = serde_json::from_str(&site.page("/app.webmanifest").await).unwrap();
    assert_eq!([&manifest["name"], &manifest["short_name"]], [NAME; 2]);
    let invitation: Value = site.operator().call("POST /admin/invitations", Value::Null).await;
    assert!(invitation["link"].as_str().unwrap().starts_with("https://games.example.org/join#"));
}

#[tokio::test]
async fn any_picture_becomes_a_square_logo_on_every_node() {
    let site = named_site(BackEnd::PostgresAndRedis).await;
    let other = site.another_node().await;
    let guest = site.new_guest().await;
    let mut player =
        crate::harness::Player::connect(other.address, guest, site.config.catalog).await;
    assert_eq!(upload(&site, picture(40, 20, ImageFormat::Jpeg)).await, 204);
    let small = await_event!(player, Event::Site { site } => site.logo.unwrap());
    let http = crate::harness::contract::http_client();
    let png = http.get(format!("http://{}{small}", other.address)).send().await.unwrap();
    let logo = image::load_from_memory(&png.bytes().await.unwrap()).unwrap();
    let opacity = [10, 96].map(|y| logo.get_pixel(96, y)[3]);
    assert_eq!((logo.dimensions(), opacity), ((192, 192), [0, 255]));

    let manifest: Value = serde_json::from_str(&site.page("/app.webmanifest").await).unwrap();
    let large = manifest["icons"][1]["src"].as_str().unwrap();
    assert_eq!(site.status_of(large).await, 200);
    let page = site.page("/").await;
    assert!(page.contains(&format!("https://games.example.org{large}")), "{page}");

    let mut cut_off = picture(40, 20, ImageFormat::Png);
    cut_off.truncate(60);
    for (file, status) in [
        (b"<svg onload='alert(1)'/>".to_vec(), 400),
        (Vec::new(), 400),
        (cut_off, 400),
        (picture(9000, 1, ImageFormat::Png), 413),
        (picture(8000, 1, ImageFormat::Png), 204),
    ] {
        assert_eq!(upload(&site, file).await, status);
    }
    site.operator().order("DELETE /admin/site/logo").await;
    await_event!(player, Event::Site { site } if site.logo.is_none());
    assert_eq!(site.status_of(&small).await, 404);
}
