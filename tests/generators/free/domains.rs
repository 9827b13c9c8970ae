//! Domains for state variables, and constants within them.

use std::collections::BTreeSet;

use super::types::Type;
use super::{Generator, pick};

#[derive(Clone, Debug)]
pub enum Domain {
    /// Every value of a type that has no parts.
    Whole(Type),
    Range(i64, i64),
    Listed(Type, Vec<String>),
    Pair(Box<Domain>, Box<Domain>),
    List(usize, usize, Box<Domain>),
    Set(Option<(usize, usize)>, Box<Domain>),
    /// The keys are `Listed`.
    Map(Box<Domain>, Box<Domain>),
    Grid(Box<Domain>),
}

impl Domain {
    pub fn ty(&self) -> Type {
        match self {
            Self::Whole(ty) | Self::Listed(ty, _) => ty.clone(),
            Self::Range(..) => Type::Int,
            Self::Pair(a, b) => a.ty().with(b.ty()),
            Self::List(_, _, of) => of.ty().list(),
            Self::Set(_, of) => of.ty().set(),
            Self::Map(keys, of) => keys.ty().to(of.ty()),
            Self::Grid(of) => Type::Cell.to(of.ty()),
        }
    }

    pub fn written(&self) -> String {
        match self {
            Self::Whole(Type::Colour) => "Colour".into(),
            Self::Whole(ty) => format!("{ty:?}").to_lowercase(),
            Self::Range(low, high) => format!("{low}..{high}"),
            Self::Listed(_, members) => format!("{{{}}}", members.join(", ")),
            Self::Pair(a, b) => format!("({}, {})", a.written(), b.written()),
            Self::List(least, most, of) => format!("list[{least}..{most}] of ({})", of.written()),
            Self::Set(Some((least, most)), of) => {
                format!("set[{least}..{most}] of ({})", of.written())
            }
            Self::Set(None, of) => format!("set of ({})", of.written()),
            Self::Map(keys, of) => format!("{} -> ({})", keys.written(), of.written()),
            Self::Grid(of) => format!("grid of ({})", of.written()),
        }
    }

    /// Whether a variable of this type needs no domain, and all these values have one shape.
    pub fn may_go_unsaid(&self) -> bool {
        match self {
            Self::Pair(a, b) => a.may_go_unsaid() && b.may_go_unsaid(),
            Self::List(least, most, of) => least == most && of.may_go_unsaid(),
            Self::Map(_, of) | Self::Grid(of) => of.may_go_unsaid(),
            Self::Set(_, of) => matches!(of.ty(), Type::Bool | Type::Colour | Type::Cell),
            _ => true,
        }
    }
}

impl Generator {
    pub fn domain(&mut self, depth: usize) -> Domain {
        if depth == 0 {
            return self.scalar_domain();
        }
        let inner = if self.one_in(4) { depth - 1 } else { 0 };
        match self.rng.u8(..12) {
            0 => Domain::Pair(self.domain(inner).into(), self.domain(inner).into()),
            1 | 2 => {
                let length = pick(
                    &mut self.rng,
                    &[1, 2, 3, 3, 4, 4, 5, if inner == 0 { 18 } else { 2 }],
                );
                Domain::List(length, length, self.domain(inner).into())
            }
            3 | 4 => Domain::List(
                self.rng.usize(..2),
                self.rng.usize(2..6),
                self.domain(inner).into(),
            ),
            5..=7 => self.set_domain(),
            8 => {
                let key = self.scalar_type();
                let key = if self.one_in(6) {
                    key.with(Type::Bool)
                } else {
                    key
                };
                Domain::Map(self.listed(key).into(), self.domain(inner).into())
            }
            9 if self.board.as_ref().is_some_and(|it| it.cells.len() < 150) => {
                Domain::Grid(self.scalar_domain().into())
            }
            _ => self.scalar_domain(),
        }
    }

