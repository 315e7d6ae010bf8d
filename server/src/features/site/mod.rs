//! What the owner has made of the site: its name, logo, texts, time zone and door.
//!
//! It is kept in the database, so all nodes agree. Each holds a copy in [`Node::site`].

pub mod logo;
mod routes;
mod store;
mod time_zones;

use std::{sync::Arc, time::Duration};

use bytes::Bytes;
use parking_lot::Mutex;
use parlor_shared::protocol::{
    DEFAULT_SITE_NAME, Event, Site,
    api::{Act, MAX_CONTACT, MAX_NOTICE, MAX_WELCOME, SiteTexts},
};

use self::{logo::Logo, store::StoredSite, time_zones::ZoneHistory};
pub use self::{routes::routes, time_zones::TimeZone};
use crate::{
    features::{
        presence::Presence,
        staff::{Moderator, Object},
    },
    platform::{
        db::Statement,
        error::{Error, Result},
        http::plain_text,
        node::Node,
        pubsub::{Subscription, Topic},
        tasks::Tasks,
    },
};

const MAX_NAME: usize = 40;
/// In case the message of a change is lost.
const RELOAD_INTERVAL: Duration = Duration::from_secs(20);

/// What a node is told as it starts. But for the URL, each stays until a node is told otherwise.
#[derive(Clone, Default)]
pub struct SiteOptions {
    pub name: Option<String>,
    pub time_zone: Option<TimeZone>,
    pub is_members_only: Option<bool>,
    /// A scheme and a host, with no slash after them.
    pub public_url: Option<String>,
}

pub struct SiteSettings {
    node: Arc<Node>,
    presence: Arc<Presence>,
    public_url: Option<String>,
    logo: Mutex<Logo>,
    time_zone: Mutex<TimeZone>,
    /// Keeps an older reading from replacing a newer one.
    reloading: tokio::sync::Mutex<()>,
}

fn change_topic() -> Topic<()> {
    Topic::new("site")
}

impl SiteSettings {
    pub async fn start(
        node: Arc<Node>,
        presence: Arc<Presence>,
        options: SiteOptions,
        tasks: &Tasks,
    ) -> Result<Arc<Self>> {
        let changes = node.pubsub.subscribe(change_topic()).await;
        let settings = Arc::new(Self {
            node,
            presence,
            public_url: options.public_url.clone(),
            logo: Mutex::default(),
            time_zone: Mutex::new(TimeZone::UTC),
            reloading: Default::default(),
        });
        settings.apply(options).await?;
        tasks.spawn(settings.clone().reload_forever(changes));
        Ok(settings)
    }

    pub fn time_zone(&self) -> TimeZone {
        self.time_zone.lock().clone()
    }

    pub fn logo_path(&self, pixels: u32) -> Option<String> {
        self.logo.lock().hash.as_ref().map(|hash| logo::path(hash, pixels))
    }

    pub fn logo_at(&self, path: &str) -> Option<Bytes> {
        let Logo { hash, pictures } = &*self.logo.lock();
        let hash = hash.as_ref()?;
        let found = pictures.iter().find(|(pixels, _)| logo::path(hash, *pixels) == path);
        found.map(|(_, png)| png.clone())
    }

    async fn apply(&self, options: SiteOptions) -> Result<()> {
        let name =
            options.name.map(|name| plain_text("--site-name", &name, MAX_NAME)).transpose()?;
        let now = self.node.clock.now();
        let first_day = self.node.installation.first_day;
        let has_a_past = store::has_dealt_a_daily(&self.node.db).await?;
        self.update(move |site| {
            if let Some(name) = name {
                site.name = name;
            }
            site.is_members_only = options.is_members_only.unwrap_or(site.is_members_only);
            match options.time_zone {
                Some(zone)
                    if site.zones.is_empty() && !has_a_past && zone.date_at(now) == first_day =>
                {
                    site.zones = ZoneHistory::always(zone);
                }
                Some(zone) => site.zones.change_to(zone, now),
                None => {}
            }
            Vec::new()
        })
        .await
    }

    async fn set_texts(&self, by: Moderator, texts: SiteTexts) -> Result<()> {
        let tidy = |what, text: Option<String>, max| {
            text.map(|text| plain_text(what, &text, max)).transpose()
        };
        let welcome = tidy("the welcome", texts.welcome, MAX_WELCOME)?;
        let contact = tidy("the contact", texts.contact, MAX_CONTACT)?;
        let notice = tidy("the notice", texts.notice, MAX_NOTICE)?;
        self.update(move |site| {
            let mut entries = Vec::new();
            for (act, stored, wanted) in [
                (Act::SetWelcome, &mut site.welcome, welcome),
                (Act::SetContact, &mut site.contact, contact),
                (Act::SetNotice, &mut site.notice, notice),
            ] {
                if let Some(wanted) = wanted.filter(|wanted| wanted != stored) {
                    entries.push(by.log_entry(act, Object::Text(&wanted)));
                    *stored = wanted;
                }
            }
            entries
        })
        .await
    }

    async fn set_logo(&self, by: Moderator, file: Bytes) -> Result<()> {
        let drawn = tokio::task::spawn_blocking(move || logo::draw(&file)).await;
        let (pictures, hash) = drawn.map_err(|cause| Error::Internal(cause.to_string()))??;
        self.replace_logo(Some(hash), pictures, by.log_entry(Act::SetLogo, Object::Site)).await
    }

    async fn remove_logo(&self, by: Moderator) -> Result<()> {
        self.replace_logo(None, Vec::new(), by.log_entry(Act::RemoveLogo, Object::Site)).await
    }

    async fn replace_logo(
        &self,
        hash: Option<String>,
        pictures: Vec<(u32, Vec<u8>)>,
        entry: Statement,
    ) -> Result<()> {
        self.update(move |site| {
            site.logo = hash;
            store::replace_logo(pictures).into_iter().chain([entry]).collect()
        })
        .await
    }

    async fn update(
        &self,
        change: impl FnOnce(&mut StoredSite) -> Vec<Statement> + Send + 'static,
    ) -> Result<()> {
        store::update(&self.node.db, change).await?;
        self.node.pubsub.publish(&change_topic(), &());
        self.reload().await
    }

    async fn reload_forever(self: Arc<Self>, mut changes: Subscription<()>) {
        loop {
            tokio::time::timeout(RELOAD_INTERVAL, changes.next()).await.ok();
            if let Err(error) = self.reload().await {
                tracing::debug!(%error, "could not read the site's settings");
            }
        }
    }

    async fn reload(&self) -> Result<()> {
        let _turn = self.reloading.lock().await;
        let Node { db, installation, clock, .. } = &*self.node;
        let StoredSite { name, is_members_only, zones, logo, welcome, contact, notice } =
            store::read(db).await?;
        if logo != self.logo.lock().hash {
            let pictures = store::read_logo(db).await?;
            let pictures = pictures.into_iter().map(|(pixels, png)| (pixels, png.into())).collect();
            *self.logo.lock() = Logo { hash: logo, pictures };
        }
        *self.time_zone.lock() = zones.latest();
        let site = Site {
            name: if name.is_empty() { DEFAULT_SITE_NAME.into() } else { name },
            public_url: self.public_url.clone(),
            is_members_only,
            logo: self.logo_path(logo::SMALL),
            welcome,
            contact,
            notice,
            calendar: zones.calendar(installation.first_day, clock.now()),
        };
        if site != *self.node.site() {
            *self.node.site.write() = Arc::new(site.clone());
            self.presence.notify_all(Event::Site { site });
        }
        Ok(())
    }
}
