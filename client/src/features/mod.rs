//! One folder for each feature, with its screens, state, calls, style and text.

pub mod account;
pub mod admin;
pub mod analysis;
pub mod audience;
pub mod big_screen;
pub mod clubs;
pub mod dailies;
pub mod friends;
pub mod game_menu;
pub mod heats;
pub mod history;
pub mod home;
pub mod leaderboards;
pub mod play;
pub mod privacy_policy;
pub mod private_races;
pub mod read_keys;
pub mod replays;
pub mod settings;
pub mod sharing;
pub mod site;
pub mod watching;
