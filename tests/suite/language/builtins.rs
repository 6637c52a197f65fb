use super::{refused, values};

#[test]
fn numbers() {
    values(
        "",
        &[
            ("[abs(-3), abs(0), abs(4)]", "[3, 0, 4]"),
            ("[sign(-7), sign(0), sign(7)]", "[-1, 0, 1]"),
            ("[gcd(12, 18), gcd(-4, 6), gcd(0, 5), gcd(0, 0)]", "[6, 2, 5, 0]"),
            ("[min(3, 1, 2), min([3, 1]), min({4, 2}), min(5..9)]", "[1, 1, 2, 5]"),
            ("[max(3, 1, 2), max([3, 4]), max(n for n in 1..3), max(0..10 ** 15)]", "[3, 4, 3, 1000000000000000]"),
            ("(min('b', 'a'), max((1, 2), (1, 3)), max('hello'))", r#"("a", (1, 3), "o")"#),
            ("[int('42'), int('-007'), int(true), int(false)]", "[42, -7, 1, 0]"),
        ],
    );
    refused("empty", &["min(1..0)", "max([1][0..<0])"]);
    refused("bad_value", &["int('x')", "int('')", "int('1.5')"]);
    refused("overflow", &["abs(-9223372036854775807 - 1)", "sum([9223372036854775807, 1])"]);
}

#[test]
fn text() {
    values(
        "enum Bank { near, far }",
        &[
            ("[1, 2]", "[1, 2]"),
            ("(0, 3)", "(0, 3)"),
            ("{'a'}", r#"{"a"}"#),
            ("near", "near"),
            ("'bare'", "bare"),
            ("1..3", "{1, 2, 3}"),
            ("{2: far, 1: near}", "{1: near, 2: far}"),
            (r#"['a"b\n']"#, r#"["a\"b\n"]"#),
            ("(ord('A'), ord('酒'), chr(97))", r#"(65, 37202, "a")"#),
            ("upper('aé1') + lower('BÉ')", "AÉ1bé"),
            ("join([1, 2]) + join({far, near}, ', ') + join('ab', '-')", "12near, fara-b"),
            ("split('  a b\\tc ')", r#"["a", "b", "c"]"#),
            ("split('a,,b', ',')", r#"["a", "", "b"]"#),
        ],
    );
    refused("bad_value", &["ord('ab')", "ord('')", "chr(-1)", "chr(55296)", "split('a', '')"]);
}

#[test]
fn collections() {
    values(
        "const t = {'b': 1, 'a': 2, 'c': 1}",
        &[
            (
                "[len([1, 1]), len({1, 1}), len('酒a'), len(t), len(1..10 ** 12), len(3..2)]",
                "[2, 1, 2, 3, 1000000000000, 0]",
            ),
            ("[sum([1, 2, 2]), sum({1, 2, 2}), sum(1..4), sum(1..0)]", "[5, 3, 10, 0]"),
            (
                "[any([false, true]), any(n > 0 for n in 1..0), all([true, false]), all(n > 0 for n in 1..0)]",
                "[true, false, false, true]",
            ),
            ("count(n % 2 == 0 for n in 1..5)", "2"),
            ("(set([2, 1, 2]), list({2, 1}), list('ab'))", r#"({1, 2}, [1, 2], ["a", "b"])"#),
            ("(sorted([2, 1, 2]), reversed([1, 3, 2]), reversed(1..3))", "([1, 2, 2], [2, 3, 1], [3, 2, 1])"),
            ("(first([3, 1]), last([3, 1]), first({3, 1}), last('ab'))", r#"(3, 1, 1, "b")"#),
            (
                "(drop_first([3, 1]), drop_last([3, 1]), drop_first('酒b'), drop_last({3, 1}))",
                r#"([1], [3], "b", {1})"#,
            ),
            ("(keys(t), keys([7, 8]), values(t))", r#"({"a", "b", "c"}, {0, 1}, [2, 1, 1])"#),
            ("(find([5, 6, 6], 6), find('酒ab', 'b'), find(t, 1))", r#"(1, 2, "b")"#),
        ],
    );
    refused("empty", &["first(1..0)", "last('')", "drop_first([1] * 0)", "drop_last('')"]);
    refused("missing_key", &["find([1], 2)", "find('a', 'b')", "find({1: 2}, 1)"]);
    refused("wrong_arguments", &["len()", "first([1], 2)"]);
    refused("type_mismatch", &["sum(['a'])", "count([1])", "len(3)", "values([1])"]);
}

#[test]
fn choices() {
    values(
        "",
        &[
            ("subsets(1..3, 1..2)", "{{1}, {1, 2}, {1, 3}, {2}, {2, 3}, {3}}"),
            ("subsets({'a'}, {-1, 0, 5})", "{{}}"),
            ("len(subsets(1..200, {199}))", "200"),
            ("product(0..1, ['b', 'a', 'b'])", r#"{(0, "a"), (0, "b"), (1, "a"), (1, "b")}"#),
            ("(len(product(0..1, 0..2, bool)), product(0..1, 1..0))", "(12, {})"),
        ],
    );
}

#[test]
fn grids() {
    values(
        r##"const g = grid(["#..", ".#."])"##,
        &[
            (r##"g == grid("#..\n.#.")"##, "true"),
            ("grid([[1, 2]])", "{(0, 0): 1, (0, 1): 2}"),
            ("(rows(g), cols(g), len(cells(g)), g[1, 1], g[(0, 1)])", r##"(2, 3, 6, "#", ".")"##),
            ("(rows({(0, 4): 1, (2, 1): 1}), cols({(0, 4): 1, (2, 1): 1}))", "(3, 5)"),
            ("cells(g, '#x')", "{(0, 0), (1, 1)}"),
            ("(cells(2, 1), cells(0, 3))", "({(0, 0), (1, 0)}, {})"),
            ("manhattan((1, 5), (4, 1))", "7"),
            ("distances((0, 1), cells(g, '.'), orthogonal)", "{(0, 1): 0, (0, 2): 1, (1, 2): 2}"),
            ("distances((0, 0), cells(g, '.'), {down})", "{(0, 0): 0, (1, 0): 1}"),
            ("distances((0, 0), cells(3, 3), knight)[2, 2]", "4"),
        ],
    );
    refused("bad_grid", &["grid(['ab', 'c'])"]);
    refused("missing_key", &["grid(['ab'])[1, 0]"]);
}

#[test]
fn distances_in_a_graph() {
    values(
        "const huge = 9223372036854775807",
        &[
            ("distances('a', {'a': ['b', 'b'], 'b': ['c', 'a'], 'd': ['a']})", r#"{"a": 0, "b": 1, "c": 2}"#),
            ("distances({1, 7}, {1: {2}, 2: {3}, 3: {}})", "{1: 0, 2: 1, 3: 2, 7: 0}"),
            ("distances(1, {1: {2: 5, 3: 1}, 3: {2: 0}})", "{1: 0, 2: 1, 3: 1}"),
            ("distances(1, {1: {(2, 5), (2, 4)}})", "{1: 0, 2: 4}"),
            ("distances(1, {1: [(to: 2, km: 5)]})", "{1: 0, 2: 5}"),
            ("distances((0, 0), {(0, 0): [(2, 5)]})", "{(0, 0): 0, (2, 5): 1}"),
            ("distances((0, 0), {(0, 0): [((2, 5), 9)]})", "{(0, 0): 0, (2, 5): 9}"),
            ("distances(('a', 1), {('a', 1): [('b', 7)]})", r#"{("a", 1): 0, ("b", 7): 1}"#),
            ("distances({1}, {{1}: [{1, 2}]})", "{{1}: 0, {1, 2}: 1}"),
            ("distances({{1}, {3}}, {{1}: [{1, 2}]})", "{{1}: 0, {1, 2}: 1, {3}: 0}"),
            ("(len(distances({}, {1: [2]})), distances(1, {1: []}))", "(0, {1: 0})"),
            ("distances(1, {1: {2: huge, 3: 1}, 2: {3: huge}})[3]", "1"),
        ],
    );
    refused("bad_value", &["distances(1, {1: {2: -1}})", "distances(1, {1: [(2, 3)], 2: [(1, -3)]})"]);
    refused("overflow", &["distances(1, {1: {2: 2 ** 62}, 2: {3: 2 ** 62}})"]);
    refused("overflow", &["distances(1, {1: {2: 2 ** 62}, 2: {3: 2 ** 62}, 3: {1: 2 ** 62}})"]);
    refused("type_mismatch", &["distances('a', {1: [2]})", "distances(1, {1: ['a']})", "distances(1, {1: 2})"]);
    refused("type_mismatch", &["distances(1, {1: [(2, 'a')]})", "distances(1, {1: {2: true}})", "distances(1, 2)"]);
}

#[test]
fn distances_in_random_graphs_are_those_of_bellman_and_ford() {
    let mut cases = Vec::new();
    for seed in 0..60 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let roads: Vec<_> = (0..rng.usize(1..30)).map(|_| (rng.usize(..9), rng.usize(..12), rng.i64(0..9))).collect();
        let starts = [rng.usize(..12), rng.usize(..9)];
        let mut least = [-1; 12];
        starts.iter().for_each(|&start| least[start] = 0);
        for &(a, b, length) in roads.iter().cycle().take(roads.len() * 12) {
            if least[a] >= 0 && (least[b] < 0 || least[a] + length < least[b]) {
                least[b] = least[a] + length;
            }
        }
        let found = format!("distances(set({starts:?}), group((a, (b, length)) for a, b, length in {roads:?}))");
        cases.push((format!("[get({found}, place, -1) for place in 0..<12]"), format!("{least:?}")));
    }
    values("", &cases.iter().map(|(found, least)| (found.as_str(), least.as_str())).collect::<Vec<_>>());
}

#[test]
fn directions() {
    values(
        "",
        &[
            ("Direction", "{up, down, left, right, up_left, up_right, down_left, down_right, stay}"),
            ("(orthogonal, diagonal)", "({up, down, left, right}, {up_left, up_right, down_left, down_right})"),
            ("knight", "{(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)}"),
            ("[(5, 5) + up, (5, 5) + down_left, (5, 5) - right, (5, 5) + stay]", "[(4, 5), (6, 4), (5, 4), (5, 5)]"),
            ("[-up, -down_left, -stay, -Direction.left]", "[down, up_right, stay, right]"),
            ("[left * 3, up_right * -2]", "[(0, -3), (2, -2)]"),
            ("[turn_left(up), turn_right(up), turn_right(up_left), turn_left(stay)]", "[left, right, up_right, stay]"),
        ],
    );
}
