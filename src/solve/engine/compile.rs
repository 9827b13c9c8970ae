//! Compiles an engine, reusing what an earlier instance has compiled.

use std::sync::Arc;

use super::task_analysis::DomainAnalyses;
use super::{Abandonment, Engine, Refusal};
use crate::analysis;
use crate::compile::layout::{Layout, Permutation};
use crate::compile::lower::{self, Abort, Part, Rules, Step};
use crate::compile::{Backend, CompiledRoutine, Compiler, Functions, Uncompilable};
use crate::lang::model::{Board, ConstantId, Instance, Program, Value};
use crate::search::{Shortcut, Shortcuts, Space};

/// Rules, and their code if there is a back end. Analyses read only the rules.
pub struct CompiledRules {
    pub rules: Rules,
    pub function: Option<Arc<CompiledRoutine>>,
}

/// Everything that is compiled but the goal.
pub struct CompiledMoves {
    pub expand: CompiledRules,
    /// Absent where there are no keys, or the items are too wide or many to sort in line.
    pub keys: Option<Arc<CompiledRoutine>>,
    /// With the number of ranks.
    pub rank: Option<(Arc<CompiledRoutine>, u64)>,
    pub layout: Layout,
    pub permutations: Vec<Permutation>,
    pub shortcuts: Shortcuts,
    pub backend: Option<&'static dyn Backend>,
    /// What a state took before narrowing.
    pub declared_bits: u64,
    pub domain_analyses: DomainAnalyses,
    basis: Basis,
}

/// What some rules depend on, besides the layout.
pub struct Basis {
    program: Arc<Program>,
    board: Option<Arc<Board>>,
    constants: Vec<(ConstantId, Value)>,
}

impl Basis {
    pub fn new(instance: &Instance, constants: impl IntoIterator<Item = ConstantId>) -> Self {
        let with_value = |id: ConstantId| (id, instance.constants[id.0].clone());
        Self {
            program: Arc::clone(&instance.program),
            board: instance.board.clone(),
            constants: constants.into_iter().map(with_value).collect(),
        }
    }

    pub fn holds_for(&self, instance: &Instance) -> bool {
        Arc::ptr_eq(&self.program, &instance.program)
            && self.board == instance.board
            && (self.constants.iter()).all(|(id, value)| *value == instance.constants[id.0])
    }
}

#[derive(Clone)]
pub struct Compiled {
    pub moves: Arc<CompiledMoves>,
    /// Absent where the interpreter judges, as a small search would not pay for more.
    pub goal: Option<Arc<CompiledRules>>,
    /// Absent until it is asked for, or if it cannot be compiled.
    pub estimate: Option<Arc<CompiledRules>>,
}

/// What is kept from one instance for the next.
pub struct CodeCache {
    /// Without one, rules are still made for analyses, and the interpreter runs the moves.
    backend: Option<&'static dyn Backend>,
    functions: Functions,
    /// The latest used comes last.
    latest: Vec<Arc<CompiledMoves>>,
    /// How many of those are kept.
    pub capacity: usize,
    /// That of the last goal to be compiled.
    goal: Option<Basis>,
    /// The latest moves to be interpreted, and how much work they have taken in all their instances.
    interpreted: Option<(Basis, u64)>,
    #[cfg(test)]
    pub moves_compiled: usize,
}

impl CodeCache {
    pub fn new(backend: Option<&'static dyn Backend>) -> Self {
        Self {
            backend,
            functions: Functions::default(),
            latest: Vec::new(),
            capacity: 1,
            goal: None,
            interpreted: None,
            #[cfg(test)]
            moves_compiled: 0,
        }
    }

    pub fn has_backend(&self) -> bool {
        self.backend.is_some()
    }

    pub fn has_goal_of(&self, instance: &Instance) -> bool {
        self.goal.as_ref().is_some_and(|it| it.holds_for(instance))
    }

    pub fn work_interpreted(&mut self, instance: &Instance) -> &mut u64 {
        self.interpreted.take_if(|it| !it.0.holds_for(instance));
        let fresh = || {
            (
                Basis::new(instance, instance.program.constants_of_moves()),
                0,
            )
        };
        &mut self.interpreted.get_or_insert_with(fresh).1
    }

