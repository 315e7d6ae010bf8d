//! Codes that people read out and type, in Crockford's base 32: no letter looks like a digit.

use parlor_shared::text::{code_symbol, tidy};

const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";

/// For a friend or a private race: 40 bits, which only lead to a request or a lobby.
pub const SHORT: usize = 8;

pub fn generate(length: usize) -> String {
    (0..length).map(|_| char::from(ALPHABET[rand::random_range(0..ALPHABET.len())])).collect()
}

/// The code as it was generated, whatever its case and spacing; `None` if it cannot be one.
pub fn read(typed: &str) -> Option<String> {
    let typed = tidy(typed).ok()?;
    let symbols = typed.chars().filter(|&c| c != '-' && !c.is_whitespace());
    let known = |symbol| u8::try_from(symbol).ok().filter(|byte| ALPHABET.contains(byte));
    symbols.map(|symbol| known(code_symbol(symbol)).map(char::from)).collect()
}

/// In groups of four, to be copied by hand.
pub fn grouped(code: &str) -> String {
    let groups: Vec<_> = code.as_bytes().chunks(4).map(String::from_utf8_lossy).collect();
    groups.join("-")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_is_read_however_it_is_typed() {
        for typed in ["01AB-9Z1X", " o1ab 9zlx\n", "０１ＡＢ–9ZIX", "០1AB9Z1X"] {
            assert_eq!(read(typed).as_deref(), Some("01AB9Z1X"), "{typed}");
        }
        let code = generate(20);
        assert_eq!(read(&grouped(&code)), Some(code));
    }

    #[test]
    fn other_text_is_no_code() {
        for typed in ["AB\0CD", "ABCU", "AB%", "ខ្មែរ"] {
            assert_eq!(read(typed), None, "{typed}");
        }
    }
}
