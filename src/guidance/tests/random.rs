//! Seeded puzzles that fit guidance, are small enough to list in full, and mix every way of moving a piece.
//!
//! A puzzle is one theme, and often a gadget that its moves work as well. In their texts, each `#` becomes a number
//! from 0 to 3, and each `?` a large one that depends on `variant`.

use fastrand::Rng;

use super::themes::{THEMES, Theme};

/// A few more states, and the statements that work them.
struct Gadget {
    state: &'static str,
    actions: &'static [&'static str],
    goals: &'static [&'static str],
    canonical: Option<&'static str>,
}

const GADGETS: [Gadget; 5] = [
    Gadget {
        state: "state n: 0..6 = ? % 3",
        actions: &["n = (n * 2 + #) % 7", "n += 1; require n <= 6", "n = min(n + 1, 6)", "while n > # + 1 { n -= 2 }"],
        goals: &["n == # + 3", "n > #"],
        canonical: None,
    },
    Gadget {
        state: "state fuel: 0..9 = 9 - ? % 4",
        // The last runs dry, which is an error.
        actions: &[
            "require fuel > 0; fuel -= 1",
            "fuel -= 1; require fuel >= 0",
            "fuel = max(fuel - #, 0)",
            "fuel -= 1",
        ],
        goals: &["fuel >= #", "fuel == #"],
        canonical: None,
    },
    Gadget {
        state: "state flag: bool = ? % 2 == 0",
        actions: &["flag = not flag", "flag = true", "require flag; flag = false"],
        goals: &["flag", "not flag"],
        canonical: None,
    },
    Gadget {
        state: "state bags: list of {{1}, {2}, {1, 3}} size 3 = shuffled([{1}, {2}, {1, 3}], ?)",
        actions: &[
            "bags = reversed(bags)",
            "bags = drop_first(bags) + [bags[0]]",
            "bags[0], bags[1] = bags[1], bags[0]",
        ],
        goals: &["bags == sorted(bags)", "bags[0] <= bags[1]"],
        canonical: None,
    },
    // Nothing reads it, so `canonical` may set it to a value that no move does.
    Gadget {
        state: "state mark: 0..4 = ? % 4",
        actions: &["mark = #", "mark = (mark + 1) % 4"],
        goals: &[],
        canonical: Some("mark = # + 1"),
    },
];

/// What a move may cost, and the least of that.
const PRICE_LISTS: [(&[&str], u32); 8] = [
    (&[], 1),
    (&[], 1),
    (&[], 1),
    (&["2"], 2),
    (&["1", "# + 1"], 1),
    (&["0", "#"], 0),
    (&["0", "1", "1"], 0),
    (&["7", "# * 40 + 1"], 1),
];

const SHUFFLED: &str = "fn shuffled(items, number) {
  let order, rest = list(items), number
  for i in 1..<len(order) {
    let j = rest % (i + 1)
    order[i], order[j] = order[j], order[i]
    rest = rest // (i + 1) + number % 7
  }
  return order
}";

/// Only its start depends on its param `variant`, which may be any small number from 0 on.
pub fn puzzle(seed: u64) -> String {
    let mut random = Rng::with_seed(seed);
    let theme = &THEMES[random.usize(..THEMES.len())];
    let mut writer = Writer { random, lines: Vec::new(), moves: Vec::new(), goals: Vec::new(), canonical: Vec::new() };
    writer.add_theme(theme);
    if !theme.is_large && writer.random.u8(..3) > 0 {
        writer.add_gadget(theme);
    }
    writer.finish(theme)
}

struct Writer {
    random: Rng,
    lines: Vec<String>,
    moves: Vec<String>,
    goals: Vec<String>,
    canonical: Vec<String>,
}