    fn scalar_domain(&mut self) -> Domain {
        let ty = self.scalar_type();
        match self.rng.u8(..12) {
            0..=2 => self.listed(ty),
            3 if ty == Type::Int => {
                let wide = [
                    (0, 255),
                    (-100, 1000),
                    (-5, 5_000_000_000),
                    (i64::MAX - 3, i64::MAX),
                    (-i64::MAX, 3),
                ];
                let (low, high) = pick(&mut self.rng, &wide);
                Domain::Range(low, high)
            }
            4.. if ty == Type::Int && !self.one_in(8) => self.short_range(),
            _ => Domain::Whole(ty),
        }
    }

    fn short_range(&mut self) -> Domain {
        let low = pick(&mut self.rng, &[0, 0, 0, 1, -1, -3, -7, 5]);
        Domain::Range(low, low + self.rng.i64(0..9))
    }

    fn listed(&mut self, ty: Type) -> Domain {
        let members: BTreeSet<_> = (0..self.rng.usize(2..7))
            .map(|_| self.constant(&ty))
            .collect();
        Domain::Listed(ty, members.into_iter().collect())
    }

    fn set_domain(&mut self) -> Domain {
        let (of, is_huge) = match self.rng.u8(..10) {
            0 => (
                Domain::Range(-3, pick(&mut self.rng, &[60, 61, 70, 200])),
                false,
            ),
            1 => (Domain::Range(-2, 1_000_000_000), true),
            2 => (
                Domain::Pair(self.member_domain().into(), self.short_range().into()),
                false,
            ),
            3 if self.one_in(2) => (Domain::List(0, 2, Domain::Range(0, 1).into()), false),
            3 => (Domain::Set(None, Domain::Whole(Type::Colour).into()), false),
            _ => (self.member_domain(), false),
        };
        let sizes = (is_huge || self.one_in(2)).then(|| {
            let most = self.rng.usize(1..5);
            let least = self.members(&of, most).len();
            pick(
                &mut self.rng,
                &[(0, most), (1, most), (least.min(2), least.min(2))],
            )
        });
        Domain::Set(sizes, of.into())
    }

    fn member_domain(&mut self) -> Domain {
        match self.scalar_type() {
            Type::Int => self.short_range(),
            ty @ (Type::Char | Type::Offset) => self.listed(ty),
            ty => Domain::Whole(ty),
        }
    }

    /// As many different values as wanted, if the domain seems to have them.
    fn members(&mut self, domain: &Domain, wanted: usize) -> Vec<String> {
        let mut members = BTreeSet::new();
        for _ in 0..50 {
            if members.len() < wanted {
                members.insert(self.sample(domain));
            }
        }
        members.into_iter().collect()
    }

    pub fn samples(&mut self, domain: &Domain, count: usize) -> String {
        self.several(count, ", ", |this| this.sample(domain))
    }

    /// A constant within a domain. Equal values are written alike, grids aside.
    pub fn sample(&mut self, domain: &Domain) -> String {
        match domain {
            Domain::Whole(ty) => self.constant(ty),
            &Domain::Range(low, high) => {
                let near_zero = self.rng.i64(-3..8).clamp(low, high);
                let anywhere = self.rng.i64(low..=high);
                number(pick(
                    &mut self.rng,
                    &[low, high, near_zero, near_zero, anywhere, anywhere],
                ))
            }
            Domain::Listed(_, members) => pick(&mut self.rng, members),
            Domain::Pair(a, b) => format!("({}, {})", self.sample(a), self.sample(b)),
            Domain::List(least, most, of) => match self.rng.usize(*least..=*most) {
                0 => format!("take([{}], 0)", self.plain_constant(&of.ty())),
                length => format!("[{}]", self.samples(of, length)),
            },
            Domain::Set(sizes, of) => {
                let (least, most) = sizes.unwrap_or((0, 4));
                match self.rng.usize(least..=most) {
                    0 => format!("set(take([{}], 0))", self.plain_constant(&of.ty())),
                    size => format!("{{{}}}", self.members(of, size).join(", ")),
                }
            }
            Domain::Map(keys, of) => {
                let Domain::Listed(_, keys) = &**keys else {
                    unreachable!("keys are listed")
                };
                let entries: Vec<_> =
                    (keys.iter().map(|key| format!("{key}: {}", self.sample(of)))).collect();
                format!("{{{}}}", entries.join(", "))
            }
            Domain::Grid(of) => {
                let (values, c) = (self.samples(of, 5), self.fresh("c"));
                format!("{{{c}: [{values}][({c}.row * 2 + {c}.col) % 5] for {c} in board}}")
            }
        }
    }

