//! URLs of Postgres and Redis, which can be shown without their passwords.

use std::fmt;

use anyhow::{anyhow, bail, ensure};
use sqlx::postgres::PgSslMode;
use url::Url;

const SSL_MODE: [&str; 2] = ["sslmode", "ssl-mode"];
const SSL_ROOT_CERT: [&str; 3] = ["sslrootcert", "ssl-root-cert", "ssl-ca"];
/// The rest of what sqlx reads. It would pass over any other, and connect without what it asks for.
const OTHER_POSTGRES_PARAMETERS: [&str; 13] = [
    "sslcert",
    "ssl-cert",
    "sslkey",
    "ssl-key",
    "host",
    "hostaddr",
    "port",
    "dbname",
    "user",
    "password",
    "application_name",
    "options",
    "statement-cache-capacity",
];
const REDIS_SOCKET_PARAMETERS: [&str; 3] = ["db", "user", "pass"];

#[derive(Clone)]
pub struct ServiceUrl(Url);

impl ServiceUrl {
    pub fn postgres(text: &str) -> anyhow::Result<Self> {
        Self::postgres_with(text, |name| std::env::var(name).ok())
    }

    pub fn redis(text: &str) -> anyhow::Result<Self> {
        const FLAG: &str = "--redis-url";
        let url = Self::parse(text, FLAG, &["redis", "rediss", "valkey", "valkeys", "redis+unix"])?;
        let is_socket = url.0.scheme() == "redis+unix";
        let is_known = |name: &str| {
            name == "protocol" || (is_socket && REDIS_SOCKET_PARAMETERS.contains(&name))
        };
        url.refuse_unknown_parameters(FLAG, is_known, "begin it with rediss://")?;
        Ok(url)
    }

    /// sqlx also reads Postgres's usual variables, which `variable` gives.
    fn postgres_with(
        text: &str,
        variable: impl Fn(&str) -> Option<String>,
    ) -> anyhow::Result<Self> {
        const FLAG: &str = "--database-url";
        let mut url = Self::parse(text, FLAG, &["postgres", "postgresql"])?;
        let is_known = |name: &str| {
            [&SSL_MODE[..], &SSL_ROOT_CERT, &OTHER_POSTGRES_PARAMETERS].concat().contains(&name)
                || (name.starts_with("options[") && name.ends_with(']'))
        };
        url.refuse_unknown_parameters(FLAG, is_known, "write sslmode=verify-full")?;
        let mode = url.parameter(&SSL_MODE)?.or_else(|| variable("PGSSLMODE"));
        let mode = mode.filter(|mode| !mode.is_empty()).unwrap_or_else(|| "prefer".into());
        let Ok(parsed_mode) = mode.parse() else {
            bail!("sslmode must be disable, allow, prefer, require, verify-ca or verify-full");
        };
        let authority = url.parameter(&SSL_ROOT_CERT)?.or_else(|| variable("PGSSLROOTCERT"));
        match (authority.filter(|file| !file.is_empty()), parsed_mode) {
            (None, _) | (_, PgSslMode::VerifyCa | PgSslMode::VerifyFull) => {}
            (_, PgSslMode::Disable | PgSslMode::Allow) => {
                bail!("sslrootcert is given, but sslmode={mode} would connect without TLS");
            }
            // In these modes sqlx accepts any certificate. The last mode in a URL counts.
            (_, PgSslMode::Prefer | PgSslMode::Require) => {
                url.0.query_pairs_mut().append_pair("sslmode", "verify-full");
            }
        }
        Ok(url)
    }

    fn parameter(&self, names: &[&str]) -> anyhow::Result<Option<String>> {
        let mut values = self.0.query_pairs().filter(|(name, _)| names.contains(&&**name));
        let first = values.next().map(|(_, value)| value.into_owned());
        ensure!(values.next().is_none(), "{} is given twice", names[0]);
        Ok(first)
    }

    fn refuse_unknown_parameters(
        &self,
        flag: &str,
        is_known: impl Fn(&str) -> bool,
        way_to_tls: &str,
    ) -> anyhow::Result<()> {
        if let Some((name, _)) = self.0.query_pairs().find(|(name, _)| !is_known(name)) {
            bail!("{flag} has the parameter {name:?}, which is not known; for TLS, {way_to_tls}");
        }
        let has_stray_parameter = self.0.fragment().is_some()
            || self.0.path().contains('=')
            || self.0.query_pairs().any(|(_, value)| value.contains("sslmode="));
        ensure!(
            !has_stray_parameter,
            "{flag} must have ? before its parameters, and & between them"
        );
        Ok(())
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

    #[test]
    fn a_slip_that_would_drop_tls_is_refused_by_name() {
        for (ending, cause) in [
            ("?sslMode=verify-full", "\"sslMode\", which is not known"),
            ("?ssl=true", "\"ssl\", which is not known"),
            ("?sslmode=require&channel_binding=require", "\"channel_binding\""),
            ("?sslmode=verify_full", "sslmode must be"),
            ("?sslmode=require&sslmode=disable", "sslmode is given twice"),
            ("?sslmode=disable&sslrootcert=ca.crt", "without TLS"),
            ("&sslmode=require", "? before its parameters"),
            ("#sslmode=require", "? before its parameters"),
            ("?application_name=a?sslmode=require", "& between them"),
        ] {
            let url = ServiceUrl::postgres_with(&format!("postgres://db/parlor{ending}"), |_| None);
            let said = url.err().map(|error| error.to_string()).unwrap_or_default();
            assert!(said.contains(cause), "{ending}: {said}");
        }
        let misspelt = |name: &str| (name == "PGSSLMODE").then(|| "verify".into());
        assert!(ServiceUrl::postgres_with("postgres://db/parlor", misspelt).is_err());
        let said = ServiceUrl::redis("redis://cache?ssl=true").err().unwrap().to_string();
        assert!(said.contains("\"ssl\"") && said.contains("rediss://"), "{said}");
        assert!(ServiceUrl::redis("redis+unix:///run/redis.sock?db=2").is_ok());
    }

    #[test]
    fn an_authority_that_is_given_is_checked_against() {
        let mode = |query: &str, authority: Option<&str>| {
            let variable =
                |name: &str| authority.filter(|_| name == "PGSSLROOTCERT").map(Into::into);
            let url = ServiceUrl::postgres_with(&format!("postgres://db/parlor?{query}"), variable);
            let options: sqlx::postgres::PgConnectOptions = url.unwrap().expose().parse().unwrap();
            format!("{:?}", options.get_ssl_mode())
        };
        assert_eq!(mode("sslrootcert=ca.crt", None), "VerifyFull");
        assert_eq!(mode("sslrootcert=ca.crt&sslmode=require", None), "VerifyFull");
        assert_eq!(mode("sslmode=prefer", Some("ca.crt")), "VerifyFull");
        assert_eq!(mode("sslrootcert=ca.crt&sslmode=verify-ca", None), "VerifyCa");
        assert_eq!(mode("sslmode=require", None), "Require");
    }
}
