//! The bot that starts a tournament, and ends it when the test's time is up.

use std::{sync::Arc, time::Duration};

use parlor_shared::protocol::{Event, Request, ServerMessage};
use tokio::time::{sleep, sleep_until, timeout};

use super::connection::Connection;
use crate::{api::Api, context::LoadTest};

/// For the players' last moves to be answered.
const BEFORE_THE_END: Duration = Duration::from_secs(1);
const RETRY_DELAY: Duration = Duration::from_millis(500);

pub async fn run(test: Arc<LoadTest>) -> Option<()> {
    let tournament = test.tournament.as_ref()?;
    let began = (*test.began.subscribe().wait_for(Option::is_some).await.ok()?)?;
    let mut connection = Connection::new(test.clone(), 0, tournament.host.token.clone());
    if timeout(test.timeout(), start(&mut connection, &tournament.code)).await.is_err() {
        connection.give_up("the host could not start the tournament");
    }
    drop(connection);
    test.stop.run_until_cancelled(sleep_until(began + test.plan.duration)).await;
    sleep(BEFORE_THE_END).await;
    let path = format!("/races/{}/end", tournament.code);
    let end = async {
        for endpoint in test.plan.endpoints.iter().cycle() {
            match Api::at(endpoint).order(&path, &tournament.host.token, &()).await {
                Ok(()) => return,
                Err(_) => sleep(RETRY_DELAY).await,
            }
        }
    };
    if timeout(test.timeout(), end).await.is_err() {
        test.stats.error("the host could not end the tournament".into());
    }
    Some(())
}

async fn start(connection: &mut Connection, code: &str) {
    loop {
        connection.connect().await;
        connection.send(Request::JoinLobby { code: code.to_owned() }).await;
        connection.send(Request::StartRace).await;
        while let Some(message) = connection.receive().await {
            let ServerMessage::Event(event) = message else { continue };
            match *event {
                Event::Lobby(lobby) if lobby.starts_at.is_some() || lobby.round > 1 => return,
                Event::Error { .. } => connection.disconnect(),
                _ => {}
            }
        }
    }
}
