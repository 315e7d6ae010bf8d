//! A game in progress under the settings, painted as it would be played.

use leptos::{html, prelude::*};
use parlor_shared::{
    game::Game,
    games::blocks::{Blocks, Board, Diff, Setup, Supply},
    rng::Seed,
    run::Run,
};

use super::Editor;
use crate::{
    board::{BoardModel, Stage},
    games::{
        BoardView,
        blocks::{BlocksView, own::colours},
        run_on,
    },
    text::{format, t},
};

/// A piece is placed for this many cells of the grid, which leaves it about half full.
const CELLS_PER_PIECE: u32 = 6;

pub fn picture(editor: Editor, best: Memo<u64>) -> AnyView {
    let model = BoardModel::new();
    let frame = NodeRef::<html::Div>::new();
    let setup = Memo::new(move |_| editor.reading.read().settings.setup());
    Effect::new(move || {
        if let Some(run) = sample_run(&setup.read()) {
            model.clear();
            model.show(&run, None, &|run| BlocksView.scene(run));
        }
    });
    Effect::new(move || {
        if let Some(frame) = frame.get() {
            colours::apply_colours(&frame, &editor.reading.read().settings.colours);
            model.recolour();
        }
    });
    let imported = move || {
        let score = Some(editor.reading.read().settings.high_score).filter(|&score| score > 0)?;
        Some(t!("blocks.edit.imported_score", score = format::number(score.into())))
    };
    view! {
        <div class="blocks-preview" node_ref=frame>
            <p>
                <small>{t!("gauge.best")}</small>
                <strong>{move || format::number(best.get())}</strong>
                <small>{imported}</small>
            </p>
            <div role="img" aria-label=t!("blocks.edit.preview")>
                <div inert><Stage model is_live=false /></div>
            </div>
        </div>
    }
    .into_any()
}

fn sample_run(setup: &Setup) -> Option<Run> {
    let supply = Supply::EndlessV1 { seed: Seed::numbered(0), set: setup.pieces.clone() };
    let rules = setup.rules();
    let tray = |number| supply.tray(number, rules.tray_size);
    let mut board = Board::new(rules, tray(0), tray(1));
    for _ in 0..(setup.size * setup.size / CELLS_PER_PIECE).next_multiple_of(setup.tray_size) {
        let Some(mv) = board.legal_moves().last() else { break };
        let revealed = Some(tray(board.trays_used() + 2));
        board.patch(&Diff { change: board.play(mv).ok()?, revealed }).ok()?;
    }
    run_on(Blocks::NAME, serde_json::to_value(board).ok()?)
}
