//! Drawn icons, on a 24 × 24 grid.

use leptos::prelude::*;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Icon {
    Alert,
    Back,
    Bin,
    Block,
    Calendar,
    Chart,
    Check,
    Clap,
    Clock,
    Close,
    Copy,
    Crown,
    Devices,
    Download,
    Eraser,
    Extra,
    Eye,
    File,
    Fire,
    Flag,
    Flip,
    Forward,
    Friends,
    Grid,
    Heart,
    Hint,
    Home,
    Key,
    Lock,
    Menu,
    Minus,
    Offline,
    More,
    Pause,
    Pencil,
    Person,
    Play,
    Plus,
    Qr,
    Race,
    Restart,
    Settings,
    Share,
    Star,
    Trophy,
    Undo,
    Wow,
}

impl Icon {
    /// Icons are decoration: whatever holds one carries the label.
    pub fn view(self) -> AnyView {
        let is_solid = matches!(
            self,
            Self::Crown | Self::Fire | Self::Heart | Self::Play | Self::Race | Self::Star
        );
        view! {
            <svg class="icon" class:solid=is_solid viewBox="0 0 24 24" aria-hidden="true">
                <path d=self.path() />
            </svg>
        }
        .into_any()
    }

    fn path(self) -> &'static str {
        match self {
            Self::Alert => "M12 3.5 2.5 20h19zM12 10v4M12 17v.1",
            Self::Back => "M14.5 5 7.5 12l7 7",
            Self::Bin => "M4 7h16M9 7V4h6v3M6.5 7l1 13h9l1-13",
            Self::Block => "M12 3.5a8.5 8.5 0 1 0 .01 0zM6 6l12 12",
            Self::Calendar => "M4 6h16v14H4zM4 11h16M8.5 3.5v4M15.5 3.5v4",
            Self::Chart => "M4 4v16h16M8 9l4 4 3-2.5 5 5",
            Self::Check => "m5 12.5 5 5 9-10.5",
            Self::Clap => "M3.5 11h3.5v9H3.5zM7 11l4.5-7.5q3 .5 1.5 6H20q1.5 4-2 10.5H7",
            Self::Clock => "M12 3a9 9 0 1 0 .01 0zM12 7.5V12l3 2.5",
            Self::Close => "M6 6l12 12M18 6 6 18",
            Self::Copy => "M9 9h11v11H9zM5 15H4V4h11v1",
            Self::Crown => "M5 18.5 3.5 8l5 4L12 5.5l3.5 6.5 5-4L19 18.5z",
            Self::Devices => "M10 16H3V5h16v1M6 20h4M14 10h7v10h-7z",
            Self::Eraser => "m14 4 7 7-9 9H8l-4.5-4.5zM9 9.5l6.5 6.5M12 20h8",
            Self::Download => "M12 4v11M7 10.5l5 5 5-5M5 20h14",
            Self::Extra => "M4 4v13a4 4 0 0 0 8 0V4M2.5 4h11M19 8v7M15.5 11.5h7",
            Self::Eye => "M2 12Q6 5.5 12 5.5T22 12q-4 6.5-10 6.5T2 12zM12 9.5a2.5 2.5 0 1 0 .01 0z",
            Self::File => "M6 3h8l5 5v13H6zM13.5 3.5v5h5",
            Self::Fire => {
                "M12 3c1 4 6.5 6 6.5 11.5a6.5 6.5 0 0 1-13 0q0-3 2.5-5.5l1.5 3Q12 8 12 3z"
            }
            Self::Flag => "M6 21V4h13l-3 4.5 3 4.5H6",
            Self::Flip => "M8 20V4M4 8l4-4 4 4M16 4v16M12 16l4 4 4-4",
            Self::Forward => "m9.5 5 7 7-7 7",
            Self::Friends => {
                "M9 4.5a3.5 3.5 0 1 0 .01 0zM2.5 20a6.5 5.5 0 0 1 13 0M17 5q4 3 0 6M19 15q2.5 2 2.5 5"
            }
            Self::Grid => "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h6v6h-6z",
            Self::Heart => "M12 20C-3 10 7 0 12 8c5-8 15 2 0 12z",
            Self::Hint => "M9 17c0-3-3.5-4-3.5-8a6.5 6.2 0 0 1 13 0c0 4-3.5 5-3.5 8zM10 21h4",
            Self::Home => "M3 11.5 12 4l9 7.5M6 10v10h12V10",
            Self::Key => "M8 11a4.5 4.5 0 1 0 .01 0zM11.5 12.5 20 4M16.5 7.5l3 3",
            Self::Lock => "M5.5 11h13v9h-13zM8.5 11V7.5a3.5 3.5 0 0 1 7 0V11",
            Self::Menu => "M5 6.5h14M5 12h14M5 17.5h14",
            Self::Minus => "M5 12h14",
            Self::Offline => "M2.5 9.5a14 14 0 0 1 19 0M6.5 14a8 8 0 0 1 11 0M12 19v.1M4 4l16 16",
            Self::More => "M5 12h.5M11.75 12h.5M18.5 12h.5",
            Self::Pause => "M8.5 5v14M15.5 5v14",
            Self::Pencil => "m4 20 1-5L16 4l4 4L9 19zM13.5 6.5l4 4",
            Self::Person => "M12 4a4 4 0 1 0 .01 0zM4.5 20.5a7.5 5.5 0 0 1 15 0",
            Self::Play => "M8 5v14l11-7z",
            Self::Plus => "M5 12h14M12 5v14",
            Self::Qr => {
                "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h.1M20 14h.1M17 17h.1M14 20h.1M20 20h.1"
            }
            Self::Race => "M13.5 3 6 13.5h5.5L10.5 21 18 10.5h-5.5z",
            Self::Restart => "M19.5 14A7.7 7.7 0 1 1 18.5 8M19.5 3.5v5h-5",
            Self::Settings => {
                "M10 3h4l.6 2.8 1.5.9 2.7-.9 2 3.4-2.1 1.9v1.8l2.1 1.9-2 3.4-2.7-.9-1.5.9L14 21h-4l-.6-2.8\
                -1.5-.9-2.7.9-2-3.4 2.1-1.9v-1.8L3.2 9.2l2-3.4 2.7.9 1.5-.9zM12 10a2 2 0 1 0 .01 0z"
            }
            Self::Share => "M12 15V4M7.5 8 12 3.5 16.5 8M5 13v7h14v-7",
            Self::Star => "m12 3 2.8 5.8 6.2.9-4.5 4.4 1.1 6.3-5.6-3-5.6 3 1.1-6.3L3 9.7l6.2-.9z",
            Self::Trophy => {
                "M7 4h10v6a5 5 0 0 1-10 0zM7 6H3q0 5 4 5.5M17 6h4q0 5-4 5.5M12 15v5M8 20h8"
            }
            Self::Undo => "M8.5 4.5 4 9l4.5 4.5M4 9h10.5a5.2 5.2 0 0 1 0 10.5H10",
            Self::Wow => "M12 3a9 9 0 1 0 .01 0zM8.8 9v.5M15.2 9v.5M12 13a1.8 2 0 1 0 .01 0z",
        }
    }
}
