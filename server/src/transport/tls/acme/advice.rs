//! What the operator can do about an order that has failed.

use instant_acme::Error;

use super::AcmeOptions;

/// The last word of the authority's refusal, such as `rateLimited`.
pub fn refusal(failure: &anyhow::Error) -> Option<&str> {
    match failure.downcast_ref()? {
        Error::Api(problem) => problem.r#type.as_deref()?.rsplit(':').next(),
        _ => None,
    }
}

pub fn cure(
    failure: &anyhow::Error,
    AcmeOptions { domain, directory, .. }: &AcmeOptions,
) -> String {
    match refusal(failure) {
        Some("dns") => format!("Give {domain} an A or AAAA record with this machine's address"),
        Some("connection") => format!(
            "The authority could not reach port 80 of {domain}. Point its A and AAAA records at \
             this machine, and open ports 80 and 443 in the firewall and the router"
        ),
        Some("unauthorized" | "incorrectResponse" | "tls") => format!(
            "Another server answers for {domain}. Point its A and AAAA records at this machine, \
             and let port 80 reach Parlor"
        ),
        Some("caa") => format!("Name this authority in the CAA record of {domain}, or remove it"),
        Some("rateLimited") => "The authority's limit lifts by itself, so wait".into(),
        Some("rejectedIdentifier") => "Give --domain a public name that is yours".into(),
        Some("invalidContact" | "unsupportedContact") => "Correct --acme-email".into(),
        Some("accountDoesNotExist") => "The next try makes a new account".into(),
        Some(_) => "The authority has refused; mend what it says, or name another with \
                    --acme-directory"
            .into(),
        None if failure.is::<Error>() || failure.is::<tokio::time::error::Elapsed>() => format!(
            "See that this machine can reach {directory}, and trusts its certificate; \
             SSL_CERT_FILE names a private authority's"
        ),
        None => {
            "See that the data folder can be written, and that the machine's clock is right".into()
        }
    }
}
