//! The flags that make the site its owner's.

use anyhow::Context;
use clap::builder::BoolishValueParser;
use parlor_server::{SiteOptions, TimeZone};

use super::network::read_origin;

#[derive(clap::Args)]
pub struct Site {
    /// What the site is called; it stays so until another name is given [default: Parlor]
    #[arg(long, env = "PARLOR_SITE_NAME", value_name = "NAME")]
    site_name: Option<String>,
    /// Turn the day at midnight there, like Asia/Phnom_Penh; it stays until another is given [default: UTC]
    #[arg(long, env = "PARLOR_TIME_ZONE", value_name = "ZONE")]
    time_zone: Option<TimeZone>,
    /// Let new players in only by invitation; it stays so until --members-only=false
    #[arg(long, env = "PARLOR_MEMBERS_ONLY", value_name = "BOOL")]
    #[arg(num_args = 0..=1, default_missing_value = "true", value_parser = BoolishValueParser::new())]
    members_only: Option<bool>,
    /// What links, QR codes and previews begin with [default: that of --domain, or the visitor's own]
    #[arg(long, env = "PARLOR_PUBLIC_URL", value_name = "URL")]
    public_url: Option<String>,
}

impl Site {
    pub fn read(self) -> anyhow::Result<SiteOptions> {
        let origin = |typed: String| {
            let url = read_origin(&typed).with_context(|| {
                format!(
                    "--public-url {typed:?} is not like https://games.example.org, with no path"
                )
            })?;
            anyhow::Ok(url.origin().ascii_serialization())
        };
        Ok(SiteOptions {
            name: self.site_name,
            time_zone: self.time_zone,
            is_members_only: self.members_only,
            public_url: self.public_url.map(origin).transpose()?,
        })
    }
}
