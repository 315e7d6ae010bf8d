//! Where a server keeps the operator token, and so where the other commands look for it.

pub const DEFAULT_DATA_DIR: &str = "parlor-data";
/// In the data folder, if the server was given no token.
pub const TOKEN_FILE: &str = "operator-token";
/// In the data folder, while a server runs: the address at which it answers.
pub const URL_FILE: &str = "url";