impl Writer {
    /// One of these texts, with its numbers filled in.
    fn pick(&mut self, texts: &[&str]) -> String {
        let text = texts[self.random.usize(..texts.len())];
        let fill = |character: char| match character {
            '#' => self.random.digit(4).to_string(),
            '?' => format!("(variant * {} + {})", self.random.u32(1..200), self.random.u32(..5040)),
            other => other.to_string(),
        };
        text.chars().map(fill).collect()
    }

    /// As `pick`, one time in so many.
    fn seldom(&mut self, times: u8, texts: &[&str]) -> Option<String> {
        if texts.is_empty() || self.random.u8(..times) > 0 { None } else { Some(self.pick(texts)) }
    }

    fn add_theme(&mut self, theme: &Theme) {
        self.lines = vec![self.pick(&[theme.setting]), self.pick(theme.states)];
        self.moves = vec![self.pick(theme.main_moves)];
        for _ in 0..2 {
            let Some(mut movement) = self.seldom(3, theme.other_moves) else { continue };
            if let Some(condition) = self.seldom(3, theme.conditions) {
                movement += &format!("; require {condition}");
            }
            self.moves.push(movement);
        }
        if let Some(condition) = self.seldom(12, theme.conditions) {
            self.moves[0] += &format!("; require {condition}");
        }
        if let Some(avoided) = self.seldom(4, theme.avoids) {
            self.lines.push(format!("avoid {avoided}"));
        }
        if let Some(rewriting) = self.seldom(3, theme.canonicals) {
            self.canonical.push(rewriting);
        }
    }

    fn add_gadget(&mut self, theme: &Theme) {
        let gadget = &GADGETS[self.random.usize(..GADGETS.len())];
        let state = self.pick(&[gadget.state]);
        self.lines.push(state);
        let action = self.pick(gadget.actions);
        match self.random.u8(..4) {
            0 => self.lines.push(format!("after {{ {action} }}")),
            1 => *self.moves.last_mut().unwrap() += &format!("; {action}"),
            _ => {
                let errand = self.pick(theme.errands);
                self.moves.push(format!(" {{ {errand} {action}"));
            }
        }
        if let Some(action) = self.seldom(3, gadget.actions) {
            let errand = self.pick(theme.errands);
            self.moves.push(format!(" {{ {errand} {action}"));
        }
        if let Some(goal) = self.seldom(1, gadget.goals) {
            self.goals.push(goal);
        }
        if let Some(rewriting) = self.seldom(2, gadget.canonical.as_slice()) {
            self.canonical.push(rewriting);
        }
    }

    fn finish(mut self, theme: &Theme) -> String {
        let (prices, least_price) = self.random.choice(PRICE_LISTS).unwrap();
        let mut moves = std::mem::take(&mut self.moves);
        self.random.shuffle(&mut moves);
        for (number, movement) in moves.iter().enumerate() {
            let cost = self.seldom(1, prices).map_or(String::new(), |price| format!("; cost {price}"));
            self.lines.push(format!("move m{number}{movement}{cost} }}"));
        }
        let distance = self.seldom(3, theme.distances);
        let aim = match &distance {
            Some(distance) => format!("{distance} == 0"),
            None => self.pick(theme.goals),
        };
        self.goals.push(aim);
        let goal = self.goals.join(" and ");
        self.lines.push(format!("goal {goal}"));
        if self.random.u8(..if distance.is_some() { 2 } else { 10 }) == 0 {
            let steps = distance.unwrap_or(format!("int(not ({goal}))"));
            self.lines.push(format!("estimate {least_price} * {steps}"));
        }
        if self.random.u8(..16) == 0 {
            // It always holds, but makes the rules loose.
            self.lines.push(format!("assert ({goal}) or not ({goal}), \"logic\""));
        }
        if !self.canonical.is_empty() {
            self.lines.push(format!("canonical {{ {} }}", self.canonical.join("; ")));
        }
        format!("param variant = 0\n{SHUFFLED}\n{}\n", self.lines.join("\n"))
    }
}
