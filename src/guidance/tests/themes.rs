//! The kinds of puzzle that `random` makes. It says what `#` and `?` stand for.

/// A group of variables, and the ways to use them.
pub struct Theme {
    pub setting: &'static str,
    /// One of these declares the variables.
    pub states: &'static [&'static str],
    /// One of these is the first move, which alone reaches many states. A move lacks its name and its last brace.
    pub main_moves: &'static [&'static str],
    pub other_moves: &'static [&'static str],
    /// What a move may do before it works the gadget.
    pub errands: &'static [&'static str],
    pub conditions: &'static [&'static str],
    /// None of these holds in a start.
    pub avoids: &'static [&'static str],
    pub goals: &'static [&'static str],
    /// Each is 0 in a goal of its own, and no move changes it by more than 1.
    pub distances: &'static [&'static str],
    /// Each keeps the meaning of all the above.
    pub canonicals: &'static [&'static str],
    /// Whether it has so many states that it takes no gadget.
    pub is_large: bool,
}

const PLAIN: Theme = Theme {
    setting: "",
    states: &[],
    main_moves: &[],
    other_moves: &[],
    errands: &[""],
    conditions: &[],
    avoids: &[],
    goals: &[],
    distances: &[],
    canonicals: &[],
    is_large: false,
};

const PERMUTATION: Theme = Theme {
    states: &[
        "state row: list of 0..5 size 6 = shuffled(0..5, ?)",
        "state row: list of 0..5 size 6 = shuffled([0, 0, 1, #, 4, 5], ?)",
        "state row: list of 0..5 size 6 = any of [shuffled(0..5, ?), shuffled(0..5, ?), shuffled(0..5, ?)]",
    ],
    main_moves: &[
        "(k in 2..6) { row = reversed(row[0..<k]) + row[k..<6]",
        "(i in 0..4) { row[i], row[i + 1] = row[i + 1], row[i]",
        "(i in 0..3) { row[i], row[i + 1], row[i + 2] = row[i + 1], row[i + 2], row[i]",
        "(d in {-3, -1, 1, 3}) { let at = find(row, 5); require at + d in 0..5; row[at], row[at + d] = row[at + d], 5",
    ],
    other_moves: &[
        " { row = drop_first(row) + [first(row)]",
        "(i in 0..3) { require row[i] < row[i + 2]; row[i], row[i + 2] = row[i + 2], row[i]",
        " { let i = #; row[i], row[4] = row[4], row[i]; require 4 in row",
    ],
    conditions: &["row[#] != #", "row[#] <= row[4]", "count(v > 1 for v in row[0..2]) < 3", "# not in row[0..1]"],
    goals: &[
        "row[#] == 4 and row[5] == 0",
        "row[0..2] == [0, 4, 1]",
        "row == sorted(row)",
        "row == [0, 1, 2, 3, 4, 5]",
        "all(row[i] >= row[i + 1] for i in 0..4)",
        "all(row[(i + 1) % 6] == (row[i] + 1) % 6 for i in 0..5)",
        "join([v * 3 for v in row]) in {\"03691215\", \"00331215\"}",
    ],
    ..PLAIN
};

const TILES: Theme = Theme {
    setting: "const board = cells(2, 3)",
    states: &[
        "state tile[c in board]: 0..5 = shuffled(0..5, ?)[c.row * 3 + c.col]\nstate gap: board = find(tile, 0)",
        "state tile[c in board]: 0..5 = shuffled([0, 1, 1, 2, 3, 5], ?)[c.row * 3 + c.col]
         state gap: board = find(tile, 0)",
    ],
    main_moves: &[
        "(d in orthogonal) { require gap + d in board; tile[gap], tile[gap + d] = tile[gap + d], 0; gap += d",
        "(c in board) { require manhattan(c, gap) == 1; tile = tile | {gap: tile[c], c: 0}; gap = c",
    ],
    errands: &["", "require gap == (# % 2, # % 3);"],
    conditions: &["gap != (1, #)", "tile[0, 0] != #"],
    goals: &[
        "values(tile) == [1, 2, 3, 4, 5, 0]",
        "values(tile) == sorted(values(tile))",
        "tile[1, 1] == 5 and gap.row == 0",
    ],
    distances: &["sum(manhattan(find(tile, t), (t // 3, t % 3)) for t in {2, 3, 5})"],
    ..PLAIN
};

