//! Chooses each variable's shape, from its domain or else from its start values.

use rustc_hash::FxHashSet;

use super::{LARGEST_NUMBERED_BOARD, Shape, codes};
use crate::lang::diagnostic::Diagnostic;
use crate::lang::model::{Domain, Instance, Set, Type, Value};

pub const MAX_STATE_BITS: u64 = 1 << 20;

/// A set with no more possible members than this is always a row of bits.
const SMALL_UNIVERSE: u64 = 256;

const ANY_INT: Shape = Shape::Int {
    first: i64::MIN,
    last: i64::MAX,
};

pub fn of_variables(instance: &Instance) -> Result<Vec<Shape>, Diagnostic> {
    let chooser = Chooser { instance };
    let mut total = 0;
    let mut shapes = Vec::new();
    for (index, variable) in instance.program.variables.iter().enumerate() {
        let shape = match &instance.domains[index] {
            Some(domain) => chooser.of_domain(domain, &variable.ty),
            None => chooser.of_starts(index, &variable.ty),
        };
        total += shape.as_ref().map_or(0, bits);
        let Some(shape) = shape.filter(|_| total <= MAX_STATE_BITS) else {
            let message = format!("a state would be wider than the limit of {MAX_STATE_BITS} bits");
            return Err(Diagnostic::error(codes::STATE_TOO_WIDE, message)
                .with_label(
                    variable.domain_span.unwrap_or(variable.name_span),
                    "this takes it past",
                )
                .with_help("bound the sizes of lists and sets, as in `set[0..5] of cell`"));
        };
        shapes.push(shape);
    }
    Ok(shapes)
}

/// Even a field with one value counts, since it takes time to go through.
fn bits(shape: &Shape) -> u64 {
    let mut maxima = Vec::new();
    shape.maxima(&mut maxima);
    let widths = maxima.iter().map(|max| u64::from((max | 1).ilog2()) + 1);
    widths.sum::<u64>().max(1)
}

/// Its methods give `None` for a shape that is past the limit.
struct Chooser<'a> {
    instance: &'a Instance,
}

