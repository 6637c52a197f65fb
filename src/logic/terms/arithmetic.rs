//! Comparisons, quotients and products of sums.
//!
//! A wide sum is compared as on paper, a column at a time. For `1000 s + 91 e - 90 n + d == 0`, `divide` picks the base
//! 10 and splits each factor: the sum is `10 (100 s + 9 e - 9 n) + (e + d)`. The column `e + d` is narrow, so it becomes
//! an atom. Its remainder must be 0, and its quotient is carried into the rest, which is ten times narrower.

use std::collections::BTreeMap;

use super::{Atom, FALSE, Linear, Prop, Steps, TRUE, Terms};

/// The greatest divisor whose remainders can be added as a narrow sum.
const MOST_BASE: i128 = 256;
/// The base of long multiplication.
const DIGIT: i128 = 16;
/// The most pairs of values that a product is tabulated for.
const MOST_PAIRS: usize = 4096;

/// That the number with these steps is at least `value`.
fn reaches(steps: &Steps, value: i128) -> Prop {
    steps.get(steps.partition_point(|step| step.0 < value)).map_or(FALSE, |step| step.1)
}

/// The remainder that is nearest to 0. A tie keeps the sign, so that the quotient shrinks.
fn balanced(factor: i128, base: i128) -> i128 {
    let rest = factor % base;
    if 2 * rest.abs() > base { rest - base * rest.signum() } else { rest }
}

impl Terms {
    pub fn at_most(&mut self, a: &Linear, b: &Linear) -> Prop {
        let gap = a.minus(b);
        let (least, most) = self.range(&gap);
        self.work += gap.terms.len() as u64;
        if most <= 0 || least > 0 {
            return (most <= 0).into();
        }
        if let Some(count) = self.simple_count(&gap) {
            return count;
        }
        if let [(atom, factor)] = gap.terms[..] {
            let is_low = |value: &i128| (value * factor + gap.constant <= 0) == (factor > 0);
            let is_high = self.at_least_place(atom, self.values(atom).partition_point(is_low));
            return if factor > 0 { !is_high } else { is_high };
        }
        let halves = gap.halves();
        if !halves.iter().all(|half| self.is_narrow(half)) {
            let (quotient, _) = self.divide(&gap.shifted(-1), self.best_base(&gap));
            return self.at_most(&quotient, &(-1).into());
        }
        let [first, second] = halves.map(|half| self.steps(&half));
        let holds = first.iter().map(|&(value, at_least)| [!at_least, !reaches(&second, 1 - value)]);
        let fails = first.iter().map(|&(value, _)| [reaches(&first, value + 1), reaches(&second, 1 - value)]);
        self.by_pairs(holds.collect(), fails.collect())
    }

    pub fn less(&mut self, a: &Linear, b: &Linear) -> Prop {
        !self.at_most(b, a)
    }

    pub fn within(&mut self, number: &Linear, least: i128, most: i128) -> Prop {
        let above = self.at_most(&least.into(), number);
        let below = self.at_most(number, &most.into());
        self.and(above, below)
    }

    /// That `gap` is at most 0, if that says that none, at most one or not all of some propositions hold.
    fn simple_count(&mut self, gap: &Linear) -> Option<Prop> {
        let unit = gap.terms[0].1.abs() * self.greatest(gap.terms[0].0);
        let is_truth =
            |&(atom, factor): &(_, i128)| self.values(atom).len() == 2 && factor.abs() * self.greatest(atom) == unit;
        if !gap.terms.iter().all(is_truth) {
            return None;
        }
        let allowed = (-self.range(gap).0 / unit) as usize;
        let raises = |&(atom, factor): &(_, i128)| {
            let is_high = self.at_least_place(atom, 1);
            if factor > 0 { is_high } else { !is_high }
        };
        let props: Vec<Prop> = gap.terms.iter().map(raises).collect();
        match allowed {
            0 => Some(!self.any(props)),
            _ if allowed + 1 == props.len() => Some(!self.all(props)),
            1 => Some(self.at_most_one(props)),
            _ => None,
        }
    }