const STEPS_AND_BOXES: Theme = Theme {
    setting: "const floor = cells(3, 4) - {(# + 1, #)} | {(0, 0), (0, 3), (1, 1), (1, 2)}",
    states: &[
        "state at: floor = [(0, 0), (0, 3)][? % 2]\nstate boxes: set of floor = {(1, 1), (1, 2)}",
        "state at: floor = (0, 0)\nstate boxes: set of floor = set(shuffled(floor - {at, (0, 1)}, ?)[0..1])",
        "state at: floor = any of {(0, 0), (0, 3)}
         state boxes: set of floor = any of [{(1, 1), (1, 2)}, set(shuffled(floor - cells(1, 4), ?)[0..1])]",
    ],
    main_moves: &[
        "(d in orthogonal) { at += d; require at in floor
           if at in boxes { require at + d in floor - boxes; boxes ^= {at, at + d} }",
        "(d in orthogonal, pulls in bool) { require at + d in floor - boxes
           if pulls { require at - d in boxes; boxes = boxes - {at - d} | {at} }; at += d",
    ],
    other_moves: &[
        "(d in orthogonal) { require at - d in boxes and at + d in floor - boxes; boxes ^= {at - d, at}; at += d",
        "(b in boxes) { require b + down in floor - boxes - {at}; boxes ^= {b, b + down}",
        "(d in diagonal) { require at + d in floor - boxes; at += d",
    ],
    errands: &["", "require at == (#, #);", "require (1, #) in boxes;"],
    conditions: &["at != (2, #)", "(0, #) not in boxes", "any(b.row > 0 for b in boxes)"],
    avoids: &["at == (2, #)", "(0, 1) in boxes"],
    goals: &[
        "boxes <= {(1, #), (2, #), (0, #), (2, 2)}",
        "(2, #) in boxes",
        "all(b.col > 1 for b in boxes)",
        "boxes == {(0, 2), (2, 1)} and at == (1, #)",
    ],
    distances: &["len(boxes - {(1, 0), (0, 2), (2, #)})"],
    ..PLAIN
};

