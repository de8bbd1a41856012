//! Building properties.

use std::ops::{Bound, RangeBounds};
use std::panic::Location;

use crate::kernel::context::misuse;

/// What must happen from one clock edge on: the result of an `#[assert]` or `#[cover]` method.
///
/// The method runs at every edge, on the values that flops see there, and each edge begins a new attempt. Conditions are
/// plain `bool`s, and each is looked at on the edge to which the operators around it lead.
///
/// ```
/// use deltacycle::prelude::*;
///
/// #[module]
/// struct Port {
///     clk: Input<bool>,
///     rst_n: Input<bool>,
///     req: Input<bool>,
///     ack: Input<bool>,
///     address: Input<u16>,
/// }
///
/// #[module]
/// impl Port {
///     #[assert(posedge(clk), reset_low(rst_n))]
///     fn is_answered(&self) -> Property {
///         rose(self.req.get()).implies(within(1..=3, self.ack.get()))
///     }
///
///     #[assert(posedge(clk), reset_low(rst_n))]
///     fn holds_its_address(&self) -> Property {
///         (self.req.get() && !self.ack.get()).implies(next(stable(self.address.get())))
///     }
/// }
/// ```
///
/// | SystemVerilog | Here |
/// |---|---|
/// | `a \|-> p` | [`a.implies(p)`](Temporal::implies) |
/// | `a \|=> p` | `a.implies(next(p))` |
/// | `##[1:3] b`, `s_eventually b` | [`within(1..=3, b)`](within), `within(0.., b)` |
/// | `a ##1 b` | `a.and(next(b))` |
/// | `a[*3]`, `always [1:3] p` | [`throughout(0..3, a)`](throughout), `throughout(1..=3, p)` |
/// | `p until b` | [`p.until(b)`](Temporal::until) |
/// | `$past`, `$stable`, `$rose`, `$fell` | [`past`](crate::past), [`stable`](crate::stable), [`rose`](crate::rose), [`fell`](crate::fell) |
#[derive(Clone, Debug)]
#[must_use = "a property is checked only if an `#[assert]` or `#[cover]` method returns it"]
#[doc(alias = "SVA", alias = "assert", alias = "cover", alias = "sequence")]
pub struct Property {
    /// Operands come before their operator, the last one directly before it.
    pub(super) nodes: Vec<Node>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Node {
    pub operator: Operator,
    /// This edge's value of the condition, if the operator has one.
    pub holds: bool,
    /// Whether a test may not end while this is awaited.
    pub is_owed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    Condition,
    Implies,
    Until,
    /// With how far back the first operand is.
    Both(Junction, usize),
    /// The operand at all, or any, of the edges from the first count to the second.
    Window(Junction, u64, Option<u64>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Junction {
    All,
    Any,
}

impl Property {
    fn under(mut self, operator: Operator, holds: bool, is_owed: bool) -> Self {
        self.nodes.push(Node { operator, holds, is_owed });
        self
    }

    fn is_owed(&self) -> bool {
        self.nodes.last().is_some_and(|node| node.is_owed)
    }

    fn join(mut self, junction: Junction, other: Self) -> Self {
        let is_owed = match junction {
            Junction::All => self.is_owed() || other.is_owed(),
            Junction::Any => self.is_owed() && other.is_owed(),
        };
        self.nodes.extend(&other.nodes);
        self.under(Operator::Both(junction, other.nodes.len() + 1), false, is_owed)
    }

    #[track_caller]
    fn over(self, junction: Junction, edges: &impl RangeBounds<u64>) -> Self {
        let first = match edges.start_bound() {
            Bound::Included(&first) => first,
            Bound::Excluded(&before) => before.saturating_add(1),
            Bound::Unbounded => 0,
        };
        let (last, is_empty) = match edges.end_bound() {
            Bound::Included(&last) => (Some(last), last < first),
            Bound::Excluded(&end) => (Some(end.saturating_sub(1)), end <= first),
            Bound::Unbounded => (None, false),
        };
        if is_empty {
            misuse("a property's range of edges is empty", "write `N..=N` for exactly N edges on", Location::caller());
        }
        let is_owed = junction == Junction::Any || self.is_owed();
        self.under(Operator::Window(junction, first, last), false, is_owed)
    }
}

impl From<bool> for Property {
    fn from(holds: bool) -> Self {
        Self { nodes: Vec::with_capacity(4) }.under(Operator::Condition, holds, false)
    }
}

/// `property` holds from the next edge: SystemVerilog's `##1`.
#[doc(alias = "nexttime")]
pub fn next(property: impl Temporal) -> Property {
    throughout(1..=1, property)
}

/// `property` holds from at least one of these edges, where 0 is the present one: SystemVerilog's `##[a:b]`.
///
/// A test that ends while this is awaited fails, unless it is made [`weak`](Temporal::weak).
///
/// # Panics
/// If the range is empty.
#[track_caller]
#[doc(alias = "eventually", alias = "s_eventually")]
pub fn within(edges: impl RangeBounds<u64>, property: impl Temporal) -> Property {
    property.into().over(Junction::Any, &edges)
}

/// `property` holds from every one of these edges, where 0 is the present one: SystemVerilog's `always [a:b]`.
///
/// # Panics
/// If the range is empty.
#[track_caller]
#[doc(alias = "always", alias = "repeat")]
pub fn throughout(edges: impl RangeBounds<u64>, property: impl Temporal) -> Property {
    property.into().over(Junction::All, &edges)
}

/// The operators of a `bool` and of a [`Property`]. The trait is sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is neither a `bool` nor a `Property`",
    note = "read a signal with `.get()`, and compare anything that is not a `bool`"
)]
pub trait Temporal: Into<Property> + sealed::Sealed {
    /// If this condition holds, so does `property`, from the same edge: SystemVerilog's `|->`.
    fn implies(self, property: impl Temporal) -> Property
    where
        Self: sealed::Condition,
    {
        property.into().under(Operator::Implies, self.into_bool(), false)
    }

    /// Both hold, from the same edge.
    fn and(self, other: impl Temporal) -> Property {
        self.into().join(Junction::All, other.into())
    }

    /// At least one holds, from the same edge.
    fn or(self, other: impl Temporal) -> Property {
        self.into().join(Junction::Any, other.into())
    }

    /// This holds from every edge before the first at which `end` does. That edge need never come.
    fn until(self, end: bool) -> Property {
        self.into().under(Operator::Until, end, false)
    }

    /// The same property, except that a test may end while a [`within`] in it is awaited.
    fn weak(self) -> Property {
        let mut property = self.into();
        property.nodes.iter_mut().for_each(|node| node.is_owed = false);
        property
    }
}

impl Temporal for bool {}
impl Temporal for Property {}

mod sealed {
    pub trait Sealed {}
    impl Sealed for bool {}
    impl Sealed for super::Property {}

    #[diagnostic::on_unimplemented(
        message = "the left side of `implies` is a `bool`, not a property that takes time",
        note = "for `a ##1 b |-> p`, write `(past(a) && b).implies(p)` or `a.implies(next(b.implies(p)))`"
    )]
    pub trait Condition {
        fn into_bool(self) -> bool;
    }

    impl Condition for bool {
        fn into_bool(self) -> bool {
            self
        }
    }
}