impl Chooser<'_> {
    fn of_domain(&self, domain: &Domain, ty: &Type) -> Option<Shape> {
        Some(match (domain, ty) {
            (Domain::Any, Type::Int) => ANY_INT,
            (Domain::Any, Type::Char) => Shape::Char,
            (Domain::Any, Type::Offset) => Shape::Offset,
            (Domain::Any, _) => return self.of_domain(&self.all_of(ty)?, ty),
            (Domain::Members(members), _) => self.of_members(members, ty),
            (Domain::Tuple(parts), _) => {
                let parts = parts.iter().enumerate();
                let parts = parts.map(|(index, part)| self.of_domain(part, ty.part(index)));
                Shape::Tuple(parts.collect::<Option<_>>()?)
            }
            (Domain::List { lengths, element }, _) => {
                list(lengths.clone()?, self.of_domain(element, ty.element())?)?
            }
            (Domain::Set { sizes, element }, _) => {
                self.of_set(sizes.as_ref(), element, ty.element())?
            }
            (Domain::Map { keys, value }, _) => Shape::Map {
                keys: keys.clone(),
                items: repeated(self.of_domain(value, ty.item())?, keys.len())?.into(),
            },
        })
    }

    fn of_members(&self, members: &Set, ty: &Type) -> Shape {
        match (members.as_range(), &self.instance.board) {
            (Some((first, last)), _) => Shape::Int { first, last },
            (_, Some(board))
                if *ty == Type::Cell
                    && members.len() == board.cell_count()
                    && members.len() > LARGEST_NUMBERED_BOARD =>
            {
                Shape::Cell {
                    rows: board.rows,
                    cols: board.cols,
                }
            }
            _ => Shape::OneOf(members.clone()),
        }
    }

    fn of_set(&self, sizes: Option<&Set>, element: &Domain, ty: &Type) -> Option<Shape> {
        let most = i64::try_from(count(element)).unwrap_or(i64::MAX);
        let possible: Set = match sizes.map(|sizes| (sizes, sizes.as_range())) {
            None => Set::range(0, most),
            Some((_, Some((least, greatest)))) => Set::range(least, greatest.min(most)),
            Some((sizes, None)) => sizes.iter().filter(|size| size.int() <= most).collect(),
        };
        let as_list = self
            .of_domain(element, ty)
            .and_then(|member| list(possible, member));
        let roomy = as_list
            .as_ref()
            .map_or(MAX_STATE_BITS, |list| 4 * bits(list));
        match (most as u64 <= roomy.max(SMALL_UNIVERSE)).then(|| element.members()) {
            Some(Some(universe)) => Some(Shape::Bits {
                universe,
                sizes: sizes.cloned(),
            }),
            _ => Some(Shape::Ascending(Box::new(as_list?))),
        }
    }

    /// The domain of a type that has few values.
    fn all_of(&self, ty: &Type) -> Option<Domain> {
        Some(match ty {
            Type::Bool => Domain::bools(),
            Type::Enum(declared) => {
                let members = (0..declared.members.len() as u32).map(Value::Member);
                Domain::Members(Set::ascending(members))
            }
            Type::Cell => Domain::Members(Set::board(self.instance.board.as_ref()?)),
            Type::Unknown => Domain::Members(Set::default()),
            Type::Tuple(parts) => {
                let part = |ty| self.all_of(ty).unwrap_or(Domain::Any);
                Domain::Tuple(parts.iter().map(part).collect())
            }
            Type::Set(_) | Type::Braces => Domain::Set {
                sizes: None,
                element: Box::new(self.all_of(ty.element())?),
            },
            _ => return None,
        })
    }

    fn of_starts(&self, variable: usize, ty: &Type) -> Option<Shape> {
        let mut met = FxHashSet::default();
        let mut options = Vec::new();
        let mut total = 0;
        for start in &self.instance.starts {
            let shape = self.of_value(&start[variable], ty)?;
            if met.insert(shape.clone()) {
                total += bits(&shape);
                options.push(Some(shape).filter(|_| total <= MAX_STATE_BITS)?);
            }
        }
        Some(match options.len() {
            0 => Shape::OneOf(Set::default()),
            1 => options.remove(0),
            _ => Shape::Choice(options),
        })
    }

    fn of_value(&self, value: &Value, ty: &Type) -> Option<Shape> {
        let items = || {
            let few = (value.weight() <= MAX_STATE_BITS).then(|| value.items().iter())?;
            few.map(|item| self.of_value(&item, ty.item()))
                .collect::<Option<_>>()
        };
        Some(match value {
            Value::Tuple(parts) => {
                let parts = parts.iter().enumerate();
                let parts = parts.map(|(index, part)| self.of_value(part, ty.part(index)));
                Shape::Tuple(parts.collect::<Option<_>>()?)
            }
            Value::List(elements) => Shape::List {
                lengths: Set::range(elements.len() as i64, elements.len() as i64),
                items: items()?,
            },
            Value::Map(map) => Shape::Map {
                keys: map.keys().clone(),
                items: items()?,
            },
            _ => self.of_domain(&Domain::Any, ty)?,
        })
    }
}

fn list(lengths: Set, item: Shape) -> Option<Shape> {
    let longest = lengths.iter().next_back().map_or(0, |length| length.int());
    let items = repeated(item, longest as u64)?.into();
    Some(Shape::List { lengths, items })
}

fn repeated(item: Shape, count: u64) -> Option<Vec<Shape>> {
    (count.saturating_mul(bits(&item)) <= MAX_STATE_BITS).then(|| vec![item; count as usize])
}

/// At least the number of values in a domain.
fn count(domain: &Domain) -> u64 {
    let power = |base: u64, exponent: u64| base.saturating_pow(exponent.min(64) as u32);
    match domain {
        Domain::Any | Domain::List { lengths: None, .. } => u64::MAX,
        Domain::Members(members) => members.len(),
        Domain::Tuple(parts) => parts.iter().map(count).fold(1, u64::saturating_mul),
        Domain::List {
            lengths: Some(lengths),
            element,
        } => match lengths.len() {
            0..=64 => (lengths
                .iter()
                .map(|length| power(count(element), length.int() as u64)))
            .fold(0, u64::saturating_add),
            _ => u64::MAX,
        },
        Domain::Set { element, .. } => power(2, count(element)),
        Domain::Map { keys, value } => power(count(value), keys.len()),
    }
}