    pub fn equal(&mut self, a: &Linear, b: &Linear) -> Prop {
        let gap = a.minus(b);
        let (least, most) = self.range(&gap);
        if least > 0 || most < 0 || gap.constant % gap.stride() != 0 {
            return FALSE;
        }
        if let Some(is_same) = self.equal_digits(a, b) {
            return is_same;
        }
        let halves = gap.halves();
        match gap.terms[..] {
            [] => TRUE,
            [(atom, factor)] => {
                let place = self.values(atom).binary_search(&(-gap.constant / factor));
                self.among(atom, place.map(|place| place as u32).into_iter().collect())
            }
            [_, _] => {
                let mut cases = BTreeMap::new();
                for (side, half) in [halves[0].clone(), halves[1].times(-1)].iter().enumerate() {
                    for (value, prop) in self.cases(half) {
                        cases.entry(value).or_insert([FALSE; 2])[side] = prop;
                    }
                }
                self.same(&cases.into_values().collect::<Vec<_>>())
            }
            _ if halves.iter().all(|half| self.is_narrow(half)) => self.within(&gap, 0, 0),
            _ => {
                let (quotient, remainder) = self.divide(&gap, self.best_base(&gap));
                let columns = [remainder, quotient].map(|column| self.equal(&column, &0.into()));
                self.all(columns)
            }
        }
    }

    /// The terms of a number, least first, if they are several and each outweighs all those before it, as digits do.
    fn digits_of(&self, number: &Linear) -> Option<Vec<(Atom, i128)>> {
        let mut digits = number.terms.clone();
        digits.sort_by_key(|digit| digit.1);
        let mut below = 0;
        for &(atom, weight) in &digits {
            below = (weight > below).then(|| below + weight * self.greatest(atom))?;
        }
        (digits.len() > 1).then_some(digits)
    }

    /// A number in digits is compared digit by digit, with a constant or with another of the same weights.
    fn equal_digits(&mut self, a: &Linear, b: &Linear) -> Option<Prop> {
        let digits = self.digits_of(a)?;
        let mut rest = b.constant - a.constant;
        let mut others: Vec<Linear> = Vec::new();
        if b.terms.is_empty() {
            for &(_, weight) in digits.iter().rev() {
                others.push(rest.div_euclid(weight).into());
                rest = rest.rem_euclid(weight);
            }
            others.reverse();
        } else {
            let own = self
                .digits_of(b)
                .filter(|own| own.iter().map(|digit| digit.1).eq(digits.iter().map(|digit| digit.1)))?;
            others.extend(own.iter().map(|digit| Linear::from(digit.0)));
        }
        if rest != 0 {
            return None;
        }
        let tests: Vec<Prop> =
            digits.iter().zip(&others).map(|(digit, other)| self.equal(&digit.0.into(), other)).collect();
        Some(self.all(tests))
    }

    /// The base that leaves the least in the column, for how much it narrows the rest.
    fn best_base(&self, number: &Linear) -> i128 {
        let price = |base: &i128| {
            let column = number.terms.iter().map(|&(atom, factor)| balanced(factor, *base).abs() * self.greatest(atom));
            (column.sum::<i128>() + base) * 1000 / i128::from(base.pow(8).ilog2())
        };
        (2..=16).min_by_key(price).unwrap_or(2)
    }

    /// The quotient, rounded down, and the remainder. `divisor` is positive.
    pub fn divide(&mut self, number: &Linear, divisor: i128) -> (Linear, Linear) {
        if self.is_narrow(number) {
            let steps = self.steps(number).into_iter().map(|(value, at_least)| (value.div_euclid(divisor), at_least));
            let cases = self.cases(number).into_iter().map(|(value, prop)| (value.rem_euclid(divisor), prop));
            return (self.of_steps(steps.collect()), self.of_cases(cases));
        }
        if divisor > MOST_BASE {
            return self.divide_by_large(number, divisor);
        }
        let part = |of: &dyn Fn(i128) -> i128| {
            let terms = number.terms.iter().map(|&(atom, factor)| (atom, of(factor)));
            Linear { terms: terms.filter(|term| term.1 != 0).collect(), constant: of(number.constant) }
        };
        let rest = part(&|factor| (factor - balanced(factor, divisor)) / divisor);
        let (carry, remainder) = self.divide_column(&part(&|factor| balanced(factor, divisor)), divisor);
        (rest.plus(&carry), remainder)
    }

    fn divide_column(&mut self, column: &Linear, divisor: i128) -> (Linear, Linear) {
        if self.is_narrow(column) {
            return self.divide(column, divisor);
        }
        let [first, second] = column.halves().map(|half| self.divide_column(&half, divisor));
        let (carry, remainder) = self.divide(&first.1.plus(&second.1), divisor);
        (Linear::sum([&first.0, &second.0, &carry]), remainder)
    }

