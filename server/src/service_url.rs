//! URLs of Postgres and Redis, which can be shown without their passwords.

use std::fmt;

use anyhow::{anyhow, ensure};
use url::Url;

#[derive(Clone)]
pub struct ServiceUrl(Url);

impl ServiceUrl {
    pub fn postgres(text: &str) -> anyhow::Result<Self> {
        Self::parse(text, "--database-url", &["postgres", "postgresql"])
    }

    pub fn redis(text: &str) -> anyhow::Result<Self> {
        Self::parse(text, "--redis-url", &["redis", "rediss", "valkey", "valkeys", "redis+unix"])
    }

    /// The whole URL, password included. Only for connecting.
    pub(crate) fn expose(&self) -> &str {
        self.0.as_str()
    }

    // Text that did not parse as intended is never echoed: the password could be anywhere in it.
    fn parse(text: &str, flag: &str, schemes: &[&str]) -> anyhow::Result<Self> {
        let form = format!(
            "write it like {}://user:password@host:port, with any / ? # @ in the password \
             percent-encoded",
            schemes[0]
        );
        let url =
            Url::parse(text).map_err(|cause| anyhow!("{flag} is not a URL ({cause}); {form}"))?;
        ensure!(schemes.contains(&url.scheme()), "{flag} has the wrong scheme; {form}");
        let after_host = [Some(url.path()), url.query(), url.fragment()];
        let has_stray_login = after_host.into_iter().flatten().any(|part| part.contains('@'));
        ensure!(!has_stray_login, "{flag} has an @ after its host; {form}");
        ensure!(!url.cannot_be_a_base(), "{flag} has no // after its scheme; {form}");
        Ok(Self(url))
    }
}

impl fmt::Display for ServiceUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The login is left out whole, since `redis://secret@host` is a common slip.
        let url = &self.0;
        write!(f, "{}://{}", url.scheme(), url.host_str().unwrap_or_default())?;
        if let Some(port) = url.port() {
            write!(f, ":{port}")?;
        }
        f.write_str(url.path())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_password_is_never_shown_wherever_it_stands() {
        let urls = [
            "postgres://ann:hunter2@db:5432/parlor",
            "postgres://db/parlor?password=hunter2",
            "postgres://hunter2@db/parlor",
            "postgres://ann:1/hunter2@db/parlor",
            "postgres://ann:1#hunter2@db/parlor",
            "postgres://ann:hunter2/x@db/parlor",
            "postgres:ann:hunter2",
            "mysql://ann:hunter2@db/parlor",
            "hunter2:x@db/parlor",
            "host=db password=hunter2",
        ];
        for url in urls {
            let shown = ServiceUrl::postgres(url).map_or_else(|e| e.to_string(), |u| u.to_string());
            assert!(!shown.contains("hunter2"), "{url} was shown as {shown}");
        }
        assert_eq!(ServiceUrl::postgres(urls[0]).unwrap().to_string(), "postgres://db:5432/parlor");
    }
}