    /// What was proved from other starts holds from these too, if they are states that it allows.
    fn moves_of(&self, engine: &Engine, shortcuts: Shortcuts) -> Option<Arc<CompiledMoves>> {
        let found = self.latest.iter().rfind(|moves| {
            moves.shortcuts == shortcuts
                && moves.basis.holds_for(engine.instance)
                && moves.layout.shapes == engine.layout.shapes
                && moves.layout.symmetry == engine.layout.symmetry
                && engine
                    .start_fields()
                    .iter()
                    .all(|start| moves.pack(start, &mut Vec::new()))
        });
        found.cloned()
    }

    fn keep(&mut self, moves: &Arc<CompiledMoves>) {
        self.latest.retain(|it| !Arc::ptr_eq(it, moves));
        if self.latest.len() == self.capacity {
            self.latest.remove(0);
        }
        self.latest.push(Arc::clone(moves));
    }
}

impl Compiled {
    pub fn idioms(&self) -> Shortcuts {
        self.functions().flat_map(|it| it.idioms).collect()
    }

    /// Those that a search runs.
    pub fn functions(&self) -> impl Iterator<Item = &CompiledRoutine> {
        let rank = self.moves.rank.as_ref().map(|(function, _)| function);
        let rules = std::iter::once(&self.moves.expand).chain(self.goal.as_deref());
        (rules.filter_map(|it| it.function.as_ref()).chain(rank)).map(Arc::as_ref)
    }
}

impl CompiledMoves {
    /// Appends a state's words, unless it is not as the code expects states to be.
    #[must_use]
    pub fn pack(&self, fields: &[u64], words: &mut Vec<u64>) -> bool {
        self.permutations.iter().all(|it| it.holds_in(fields))
            && self.layout.packing.pack(fields, words)
    }
}