const WALKS_AND_CRATES: Theme = Theme {
    setting: "const room = cells(4, 4) - {(#, #)} | {(0, 0), (1, 1), (2, 2), (1, 2), (2, 1)}",
    states: &[
        "state walker: room = (0, 0)
         state crates: set of room = set(shuffled([(1, 1), (2, 2), (1, 2), (2, 1)], ?)[0..1 + # % 2])
         fn reach() = keys(distances(walker, room - crates, orthogonal))",
        "state crates: set of room = set(shuffled([(1, 1), (2, 2), (1, 2), (2, 1)], ?)[0..1])
         state walker: room = any of {(0, 0), (1, 1), (2, 2)} - crates
         fn reach() = keys(distances(walker, room - crates, orthogonal))",
    ],
    main_moves: &[
        "(c in crates, d in orthogonal) { require c + d in room - crates and c - d in reach()
           crates ^= {c, c + d}; walker = c",
        "(from in reach(), d in orthogonal) { require from + d in crates and from + d * 2 in room - crates
           crates = crates - {from + d} | {from + d * 2}; walker = from + d",
        "(c in crates, d in orthogonal) { require c + d in room - crates and c - d in reach()
           crates ^= {c, c + d}; walker = c - d",
    ],
    other_moves: &[
        "(c in crates, d in {left, up}) { require c + d in reach() and c + d * 2 in room - crates
           crates ^= {c, c + d}; walker = c + d * 2",
        "(c in crates, d in orthogonal) { require c + d in reach() and c + d * 2 in room - crates
           crates ^= {c, c + d * 2}; walker = c + d",
    ],
    errands: &["let spot = (#, #); require spot in reach(); walker = spot;"],
    conditions: &["(0, #) not in crates", "len(crates & cells(1, 4)) < 2"],
    avoids: &["(3, #) in crates"],
    goals: &[
        "crates <= {(1, 3), (2, #), (#, 0), (3, 1)}",
        "{(0, #), (3, #)} <= crates",
        "all(c.row == 3 for c in crates)",
    ],
    distances: &["len(crates - {(0, 1), (3, 2), (#, 3), (2, 0)})"],
    canonicals: &["walker = first(reach())", "walker = last(reach())"],
    ..PLAIN
};

/// The walker is an entry of a table, and shuts doors behind itself.
const DOORS: Theme = Theme {
    setting: "const hall = cells(2, 6) - {(1, 1), (# % 2, 3)}\nconst doors = {(0, 1), (0, 3), (1, 3), (# % 2, 4)} & hall",
    states: &[
        "state at[who in 0..1]: hall = [(0, 0), (0, 2), (1, 5)][? % 3]
         state shut: set of doors = set(shuffled(doors, ?)[0..<? % 3])
         state coins: set of hall = {(1, 0), (1, 2), (0, 5)}
         fn reach() = keys(distances(at[0], hall - shut, orthogonal))",
        "state at[who in 0..1]: hall = any of [{(0, 0), (1, 5)}, {(0, 2)}][who]
         state shut: set of doors = {shuffled(doors, ?)[0]}
         state coins: set of hall = {(1, 0), (1, 2), (0, 5)}
         fn reach() = keys(distances(at[0], hall - shut, orthogonal))",
        "state at[who in 0..1]: hall = (0, 2)
         state shut: set of doors = {shuffled(doors, ?)[0]}
         state coins: set of hall = {(1, 0), (1, 2), (0, 5)}
         fn reach() = keys(distances(at[0], hall - shut, {right, up, down} | {[left, stay][# // 3]}))",
    ],
    main_moves: &[
        "(c in reach(), d in orthogonal) { require c + d in doors or c in coins and d == up; at[0] = c
           if c + d in doors { shut ^= {c + d} } else { coins -= {c} }",
        "(c in hall - doors) { require c in reach(); at[0] = c; coins -= {c}; shut ^= {c + left, c + right} & doors",
    ],
    other_moves: &[
        "(c in coins) { require c in reach(); coins -= {c}; at[0] = c",
        " { require (0, 2) in reach(); shut = doors - shut; at[0] = (0, 2)",
        " { require (1, 5) in reach(); at[0] = (0, 0)",
        " { require (0, 0) in reach() and at[1] + right in hall; at[1] += right; at[0] = (1, 0)",
    ],
    errands: &[
        "let spot = (# % 2, # + 2); require spot in reach(); at[0] = spot;",
        "require (0, 0) in reach(); at[0] = (1, 0);",
    ],
    conditions: &["len(shut) < 3", "(1, 2) in coins or (0, 1) not in shut"],
    avoids: &["coins == {(1, 2)}"],
    goals: &[
        "coins == {}",
        "coins == {} and shut == doors",
        "coins <= {(1, #)} and (0, 1) in shut",
        "coins == {} and at[0].col == #",
    ],
    distances: &["len(coins)"],
    ..PLAIN
};

const DIALS: Theme = Theme {
    states: &[
        "state dials[i in 0..3]: (0..3, 0..1) = (shuffled(0..3, ?)[i], (? >> i) % 2)",
        "state dials[i in 0..3]: (0..3, 0..1) = any of {(i, ? % 2), (i, i % 2)}",
    ],
    main_moves: &[
        "(i in 0..3) { dials[i] = (dials[i][0], 1 - dials[i][1]); dials[0], dials[i] = dials[i], dials[0]",
        "(i in 0..2) { let kind, spin = dials[i]; dials[i] = dials[i + 1]; dials[i + 1] = (kind, (spin + kind) % 2)",
    ],
    other_moves: &[" { dials = {i: dials[(i + 1) % 4] for i in 0..3}", " { let i = #; dials[i] = (dials[i][0], 0)"],
    conditions: &["dials[#][1] == 0", "dials[0] < dials[2]"],
    goals: &[
        "values(dials) == [(2, 0), (1, 1), (0, 0), (3, # % 2)]",
        "sum(d[1] for d in values(dials)) == # and dials[3][0] == 0",
        "dials[0] == (1, 1) and dials[2] == (#, 0)",
    ],
    ..PLAIN
};

/// Names and spins travel together, so that alike spins are told apart by their blocks.
const TWISTS: Theme = Theme {
    states: &[
        "state name: list of 0..3 size 4 = shuffled(0..3, ?)\nstate spin: list of 0..2 size 4 = [0, ? % 3, 1, ? % 3]",
        "state name: list of 0..3 size 4 = shuffled([0, 1, 1, 2], ?)\nstate spin: list of 0..2 size 4 = [0, ? % 3, 0, 0]",
    ],
    main_moves: &["(i in 0..2) { name[i], name[i + 1] = name[i + 1], name[i]
           spin[i], spin[i + 1] = (spin[i + 1] + 1) % 3, (spin[i] + #) % 3"],
    other_moves: &[
        " { name = drop_first(name) + [name[0]]; spin = drop_first(spin) + [(spin[0] + 1) % 3]",
        " { name, spin = reversed(name), reversed(spin)",
    ],
    conditions: &["spin[0] != # % 3", "name[2] != 1"],
    goals: &[
        "name == sorted(name) and spin == [0] * 4",
        "spin == [# % 3, 0, 0, 2]",
        "name[0] == 2 and spin[0..1] == [0, 0]",
    ],
    is_large: true,
    ..PLAIN
};

/// The pegs 0 and 1 are alike.
const HANOI: Theme = Theme {
    states: &[
        "state peg[d in 0..4]: 0..2 = ? // 3 ** d % 3\nfn top(p) = min([d for d in 0..4 if peg[d] == p] + [9])",
        "state peg[d in 0..4]: 0..2 = any of {? % 2, d % 2}\nfn top(p) = min([d for d in 0..4 if peg[d] == p] + [9])",
    ],
    main_moves: &[
        "(d in 0..4, to in 0..2) { require all(peg[s] != peg[d] and peg[s] != to for s in 0..<d); peg[d] = to",
        "(from in 0..2, to in 0..2) { require top(from) < top(to); peg[top(from)] = to",
        "(from in 0..2, to in 0..2) { require 2 in {from, to} and top(from) < top(to); peg[top(from)] = to",
    ],
    other_moves: &["(to in 0..1) { for d in 0..4 { if peg[d] == 2 { peg[d] = to; break } }"],
    conditions: &["peg[#] != 2", "len(set(values(peg))) < 3", "peg[0] != peg[4]"],
    goals: &[
        "all(peg[d] == 2 for d in 0..4)",
        "set(values(peg)) == {2}",
        "peg[4] == 2 and peg[3] == 2 and peg[#] != 2",
    ],
    distances: &["count(p != 2 for p in values(peg))"],
    canonicals: &["let twin = {d: [1, 0, 2][peg[d]] for d in 0..4}; if values(twin) < values(peg) { peg = twin }"],
    ..PLAIN
};

/// Pieces are made and used up.
const LIGHTS: Theme = Theme {
    states: &[
        "state lit: set of 0..7 = {i for i in 0..6 if (? >> i) % 2 == 1}",
        "state lit: set of 0..7 = (0..6) - {? % 7}",
        "state lit: set of 0..7 = any of subsets({0, 2, ? % 7, 5}, {2})",
    ],
    main_moves: &[
        "(i in 0..7) { lit ^= {i - 1, i, i + 1} & (0..7)",
        "(i in 0..6) { lit ^= {i, i + 1}",
        "(i in lit, d in {-2, -1, 1, 2}) { require i + d in (0..7) - lit; lit ^= {i, i + d}; lit -= {i + d * 2}",
    ],
    other_moves: &[
        "(i in lit, d in {-1, 1}) { require i + d in lit and i + d * 2 in (0..7) - lit; lit ^= {i, i + d, i + d * 2}",
        " { lit = {(i + 1) % 8 for i in lit}",
        "(i in 0..6) { require i in lit; lit |= {i + 1}",
    ],
    conditions: &["# in lit or 5 not in lit", "len(lit) <= 5", "lit != {#}"],
    avoids: &["{7, #} <= lit"],
    goals: &["lit == {}", "lit == {#, 7}", "{#, 5, 6, 7} <= lit", "len(lit - {0, 1}) == 0", "lit & {0, 1, 2} == lit"],
    ..PLAIN
};

/// Counters that are all alike.
const PILES: Theme = Theme {
    states: &[
        "state piles: list of 0..4 size 4 = [? % 5, 4, ? % 3 + 2, 3]",
        "state piles: list of 0..4 size 4 = any of [[? % 5, 4, 2, 3], [4, 4, 4, ? % 4 + 1]]",
    ],
    main_moves: &[
        "(p in 0..3) { require piles[p] > 0; piles[p] -= 1",
        "(p in 0..3, q in (0..3) - {p}) { require piles[p] > 0 and piles[q] < 4; piles[p] -= 1; piles[q] += 1",
        "(p in 0..3) { piles[p] = (piles[p] + 1) % 5",
    ],
    other_moves: &["(p in 0..3) { require piles[p] == #; piles[p] = 4", "(p in 0..3) { piles[p] //= 2"],
    conditions: &["# in piles", "any(p > 2 for p in piles)"],
    avoids: &["piles == [1] * 4"],
    goals: &["piles == [0] * 4", "all(p in {0, 4} for p in piles)", "piles == [#] * 4", "sum(piles) <= #"],
    canonicals: &["piles = sorted(piles)", "piles = min(piles, reversed(piles))"],
    ..PLAIN
};

/// Two alike knights, each a variable of its own.
const KNIGHTS: Theme = Theme {
    setting: "const field = cells(3, 4) - {(1, #)}",
    states: &["state knights: list of field size 2 = [(0, ? % 4), (2, ? % 4)]"],
    main_moves: &[
        "(k in 0..1, leap in knight) { knights[k] += leap; require knights[k] in field and knights[0] != knights[1]",
        "(k in 0..1, d in orthogonal) { require knights[k] + d in field - set(knights); knights[k] += d",
    ],
    other_moves: &["(k in 0..1) { require knights[k] == (0, #) and (2, 0) not in knights; knights[k] = (2, 0)"],
    errands: &["", "require (#, #) in knights;"],
    conditions: &["(2, #) not in knights", "knights[0].col != knights[1].col"],
    avoids: &["all(k.row == 1 for k in knights)"],
    goals: &[
        "set(knights) == {(1, #), (2, #)}",
        "all(k.row == 1 for k in knights)",
        "sorted(knights) == [(0, 0), (0, #)]",
    ],
    distances: &["count(k not in {(0, #), (1, #), (2, 3)} for k in knights)"],
    canonicals: &["knights = sorted(knights)"],
    ..PLAIN
};

/// Tiles in rows, with the gap's row and column apart.
const ROWS: Theme = Theme {
    states: &["const deal = shuffled(0..5, ?)
         state r: 0..1 = find(deal, 0) // 3
         state b: list of (list of 0..5 size 3) size 2 = [deal[0..2], deal[3..5]]
         state c: 0..2 = find(deal, 0) % 3"],
    main_moves: &[
        "((dr, dc) in [(0, 1), (1, 0), (0, -1), (-1, 0)]) { require 0 <= r + dr < 2 and 0 <= c + dc < 3
           b[r][c] = b[r + dr][c + dc]; r += dr; c += dc; b[r][c] = 0",
        "(y in 0..1, x in 0..2) { require abs(y - r) == 1 and x == c or abs(x - c) == 1 and y == r
           b[r][c], b[y][x] = b[y][x], b[r][c]; r, c = y, x",
    ],
    other_moves: &[
        " { require r == 0 and c != 1; b[1][0], b[1][2] = b[1][2], b[1][0]",
        " { require r == 1 and c == #; r, c = 0, 1",
    ],
    errands: &["", "require r == # % 2 and c == # % 3;"],
    conditions: &["b[0][0] != #", "r + c != #"],
    goals: &[
        "b == [[1, 2, 3], [4, 5, 0]]",
        "join([join(line) for line in b], \"/\") == \"012/345\"",
        "b[0][# % 3] == 5 and c > 0",
    ],
    ..PLAIN
};

/// The place of each tile, with one or two places left vacant, or with the gap as the tile 0.
const PLACES: Theme = Theme {
    setting: "const board = cells(2, 3)",
    states: &[
        "state at[t in 0..4]: board = shuffled(board, ?)[t]",
        "state at[t in 0..4]: cells(3, 3) = any of {shuffled(board, ?)[t]}",
        "state at[t in 0..[3, 5][# % 2]]: board = shuffled(board, ?)[t]",
    ],
    main_moves: &[
        "(t in keys(at), d in orthogonal) { require at[t] + d in board and at[t] + d not in values(at); at[t] += d",
        "(t in keys(at), to in board) { require manhattan(at[t], to) <= 1 + # % 2 and to not in values(at); at[t] = to",
        "(t in keys(at) - {0}) { require manhattan(at[t], at[0]) == 1; at[t], at[0] = at[0], at[t]",
    ],
    other_moves: &[
        " { at[1], at[2] = at[2], at[1]",
        " { require len(at) == 6; let t = find(at, (0, 1)); at[t], at[0] = at[0], at[t]",
        " { require (0, 0) not in values(at); at[1], at[3] = (0, 0), at[1]",
        " { require at[2] == (1, # % 3); at[2] = (0, 1)",
    ],
    errands: &["", "require (0, # % 3) not in values(at);"],
    conditions: &["at[#] != (0, 0)", "at[1].row == at[2].row"],
    goals: &[
        "all(at[t] == (t // 3, t % 3) for t in keys(at))",
        "at[1] == at[2] + right and at[3] == at[2] + down",
        "at[#] == (0, 0) and (1, 2) not in values(at)",
    ],
    ..PLAIN
};

/// The row and the column of each piece, in two tables.
const COORDINATES: Theme = Theme {
    states: &["const deal = shuffled(cells(2, 3), ?)
         state y[t in 0..3]: 0..1 = deal[t].row
         state x[t in 0..3]: 0..2 = deal[t].col"],
    main_moves: &[
        "(t in 1..3, d in orthogonal) { require (y[t], x[t]) == (y[0], x[0]) + d
           y[t], x[t], y[0], x[0] = y[0], x[0], y[t], x[t]",
        "(t in 0..2, d in orthogonal) { require (y[t], x[t]) + d in cells(2, 3); y[t], x[t] = (y[t], x[t]) + d",
    ],
    other_moves: &[" { require y[3] == 0 and x[3] == # % 3; y[3], x[3] = 1, # % 3"],
    conditions: &["x[#] != 1"],
    goals: &["values(y) == [0, 0, 1, 1] and x[1] == # % 3", "x[0] == x[1] and y[2] < y[1]", "x[2] > 0 and y[0] == 1"],
    ..PLAIN
};

pub const THEMES: [Theme; 14] = [
    PERMUTATION,
    TILES,
    STEPS_AND_BOXES,
    WALKS_AND_CRATES,
    DOORS,
    DIALS,
    TWISTS,
    HANOI,
    LIGHTS,
    PILES,
    KNIGHTS,
    ROWS,
    PLACES,
    COORDINATES,
];
