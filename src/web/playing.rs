//! A game. One worker makes its moves and draws it, while another searches for advice.

use std::cell::RefCell;
use std::time::Duration;

use self_cell::self_cell;
use serde::Deserialize;
use serde_json::{Value, json};

use super::host::WebWorker;
use super::project::{Project, THEME, drawn, patience};
use crate::driver::play::{Choice, Game};
use crate::driver::{InstanceName, Intent, Job, Loader, Session, Task};
use crate::lang::check::Puzzle;
use crate::lang::diagnostic::Sources;
use crate::lang::model::{Instance, Offset, State};
use crate::render::drawing::{Gesture, PositionPainter};
use crate::render::words::brief;
use crate::render::{TextStyle, Theme};
use crate::solve::{RuntimeError, Settings, Wanted};

/// For a solution to draw the goal from. The player waits for this search.
const GOAL_SEARCH: Duration = Duration::from_millis(400);
/// Of legal moves, and again of refused ones.
const MOST_LISTED: usize = 1000;
/// Of a label or a reason.
const LONGEST_TEXT: usize = 300;

#[derive(Deserialize)]
pub struct GameQuery {
    project: Project,
    level: usize,
    /// Places among the choices.
    moves: Vec<usize>,
}

struct LoadedLevel {
    project: Project,
    number: usize,
    /// Of every level.
    titles: Vec<Option<String>>,
    job: Job,
    puzzle: Puzzle,
    sources: Sources,
    instance: Instance,
    name: InstanceName,
}

struct Playthrough<'a> {
    game: Game<'a>,
    /// Places among the choices.
    moves: Vec<usize>,
    session: Session<'static>,
    /// Made when it is first needed.
    painter: Option<PositionPainter<'a>>,
}

self_cell! {
    struct OpenLevel {
        owner: LoadedLevel,
        #[not_covariant]
        dependent: Playthrough,
    }
}

thread_local! {
    /// The next query is likely to be one move on from the last.
    static LATEST: RefCell<Option<OpenLevel>> = const { RefCell::new(None) };
}

pub fn play(query: GameQuery) -> Value {
    after_moves(query, |level, playthrough, before| {
        (playthrough.view(level, before)).unwrap_or_else(|it| level.refusal(&it))
    })
}

pub fn advise(query: GameQuery) -> Value {
    after_moves(query, |_, playthrough, _| playthrough.advice())
}

/// `answer` also gets the state of the query before, from which pieces are seen to move.
fn after_moves(
    GameQuery {
        project,
        level: number,
        moves,
    }: GameQuery,
    answer: for<'a> fn(&'a LoadedLevel, &mut Playthrough<'a>, &State) -> Value,
) -> Value {
    let latest = LATEST.take().filter(|it| {
        let level = it.borrow_owner();
        level.project == project && level.number == number
    });
    let mut open = match latest.map_or_else(|| open(project, number), Ok) {
        Ok(open) => open,
        Err(refusal) => return refusal,
    };
    let answer = open.with_dependent_mut(|level, playthrough| {
        let before = playthrough.game.now().state.clone();
        playthrough.follow(&moves);
        answer(level, playthrough, &before)
    });
    LATEST.set(Some(open));
    answer
}

/// A level that cannot be played must not keep the player from the others.
fn open(project: Project, number: usize) -> Result<OpenLevel, Value> {
    let (mut loader, mut titles) = (Loader::default(), Vec::new());
    let session = Session::new(Intent::Play, project.settings(), &WebWorker);
    let mut load = || {
        let job = project.job(&mut loader)?;
        let puzzle = loader.puzzle(&job, patience(&project.settings()))?;
        loader.note(session.admit(&puzzle))?;
        let mut batch = loader.batch(&puzzle, &job)?;
        titles.extend((0..batch.size()).map(|it| batch.name(it).title));
        let member = number.min(batch.size().checked_sub(1)?);
        let name = batch.name(member);
        let instance = loader.note(batch.instance(member).map_err(|it| name.place_in_data(it)))?;
        drop(batch);
        Some((job, puzzle, instance, name))
    };
    let Some((job, puzzle, instance, name)) = load() else {
        return Err(
            json!({"mistakes": drawn(&loader.diagnostics, &loader.sources), "levels": titles}),
        );
    };
    let sources = loader.sources;
    let level = LoadedLevel {
        project,
        number,
        titles,
        job,
        puzzle,
        sources,
        instance,
        name,
    };
    OpenLevel::try_new(level, |level| {
        Ok(Playthrough {
            game: Game::new(level.task(), None, Theme::PLAIN).map_err(|it| level.refusal(&it))?,
            moves: Vec::new(),
            session,
            painter: None,
        })
    })
}

