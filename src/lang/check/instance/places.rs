//! A param's value as a row of places that each hold one value, and what `vary` says of them.

use super::builder::{Built, InstanceBuilder};
use super::mentions::{self, Mention};
use crate::lang::check::codes;
use crate::lang::check::limits::{MAX_PLACES, MAX_VARIED_VALUES};
use crate::lang::check::recipe::Formula;
use crate::lang::diagnostic::{Diagnostic, Span};
use crate::lang::model::{Cell, ConstantId, Domain, Expr, Map, Set, Type, Value};
use crate::lang::syntax::ast::VaryWord;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlaceKind {
    /// One place.
    Single,
    /// A place for each cell.
    Grid,
    /// The grid that sizes the board: a place for each square, holes too.
    Picture,
    /// A place for each element of the innermost lists. One that is undefined is left out.
    List,
    Map,
    /// A bool for each value that could be a member.
    Set,
}

#[derive(Clone, Debug)]
pub struct PlaceRow {
    pub param: ConstantId,
    pub name: String,
    pub span: Span,
    pub kind: PlaceKind,
    pub key_type: Type,
    pub item_type: Type,
    /// For each place: its cell, its outermost index or key, or the member that it stands for.
    pub keys: Vec<Value>,
    /// What each place holds in the instance's own value.
    pub items: Vec<Value>,
    /// What a place may hold, if that can be listed.
    pub domain: Option<Set>,
    /// The items that make holes in the board.
    pub holes: Set,
    pub mentions: Vec<Mention>,
    pub declared: VaryLines,
    /// The instance's own value, of which others take the lengths and keys.
    template: Value,
    depth: usize,
}

/// The lines of a `vary`, worked out in the instance's own value.
#[derive(Clone, Debug, Default)]
pub struct VaryLines {
    /// Keys, or in a grid items too.
    pub fixed: Vec<Value>,
    pub allowances: Vec<Allowance>,
    pub values: Option<Set>,
    pub empty: Option<Value>,
    pub shapes: Option<Vec<Value>>,
    pub is_upright: bool,
    /// Two items, and the one that stands for both.
    pub overlays: Vec<[Value; 3]>,
    pub conditions: Vec<Expr>,
}

/// There are equally many of each of the items.
#[derive(Clone, Debug)]
pub struct Allowance {
    pub items: Vec<Value>,
    pub counts: Set,
    /// The piece whose shape they have.
    pub like: Option<Value>,
    pub span: Span,
}