    fn divide_by_large(&mut self, number: &Linear, divisor: i128) -> (Linear, Linear) {
        if let Some(base) = (2..=MOST_BASE).filter(|base| divisor % base == 0).min_by_key(|base| base.abs_diff(10)) {
            let (quotient, low) = self.divide(number, base);
            let (quotient, high) = self.divide(&quotient, divisor / base);
            return (quotient, high.times(base).plus(&low));
        }
        let (least, most) = self.range(number);
        let lowest = least.div_euclid(divisor);
        let quotient = self.unknown(most.div_euclid(divisor) - lowest).shifted(lowest);
        let remainder = self.unknown(divisor - 1);
        let fact = self.equal(number, &quotient.times(divisor).plus(&remainder));
        self.facts.push(fact);
        (quotient, remainder)
    }

    pub fn product(&mut self, a: &Linear, b: &Linear) -> Linear {
        match (a.as_constant(), b.as_constant()) {
            (Some(factor), _) => return b.times(factor),
            (_, Some(factor)) => return a.times(factor),
            _ => {}
        }
        let size = |number: &Linear| match (&number.terms[..], self.range(number)) {
            ([(atom, _)], _) => self.values(*atom).len(),
            (_, (least, most)) if self.is_narrow(number) => ((most - least) / number.stride()) as usize + 1,
            _ => usize::MAX,
        };
        if size(a).saturating_mul(size(b)) <= MOST_PAIRS {
            return self.tabulated_product(a, b);
        }
        let [(a_least, xs), (b_least, ys)] = [a, b].map(|number| self.in_digits(number));
        let mut parts = vec![a.times(b_least), b.shifted(-b_least).times(a_least)];
        for (i, x) in (0..).zip(&xs) {
            parts.extend((0..).zip(&ys).map(|(j, y)| self.tabulated_product(x, y).times(DIGIT.pow(i + j))));
        }
        Linear::sum(&parts)
    }

    /// A number's least value, and the digits of how much more it is.
    fn in_digits(&mut self, number: &Linear) -> (i128, Vec<Linear>) {
        let (least, most) = self.range(number);
        let mut rest = number.shifted(-least);
        let mut digits = Vec::new();
        for _ in 0..=(most - least).checked_ilog(DIGIT).unwrap_or(0) {
            let (higher, digit) = self.divide(&rest, DIGIT);
            digits.push(digit);
            rest = higher;
        }
        (least, digits)
    }

    fn tabulated_product(&mut self, a: &Linear, b: &Linear) -> Linear {
        let others = self.cases(b);
        let mut cases = Vec::new();
        for (x, is_x) in self.cases(a) {
            cases.extend(others.iter().map(|&(y, is_y)| (x * y, self.and(is_x, is_y))));
        }
        self.of_cases(cases)
    }

    pub fn maximum(&mut self, a: &Linear, b: &Linear) -> Linear {
        if !self.is_narrow(a) || !self.is_narrow(b) {
            let is_second = self.less(a, b);
            return self.pick(&[(!is_second, a.clone()), (is_second, b.clone())]);
        }
        let [first, second] = [a, b].map(|number| self.steps(number));
        let mut values: Vec<i128> = first.iter().chain(&second).map(|step| step.0).collect();
        values.sort_unstable();
        let steps = values.into_iter().map(|value| (value, self.or(reaches(&first, value), reaches(&second, value))));
        let steps = steps.collect();
        self.of_steps(steps)
    }

    /// The number of the one branch that holds.
    pub fn pick(&mut self, branches: &[(Prop, Linear)]) -> Linear {
        let mut common = branches[0].1.clone();
        for (_, number) in branches {
            if number.terms != common.terms {
                common.terms.retain(|term| number.terms.binary_search(term).is_ok());
            }
        }
        let rests: Vec<(Prop, Linear)> =
            branches.iter().map(|(holds, number)| (*holds, number.minus(&common))).collect();
        if rests.iter().all(|(_, rest)| self.is_narrow(rest)) {
            let mut cases = Vec::new();
            for (holds, rest) in &rests {
                cases.extend(self.cases(rest).into_iter().map(|(value, prop)| (value, self.and(*holds, prop))));
            }
            return common.plus(&self.of_cases(cases));
        }
        // Each branch gives its digits, so that the result is no wider than the widest.
        let least = rests.iter().map(|(_, rest)| self.range(rest).0).min().unwrap_or(0);
        let mut highs = Vec::new();
        let mut lows = Vec::new();
        for (holds, rest) in &rests {
            let (high, low) = self.divide(&rest.shifted(-least), 16);
            highs.push((*holds, high));
            lows.push((*holds, low));
        }
        Linear::sum([&common, &self.pick(&highs).times(16), &self.pick(&lows)]).shifted(least)
    }
}
