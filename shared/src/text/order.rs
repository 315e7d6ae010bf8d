//! Which end of a cup or a tower a text lists first, if it says.

use super::{is_among, words};

/// A remark with one of these speaks of the order.
const ORDER_WORDS: &str = "top bottom topmost bottommost topfirst topdown bottomup order direction \
                           reverse reversed inverted flipped upside backward upward downward";
/// These add nothing to what it says.
const FILLERS: &str = "a the of in to is are each its all from order direction list listed written \
                       read note level cup tube bottle colour color unit tower slab size";
const TOP_FIRST: &str = "topfirst topbottom topdown ពីលើចុះក្រោម";
const BOTTOM_FIRST: &str = "bottomfirst bottomtop bottomup ពីក្រោមឡើងលើ";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum End {
    Top,
    Bottom,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("cannot tell from \"{0}\" whether the top or the bottom comes first")]
pub struct UnclearOrder(pub String);

/// Every remark that speaks of the order must be understood whole, and agree with the others.
pub(crate) fn stated(remarks: &[String]) -> Result<Option<End>, UnclearOrder> {
    let mut first = None;
    for remark in remarks {
        let mut words = words(remark);
        let is_khmer = remark.contains("ពីលើ") || remark.contains("ក្រោម");
        let is_about_order = is_khmer || words.iter().any(|word| is_among(ORDER_WORDS, word));
        words.retain(|word| !is_among(FILLERS, word));
        let is_denied = words.pop_if(|word| is_among("false no 0", word)).is_some();
        words.pop_if(|word| !is_denied && is_among("true yes 1", word));
        // The 3 of "Level 3, top first" numbers a level.
        let claim = words.concat().replace(char::is_numeric, "");
        if is_about_order && !claim.is_empty() {
            let is_top = is_among(TOP_FIRST, &claim);
            let end = if is_top == is_denied { End::Bottom } else { End::Top };
            let is_known = is_top || is_among(BOTTOM_FIRST, &claim);
            if !is_known || first.replace(end).is_some_and(|earlier| earlier != end) {
                return Err(UnclearOrder(remark.trim().to_owned()));
            }
        }
    }
    Ok(first)
}

/// The remarks that say nothing of the order.
pub(crate) fn silent(remarks: Vec<String>) -> Vec<String> {
    remarks.into_iter().filter(|remark| stated(std::slice::from_ref(remark)) == Ok(None)).collect()
}
