//! How an instance is worked out from its settings: what the checker leaves for `instance`.

use std::sync::Arc;

use super::conversion::Conversion;
use crate::lang::data::{Document, Format, LinePattern};
use crate::lang::diagnostic::Span;
use crate::lang::model::{BoardOptions, ConstantId, Expr, Type, VariableId};
use crate::lang::syntax::ast::{PictureRow, VaryWord};

#[derive(Debug, Default)]
pub struct Recipe {
    /// The declared ones, then the pictures and conversions that stand inside expressions.
    pub constants: Vec<Constant>,
    pub board: Option<BoardRecipe>,
    pub starts: Vec<Start>,
    /// Of `within`, until it becomes the last of `starts`.
    pub move_bound: Option<(Formula, Span)>,
    pub input: Option<Input>,
    pub format: Arc<Format>,
    pub varied: Vec<VaryRecipe>,
    /// From `--set`.
    pub overrides: Vec<Setting>,
    /// What every instance works out.
    pub needs: Needs,
    /// The constants in the rules that must name cells, whether or not a search comes by them.
    pub named_cells: Vec<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    Board,
    Constant(ConstantId),
}

/// In ascending order, each once.
pub type Needs = Vec<Need>;

/// An expression, and what must be worked out before it.
#[derive(Clone, Debug)]
pub struct Formula {
    pub expr: Expr,
    pub needs: Needs,
}

/// What a value is given to.
#[derive(Clone, Debug)]
pub struct Target {
    pub name: String,
    pub name_span: Span,
    pub ty: Type,
    pub domain: Option<Arc<WrittenDomain>>,
}

#[derive(Debug)]
pub struct Constant {
    pub target: Target,
    pub is_param: bool,
    pub default: Given,
}

#[derive(Debug)]
pub struct Start {
    pub target: Target,
    /// With `one_of`, a formula's conversion is that of each member.
    pub given: Given,
    pub one_of: bool,
}

#[derive(Debug)]
pub struct Setting {
    pub param: ConstantId,
    pub given: Given,
}

#[derive(Clone, Debug)]
pub enum Given {
    Formula(Formula, Conversion),
    Picture(Vec<PictureRow>, Span),
    /// With the pattern of its lines, if `input` gives the param one.
    Data(Arc<Document>, Option<Arc<LinePattern>>),
    /// The text of a `--set` that reads both ways. The expression wins if its value fits.
    FormulaOrData(Box<[Given; 2]>),
}

#[derive(Debug)]
pub struct WrittenDomain {
    pub expr: DomainExpr,
    pub span: Span,
    /// Why a state variable may not have it, if it may not.
    pub endless: Option<(Span, &'static str)>,
}

#[derive(Debug)]
pub enum DomainExpr {
    Any,
    Members(Formula),
    Tuple(Vec<DomainExpr>),
    /// The lengths are an int or a set of them, and likewise a set's sizes.
    List(Option<Formula>, Box<DomainExpr>),
    Set(Option<Formula>, Box<DomainExpr>),
    Map(Box<DomainExpr>, Box<DomainExpr>),
}

#[derive(Debug)]
pub struct BoardRecipe {
    pub size: BoardSize,
    pub options: BoardOptions,
    pub span: Span,
}

#[derive(Debug)]
pub enum BoardSize {
    Given {
        rows: Formula,
        cols: Formula,
    },
    /// `without` is a collection.
    Like {
        grid: ConstantId,
        without: Option<Formula>,
    },
}

#[derive(Debug)]
pub struct VaryRecipe {
    pub param: ConstantId,
    /// Each operand is a collection, but for a condition.
    pub lines: Vec<(VaryWord, Vec<Formula>)>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Input {
    pub layouts: Vec<Vec<InputItem>>,
    pub until: Option<Formula>,
    pub span: Span,
}

#[derive(Debug)]
pub enum InputItem {
    Param {
        param: ConstantId,
        count: Option<Formula>,
        each: Option<Arc<LinePattern>>,
    },
    Line {
        pattern: LinePattern,
        slots: Vec<Slot>,
    },
}

/// A name in the pattern of a line.
#[derive(Debug)]
pub struct Slot {
    pub param: ConstantId,
    /// Whether the line holds the name of a file, and the file the value.
    pub is_file: bool,
}

impl InputItem {
    pub fn params(&self) -> impl Iterator<Item = ConstantId> {
        let (only, slots) = match self {
            Self::Param { param, .. } => (Some(*param), &[][..]),
            Self::Line { slots, .. } => (None, &slots[..]),
        };
        only.into_iter().chain(slots.iter().map(|slot| slot.param))
    }
}

impl Recipe {
    /// The grid that sizes the board, and what makes its holes.
    pub fn sizing_grid(&self) -> Option<(ConstantId, Option<&Formula>)> {
        match &self.board.as_ref()?.size {
            BoardSize::Like { grid, without } => Some((*grid, without.as_ref())),
            BoardSize::Given { .. } => None,
        }
    }

