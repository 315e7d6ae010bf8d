//! What each role in a club may do to another.

use parlor_shared::protocol::ClubRole::{self, Asking, Barred, Host, Member, Owner};

pub fn outranks(caller: ClubRole, other: ClubRole) -> bool {
    caller >= Host && caller > other
}

/// Nobody is made a member without having asked, so a bar is lifted by removing it.
pub fn may_change(caller: ClubRole, from: ClubRole, to: ClubRole) -> bool {
    outranks(caller, from)
        && match to {
            Barred => true,
            Asking => false,
            Member => from != Barred,
            Host | Owner => caller == Owner && from >= Member,
        }
}

/// An owner hands the club over or closes it, and someone who is barred cannot lift the bar.
pub fn may_leave(role: ClubRole) -> bool {
    !matches!(role, Owner | Barred)
}
