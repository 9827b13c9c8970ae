//! Takes one text through the checker and both engines.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

use enumset::enum_set;

use super::comparison::{Comparison, Reference};
use super::sweeps::compare_sweep;
use crate::compile::wasm::Wasmi;
use crate::compile::{Backend, NATIVE};
use crate::lang::check::{Flags, check};
use crate::lang::diagnostic::{Diagnostic, Sources};
use crate::lang::model::Instance;
use crate::search::Shortcut::*;
use crate::search::{Shortcut, Shortcuts, Space};
use crate::solve::engine::{Abandonment, CodeCache, Engine};
use crate::tests::sound_starts;

/// A puzzle with this many states is worth comparing on.
const DOZENS: usize = 24;

/// Why a text did not pass.
pub enum Trouble {
    Rejected(String),
    /// The first line says what kind of difference it is.
    Difference(String),
}

/// How much was compared.
#[derive(Debug, Default)]
pub struct Tally {
    pub instances: usize,
    pub with_dozens_of_states: usize,
    pub with_ranks: usize,
    pub with_permutations: usize,
    pub swept: usize,
    /// For each idiom that was used, in how many instances.
    pub with_idioms: BTreeMap<Shortcut, usize>,
    pub states: usize,
    /// States where a move or the goal fails, which only the interpreter can say.
    pub failing_states: usize,
    /// Under the default shortcuts, in instances where nothing fails.
    pub needless_bailouts: u64,
}

/// Patterns in the rules that have quicker code than their plain translation.
pub const IDIOMS: Shortcuts = enum_set!(Scans | Swaps | Slides | Memos | RankTables);
const OF_SWEEPS: Shortcuts = enum_set!(ThinLists | WholeWords | Backward | Vectors);
const OF_RULES: Shortcuts = enum_set!(Unrolling | Tables | Narrowing | Permutations | MergedStores);

pub struct Setting {
    pub name: String,
    shortcuts: Shortcuts,
    is_webassembly: bool,
}

/// Every shortcut, then each one of an engine's off, and then none. The back ends share all but
/// their instructions, so WebAssembly is tried with just the first and the last.
pub fn settings() -> Vec<Setting> {
    let setting = |name: &str, shortcuts, is_webassembly| Setting {
        name: name.into(),
        shortcuts,
        is_webassembly,
    };
    let without = |it: Shortcut| setting(&format!("no {it:?}"), !it, false);
    let mut settings = vec![setting("every shortcut", Shortcuts::all(), false)];
    settings.extend((OF_RULES | OF_SWEEPS | IDIOMS).iter().map(without));
    settings.extend([
        setting("no shortcut", Shortcuts::empty(), false),
        setting("WebAssembly and every shortcut", Shortcuts::all(), true),
        setting("WebAssembly and no shortcut", Shortcuts::empty(), true),
    ]);
    settings
}

/// Tries each case of a text, or its defaults if it has none.
pub fn try_text(text: &str, settings: &[Setting], tally: &mut Tally) -> Result<(), Trouble> {
    let source = Sources::default().add("puzzle", text);
    let rejected = |mistake: &Diagnostic| {
        let place = mistake
            .span()
            .map(|span| (source.position(span.start), &text[span.bytes()]));
        Trouble::Rejected(format!("{} at {place:?}", mistake.message))
    };
    let trial = AssertUnwindSafe(|| {
        let checked = check(&source, &Flags::default());
        let Some(puzzle) = checked.puzzle else {
            let error = checked.diagnostics.iter().find(|it| it.is_error());
            return Err(rejected(error.expect("there is no puzzle")));
        };
        let defaults = puzzle.cases.is_empty().then_some(None);
        let mut caches = [NATIVE, Some(&Wasmi as &dyn Backend)].map(CodeCache::new);
        for case in puzzle.cases.iter().map(Some).chain(defaults) {
            let instance = puzzle.instance(case).map_err(|it| rejected(&it))?;
            try_instance(&instance, settings, &mut caches, tally).map_err(|trouble| {
                match (trouble, case) {
                    (Trouble::Difference(how), Some(case)) => {
                        Trouble::Difference(format!("{how}\nin case {:?}", case.name))
                    }
                    (trouble, _) => trouble,
                }
            })?;
        }
        Ok(())
    });
    catch_unwind(trial).unwrap_or_else(|panic| {
        let message = (panic.downcast_ref::<String>().map(String::as_str))
            .or(panic.downcast_ref::<&str>().copied());
        Err(Trouble::Difference(format!(
            "a panic\n{}",
            message.unwrap_or_default()
        )))
    })
}

fn try_instance(
    instance: &Instance,
    settings: &[Setting],
    caches: &mut [CodeCache; 2],
    tally: &mut Tally,
) -> Result<(), Trouble> {
    tally.instances += 1;
    let starts = sound_starts(instance);
    let reference = Reference::walk(instance, &starts).map_err(Trouble::Rejected)?;
    if reference.visits.is_empty() {
        return Ok(());
    }
    let failing = (reference.visits.iter())
        .filter(|(_, it)| it.fails())
        .count();
    tally.with_dozens_of_states += usize::from(reference.visits.len() >= DOZENS);
    tally.states += reference.visits.len();
    tally.failing_states += failing;

    let interpreted = Engine::interpreted(instance, &starts, &|| false).expect("it was walked");
    let mut may_sweep = true;
    let mut used = IDIOMS;
    for Setting {
        name,
        shortcuts,
        is_webassembly,
    } in settings
    {
        let cache = &mut caches[usize::from(*is_webassembly)];
        let mut idle = IDIOMS - used;
        if !may_sweep {
            idle |= OF_SWEEPS;
        }
        if *shortcuts != Shortcuts::all() && (!*shortcuts).is_subset(idle) {
            continue;
        }
        let differs = |how: String| Trouble::Difference(format!("{how}\nwith {name}"));
        let mut compile = |shortcuts| {
            (interpreted.compiled(shortcuts, None, cache))
                .map_err(|refusal| differs(format!("a refusal\n{refusal:?}")))
        };
        let mut native = compile(*shortcuts)?;
        let mut compared = Comparison::run(instance, &reference, &native);
        // As the planner does, where a state that bailed out led past what was proved.
        if native.abandonment() == Some(Abandonment::TooNarrow) {
            native = compile(*shortcuts - Shortcut::OF_REACHABLE_STATES)?;
            compared = Comparison::run(instance, &reference, &native);
        }
        compared.map_err(differs)?;
        let bailouts = native.bailouts();
        let was_swept = may_sweep && compare_sweep(&native).map_err(differs)?;
        if *shortcuts == Shortcuts::all() && !is_webassembly {
            may_sweep = was_swept;
            used = native.compiled.iter().flat_map(|it| it.idioms()).collect();
            (used.iter()).for_each(|idiom| *tally.with_idioms.entry(idiom).or_default() += 1);
            tally.swept += usize::from(was_swept);
            let permutations = native.compiled.iter().flat_map(|it| &it.moves.permutations);
            tally.with_permutations += usize::from(permutations.count() > 0);
            tally.with_ranks += usize::from(native.rank_count().is_some());
            // Each state was asked about twice.
            tally.needless_bailouts += if failing == 0 { bailouts / 2 } else { 0 };
        }
    }
    Ok(())
}
