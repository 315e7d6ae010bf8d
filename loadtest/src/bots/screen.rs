//! A bot that follows a tournament's big screen to its end.

use std::sync::Arc;

use parlor_shared::protocol::{ErrorCode, Event, Request, Screen, ServerMessage};
use tokio::time::{sleep, sleep_until, timeout};

use super::connection::Connection;
use crate::context::{Joining, LoadTest};

pub async fn follow(
    test: Arc<LoadTest>,
    mut connection: Connection,
    joining: Joining,
) -> Option<()> {
    let tournament = test.tournament.as_ref()?;
    let join = async {
        let _permit = test.permits.acquire().await;
        next(&test, &mut connection, &tournament.code).await
    };
    let Ok(mut screen) = timeout(test.timeout(), join).await else {
        connection.give_up("a big screen could not join");
        return None;
    };
    drop(joining);
    let to_the_end = async {
        while !screen.lobby.is_over {
            let later = next(&test, &mut connection, &tournament.code).await;
            if later.lobby.scored < screen.lobby.scored {
                test.stats.mismatch("a big screen went back to an earlier table");
            } else if !later
                .runners
                .is_sorted_by(|a, b| a.place < b.place && a.progress >= b.progress)
            {
                test.stats.mismatch("a big screen's runners were out of order");
            }
            screen = later;
        }
    };
    let too_late = async {
        let began = (*test.began.subscribe().wait_for(Option::is_some).await.ok()?)?;
        test.stop.run_until_cancelled(sleep_until(began + test.plan.duration)).await;
        sleep(test.timeout()).await;
        Some(())
    };
    tokio::select! {
        () = to_the_end => tournament.last_screens.lock().push(screen.lobby.table),
        _ = too_late => test.stats.mismatch("a big screen never showed the end"),
    }
    Some(())
}

async fn next(test: &LoadTest, connection: &mut Connection, code: &str) -> Screen {
    loop {
        connection.churn();
        if !connection.is_connected() {
            connection.connect().await;
            connection.send(Request::FollowScreen { code: code.to_owned() }).await;
        }
        let Some(ServerMessage::Event(event)) = connection.receive_or_ping().await else {
            continue;
        };
        match *event {
            Event::Screen(screen) => return screen,
            Event::Error { error, .. } => {
                if error.code != ErrorCode::Unavailable {
                    test.stats.error(format!("follow_screen failed: {error}"));
                }
                connection.disconnect();
            }
            _ => {}
        }
    }
}