impl InstanceBuilder<'_> {
    /// The instance must have been made.
    pub(super) fn places(&mut self, param: ConstantId) -> Built<PlaceRow> {
        let target = self.recipe.target(param);
        let (item_type, depth) = target.item_of_places();
        let mut places = PlaceRow {
            param,
            name: target.name.clone(),
            span: target.name_span,
            kind: match &target.ty {
                _ if self.recipe.sizes_the_board(param) => PlaceKind::Picture,
                Type::Set(_) => PlaceKind::Set,
                _ if depth == 0 => PlaceKind::Single,
                Type::Map(key, _) if **key == Type::Cell && depth == 1 => PlaceKind::Grid,
                ty if ty.any_part(&|it| matches!(it, Type::Map(..))) => PlaceKind::Map,
                _ => PlaceKind::List,
            },
            key_type: match &target.ty {
                Type::List(_) => Type::Int,
                ty => ty.element().clone(),
            },
            item_type: item_type.clone(),
            keys: Vec::new(),
            items: Vec::new(),
            domain: None,
            holes: Set::default(),
            mentions: mentions::of_param(self.puzzle, param),
            declared: self.declared(param)?,
            template: self.values[param.0].clone(),
            depth,
        };
        let mut domain = self.domain(target.domain_expr())?;
        for _ in 0..depth + usize::from(places.kind == PlaceKind::Set) {
            domain = match domain {
                Domain::List { element, .. } | Domain::Set { element, .. } => *element,
                Domain::Map { value, .. } => *value,
                _ => Domain::Any,
            };
        }
        match places.kind {
            PlaceKind::Picture => self.lay_out_picture(&mut places)?,
            PlaceKind::Set => return self.lay_out_set(places, &domain),
            _ => places.lay_out_items()?,
        }
        places.domain = self.listed(&domain, item_type);
        Ok(places)
    }

    fn lay_out_picture(&mut self, places: &mut PlaceRow) -> Built<()> {
        let letters = self.letters(places.param)?;
        let rectangle = self.sizing_rectangle(places.param, &letters)?;
        places.admit(rectangle.values.len() as u64)?;
        let squares = self.board.iter().flat_map(|board| board.squares());
        places.keys = squares.map(Value::Cell).collect();
        places.items = rectangle.values.iter().cloned().collect();
        let rows = places.items.chunks(rectangle.cols);
        places.template = Value::list(rows.map(|row| Value::list(row.iter().cloned())));
        (places.depth, places.holes) = (2, letters.holes);
        Ok(())
    }

    fn lay_out_set(&self, mut places: PlaceRow, domain: &Domain) -> Built<PlaceRow> {
        let members =
            (places.declared.values.take()).or_else(|| self.listed(domain, &places.key_type));
        let members = members.ok_or_else(|| places.needs_domain())?;
        places.admit(members.len())?;
        places.keys = members.iter().collect();
        let is_member = |key| Value::Bool(places.template.contains(key));
        places.items = places.keys.iter().map(is_member).collect();
        (places.item_type, places.domain) = (Type::Bool, Domain::bools().members());
        Ok(places)
    }

    /// A param without a domain may have any value of its type.
    fn listed(&self, domain: &Domain, ty: &Type) -> Option<Set> {
        let members = match (domain, ty) {
            (Domain::Any, Type::Bool) => Domain::bools().members(),
            (Domain::Any, Type::Cell) => self.board.as_ref().map(Set::board),
            (Domain::Any, Type::Enum(declared)) => Some(
                (0..declared.members.len() as u32)
                    .map(Value::Member)
                    .collect(),
            ),
            _ => domain.members(),
        };
        members.filter(|it| it.len() <= MAX_VARIED_VALUES)
    }

    fn declared(&mut self, param: ConstantId) -> Built<VaryLines> {
        let (recipe, mut declared) = (self.recipe, VaryLines::default());
        let own = recipe.varied.iter().filter(|it| it.param == param);
        for (word, operands) in own.flat_map(|it| &it.lines) {
            match (word, &operands[..]) {
                (VaryWord::Require, [condition]) => {
                    declared.conditions.push(condition.expr.clone())
                }
                (VaryWord::Fixed, [keys]) => declared.fixed.extend(self.few(keys)?),
                (VaryWord::Values, [values]) => {
                    let earlier = declared.values.iter().flat_map(Set::iter);
                    declared.values = Some(earlier.chain(self.few(values)?).collect());
                }
                (VaryWord::Shapes, [items]) => {
                    (declared.shapes.get_or_insert_default()).extend(self.few(items)?);
                }
                (VaryWord::Empty, [item]) => {
                    let [item] = self.exactly(item, "one value")?;
                    declared.empty = Some(item);
                }
                (VaryWord::Overlay, [parts, whole]) => {
                    let [a, b] = self.exactly(parts, "two pieces")?;
                    let [both] = self.exactly(whole, "one value")?;
                    declared.overlays.push([a, b, both]);
                }
                (VaryWord::Allow, [counts, items @ ..]) => {
                    declared.allowances.extend(self.allowances(counts, items)?);
                }
                _ => declared.is_upright = true,
            }
        }
        Ok(declared)
    }

    fn allowances(&mut self, counts: &Formula, items: &[Formula]) -> Built<Vec<Allowance>> {
        let like = items.get(1).map(|it| self.exactly(it, "one piece"));
        let like = like.transpose()?.map(|[piece]| piece);
        let groups = match items.first() {
            None => vec![vec![Value::Bool(true)]],
            Some(items) => match self.evaluate(items, &[])? {
                Value::Tuple(together) => vec![together.to_vec()],
                _ => self.few(items)?.into_iter().map(|it| vec![it]).collect(),
            },
        };
        let (span, counts) = (counts.expr.span, self.members(counts)?);
        let allowance = |items| Allowance {
            items,
            counts: counts.clone(),
            like: like.clone(),
            span,
        };
        Ok(groups.into_iter().map(allowance).collect())
    }

    fn few(&mut self, formula: &Formula) -> Built<Vec<Value>> {
        let values = self.evaluate(formula, &[])?;
        if values.len() > MAX_VARIED_VALUES {
            let message = format!("this is past the limit of {MAX_VARIED_VALUES} values in `vary`");
            return Err(Diagnostic::error(codes::CANNOT_VARY, message)
                .with_label(formula.expr.span, "too many"));
        }
        Ok(values.elements().iter().collect())
    }

    fn exactly<const N: usize>(&mut self, formula: &Formula, wanted: &str) -> Built<[Value; N]> {
        self.few(formula)?.try_into().map_err(|found: Vec<Value>| {
            Diagnostic::error(codes::CANNOT_VARY, format!("expected {wanted} here"))
                .with_label(formula.expr.span, format!("this holds {}", found.len()))
        })
    }
}

