//! `parlor admin`. It talks to a running server, which keeps its live state in step.

mod details;
mod remote;
mod status;

use parlor_server::{Health, TimeZone};
use parlor_shared::protocol::{
    Player,
    api::{
        NewName, NewReadKey, NewSiteInvitation, OwnerLink, PlayerRun, PlayerSummary, ReadKey,
        RunDetails, SiteInvitation,
    },
};
use reqwest::Method;
use serde::Serialize;
use serde_json::json;

use self::remote::{Remote, Target};
use super::{Failure, block_on, print, wording};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    target: Target,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
    /// The most rows that a list prints, newest first
    #[arg(long, global = true, default_value_t = 100, value_name = "ROWS")]
    limit: usize,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Show the node's back ends, load and journal; fails if a back end is down or saving is behind
    Status,
    /// Print a link that works once, and makes its opener an owner
    Owner,
    /// Print a link that lets people into a members-only site
    Invite {
        /// Whom it is for, as the owner's page will list it
        note: Option<String>,
        /// How long it works [default: until it is withdrawn]
        #[arg(long)]
        days: Option<u32>,
        /// How many it lets in [default: any number]
        #[arg(long)]
        uses: Option<u32>,
    },
    /// List players, with the ids that other commands take
    Players {
        /// A part of the name, or of one that they have in a club
        name: Option<String>,
    },
    /// Show what became of a player's runs, also the open ones
    Player {
        /// An id from `players` or the log
        player: i64,
    },
    /// Show when a run was played, its last saved move, and why it is or is not ranked
    Run {
        /// An id from `player` or the log
        run: i64,
    },
    /// Print a new key that reads the metrics and the leaderboards, and nothing else
    Key {
        /// What it is for, as `keys` will list it
        note: Option<String>,
    },
    /// List the site's read-only keys
    Keys,
    /// Make a read-only key stop working
    WithdrawKey {
        /// Its number, from `keys`
        #[arg(value_name = "ID")]
        key: i64,
    },
    /// List players whose names have been reported
    Reports,
    /// Let a reported name stand
    Dismiss {
        /// An id from `players`
        player: i64,
    },
    /// Give a player another name, or a generated one, and lock it
    Rename {
        /// An id from `players`
        player: i64,
        /// The new name [default: a generated one]
        name: Option<String>,
    },
    /// Let a player whose name was replaced choose their own again
    Unlock {
        /// An id from `players`
        player: i64,
    },
    /// Shut a player out, and take them off every board, ghost list and friend list
    Ban {
        /// An id from `players`
        player: i64,
    },
    /// Let a banned player back in, with their results but not their friends
    Unban {
        /// An id from `players`
        player: i64,
    },
    /// List a player's finished runs
    Runs {
        /// An id from `players`
        player: i64,
    },
    /// List the runs that are held as too fast for a person
    Flagged,
    /// List the results that players have reported
    ReportedRuns,
    /// Let a held or struck run count
    Clear {
        /// An id from `runs` or `flagged`
        run: i64,
    },
    /// Take a run's result off the leaderboards
    Strike {
        /// An id from `runs` or `flagged`
        run: i64,
    },
}

pub fn run(args: Args) -> Result<(), Failure> {
    block_on(administer(args))
}

