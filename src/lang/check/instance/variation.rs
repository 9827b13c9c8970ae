//! Instances that are like one instance but for the values of some params.

use super::PlaceRow;
use super::builder::{Built, InstanceBuilder};
use super::origin::Origin;
use crate::lang::check::limits::MAX_PLACES;
use crate::lang::check::recipe::{InputItem, Need};
use crate::lang::check::{Puzzle, advice, codes};
use crate::lang::diagnostic::Diagnostic;
use crate::lang::model::{ConstantId, Instance, Type, Value};
use crate::lang::syntax::ast::VaryWord;

/// What does not depend on those params is worked out once.
pub struct Variation<'a> {
    pub places: Vec<PlaceRow>,
    /// The instance that is varied.
    pub own: Instance,
    /// Those of that instance.
    origins: Vec<Origin<'a>>,
    /// Of the conditions of `vary`.
    needs: Vec<Need>,
    builder: InstanceBuilder<'a>,
}

impl<'a> Variation<'a> {
    pub(in crate::lang::check) fn new(
        builder: InstanceBuilder<'a>,
        names: &[String],
    ) -> Built<Self> {
        let params = builder.puzzle.params_to_vary(names)?;
        Self::of_params(builder, params)
    }

    fn of_params(mut builder: InstanceBuilder<'a>, params: Vec<ConstantId>) -> Built<Self> {
        let own = builder.instance()?;
        let declared = builder
            .recipe
            .varied
            .iter()
            .filter(|it| params.contains(&it.param));
        let conditions = declared
            .flat_map(|it| &it.lines)
            .filter(|it| it.0 == VaryWord::Require);
        let needs = conditions.flat_map(|it| it.1[0].needs.clone()).collect();
        let places = params.into_iter().map(|it| builder.places(it));
        let places = places.collect::<Built<_>>()?;
        let mut varying = InstanceBuilder::new(builder.puzzle, builder.case);
        varying.origins.clone_from(&builder.origins);
        varying.keeps_data = true;
        Ok(Self {
            places,
            own,
            needs,
            origins: builder.origins,
            builder: varying,
        })
    }

    /// The same for another thread. It shares no value, whose count of owners both would write to.
    pub fn fork(&self) -> Built<Self> {
        let mut builder = InstanceBuilder::new(self.builder.puzzle, self.builder.case);
        builder.origins.clone_from(&self.origins);
        Self::of_params(builder, self.places.iter().map(|it| it.param).collect())
    }

    pub fn puzzle(&self) -> &'a Puzzle {
        self.builder.puzzle
    }

    /// `items` are for the places of each param in turn.
    pub fn instance(&mut self, mut items: impl Iterator<Item = Value>) -> Built<Instance> {
        self.builder.forget_data();
        for places in &self.places {
            self.builder.origins[places.param.0] = Origin::Varied(places.value(&mut items));
        }
        self.builder.resolve(&self.needs)?;
        self.builder.instance()
    }

    /// The squares of the grid that sizes the board in the last instance, holes too.
    pub fn picture(&mut self) -> Built<Vec<Value>> {
        let Some((grid, _)) = self.builder.recipe.sizing_grid() else {
            return Ok(Vec::new());
        };
        let letters = self.builder.letters(grid)?;
        let rectangle = self.builder.sizing_rectangle(grid, &letters)?;
        Ok(rectangle.values.iter().cloned().collect())
    }

    /// The params that are varied, or that a case, some data or a flag has set.
    pub fn set_params(&self) -> Vec<ConstantId> {
        let recipe = self.builder.recipe;
        let is_set = |&param: &ConstantId| match self.origins[param.0] {
            Origin::Given(given) if std::ptr::eq(given, &recipe.constants[param.0].default) => {
                self.places.iter().any(|it| it.param == param)
            }
            _ => true,
        };
        self.puzzle()
            .params()
            .map(|it| it.0)
            .filter(is_set)
            .collect()
    }

    /// Whether a constant depends on the varied params. An instance must have been made.
    pub fn changes(&self, constant: ConstantId) -> bool {
        self.builder.may_change(Need::Constant(constant))
    }

    pub fn changes_board(&self) -> bool {
        self.builder.may_change(Need::Board)
    }
}

