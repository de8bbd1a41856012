//! What is left of a property after some edges.

use super::property::{Junction, Node, Operator};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Goal {
    Decided(bool),
    /// This node, at the next edge, this many edges after it began.
    Awaits(usize, u64),
    /// At least two goals, none of them decided, repeated or of the same junction.
    Several(Junction, Vec<Goal>),
}

impl Goal {
    /// An attempt at the whole property, after its first edge.
    pub fn begin(nodes: &[Node]) -> Self {
        progress(nodes, nodes.len() - 1, 0)
    }

    /// What is left after one more edge.
    pub fn advance(self, nodes: &[Node]) -> Self {
        match self {
            Self::Decided(_) => self,
            Self::Awaits(index, age) => progress(nodes, index, age),
            Self::Several(junction, goals) => {
                let goals = goals.into_iter().map(|goal| goal.advance(nodes));
                goals.fold(Self::neutral(junction), |all, goal| all.join(junction, goal))
            }
        }
    }

    /// Whether ending the test now would leave a `within` unmet.
    pub fn is_owed(&self, nodes: &[Node]) -> bool {
        match self {
            Self::Decided(_) => false,
            Self::Awaits(index, _) => nodes[*index].is_owed,
            Self::Several(Junction::All, goals) => goals.iter().any(|goal| goal.is_owed(nodes)),
            Self::Several(Junction::Any, goals) => goals.iter().all(|goal| goal.is_owed(nodes)),
        }
    }

    fn neutral(junction: Junction) -> Self {
        Self::Decided(junction == Junction::All)
    }

    fn join(self, junction: Junction, other: Self) -> Self {
        let parts = |goal| match goal {
            Self::Several(inner, goals) if inner == junction => goals,
            goal => vec![goal],
        };
        match (self, other) {
            (neutral, goal) | (goal, neutral) if neutral == Self::neutral(junction) => goal,
            (decisive @ Self::Decided(_), _) | (_, decisive @ Self::Decided(_)) => decisive,
            (first, second) if first == second => first,
            (first, second) => {
                let mut goals = parts(first);
                for goal in parts(second) {
                    // Without this, an unbounded operator would grow for as long as it waited.
                    if !goals.contains(&goal) {
                        goals.push(goal);
                    }
                }
                Self::Several(junction, goals)
            }
        }
    }
}

fn progress(nodes: &[Node], index: usize, age: u64) -> Goal {
    let Node { operator, holds, .. } = nodes[index];
    let operand = |back: usize| progress(nodes, index - back, 0);
    match operator {
        Operator::Condition => Goal::Decided(holds),
        Operator::Implies if holds => operand(1),
        Operator::Until if !holds => operand(1).join(Junction::All, Goal::Awaits(index, 0)),
        Operator::Implies | Operator::Until => Goal::Decided(true),
        Operator::Both(junction, back) => operand(back).join(junction, operand(1)),
        Operator::Window(_, first, _) if age < first => Goal::Awaits(index, age + 1),
        Operator::Window(_, _, Some(last)) if age >= last => operand(1),
        // Once an unbounded window is open its age no longer matters, so attempts in it become equal.
        Operator::Window(junction, _, last) => {
            operand(1).join(junction, Goal::Awaits(index, age + u64::from(last.is_some())))
        }
    }
}
