//! Invitations to the site.

use parlor_shared::{
    day::Timestamp,
    protocol::{ErrorCode, api::SiteInvitation},
};

use crate::{
    features::players::store::no_invitation,
    platform::{
        db::{AnyRow, Database, Statement, sql},
        error::{Error, Result},
        node::Node,
    },
};

/// So many that one list can show them all.
const MAX_INVITATIONS: i64 = 500;

pub async fn add(db: &Database, invitation: &SiteInvitation, entry: Statement) -> Result<()> {
    let add =
        sql("INSERT INTO site_invitations (code, note, created_at, expires_at, max_uses, uses)
         SELECT $1, $2, $3, $4, $5, 0 WHERE (SELECT count(*) FROM site_invitations) < $6
         RETURNING code")
        .bind(&*invitation.code)
        .bind(&*invitation.note)
        .bind(invitation.created_at)
        .bind(invitation.expires_at)
        .bind(invitation.max_uses.map(i64::from))
        .bind(MAX_INVITATIONS);
    let full = || {
        let message = format!("a site has at most {MAX_INVITATIONS} invitations; withdraw some");
        Error::denied(ErrorCode::Full, message)
    };
    db.transact(move |mut connection| {
        Box::pin(async move {
            connection.optional::<()>(add).await?.ok_or_else(full)?;
            connection.execute(entry).await
        })
    })
    .await
}

/// `entry` makes the log's entry from the invitation's note.
pub async fn remove(
    db: &Database,
    code: String,
    entry: impl FnOnce(&str) -> Statement + Send + 'static,
) -> Result<()> {
    let remove = sql("DELETE FROM site_invitations WHERE code = $1 RETURNING note").bind(code);
    db.transact(move |mut connection| {
        Box::pin(async move {
            let (note,): (String,) =
                connection.optional(remove).await?.ok_or_else(no_invitation)?;
            connection.execute(entry(&note)).await
        })
    })
    .await
}

/// Returns a row if the invitation was still good.
pub fn use_once(code: String, now: Timestamp) -> Statement {
    sql("UPDATE site_invitations SET uses = uses + 1 WHERE code = $1
         AND (expires_at IS NULL OR expires_at > $2) AND (max_uses IS NULL OR uses < max_uses)
         RETURNING code")
    .bind(code)
    .bind(now)
}

/// Newest first.
pub async fn list(node: &Node) -> Result<Vec<SiteInvitation>> {
    let read = |row: &AnyRow| {
        let code: String = row.get("code")?;
        Ok(SiteInvitation {
            link: node.link_with_code(super::JOIN_PATH, &code),
            code,
            note: row.get("note")?,
            created_at: row.get("created_at")?,
            expires_at: row.get("expires_at")?,
            max_uses: row.get::<Option<i64>>("max_uses")?.map(|uses| uses as u32),
            uses: row.get::<i64>("uses")? as u32,
        })
    };
    let query = sql("SELECT code, note, created_at, expires_at, max_uses, uses
         FROM site_invitations ORDER BY created_at DESC, code");
    node.db.rows(query).await?.iter().map(read).collect()
}