async fn administer(Args { command, target, json, limit }: Args) -> Result<(), Failure> {
    let server = Remote::new(target).map_err(Failure::BadInput)?;
    let players = async |path: &str, name: &str, if_none| {
        let rows = server.list(path, name, limit, |row: &PlayerSummary| row.player.id.0).await?;
        print_list(&rows, json, if_none, player_line)
    };
    let runs = async |path: &str, if_none| {
        let rows = server.list(path, "", limit, |row: &PlayerRun| row.run.id.0).await?;
        print_list(&rows, json, if_none, run_line)
    };
    let decide = async |method, path: String, report: String| {
        server.send(server.request(method, &path)).await?;
        print(&if json { json!({ "done": report }).to_string() } else { report })
    };
    match command {
        Command::Status => {
            let health: Health = server.fetch(server.request(Method::GET, "status")).await?;
            print(&if json { json!(health).to_string() } else { status::describe(&health) })?;
            status::verdict(&health).map_err(Failure::Failed)
        }
        Command::Owner => {
            let made: OwnerLink = server.fetch(server.request(Method::POST, "owner-links")).await?;
            let made = OwnerLink { link: server.in_full(&made.link), ..made };
            print(&if json { json!(made).to_string() } else { made.link })
        }
        Command::Invite { note, days, uses } => {
            let wanted = NewSiteInvitation { note: note.unwrap_or_default(), days, max_uses: uses };
            let request = server.request(Method::POST, "invitations").json(&wanted);
            let made: SiteInvitation = server.fetch(request).await?;
            let made = SiteInvitation { link: server.in_full(&made.link), ..made };
            print(&if json { json!(made).to_string() } else { made.link })
        }
        Command::Player { player } => {
            let path = format!("players/{player}");
            let summary: PlayerSummary = server.fetch(server.request(Method::GET, &path)).await?;
            let id = |details: &RunDetails| details.run.id.0;
            let runs = server.list(&format!("{path}/details"), "", limit, id).await?;
            print(&match json {
                true => json!({ "player": summary, "runs": runs }).to_string(),
                false => details::of_player(&summary, &runs, &time_zone(&server).await?),
            })
        }
        Command::Run { run } => {
            let request = server.request(Method::GET, &format!("runs/{run}/details"));
            let run: RunDetails = server.fetch(request).await?;
            print(&match json {
                true => json!(run).to_string(),
                false => details::of_run(&run, &time_zone(&server).await?),
            })
        }
        Command::Key { note } => {
            let wanted = NewReadKey { note: note.unwrap_or_default() };
            let made: ReadKey =
                server.fetch(server.request(Method::POST, "keys").json(&wanted)).await?;
            print(&if json { json!(made).to_string() } else { made.token.unwrap_or_default() })
        }
        Command::Keys => {
            let keys: Vec<ReadKey> = server.fetch(server.request(Method::GET, "keys")).await?;
            print_list(&keys, json, "The site has no key.", key_line)
        }
        Command::WithdrawKey { key } => {
            decide(Method::DELETE, format!("keys/{key}"), format!("Key {key} is withdrawn.")).await
        }
        Command::ReportedRuns => runs("reported-runs", "No result is reported.").await,
        Command::Unlock { player } => {
            let report = format!("Player {player} may choose a name again.");
            decide(Method::DELETE, format!("players/{player}/name-lock"), report).await
        }
        Command::Players { name } => {
            players("players", name.as_deref().unwrap_or(""), "No player has such a name.").await
        }
        Command::Reports => players("reports", "", "No name is reported.").await,
        Command::Runs { player } => {
            runs(
                &format!("players/{player}/runs"),
                "No run is finished. `parlor admin player` shows open ones too.",
            )
            .await
        }
        Command::Flagged => runs("flagged", "No run is held.").await,
        Command::Rename { player, name } => {
            let request = server.request(Method::PUT, &format!("players/{player}/name"));
            let renamed: Player = server.fetch(request.json(&NewName { name })).await?;
            let report = format!("Player {player} is now {}.", wording::text(&renamed.name));
            print(&if json { json!(renamed).to_string() } else { report })
        }
        Command::Dismiss { player } => {
            let report = format!("The name of player {player} stands.");
            decide(Method::DELETE, format!("reports/{player}"), report).await
        }
        Command::Ban { player } => {
            let report = format!("Player {player} is banned.");
            decide(Method::PUT, format!("players/{player}/ban"), report).await
        }
        Command::Unban { player } => {
            let report = format!("Player {player} may play again.");
            decide(Method::DELETE, format!("players/{player}/ban"), report).await
        }
        Command::Clear { run } => {
            decide(Method::DELETE, format!("runs/{run}/review"), format!("Run {run} counts.")).await
        }
        Command::Strike { run } => {
            decide(Method::PUT, format!("runs/{run}/review"), format!("Run {run} is struck.")).await
        }
    }
}

async fn time_zone(server: &Remote) -> Result<TimeZone, Failure> {
    let health: Health = server.fetch(server.request(Method::GET, "status")).await?;
    health.time_zone.parse::<TimeZone>().map_err(|cause| Failure::Failed(cause.into()))
}

fn key_line(ReadKey { id, note, created_at, .. }: &ReadKey) -> String {
    format!("Key {id}\t{}\t{}", TimeZone::UTC.clock_at(*created_at), wording::text(note))
}

fn print_list<T: Serialize>(
    rows: &[T],
    as_json: bool,
    if_none: &str,
    line: fn(&T) -> String,
) -> Result<(), Failure> {
    print(&match rows {
        _ if as_json => json!(rows).to_string(),
        [] => if_none.to_owned(),
        _ => rows.iter().map(line).collect::<Vec<_>>().join("\n"),
    })
}

fn player_line(PlayerSummary { player, is_banned, reports, .. }: &PlayerSummary) -> String {
    let banned = if *is_banned { "banned\t" } else { "" };
    format!("Player {}\treports: {reports}\t{banned}{}", player.id, wording::text(&player.name))
}

fn run_line(PlayerRun { player, run, result }: &PlayerRun) -> String {
    let run = wording::run(run);
    let result = wording::result(result);
    let name = wording::text(&player.name);
    format!("{run}\t{result}\tplayer {}\t{name}", player.id)
}
