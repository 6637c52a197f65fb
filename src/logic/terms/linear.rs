//! Numbers as sums of atoms, and the ways to turn a sum into one atom.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::{Atom, FALSE, Prop, Source, Steps, TRUE, Terms};

/// A sum is made one atom only if its values lie within so many steps. The clauses go with the square of that.
const NARROW: i128 = 512;

/// A constant and some multiples of atoms, in the order of the atoms.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Linear {
    pub terms: Vec<(Atom, i128)>,
    pub constant: i128,
}

impl From<i128> for Linear {
    fn from(constant: i128) -> Linear {
        Linear { terms: Vec::new(), constant }
    }
}

impl From<Atom> for Linear {
    fn from(atom: Atom) -> Linear {
        Linear { terms: vec![(atom, 1)], constant: 0 }
    }
}

impl Linear {
    pub fn sum<'l>(parts: impl IntoIterator<Item = &'l Linear>) -> Linear {
        let mut sum = Linear::default();
        for part in parts {
            sum.terms.extend(&part.terms);
            sum.constant += part.constant;
        }
        sum.terms.sort_by_key(|(atom, _)| *atom);
        sum.terms.dedup_by(|(atom, factor), (kept, total)| {
            *total += if atom == kept { *factor } else { 0 };
            atom == kept
        });
        sum.terms.retain(|(_, factor)| *factor != 0);
        sum
    }

    pub fn plus(&self, other: &Linear) -> Linear {
        Linear::sum([self, other])
    }

    pub fn minus(&self, other: &Linear) -> Linear {
        self.plus(&other.times(-1))
    }

    pub fn times(&self, by: i128) -> Linear {
        let terms = self.terms.iter().filter(|_| by != 0).map(|&(atom, factor)| (atom, factor * by));
        Linear { terms: terms.collect(), constant: self.constant * by }
    }

    pub fn shifted(&self, by: i128) -> Linear {
        Linear { terms: self.terms.clone(), constant: self.constant + by }
    }

    pub fn as_constant(&self) -> Option<i128> {
        self.terms.is_empty().then_some(self.constant)
    }

    /// What all its factors are multiples of.
    pub(super) fn stride(&self) -> i128 {
        let gcd = |mut a: i128, mut b: i128| {
            while b != 0 {
                (a, b) = (b, a % b);
            }
            a
        };
        self.terms.iter().fold(0, |stride, (_, factor)| gcd(stride, factor.abs())).max(1)
    }

    /// The first half has the constant.
    pub(super) fn halves(&self) -> [Linear; 2] {
        let (first, second) = self.terms.split_at(self.terms.len() / 2);
        [Linear { terms: first.to_vec(), constant: self.constant }, Linear { terms: second.to_vec(), constant: 0 }]
    }
}

impl Terms {
    pub(super) fn greatest(&self, atom: Atom) -> i128 {
        self.values(atom).last().copied().unwrap_or(0)
    }

    /// No value is less than the first or more than the second.
    pub fn range(&self, number: &Linear) -> (i128, i128) {
        let spans = || number.terms.iter().map(|&(atom, factor)| factor * self.greatest(atom));
        let least = number.constant + spans().filter(|span| *span < 0).sum::<i128>();
        (least, number.constant + spans().filter(|span| *span > 0).sum::<i128>())
    }

    /// Whether it is one atom, or can be made one.
    pub fn is_narrow(&self, number: &Linear) -> bool {
        let (least, most) = self.range(number);
        number.terms.len() <= 1 || (most - least) / number.stride() <= NARROW
    }

    /// A narrow number with at most one atom. Halves are added in turn, so a count is a totalizer.
    pub(super) fn single(&mut self, number: &Linear) -> Linear {
        if number.terms.len() <= 1 {
            return number.clone();
        }
        let unit = number.stride() * number.terms[0].1.signum();
        let bare =
            Linear { terms: number.terms.iter().map(|&(atom, factor)| (atom, factor / unit)).collect(), constant: 0 };
        if !self.sums.contains_key(&bare) {
            let mut halves = bare.halves().map(|half| self.steps(&half));
            let least = halves[0][0].0 + halves[1][0].0;
            halves[0].iter_mut().for_each(|(value, _)| *value -= least);
            self.work += (halves[0].len() * halves[1].len()) as u64;
            let mut is_value = [false; NARROW as usize + 1];
            for (a, _) in &halves[0] {
                halves[1].iter().for_each(|(b, _)| is_value[(a + b) as usize] = true);
            }
            let values = (0..=NARROW).filter(|&value| is_value[value as usize]).collect();
            let atom = self.derive(values, Source::Sum(halves.into()));
            self.sums.insert(bare.clone(), Linear::from(atom).shifted(least));
        }
        self.sums[&bare].times(unit).shifted(number.constant)
    }