impl PlaceRow {
    pub fn is_grid(&self) -> bool {
        matches!(self.kind, PlaceKind::Grid | PlaceKind::Picture)
    }

    /// Each place's cell, if they are on the board.
    pub fn cells(&self) -> Option<Vec<Cell>> {
        let is_flat = self.kind != PlaceKind::Map;
        (is_flat && self.key_type == Type::Cell)
            .then(|| self.keys.iter().map(Value::cell).collect())
    }

    /// The items of a value, if it is laid out as the param is. `holes` has those that a grid lacks.
    pub fn items_of(&self, value: &Value, holes: &[Value]) -> Option<Vec<Value>> {
        let mut items = Vec::new();
        match (self.kind, value) {
            (PlaceKind::Set, Value::Set(set)) => {
                items.extend(self.keys.iter().map(|it| Value::Bool(set.contains(it))));
            }
            (PlaceKind::Picture, Value::Map(grid)) if grid.board().is_some() => {
                let item = |(key, hole)| grid.get(key).unwrap_or(hole).clone();
                items.extend(self.keys.iter().zip(holes).map(item));
            }
            (PlaceKind::Set | PlaceKind::Picture, _) => {}
            _ => gather(value, self.depth, &mut items),
        }
        (items.len() == self.items.len()).then_some(items)
    }

    pub fn needs_domain(&self) -> Diagnostic {
        let name = &self.name;
        Diagnostic::error(
            codes::CANNOT_VARY,
            format!("nothing says what else `{name}` may be"),
        )
        .with_label(
            self.span,
            format!("this has no domain of up to {MAX_VARIED_VALUES} values"),
        )
        .with_help(format!(
            "give it one, or write as in `vary {name} {{ values 1..9 }}`"
        ))
    }

    /// The value that has the next items in its places.
    pub(super) fn value(&self, items: &mut impl Iterator<Item = Value>) -> Value {
        match self.kind {
            PlaceKind::Set => {
                let members = self.keys.iter().zip(items).filter(|it| it.1.is_true());
                Value::Set(Set::ascending(members.map(|it| it.0.clone())))
            }
            _ => refilled(&self.template, self.depth, items),
        }
    }

    fn lay_out_items(&mut self) -> Built<()> {
        if self.depth == 0 {
            (self.keys, self.items) = (vec![Value::Int(0)], vec![self.template.clone()]);
            return Ok(());
        }
        for (position, item) in (0..).zip(self.template.items().iter()) {
            gather(&item, self.depth - 1, &mut self.items);
            self.admit(self.items.len() as u64)?;
            (self.keys).resize(self.items.len(), self.template.key_at(position));
        }
        Ok(())
    }

    fn admit(&self, places: u64) -> Built<()> {
        if places <= MAX_PLACES {
            return Ok(());
        }
        let message = format!(
            "`{}` is past the limit of {MAX_PLACES} places to vary",
            self.name
        );
        Err(Diagnostic::error(codes::CANNOT_VARY, message).with_label(self.span, "too large"))
    }
}

fn gather(value: &Value, depth: usize, items: &mut Vec<Value>) {
    match depth {
        0 => items.push(value.clone()),
        _ => (value.items().iter()).for_each(|item| gather(&item, depth - 1, items)),
    }
}

fn refilled(template: &Value, depth: usize, items: &mut impl Iterator<Item = Value>) -> Value {
    if depth == 0 {
        return items.next().expect("there is an item for each place");
    }
    let own = template.items();
    let mut parts = Vec::with_capacity(own.len() as usize);
    match depth {
        1 => parts.extend(items.take(own.len() as usize)),
        _ => parts.extend(own.iter().map(|part| refilled(&part, depth - 1, items))),
    }
    match template {
        Value::Map(map) => Map::new(map.keys().clone(), parts).into(),
        _ => {
            parts.retain(Value::is_defined);
            Value::List(parts.into())
        }
    }
}