    pub fn sizes_the_board(&self, id: ConstantId) -> bool {
        self.sizing_grid().is_some_and(|(grid, _)| grid == id)
    }

    /// Whether `--set` gives the param its value.
    pub fn is_set(&self, param: ConstantId) -> bool {
        self.overrides.iter().any(|set| set.param == param)
    }

    /// The pattern that `each` gives a param's lines, if `input` has no other layout.
    pub fn each(&self, wanted: ConstantId) -> Option<Arc<LinePattern>> {
        let [layout] = &self.input.as_ref()?.layouts[..] else {
            return None;
        };
        layout.iter().find_map(|item| match item {
            InputItem::Param { param, each, .. } if *param == wanted => each.clone(),
            _ => None,
        })
    }

    pub fn target(&self, id: ConstantId) -> &Target {
        &self.constants[id.0].target
    }

    pub fn variable(&self, id: VariableId) -> &Target {
        &self.starts[id.0].target
    }
}

impl Target {
    /// The type of the values that varying it moves about, and how many lists and maps enclose them.
    pub fn item_of_places(&self) -> (&Type, usize) {
        let (mut ty, mut domain, mut depth) = (&self.ty, self.domain_expr(), 0);
        while matches!(ty, Type::List(_) | Type::Map(..))
            && !matches!(domain, DomainExpr::Members(_))
        {
            (ty, domain, depth) = (ty.item(), domain.item(), depth + 1);
        }
        (ty, depth)
    }

    /// Its name for a message. A picture inside an expression has none.
    pub fn quoted_name(&self) -> String {
        if self.name.is_empty() {
            "the picture".to_owned()
        } else {
            format!("`{}`", self.name)
        }
    }

    pub fn domain_expr(&self) -> &DomainExpr {
        self.domain
            .as_ref()
            .map_or(&DomainExpr::Any, |domain| &domain.expr)
    }
}

impl Given {
    pub fn needs(&self) -> &[Need] {
        match self {
            Self::Formula(formula, _) => &formula.needs,
            Self::FormulaOrData(ways) => ways[0].needs(),
            Self::Picture(..) | Self::Data(..) => &[],
        }
    }

    pub fn span(&self) -> Span {
        match self {
            Self::Formula(formula, _) => formula.expr.span,
            Self::FormulaOrData(ways) => ways[0].span(),
            Self::Picture(_, span) => *span,
            Self::Data(document, _) => document.span(0..document.text().trim_end().len()),
        }
    }
}

impl DomainExpr {
    /// Of a list's or set's elements, or a map's values.
    pub fn item(&self) -> &Self {
        match self {
            Self::List(_, item) | Self::Set(_, item) | Self::Map(_, item) => item,
            _ => &Self::Any,
        }
    }

    pub fn part(&self, index: usize) -> &Self {
        match self {
            Self::Tuple(parts) => &parts[index],
            _ => &Self::Any,
        }
    }

    pub fn is_fixed_list(&self) -> bool {
        matches!(self, Self::List(Some(length), _) if length.expr.ty == Type::Int)
    }

    pub fn collect_needs(&self, needs: &mut Vec<Need>) {
        match self {
            Self::Any => {}
            Self::Members(members) => needs.extend(&members.needs),
            Self::Tuple(parts) => parts.iter().for_each(|part| part.collect_needs(needs)),
            Self::List(counts, item) | Self::Set(counts, item) => {
                needs.extend(counts.iter().flat_map(|counts| &counts.needs));
                item.collect_needs(needs);
            }
            Self::Map(keys, item) => {
                keys.collect_needs(needs);
                item.collect_needs(needs);
            }
        }
    }
}