    /// Of a narrow number.
    pub(super) fn steps(&mut self, number: &Linear) -> Steps {
        let number = self.single(number);
        let Some(&(atom, factor)) = number.terms.first() else { return vec![(number.constant, TRUE)] };
        let values = self.values(atom).clone();
        let step = |place: usize| {
            let at_least =
                if factor > 0 { self.at_least_place(atom, place) } else { !self.at_least_place(atom, place + 1) };
            (values[place] * factor + number.constant, at_least)
        };
        let mut steps: Steps = (0..values.len()).map(step).collect();
        if factor < 0 {
            steps.reverse();
        }
        steps
    }

    /// Each value of a narrow number, least first, with the proposition that it has it.
    pub fn cases(&mut self, number: &Linear) -> Vec<(i128, Prop)> {
        let number = self.single(number);
        let Some(&(atom, factor)) = number.terms.first() else { return vec![(number.constant, TRUE)] };
        let props = self.cases_of(atom);
        let values = self.values(atom).iter().map(|value| value * factor + number.constant);
        let mut cases: Vec<_> = values.zip(props.iter().copied()).collect();
        if factor < 0 {
            cases.reverse();
        }
        self.work += cases.len() as u64;
        cases
    }

    /// The number with these cases, of which just one holds. Values may repeat.
    pub fn of_cases(&mut self, cases: impl IntoIterator<Item = (i128, Prop)>) -> Linear {
        let mut by_value = BTreeMap::<i128, Vec<Prop>>::new();
        for (value, prop) in cases.into_iter().filter(|(_, prop)| *prop != FALSE) {
            by_value.entry(value).or_default().push(prop);
        }
        let cases: Vec<(i128, Prop)> = by_value.into_iter().map(|(value, props)| (value, self.any(props))).collect();
        match cases[..] {
            _ if let Some(&(value, _)) = cases.iter().find(|(_, prop)| *prop == TRUE) => value.into(),
            [] | [_] => cases.first().map_or(0, |case| case.0).into(),
            [(low, _), (high, is_high)] => self.indicator(is_high).times(high - low).shifted(low),
            _ => self.atom_of(&cases, Source::Cases),
        }
    }

    /// The number with these steps. Of equal values the first counts.
    pub(super) fn of_steps(&mut self, mut steps: Steps) -> Linear {
        steps.dedup_by_key(|(value, _)| *value);
        steps.retain(|(_, at_least)| *at_least != FALSE);
        match steps[steps.iter().rposition(|(_, at_least)| *at_least == TRUE).unwrap_or(0)..] {
            [(only, _)] => only.into(),
            [(low, _), (high, is_high)] => self.indicator(is_high).times(high - low).shifted(low),
            ref steps => self.atom_of(steps, Source::Steps),
        }
    }

    fn atom_of(&mut self, rows: &[(i128, Prop)], source: fn(Rc<[Prop]>) -> Source) -> Linear {
        let least = rows[0].0;
        let values = rows.iter().map(|(value, _)| value - least).collect();
        Linear::from(self.derive(values, source(rows.iter().map(|(_, prop)| *prop).collect()))).shifted(least)
    }

    /// 1 if it holds, else 0.
    pub fn indicator(&mut self, prop: Prop) -> Linear {
        match prop.constant() {
            Some(truth) => i128::from(truth).into(),
            None if prop.is_negated() => self.indicator(!prop).times(-1).shifted(1),
            None => self.derive([0, 1].into(), Source::Steps([TRUE, prop].into())).into(),
        }
    }

    /// A new unknown from 0 to `most`, and the inputs that it is made of. A large one has digits.
    pub fn unknown(&mut self, most: i128) -> Linear {
        const BASE: i128 = 16;
        if most < 2 * NARROW {
            return if most == 0 { 0.into() } else { self.input((0..=most).collect()).into() };
        }
        let mut digits = Vec::new();
        let mut weight = 1;
        while weight <= most {
            digits.push((self.input((0..BASE.min(most / weight + 1)).collect()), weight));
            weight *= BASE;
        }
        let number = Linear { terms: digits, constant: 0 };
        let is_within = self.at_most(&number, &most.into());
        self.facts.push(is_within);
        number
    }
}