impl LoadedLevel {
    fn task(&self) -> Task<'_> {
        let Self {
            job,
            puzzle,
            sources,
            instance,
            name,
            ..
        } = self;
        Task {
            job,
            puzzle,
            sources,
            instance,
            name,
        }
    }

    fn refusal(&self, error: &RuntimeError) -> Value {
        let mistake = self.task().reporter_in(THEME).mistake(error);
        json!({"mistakes": drawn([&mistake], &self.sources), "levels": self.titles})
    }
}

impl<'a> Playthrough<'a> {
    /// Stops at a move that cannot be made.
    fn follow(&mut self, moves: &[usize]) {
        let shared = std::iter::zip(&self.moves, moves)
            .take_while(|(a, b)| a == b)
            .count();
        self.moves.truncate(shared);
        self.game.go_back_to(shared);
        for &choice in &moves[shared..] {
            if self
                .game
                .choices
                .all
                .get(choice)
                .and_then(Choice::successor)
                .is_none()
            {
                break;
            }
            self.game.make(choice);
            self.moves.push(choice);
        }
    }

    fn advice(&mut self) -> Value {
        let game = &mut self.game;
        game.search_for_advice(&mut self.session);
        game.hint();
        json!({"standing": standing(game), "hint": game.message.1, "best": game.best_choice()})
    }

    fn view(&mut self, level: &'a LoadedLevel, before: &State) -> Result<Value, RuntimeError> {
        let game = &self.game;
        let (state, all) = (&game.now().state, &game.choices.all);
        let painter = self.painter.get_or_insert_with(|| painter(level, game));
        let legal = all
            .iter()
            .filter_map(|it| Some((&it.action, &it.successor()?.state)));
        let mut position = painter.paint(before, state, &Vec::from_iter(legal))?;
        let mut gestures = std::mem::take(&mut position.gestures).into_iter();
        let (legal, refused): (Vec<_>, Vec<_>) =
            (0..all.len()).partition(|&it| all[it].successor().is_some());
        let listed = legal
            .iter()
            .take(MOST_LISTED)
            .chain(refused.iter().take(MOST_LISTED));
        let choices = listed.map(|&place| choice(game, place, gestures.next().unwrap_or_default()));
        Ok(json!({
            "levels": level.titles,
            "briefing": game.reporter.briefing(),
            "choices": Vec::from_iter(choices),
            "isCutShort": game.choices.is_cut_short || legal.len() > MOST_LISTED,
            "position": position,
            "asText": game.reporter.state(state, &game.turns[0].state),
            "made": Vec::from_iter(game.turns[1..].iter().map(|it| brief(&it.label, LONGEST_TEXT))),
            "effort": game.effort(game.moves_made(), game.now().cost),
            "standing": standing(game),
            "trouble": game.message.1,
            "hasAim": game.has_aim(),
            "isSolved": game.is_solved(),
        }))
    }
}

fn painter<'a>(level: &'a LoadedLevel, game: &Game) -> PositionPainter<'a> {
    let settings = Settings {
        max_time: Some(GOAL_SEARCH),
        ..level.project.settings()
    };
    let mut session = Session::new(Intent::Play, settings, &WebWorker);
    let solve = || {
        session
            .search(&game.task, |it| it.solve(Wanted::default()))
            .ok()
    };
    let (solving, start) = (game.has_aim().then(solve).flatten(), &game.turns[0].state);
    let path = solving
        .as_ref()
        .and_then(|it| Some(&it.answer.solution()?.path));
    PositionPainter::new(&level.instance, start, path.filter(|it| it.start == *start))
}

fn choice(game: &Game, place: usize, gestures: Vec<Gesture>) -> Value {
    let (choice, state, instance) = (
        &game.choices.all[place],
        &game.now().state,
        game.task.instance,
    );
    let steering = choice.steering().map(|(mover, step)| {
        let direction = Offset::ORTHOGONAL.iter().position(|&it| it == step);
        json!({"mover": format!("{mover:?}"), "direction": direction})
    });
    let cost = choice.successor().filter(|_| instance.program.has_costs());
    json!({
        "place": place,
        "label": brief(&choice.label(instance, state), LONGEST_TEXT),
        "cost": cost.map(|it| it.cost.to_string()),
        "objection": choice.objection(game.reporter, state).map(|it| brief(&it, LONGEST_TEXT)),
        "steering": steering,
        "gestures": gestures,
    })
}

fn standing(game: &Game) -> Value {
    let (style, words) = game.standing();
    let tone = match style {
        TextStyle::Good => "done",
        TextStyle::Bad => "no",
        TextStyle::Caution => "limit",
        _ => "",
    };
    json!({"tone": tone, "words": words})
}
