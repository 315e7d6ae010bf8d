//! What a server prints once it listens.

use std::{
    fmt::Write,
    net::{IpAddr, Ipv4Addr, SocketAddr, UdpSocket},
    path::Path,
};

use parlor_shared::protocol::Site;
use qrcodegen::{QrCode, QrCodeEcc};

/// Reserved for examples, so no host has it.
const OUTSIDE: (Ipv4Addr, u16) = (Ipv4Addr::new(192, 0, 2, 1), 9);
const QUIET_ZONE: i32 = 2;
const BLACK_ON_WHITE: &str = "\x1b[30;107m";
const WHITE_ON_BLACK: &str = "\x1b[97;40m";
const USUAL_COLOURS: &str = "\x1b[0m";

pub struct Greeting<'a> {
    pub address: SocketAddr,
    pub is_https: bool,
    pub site: &'a Site,
    pub time_zone: &'a str,
    /// Its file or its URL.
    pub database: &'a str,
    pub is_new: bool,
    pub token_file: Option<&'a Path>,
    /// From its first slash, unless the site has a public URL.
    pub owner_link: Option<String>,
}

impl Greeting<'_> {
    pub fn compose(&self, is_for_terminal: bool) -> String {
        let Self { address, site, time_zone, database, .. } = self;
        let scheme = if self.is_https { "https" } else { "http" };
        let mut text = format!("Parlor is running at {scheme}://{address}\n");
        if self.is_new {
            writeln!(text, "This is a NEW database, with no players yet: {database}").ok();
            text +=
                "If you have one already, stop, and name it with --data-dir or --database-url\n";
        } else {
            writeln!(text, "The database is {database}").ok();
        }
        if let Some(file) = self.token_file {
            writeln!(text, "The operator token is in {}", file.display()).ok();
        }
        if *time_zone != "UTC" {
            writeln!(text, "Days turn at midnight in {time_zone}").ok();
        }
        if site.is_members_only {
            text += "New players need an invitation, until you start with --members-only=false\n";
        }
        let on_network =
            address_on_network(address.ip()).map(|ip| SocketAddr::new(ip, address.port()));
        let url = format!("{scheme}://{}", on_network.unwrap_or(*address));
        if let Some(public_url) = &site.public_url {
            writeln!(text, "Players open {public_url}").ok();
        } else if on_network.is_some() {
            writeln!(text, "Phones on this network can open {url}").ok();
        }
        // One code, for what is to be opened first.
        let mut scanned = site.public_url.clone().unwrap_or(url);
        if let Some(link) = &self.owner_link {
            scanned = if link.starts_with('/') { scanned + link } else { link.clone() };
            writeln!(text, "To become the owner, open this link. It works once, for a day:").ok();
            writeln!(text, "{scanned}").ok();
        }
        if is_for_terminal && (on_network.is_some() || site.public_url.is_some()) {
            text.extend(draw_qr(&scanned));
        }
        text
    }
}

fn address_on_network(bound: IpAddr) -> Option<IpAddr> {
    if !bound.is_unspecified() {
        return Some(bound).filter(|bound| !bound.is_loopback());
    }
    // Connecting sends nothing. It only picks the address that the default route leaves from.
    let probe = UdpSocket::bind((Ipv4Addr::UNSPECIFIED, 0)).ok()?;
    probe.connect(OUTSIDE).ok()?;
    Some(probe.local_addr().ok()?.ip())
}

/// Two rows to a line, in fixed colours, since a camera wants dark on light whatever the theme.
/// The upper row is the background, which unlike a glyph also fills the gap between lines.
fn draw_qr(text: &str) -> Option<String> {
    let code = QrCode::encode_text(text, QrCodeEcc::Low).ok()?;
    let places = -QUIET_ZONE..code.size() + QUIET_ZONE;
    let mut drawing = String::new();
    for y in places.clone().step_by(2) {
        for x in places.clone() {
            let upper = code.get_module(x, y);
            let lower = code.get_module(x, y + 1);
            drawing += if upper { WHITE_ON_BLACK } else { BLACK_ON_WHITE };
            drawing.push(if upper == lower { ' ' } else { '▄' });
        }
        writeln!(drawing, "{USUAL_COLOURS}").ok();
    }
    Some(drawing)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_terminal_of_a_server_beyond_loopback_gets_a_code() {
        let greet = |address: &str, is_terminal| {
            let address = address.parse().unwrap();
            Greeting {
                address,
                is_https: false,
                site: &Site::default(),
                time_zone: "UTC",
                database: "a.db",
                is_new: false,
                token_file: None,
                owner_link: None,
            }
            .compose(is_terminal)
        };
        let plain = "Parlor is running at http://127.0.0.1:80\nThe database is a.db\n";
        assert_eq!(greet("127.0.0.1:80", true), plain);
        assert!(greet("10.1.2.3:80", false).ends_with("can open http://10.1.2.3:80\n"));
        // A code's top left corner is a square of seven.
        let code = greet("10.1.2.3:80", true).replace(WHITE_ON_BLACK, "#");
        assert!(code.replace(BLACK_ON_WHITE, ".").contains("\n. . # #▄#▄#▄#▄#▄# . "), "{code}");
    }
}