impl Engine<'_> {
    /// The same space with its rules, and their code. Its states may be packed differently.
    ///
    /// `affordable` is how much `Interpreter::work` compiling the moves may take, if that has a
    /// limit. With one, code that would be slower than the interpreter is refused too.
    pub fn compiled(
        &self,
        shortcuts: Shortcuts,
        affordable: Option<u64>,
        cache: &mut CodeCache,
    ) -> Result<Self, Refusal> {
        let moves = match cache.moves_of(self, shortcuts) {
            Some(moves) => moves,
            None => Arc::new(self.compile_moves(shortcuts, affordable, cache)?),
        };
        cache.keep(&moves);
        let goal = self.compile_score(Part::Goal, &moves, cache)?;
        cache.goal = Some(Basis::new(
            self.instance,
            self.instance.program.constants_of_goal(),
        ));
        Ok(self.with_code(moves, Some(goal)))
    }

    /// The same space with the moves that an earlier instance has compiled, and no code for its goal.
    pub fn with_cached_moves(&self, shortcuts: Shortcuts, cache: &CodeCache) -> Option<Self> {
        Some(self.with_code(cache.moves_of(self, shortcuts)?, None))
    }

    fn with_code(&self, moves: Arc<CompiledMoves>, goal: Option<Arc<CompiledRules>>) -> Self {
        let (layout, starts) = (moves.layout.clone(), self.start_fields());
        let mut engine = Self::new(self.instance, layout, &starts, self.interrupt);
        engine.compiled = Some(Compiled {
            moves,
            goal,
            estimate: None,
        });
        engine
    }

    /// Compiled along with its `estimate`.
    pub fn for_analysis(
        &self,
        shortcuts: Shortcuts,
        affordable: Option<u64>,
        cache: &mut CodeCache,
    ) -> Result<Self, Refusal> {
        let mut engine = self.compiled(shortcuts, affordable, cache)?;
        if let (Some(compiled), Some(expr)) =
            (&mut engine.compiled, &self.instance.program.estimate)
        {
            compiled.estimate = self
                .compile_score(Part::Value(expr), &compiled.moves, cache)
                .ok();
        }
        Ok(engine)
    }

    /// Abandons the search, and says so, if the code counts on what reachable states are like.
    pub fn want_room_for_any_state(&self) -> bool {
        let shortcuts = self.compiled.as_ref().map(|it| it.moves.shortcuts);
        let is_narrow = shortcuts.is_some_and(|it| !it.is_disjoint(Shortcut::OF_REACHABLE_STATES));
        if is_narrow {
            self.abandon(Abandonment::TooNarrow);
        }
        is_narrow
    }

    fn compiler<'c>(
        &'c self,
        shortcuts: Shortcuts,
        cache: &'c mut CodeCache,
    ) -> Option<Compiler<'c>> {
        Some(Compiler {
            backend: cache.backend?,
            allowed: shortcuts,
            known: &mut cache.functions,
            interrupt: self.interrupt,
        })
    }

    /// A part that gives one number for each state.
    pub(super) fn compile_score(
        &self,
        part: Part,
        moves: &CompiledMoves,
        cache: &mut CodeCache,
    ) -> Result<Arc<CompiledRules>, Refusal> {
        let rules = self.lower(part, moves.shortcuts)?;
        let compiler = self.compiler(moves.shortcuts, cache);
        let function = (compiler.map(|mut it| it.goal(&rules, &moves.layout))).transpose()?;
        Ok(Arc::new(CompiledRules { rules, function }))
    }

    fn compile_moves(
        &self,
        shortcuts: Shortcuts,
        affordable: Option<u64>,
        cache: &mut CodeCache,
    ) -> Result<CompiledMoves, Refusal> {
        let rules = self.lower(Part::Moves, shortcuts)?;
        if let Some(affordable) = affordable {
            self.weigh_up(&rules, affordable)?;
        }
        #[cfg(test)]
        {
            cache.moves_compiled += 1;
        }
        let (mut layout, starts) = (self.layout.clone(), &self.start_fields());
        if shortcuts.contains(Shortcut::Narrowing) {
            layout.packing = analysis::narrowed(&rules, &layout, starts);
        }
        let permutations = match shortcuts.contains(Shortcut::Permutations) {
            true => analysis::permutations(&rules, &layout, starts),
            false => Vec::new(),
        };
        let (function, keys, rank) = match self.compiler(shortcuts, cache) {
            Some(mut compiler) => (
                Some(compiler.moves(&rules, &layout, self.has_costs())?),
                compiler.keys(&layout)?,
                compiler.rank(&layout, &permutations)?,
            ),
            None => (None, None, None),
        };
        Ok(CompiledMoves {
            expand: CompiledRules { rules, function },
            keys,
            rank,
            layout,
            permutations,
            shortcuts,
            backend: cache.backend,
            declared_bits: self.bits_per_state(),
            domain_analyses: DomainAnalyses::default(),
            basis: Basis::new(self.instance, self.instance.program.constants_of_moves()),
        })
    }

    /// Refuses rules whose code would not pay, or not yet.
    fn weigh_up(&self, rules: &Rules, affordable: u64) -> Result<(), Refusal> {
        /// A call with so many arguments spends its time in putting a list together.
        const MANY_ARGUMENTS: usize = 128;
        const WORK_PER_NODE: u64 = 10;
        /// Allocating registers takes as long again for each so many fields.
        const MANY_FIELDS: u64 = 100;
        if let Some(site) = rules
            .sites
            .iter()
            .find(|it| it.arguments.len() >= MANY_ARGUMENTS)
        {
            let reason = "it has no native form, and calling the interpreter's on so long a list would be slower".into();
            return Err(Refusal::Unsupported {
                span: Some(site.span),
                reason,
            });
        }
        let nodes = rules.graph.needed_by(Step::nodes(&rules.steps)).len() as u64;
        let fields = self.layout.maxima.len() as u64;
        match WORK_PER_NODE * nodes * (1 + fields / MANY_FIELDS) {
            work if work > affordable => Err(Refusal::Premature(work)),
            _ => Ok(()),
        }
    }

    fn lower(&self, part: Part, shortcuts: Shortcuts) -> Result<Rules, Refusal> {
        let lower =
            |allowed| lower::lower(part, self.instance, &self.layout, allowed, self.interrupt);
        // Loops within loops can each be tried so many ways that it is better to try none.
        let plainly = |abort| match abort {
            Abort::TooLarge(_) if shortcuts.contains(Shortcut::Unrolling) => {
                lower(shortcuts - Shortcut::Unrolling)
            }
            _ => Err(abort),
        };
        lower(shortcuts).or_else(plainly).map_err(|abort| {
            let span = match abort {
                Abort::Interrupted => return Refusal::Interrupted,
                Abort::TooLarge(span) => Some(span),
                Abort::OverAllowance => None,
            };
            let reason = "the rules grow too large when this is spelled out".into();
            Refusal::Unsupported { span, reason }
        })
    }

    fn start_fields(&self) -> Vec<Vec<u64>> {
        let starts = self.starts.chunks(self.width());
        starts
            .map(|words| self.layout.packing.unpack(words).collect())
            .collect()
    }
}

impl From<Uncompilable> for Refusal {
    fn from(uncompilable: Uncompilable) -> Self {
        match uncompilable {
            Uncompilable::Unsupported(reason) => Self::Unsupported { span: None, reason },
            Uncompilable::Interrupted => Self::Interrupted,
        }
    }
}
