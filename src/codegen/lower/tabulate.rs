//! Works an operation out with the evaluator for every value that its few small inputs can have.

use super::symbol::Sym;
use super::{Lowered, Lowerer, Obstacle, Refusal, unsupported};
use crate::check::tree::Op;
use crate::codegen::ir::graph::{Bin, Id, ZERO};
use crate::eval::apply;
use crate::value::{Set, Value};

/// A value with more possibilities than this is computed where there is a rule for it, and not tabulated.
pub const FEW_VALUES: u64 = 1024;

/// An item with more possibilities than this does not get a bit for each when it is put in a set.
const NARROW_ITEM: u64 = 256;

pub type Options = Vec<Option<Value>>;

/// A large table, which each turn of an unrolled loop would otherwise work out again.
#[derive(Clone)]
pub struct Tabulated {
    op: Op,
    operands: Vec<Sym>,
    guard: Id,
    result: Sym,
}

impl Lowerer<'_> {
    /// The simplest symbol for one of `options`, picked by `index` from its least value.
    pub(super) fn choice(&mut self, index: Id, options: Options) -> Lowered<Sym> {
        let first = options.iter().flatten().next().ok_or(Refusal::Dead)?;
        if options.iter().flatten().all(|option| option == first) {
            return Ok(Sym::Const(first.clone()));
        }
        if let Some((subject, values)) = self.graph.profile(index).filter(|profile| profile.0 != index) {
            let least = self.graph.range(index).0;
            return self
                .choice(subject, values.iter().map(|value| options[value.abs_diff(least) as usize].clone()).collect());
        }
        if options.len() as u64 > FEW_VALUES && matches!(first, Value::Pair(..) | Value::Tuple(_)) {
            return self.parts(&Sym::Choice(index, options.into())).map(super::symbol::tuple);
        }
        let number =
            |option: &Option<Value>| option.as_ref().map(|value| value.as_int().unwrap_or(value.is_true().into()));
        let mut node = || self.graph.lookup(index, &options.iter().map(number).collect::<Vec<_>>());
        Ok(match first {
            Value::Int(_) => Sym::Int(node()),
            Value::Bool(_) => Sym::Bool(node()),
            _ => Sym::Choice(index, options.into()),
        })
    }

    /// Adds the nodes that a symbol is a function of. False if it has no such simple form.
    fn subjects(&mut self, sym: &Sym, all: &mut Vec<Id>) -> bool {
        let subject = match sym {
            Sym::Const(_) => return true,
            Sym::Int(id) | Sym::Bool(id) => self.graph.profile(*id).map_or(*id, |profile| profile.0),
            Sym::Choice(index, _) => *index,
            Sym::Text(codes) => return self.subjects(codes, all),
            Sym::Tuple(parts) => return parts.iter().all(|part| self.subjects(part, all)),
            Sym::List(items, length) => {
                return self.subjects(&Sym::Int(*length), all) && items.iter().all(|item| self.subjects(item, all));
            }
            Sym::Coded(domain, code) if domain.bits <= 12 => {
                return self.decode_open(domain, *code).is_ok_and(|open| self.subjects(&open, all));
            }
            Sym::Bits(universe, words) if universe.len() <= 12 && words.len() == 1 => {
                return self.subjects(&Sym::Int(words[0]), all);
            }
            // Each row copies the base, so that must be small.
            Sym::Patched(set) if set.base.constant().is_some_and(|base| base.count() <= NARROW_ITEM) => {
                let mut parts = set
                    .patches
                    .iter()
                    .flat_map(|patch| [patch.item.clone(), Sym::Bool(patch.adds), Sym::Bool(patch.removes)]);
                return parts.all(|part| self.subjects(&part, all));
            }
            _ => return false,
        };
        if !all.contains(&subject) && self.graph.constant(subject).is_none() {
            all.push(subject);
        }
        true
    }

    fn joint_values(&self, subjects: &[Id]) -> u64 {
        subjects.iter().fold(1, |count, &subject| count.saturating_mul(self.graph.spread(subject)))
    }

    /// Whether an item of a set has too many possible values to list.
    pub(super) fn is_wide(&mut self, item: &Sym) -> bool {
        self.possibilities(item) > NARROW_ITEM
    }

    /// How many rows a table of its values would have.
    pub(super) fn possibilities(&mut self, sym: &Sym) -> u64 {
        let mut subjects = Vec::new();
        if self.subjects(sym, &mut subjects) { self.joint_values(&subjects) } else { u64::MAX }
    }

    /// A symbol's value where each subject has the value at this offset from its least.
    fn value_at(&mut self, sym: &Sym, offsets: &[(Id, usize)]) -> Option<Value> {
        let offset = |subject: Id| offsets.iter().find(|entry| entry.0 == subject).map_or(0, |entry| entry.1);
        let mut number = |id: Id| match self.graph.profile(id) {
            Some((subject, values)) => values[offset(subject)],
            None => self.graph.range(id).0 + offset(id) as i64,
        };
        Some(match sym {
            Sym::Const(value) => value.clone(),
            Sym::Int(id) => Value::Int(number(*id)),
            Sym::Bool(id) => Value::Bool(number(*id) != 0),
            Sym::Choice(index, options) => options[offset(*index)].clone()?,
            Sym::Text(codes) => super::text::from_code_points(&self.value_at(codes, offsets)?)?,
            Sym::Tuple(parts) => {
                Value::tuple(parts.iter().map(|part| self.value_at(part, offsets)).collect::<Option<_>>()?)
            }
            Sym::List(items, length) => Value::list(
                items[..number(*length) as usize]
                    .iter()
                    .map(|item| self.value_at(item, offsets))
                    .collect::<Option<_>>()?,
            ),
            Sym::Bits(universe, words) => {
                let word = number(words[0]) as u64;
                Value::Set(Set::sorted(
                    (0..universe.len()).filter(|rank| word >> rank & 1 == 1).map(|rank| universe.nth(rank)).collect(),
                ))
            }
            Sym::Coded(domain, code) => {
                let open = self.decode_open(domain, *code).ok()?;
                self.value_at(&open, offsets)?
            }
            Sym::Patched(set) => {
                let mut members = self.value_at(&set.base, offsets)?.as_set()?.clone();
                for patch in &set.patches {
                    let adds = self.value_at(&Sym::Bool(patch.adds), offsets)?.is_true();
                    if adds || self.value_at(&Sym::Bool(patch.removes), offsets)?.is_true() {
                        let item = Set::sorted(vec![self.value_at(&patch.item, offsets)?]);
                        members = members.merge(&item, |was_in, is_item| if is_item { adds } else { was_in });
                    }
                }
                Value::Set(members)
            }
            _ => return None,
        })
    }

    /// An index over every joint value of `inputs`, and what `apply` makes of each that the guard allows.
    /// `None` if several nodes would give more than `most` rows.
    pub(super) fn rows<T>(
        &mut self,
        inputs: &[Sym],
        most: u64,
        mut apply: impl FnMut(&[Value]) -> T,
    ) -> Lowered<Option<(Id, Vec<Option<T>>)>> {
        /// One node may have many more values: the table is then no larger than the domain that it came from.
        const MOST_FOR_ONE: u64 = 1 << 22;
        let mut subjects = Vec::new();
        if !inputs.iter().all(|input| self.subjects(input, &mut subjects)) {
            return Ok(None);
        }
        let count = self.joint_values(&subjects);
        let is_chosen = inputs.iter().any(|input| matches!(input, Sym::Choice(..)));
        if count
            > if subjects.len() > 1 {
                most
            } else if is_chosen {
                MOST_FOR_ONE
            } else {
                most.max(FEW_VALUES)
            }
        {
            return Ok(None);
        }
        let mut index = subjects.first().copied().unwrap_or(ZERO);
        for &subject in subjects.iter().skip(1) {
            let [high, low] = [index, subject].map(|id| self.graph.with(Bin::Subtract, id, self.graph.range(id).0));
            let high = self.graph.with(Bin::Multiply, high, self.graph.spread(subject) as i64);
            index = self.graph.binary(Bin::Add, high, low);
        }
        if self.graph.spread(index) != count {
            return Ok(None);
        }
        self.spend(count as usize)?;
        let possible: Vec<Vec<bool>> =
            subjects.iter().map(|&subject| self.graph.possible(self.guard, subject)).collect();
        let (mut rows, mut offsets, mut values) = (Vec::new(), Vec::new(), Vec::new());
        for mut row in 0..count as usize {
            if row % 1024 == 1023 {
                self.lowering.budget.poll()?;
            }
            offsets.clear();
            let is_possible = subjects.iter().zip(&possible).rev().all(|(&subject, possible)| {
                let offset = row % possible.len();
                row /= possible.len();
                offsets.push((subject, offset));
                possible[offset]
            });
            values.clear();
            values.extend(
                inputs.iter().map_while(|input| if is_possible { self.value_at(input, &offsets) } else { None }),
            );
            rows.push((is_possible && values.len() == inputs.len()).then(|| apply(&values)));
        }
        Ok(Some((index, rows)))
    }

    /// What `apply` gives, with a trap where it gives nothing.
    pub(super) fn tabulate(
        &mut self,
        inputs: &[Sym],
        most: u64,
        mut apply: impl FnMut(&[Value]) -> Option<Value>,
    ) -> Lowered<Option<Sym>> {
        let mut stored = 0;
        let counting = |values: &[Value]| {
            (stored <= super::MOST_WORK).then(|| apply(values)).flatten().inspect(|value| stored += value.stored() / 8)
        };
        let Some((index, rows)) = self.rows(inputs, most, counting)? else { return Ok(None) };
        self.spend(stored)?;
        let ok = self.graph.lookup(
            index,
            &rows.iter().map(|row| row.as_ref().map(|result| result.is_some().into())).collect::<Vec<_>>(),
        );
        self.check(ok)?;
        self.choice(index, rows.into_iter().map(Option::flatten).collect()).map(Some)
    }

    pub(super) fn tabulate_operation(&mut self, op: Op, operands: &[Sym], most: u64) -> Lowered<Option<Sym>> {
        let (enums, guard, traps) = (&self.lowering.model.program.enums, self.guard, self.effects.len());
        let is_large = operands.iter().any(|sym| matches!(sym, Sym::Choice(_, all) if all.len() as u64 > FEW_VALUES));
        let is_same = |known: &&Tabulated| {
            (known.op, known.guard, known.operands.len()) == (op, guard, operands.len())
                && known.operands.iter().zip(operands).all(|(a, b)| a.is(b))
        };
        if is_large && let Some(known) = self.tabulated.iter().find(is_same) {
            return Ok(Some(known.result.clone()));
        }
        let result = self.tabulate(operands, most, |values| apply(op, values, enums).ok())?;
        // One that can trap is not kept, since its trap would have to be repeated.
        if let Some(result) = result.as_ref().filter(|_| is_large && self.effects.len() == traps) {
            self.tabulated.push(Tabulated { op, operands: operands.to_vec(), guard, result: result.clone() });
        }
        Ok(result)
    }

    /// An index, and the value of `sym` for each of its values.
    pub(super) fn options(&mut self, sym: &Sym) -> Lowered<(Id, Options)> {
        let rows = self.rows(std::slice::from_ref(sym), 1 << 16, |values| values[0].clone())?;
        rows.map_or_else(|| unsupported(Obstacle::ManyValues), Ok)
    }

    /// The node for a function of a symbol's value. Where that gives `None`, any other of its results will do.
    pub(super) fn mapped(&mut self, (index, options): &(Id, Options), map: impl Fn(&Value) -> Option<i64>) -> Id {
        self.graph.lookup(*index, &options.iter().map(|option| map(option.as_ref()?)).collect::<Vec<_>>())
    }
}
