//! Closes the sockets of devices that are signed out, and of players who are banned or erased.

use std::{sync::Arc, time::Duration};

use parlor_shared::protocol::{CloseCode, PlayerId};

use super::Presence;
use crate::{
    features::players::{self, DeviceId, SignedOut},
    platform::{error::Result, pubsub::Subscription},
};

const RECHECK_INTERVAL: Duration = Duration::from_secs(20);
const DEVICES_PER_QUERY: usize = 250;

impl Presence {
    pub async fn close_signed_out_forever(self: Arc<Self>, mut sign_outs: Subscription<SignedOut>) {
        loop {
            let SignedOut { player, device } = sign_outs.next().await;
            self.sign_out(player, device);
        }
    }

    /// Without `device`, all of the player's.
    fn sign_out(&self, player: PlayerId, device: Option<DeviceId>) {
        let here = self.here.lock();
        let tabs = here.tabs.get(&player).into_iter().flatten();
        for tab in tabs.filter(|tab| device.is_none() || tab.device == device) {
            tab.mailbox.disconnect(CloseCode::Unauthorized, "this device has been signed out");
        }
    }

    /// The message about a sign-out may be lost, or come while the socket is still saying hello.
    pub async fn recheck_devices_forever(self: Arc<Self>) {
        loop {
            tokio::time::sleep(RECHECK_INTERVAL).await;
            if let Err(error) = self.recheck_devices().await {
                tracing::debug!(%error, "could not check that the sockets are still signed in");
            }
        }
    }

    async fn recheck_devices(&self) -> Result<()> {
        // Listed before the store is asked, which would not know of a device that came later.
        for devices in self.devices().chunks(DEVICES_PER_QUERY) {
            let players = devices.iter().map(|&(player, _)| player);
            let signed_in = players::store::signed_in_devices(&self.node.db, players).await?;
            for &(player, device) in devices.iter().filter(|it| !signed_in.contains(it)) {
                self.sign_out(player, Some(device));
            }
        }
        Ok(())
    }

    fn devices(&self) -> Vec<(PlayerId, DeviceId)> {
        let here = self.here.lock();
        let tabs = here.tabs.iter().flat_map(|(id, tabs)| tabs.iter().map(|tab| (*id, tab)));
        tabs.filter_map(|(player, tab)| Some((player, tab.device?))).collect()
    }
}