    /// Always the same one, to give an empty collection its type.
    fn plain_constant(&mut self, ty: &Type) -> String {
        let rng = std::mem::replace(&mut self.rng, fastrand::Rng::with_seed(0));
        let constant = self.constant(ty);
        self.rng = rng;
        constant
    }

    pub fn constant(&mut self, ty: &Type) -> String {
        let whole = |ty: &Type| Box::new(Domain::Whole(ty.clone()));
        let choices: &[&str] = match ty {
            Type::Int if self.one_in(15) => &[
                "10",
                "63",
                "64",
                "100",
                "255",
                "256",
                "(0 - 128)",
                "65536",
                "2147483648",
                "(0 - 4294967297)",
            ],
            Type::Int => return number(self.rng.i64(-2..7)),
            Type::Bool => &["false", "true"],
            Type::Char => &["'a'", "'b'", "'c'", "'a'", "'B'", "'1'", "'.'", "'狼'"],
            Type::Colour => &["red", "green", "blue"],
            Type::Offset => &[
                "up",
                "down",
                "left",
                "right",
                "stay",
                "offset(1, 1)",
                "offset(-1, 2)",
                "offset(0, -7)",
            ],
            Type::Cell => {
                let board = self.board.as_ref().expect("cells come with a board");
                return board.some_cell(&mut self.rng);
            }
            Type::Pair(a, b) => return self.sample(&Domain::Pair(whole(a), whole(b))),
            Type::List(of) => {
                let least = usize::from(!self.one_in(3));
                return self.sample(&Domain::List(least, 4, whole(of)));
            }
            Type::Set(of) => return self.sample(&Domain::Set(None, whole(of))),
            Type::Map(key, of) if **key == Type::Cell && !self.one_in(4) => {
                return self.sample(&Domain::Grid(whole(of)));
            }
            Type::Map(key, of) => {
                let keys = self.listed((**key).clone());
                return self.sample(&Domain::Map(keys.into(), whole(of)));
            }
            Type::Variable(_) => unreachable!("it was substituted"),
        };
        pick(&mut self.rng, choices).into()
    }

    /// An expression that varies, and is more often than not within a domain.
    pub fn fitted(&mut self, domain: &Domain, depth: usize) -> String {
        match domain {
            _ if self.one_in(4) => self.expr(&domain.ty(), depth),
            &Domain::Range(low, high) if high.abs_diff(low) < 2000 => {
                let value = self.expr(&Type::Int, depth);
                format!("({value} % {} + {})", high - low + 1, number(low))
            }
            Domain::Pair(a, b) => format!("({}, {})", self.fitted(a, depth), self.fitted(b, depth)),
            Domain::List(least, most @ ..6, of) => {
                let length = self.rng.usize(*least.max(&1)..=*most);
                let items = self.several(length, ", ", |this| this.fitted(of, depth.min(1)));
                format!("[{items}]")
            }
            Domain::Set(sizes, of) if self.one_in(2) => {
                let size = sizes.map_or(2, |(_, most)| most);
                format!(
                    "{{{}}}",
                    self.several(size, ", ", |this| this.fitted(of, depth.min(1)))
                )
            }
            Domain::Whole(_) | Domain::Set(..) => self.expr(&domain.ty(), depth),
            _ => format!(
                "[{}][{} % 3]",
                self.samples(domain, 3),
                self.expr(&Type::Int, depth)
            ),
        }
    }
}

fn number(value: i64) -> String {
    match value {
        // The checker refuses an index that is written with a minus sign.
        ..0 => format!("(0 - {})", value.unsigned_abs()),
        _ => value.to_string(),
    }
}