impl Puzzle {
    /// Each with its name, in the order of the file.
    pub fn params(&self) -> impl Iterator<Item = (ConstantId, &str)> + Clone {
        let constants = self.recipe.constants.iter().enumerate();
        let params = constants.filter(|(_, it)| it.is_param);
        params.map(|(id, it)| (ConstantId(id), it.target.name.as_str()))
    }

    /// Varies the params of an instance that have a `vary`, or else its picture. The others keep
    /// their values, even where their defaults read those.
    pub fn level_of(&self, instance: &Instance) -> Option<Variation<'_>> {
        let names = Vec::from_iter(
            self.picture()
                .filter(|_| self.recipe.varied.is_empty())
                .map(str::to_owned),
        );
        (!names.is_empty() || !self.recipe.varied.is_empty()).then_some(())?;
        let mut builder = InstanceBuilder::new(self, None);
        for (param, _) in self.params() {
            builder.origins[param.0] = Origin::Varied(instance.constants[param.0].clone());
        }
        if let (Some((grid, _)), Some(board), Some(Value::Map(picture))) = (
            self.recipe.sizing_grid(),
            &instance.board,
            &instance.picture,
        ) {
            (board.cell_count() <= MAX_PLACES).then_some(())?;
            let hole = builder
                .letters(grid)
                .ok()?
                .holes
                .iter()
                .next()
                .unwrap_or_default();
            let square = |cell| picture.get(&Value::Cell(cell)).unwrap_or(&hole).clone();
            let squares = Vec::from_iter(board.squares().map(square));
            let rows = squares
                .chunks(board.cols as usize)
                .map(|row| Value::list(row.iter().cloned()));
            builder.origins[grid.0] = Origin::Varied(Value::list(rows));
        }
        Variation::new(builder, &names).ok()
    }

    /// The name of the param that draws the level, if just one does.
    fn picture(&self) -> Option<&str> {
        let is_picture = |ty: &Type| *ty == Type::map(Type::Cell, Type::Char);
        let mut pictures = self
            .params()
            .filter(|it| is_picture(&self.recipe.target(it.0).ty));
        pictures
            .next()
            .filter(|_| pictures.next().is_none())
            .map(|it| it.1)
    }

    fn params_to_vary(&self, names: &[String]) -> Built<Vec<ConstantId>> {
        let all = || self.params().map(|it| it.1);
        let mut params = Vec::new();
        for name in names {
            let param = self.params().find(|it| it.1 == name);
            let (param, _) = param.ok_or_else(|| advice::unknown("param", name, all()))?;
            params.extend(Some(param).filter(|it| !params.contains(it)));
        }
        if params.is_empty() {
            params.extend(self.recipe.varied.iter().map(|it| it.param));
        }
        if !params.is_empty() {
            return Ok(params);
        }
        let layouts = self.recipe.input.iter().flat_map(|it| it.layouts.first());
        let choices = [
            Vec::from_iter(self.params().map(|it| it.0)),
            layouts.flatten().flat_map(InputItem::params).collect(),
            (self
                .params()
                .filter(|it| Some(it.1) == self.picture())
                .map(|it| it.0))
            .collect(),
        ];
        choices.into_iter().find(|it| it.len() == 1).ok_or_else(|| {
            match Vec::from_iter(all().map(|it| format!("`{it}`"))).join(", ") {
                names if names.is_empty() => {
                    Diagnostic::error(codes::CANNOT_VARY, "the puzzle has no param to vary")
                        .with_help("declare its level with `param` instead of `const`")
                }
                names => Diagnostic::error(codes::CANNOT_VARY, "several params could be varied")
                    .with_help(format!("choose with `--vary`, among {names}")),
            }
        })
    }
}
