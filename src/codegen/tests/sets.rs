//! Sets over a few scattered values, whose items come from a large domain.

use fastrand::Rng;

use super::{compare, program};
use crate::host::with_deep_stack;

/// A large domain, four scattered values of it, the step between two of those, and a large constant set.
struct Family {
    domain: &'static str,
    marks: [&'static str; 4],
    step: &'static str,
    large: &'static str,
}

const FAMILIES: [Family; 5] = [
    Family {
        domain: "cells(43, 181)",
        marks: ["(0, 0)", "(0, 1)", "(20, 9)", "(42, 180)"],
        step: "right",
        large: "cells(21, 60)",
    },
    Family {
        domain: "cells(20, 20) - {(3, 3)}",
        marks: ["(0, 0)", "(0, 1)", "(7, 9)", "(19, 19)"],
        step: "right",
        large: "cells(9, 10)",
    },
    Family { domain: "-2..100000", marks: ["(-2)", "2", "3", "100000"], step: "1", large: "(3..2000)" },
    Family { domain: "0..700", marks: ["0", "2", "3", "700"], step: "1", large: "(3..400)" },
    Family {
        domain: "(0..50, 0..50, 0..50)",
        marks: ["(0, 0, 0)", "(0, 0, 1)", "(4, 30, 2)", "(50, 50, 50)"],
        step: "(0, 0, 1)",
        large: "product(0..10, 0..10, 0..10)",
    },
];

/// In these, `$X` is an item, `$S` a set, `$B` a truth value and `$M` a mark.
const ITEMS: [&str; 6] = ["at", "at", "other", "(at + STEP)", "$M", "(other if $B else $M)"];
const LEAVES: [&str; 7] = ["seen", "seen", "marks", "{at}", "{$X}", "{$X, $X}", "{$M, $M}"];
const SETS: [&str; 11] = [
    "($S | $S)",
    "($S | $S)",
    "($S - $S)",
    "($S & $S)",
    "($S ^ $S)",
    "($S if $B else $S)",
    "{v for v in $S if v != $X}",
    "{v for k in 0..1 if k == 0 or $B for v in $S}",
    "set([$X, $X, $X])",
    "((LARGE ^ $S) & $S)",
    "($S - (LARGE - $S))",
];
const TRUTHS: [&str; 3] = ["(at in marks)", "(at < other)", "(other in seen)"];
const STATEMENTS: [&str; 14] = [
    "cost len(((LARGE if $B else marks) ^ {$X}) - ({$X} - (LARGE if $B else $S)))",
    "seen = $S",
    "seen = $S & marks",
    "if at in marks { seen ^= {at} }",
    "let s = $S; require $X in s",
    "cost len($S)",
    "cost len(LARGE - $S)",
    "require $S == $S",
    "require $S <= $S",
    "require $S < marks",
    "require $S <= LARGE",
    "let s = $S; require s != {}; require first(s) <= $X and last(s) != $X",
    "let code = 0; for v in $S { code = (code * 3 + int(v == at) + 2 * int(v in marks)) % 997 }; cost code",
    "let s = $S; if $B { s |= {$X} } else if $B { s -= {$X} }; if $B { s ^= {$X} }; cost len(s) + 9 * int($X in s)",
];

fn filled(form: &str, family: &Family, depth: usize, rng: &mut Rng) -> String {
    let mut pieces = form.split('$');
    let mut text = pieces.next().unwrap().to_owned();
    for piece in pieces {
        let forms: &[&str] = match &piece[..1] {
            "X" => &ITEMS,
            "B" => &TRUTHS,
            "M" => &family.marks,
            _ if depth == 0 || rng.u8(..4) == 0 => &LEAVES,
            _ => &SETS,
        };
        let inner = rng.choice(forms).unwrap();
        text += &filled(inner, family, depth.saturating_sub(1), rng);
        text += &piece[1..];
    }
    text.replace("STEP", family.step).replace("LARGE", family.large)
}

fn puzzle(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let family = &FAMILIES[seed as usize % FAMILIES.len()];
    let Family { domain, marks: [first, second, ..], .. } = family;
    let statement = STATEMENTS[seed as usize % STATEMENTS.len()];
    format!(
        "const marks = {{{}}}\n\
         state at: {domain} = {first}\nstate other: {domain} = {second}\nstate seen: set of marks = {{}}\n\
         move jump(to in marks) {{ at, other = to, at }}\n\
         move probe {{ {} }}\n\
         move pick(item in {}) {{ require item in marks; seen ^= {{item}} }}\n",
        family.marks.join(", "),
        filled(statement, family, 2, &mut rng),
        filled("$S", family, 1, &mut rng),
    )
}

#[test]
fn random_sets_of_items_from_large_domains_agree_with_the_evaluator() {
    let seeds: u64 = std::env::var("PZ_RANDOM_PROGRAMS").map_or(70, |count| count.parse().unwrap());
    let mut declined = Vec::new();
    for text in (0..seeds).map(puzzle) {
        let compared = with_deep_stack(|| compare(program("sets.pz", &text), 200, 30)).unwrap();
        if !compared.stats.starts_with("engine: native;") {
            declined.push(text + &compared.stats);
        }
    }
    assert!(declined.len() as u64 <= seeds / 10, "{}", declined.join("\n\n"));
}
