//! The built-in functions. All that there is to know of one stands in its entry: how it is written, how many arguments
//! it takes, what an editor says of it, its type, and its value. (`codegen` tabulates one for which it has no rule.)

use std::ops::RangeInclusive;

use super::builtin_types::Call;
use super::types::Type;
use crate::operation::collection::{arranged, end, extreme, items_of, without_end};
use crate::operation::{Answer, collection, gcd, graph, grid, ill_typed, int, pattern, text};
use crate::value::{Enums, Set, Value, direction, sort};

const MANY: usize = usize::MAX;

macro_rules! builtins {
    (
        $call:ident, $enums:ident;
        $($variant:ident $name:literal $arguments:literal $count:expr, $about:literal
            $ty:expr; $($pattern:pat => $value:expr),+;)*
    ) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Builtin { $($variant),* }

        impl Builtin {
            pub const ALL: &[Builtin] = &[$(Builtin::$variant),*];

            pub fn name(self) -> &'static str {
                match self { $(Builtin::$variant => $name),* }
            }

            pub fn named(name: &str) -> Option<Builtin> {
                match name { $($name => Some(Builtin::$variant),)* _ => None }
            }

            /// How a call is written.
            pub fn usage(self) -> &'static str {
                match self { $(Builtin::$variant => concat!($name, "(", $arguments, ")")),* }
            }

            pub fn about(self) -> &'static str {
                match self { $(Builtin::$variant => $about),* }
            }

            pub(super) fn argument_count(self) -> RangeInclusive<usize> {
                match self { $(Builtin::$variant => $count),* }
            }

            /// `None` if it cannot take its first argument.
            pub(super) fn result_type(self, $call: &mut Call) -> Option<Type> {
                match self { $(Builtin::$variant => $ty.into()),* }
            }

            pub fn call(self, arguments: &[Value], $enums: &Enums) -> Answer {
                match self {
                    $(Builtin::$variant => {
                        $(if let Some($pattern) = Some(arguments) { return $value; })+
                    })*
                }
                Err(ill_typed())
            }
        }
    };
}

builtins! {
    call, enums;

    Abs "abs" "n" 1..=1, "The number without its sign."
        call.each(Type::Int, Type::Int);
        [Value::Int(n)] => int(n.unsigned_abs());
    Sign "sign" "n" 1..=1, "-1, 0 or 1."
        call.each(Type::Int, Type::Int);
        [Value::Int(n)] => int(n.signum());
    Gcd "gcd" "a, b" 2..=2, "The greatest common divisor."
        call.each(Type::Int, Type::Int);
        [Value::Int(a), Value::Int(b)] => int(gcd(a.unsigned_abs(), b.unsigned_abs()));
    Popcount "popcount" "n" 1..=1, "How many of its 64 bits are set."
        call.each(Type::Int, Type::Int);
        [Value::Int(n)] => int(n.count_ones());
    Min "min" "a, b, …" 1..=MANY, "The least of several values, or of one collection."
        call.one_of_them();
        all => extreme("min", all, true);
    Max "max" "a, b, …" 1..=MANY, "The greatest of several values, or of one collection."
        call.one_of_them();
        all => extreme("max", all, false);
    Int "int" "text or bool" 1..=1, "The number that a text spells; 1 for true and 0 for false."
        call.by_first(|_, first| matches!(first, Type::Text | Type::Bool | Type::Int).then_some(Type::Int));
        [Value::Bool(truth)] => int(*truth),
        [Value::Text(digits)] => text::parse_int(digits, enums),
        [Value::Int(n)] => int(*n);
    Ints "ints" "text" 1..=1, "The list of the integers in a text. A `-` right after a digit is not a sign."
        call.each(Type::Text, Type::list(Type::Int));
        [Value::Text(line)] => text::ints(line, enums);
    Text "text" "value" 1..=1, "The value as source would spell it. A text stays as it is."
        Type::Text;
        [value] => text::join([value.clone()].into_iter(), "", enums);
    Pad "pad" "value, width" 2..=2, "Its text with spaces in front, or behind if the width is negative."
        call.rest(&Type::Int, Type::Text);
        [value, Value::Int(width)] => text::pad(value, *width, enums);
    Ord "ord" "character" 1..=1, "The code point of a character."
        call.each(Type::Text, Type::Int);
        [Value::Text(character)] => text::ord(character, enums);
    Chr "chr" "n" 1..=1, "The character with this code point."
        call.each(Type::Int, Type::Text);
        [Value::Int(code)] => text::chr(*code);
    Upper "upper" "text" 1..=1, "The text in capitals."
        call.each(Type::Text, Type::Text);
        [Value::Text(text)] => Ok(Value::text(&text.to_uppercase()));
    Lower "lower" "text" 1..=1, "The text in small letters."
        call.each(Type::Text, Type::Text);
        [Value::Text(text)] => Ok(Value::text(&text.to_lowercase()));
    Join "join" "items[, separator]" 1..=2, "The items spelled as text, end to end."
        (call.item(), call.rest(&Type::Text, Type::Text)).1;
        [items, between @ ..] => text::join(items.walk(), between.first().and_then(Value::as_text).unwrap_or(""), enums);
    Split "split" "text[, separator]" 1..=2, "The list of a text's words, or of the pieces between its separators."
        call.each(Type::Text, Type::list(Type::Text));
        [Value::Text(whole), between @ ..] => text::split(whole, between.first().and_then(Value::as_text));

    Len "len" "collection" 1..=1, "How many items it has."
        call.by_first(|_, first| (first.item().is_some() || matches!(first, Type::Table(..))).then_some(Type::Int));
        [all] => int(all.count());
    Sum "sum" "numbers" 1..=1, "Their total."
        call.reduction(Type::Int, Type::Int);
        [numbers] => collection::sum(numbers);
    Any "any" "conditions" 1..=1, "Whether at least one is true."
        call.reduction(Type::Bool, Type::Bool);
        [conditions] => Ok(Value::Bool(conditions.walk().any(|condition| condition.is_true())));
    All "all" "conditions" 1..=1, "Whether every one is true."
        call.reduction(Type::Bool, Type::Bool);
        [conditions] => Ok(Value::Bool(conditions.walk().all(|condition| condition.is_true())));
    Count "count" "conditions" 1..=1, "How many are true."
        call.reduction(Type::Bool, Type::Int);
        [conditions] => int(conditions.walk().filter(Value::is_true).count());
    Set "set" "collection" 1..=1, "The set of its items."
        Type::set(call.item());
        [same @ Value::Set(_)] => Ok(same.clone()),
        [all] => items_of(all).map(|items| Value::Set(Set::of(items)));
    List "list" "collection" 1..=1, "The list of its items."
        Type::list(call.item());
        [same @ Value::List(_)] => Ok(same.clone()),
        [all] => items_of(all).map(Value::list);
    Sorted "sorted" "collection" 1..=1, "The list of its items, least first."
        Type::list(call.item());
        [all] => arranged(all, |items| sort(items, Value::cmp));
    Reversed "reversed" "collection" 1..=1, "The list of its items, last first."
        Type::list(call.item());
        [all] => arranged(all, <[Value]>::reverse);
    First "first" "collection" 1..=1, "Its first item. An error if it is empty."
        call.item();
        [all] => end("first", all, true);
    Last "last" "collection" 1..=1, "Its last item. An error if it is empty."
        call.item();
        [all] => end("last", all, false);
    DropFirst "drop_first" "collection" 1..=1, "All but its first item. An error if it is empty."
        call.same_collection();
        [all] => without_end("drop_first", all, true);
    DropLast "drop_last" "collection" 1..=1, "All but its last item. An error if it is empty."
        call.same_collection();
        [all] => without_end("drop_last", all, false);
    Keys "keys" "table or list" 1..=1, "The set of a table's keys, or of a list's indexes."
        call.by_entry(|_, key, _| Type::set(key));
        [Value::Table(table)] => Ok(Value::Set(table.keys.clone())),
        [all] => Ok(Value::Set(Set::below(all.count() as usize)));
    Values "values" "table" 1..=1, "The list of its values, in the order of their keys."
        call.by_first(|_, first| if let Type::Table(_, value) = first { Some(Type::List(value.clone())) } else { None });
        [Value::Table(table)] => Ok(Value::List(table.values.clone()));
    Get "get" "table, key, default" 3..=3, "The entry of a table or list, or the default if it has no such key."
        call.by_entry(|call, key, value| (call.argument(1, &key), call.argument(2, &value), value).2);
        [all, key, default] => Ok(collection::get(all, key).unwrap_or_else(|| default.clone()));
    Find "find" "collection, value" 2..=2, "The first key of a list, text or table that has this value. An error if none has."
        call.by_entry(|call, key, value| call.rest(&value, key));
        [all, wanted] => collection::find(all, wanted, enums);
    Group "group" "pairs" 1..=1, "A table from each first part to the list of its second parts, in order."
        call.group();
        [pairs] => collection::group(pairs);
    Subsets "subsets" "set, sizes" 2..=2, "Every subset whose size is in the set `sizes`, such as `1..2`."
        call.by_first(|call, first| matches!(first, Type::Set(_)).then(|| call.rest(&Type::set(Type::Int), Type::set(first.clone()))));
        [Value::Set(set), Value::Set(sizes)] => collection::subsets(set, sizes);
    Product "product" "a, b, …" 2..=MANY, "The set of every tuple with one item from each collection."
        Type::set(call.tuple_of_items());
        factors => collection::product(factors);
    Distinct "distinct" "items" 1..=1, "Whether no two items are equal."
        call.by_first(|_, first| matches!(first, Type::List(_) | Type::Text).then_some(Type::Bool));
        [items] => pattern::distinct(items);
    Runs "runs" "conditions" 1..=1, "The lengths of the runs of `true` in a list."
        call.by_first(|call, first| matches!(first, Type::List(_)).then(|| call.each(Type::list(Type::Bool), Type::list(Type::Int))));
        [Value::List(cells)] => pattern::runs(cells);
    Connected "connected" "places, steps or links" 2..=2,
        "Whether each place can be reached from each other within them, by steps such as `orthogonal` or by pairs of places."
        call.by_first(Call::connected);
        [places, ways] => pattern::connected(places, ways);

    Grid "grid" "text or list of rows" 1..=1, "A table from each cell to what stands there."
        call.by_first(Call::grid);
        [Value::Text(text)] => grid::grid(&text.lines().map(Value::text).collect::<Vec<_>>()),
        [Value::List(rows)] => grid::grid(rows);
    Rows "rows" "grid" 1..=1, "How many rows it has."
        call.by_first(|_, first| first.is_grid().then_some(Type::Int));
        [Value::Table(table)] => grid::extent(&table.keys, true);
    Cols "cols" "grid" 1..=1, "How many columns it has."
        call.by_first(|_, first| first.is_grid().then_some(Type::Int));
        [Value::Table(table)] => grid::extent(&table.keys, false);
    Cells "cells" "grid[, characters]" 1..=2,
        "The cells of a grid, or those with one of these characters. `cells(rows, cols)` is a rectangle."
        call.by_first(Call::cells);
        [Value::Table(table)] => Ok(Value::Set(table.keys.clone())),
        [Value::Table(table), Value::Text(wanted)] => Ok(Value::Set(grid::cells_with(table, wanted))),
        [Value::Int(rows), Value::Int(cols)] => grid::rectangle(*rows, *cols);
    Manhattan "manhattan" "a, b" 2..=2, "The distance between two cells along rows and columns."
        call.by_first(|call, first| first.is_vector().then(|| call.rest(first, Type::Int)));
        [a, b] => grid::manhattan(a, b);
    Distances "distances" "from, graph or cells[, steps]" 2..=3,
        "A table of the distance to each place that can be reached, from one place or the nearest of a set: by `steps` \
         within `cells`, or in a table from each place to its neighbours, with or without lengths."
        call.distances();
        [from, Value::Table(ways)] => graph::distances(from, ways, enums),
        [from, Value::Set(within), steps] => grid::distances(from, within, steps);
    TurnLeft "turn_left" "direction" 1..=1, "The direction a quarter turn anticlockwise."
        call.each(Type::DIRECTION, Type::DIRECTION);
        [Value::Enum(_, index)] => Ok(direction::turned(*index, |rows, cols| (-cols, rows)));
    TurnRight "turn_right" "direction" 1..=1, "The direction a quarter turn clockwise."
        call.each(Type::DIRECTION, Type::DIRECTION);
        [Value::Enum(_, index)] => Ok(direction::turned(*index, |rows, cols| (cols, -rows)));
}

impl Builtin {
    /// About how many steps a call took: its first argument and its result, unless it is known to look at less.
    pub fn work(self, arguments: &[Value], result: &Value) -> usize {
        match self {
            Builtin::Len | Builtin::Keys | Builtin::Values | Builtin::First | Builtin::Last | Builtin::Get => 0,
            Builtin::Min | Builtin::Max if arguments[0].as_set().is_some() => 0,
            Builtin::Rows | Builtin::Cols => arguments[0].stored().isqrt(),
            Builtin::Cells if arguments.len() == 1 => 0,
            Builtin::Distances => result.stored(),
            _ => result.stored() + arguments[0].stored(),
        }
    }
}

/// The built-in constants, apart from the directions themselves.
pub const VALUES: [(&str, &str); 5] = [
    ("Direction", "The eight directions and `stay`."),
    ("orthogonal", "The directions `up`, `down`, `left` and `right`."),
    ("diagonal", "The four diagonal directions."),
    ("knight", "The eight leaps of a knight, as pairs."),
    ("bool", "The set of `false` and `true`."),
];

/// What to write for a name that another language has.
pub(super) fn habit(name: &str, is_called: bool) -> Option<&'static str> {
    Some(match (name, is_called) {
        ("True" | "TRUE", false) => "write `true`",
        ("False" | "FALSE", false) => "write `false`",
        ("None" | "null" | "nil" | "NULL", false) => {
            "pz has no empty value: use one such as `0`, `{}`, or a `none` of your own enum"
        }
        ("inf" | "infinity" | "INF" | "Infinity", false) => "use a large number, such as `10 ** 9`",
        ("_", false) => "`_` only skips a value in a pattern; give it a name to use it",
        ("north" | "south" | "east" | "west", false) => "the directions are `up`, `down`, `left` and `right`",
        ("range", true) => "write `0..<n` for 0 to n - 1, or `a..b` with both ends",
        ("enumerate", true) => "walk `keys(xs)`, and read `xs[i]`",
        ("zip", true) => "walk `keys(xs)`, and read `xs[i]` and `ys[i]`",
        ("str" | "string" | "to_string" | "format", true) => "write `text(value)`, or `f\"{value}\"`",
        ("length" | "size" | "card", true) => "write `len(…)`",
        ("pow", true) => "write `a ** b`",
        ("mod" | "divmod", true) => "write `a % b` and `a // b`",
        ("map" | "filter", true) => "use a comprehension: `[f(x) for x in xs if condition]`",
        ("sort", true) => "write `sorted(xs)`",
        ("reverse", true) => "write `reversed(xs)`",
        ("index" | "index_of", true) => "write `find(xs, value)`",
        ("contains", true) => "write `value in collection`",
        ("tuple" | "frozenset", true) => "lists and sets never change, so use `list(…)` or `set(…)`",
        ("dict", true) => "write `{key: value for …}`",
        ("combinations", true) => "write `subsets(items, {n})`",
        ("alldifferent" | "all_different" | "alldiff" | "all_distinct" | "AllDifferent" | "Distinct", true) => {
            "write `distinct([a, b, c])`, or for a table `distinct(values(t))`"
        }
        ("permutations" | "permutation", true) => {
            "to seek an order, write `find order: list of items size n` and `require distinct(order)`"
        }
        ("implies", true) => "write `not a or b`",
        ("forall" | "exists", true) => "write `all(… for x in xs)` or `any(… for x in xs)`",
        _ => return None,
    })
}

/// What to write for a method of another language, called on `receiver`.
pub(super) fn method(name: &str, receiver: &str, has_arguments: bool) -> String {
    match name {
        "length" | "size" => format!("write `len({receiver})`"),
        "contains" | "includes" | "has" => format!("write `value in {receiver}`"),
        "index" | "index_of" | "indexOf" => format!("write `find({receiver}, value)`"),
        "is_empty" | "empty" | "isEmpty" => format!("write `len({receiver}) == 0`"),
        "items" => format!("walk `keys({receiver})`, and read `{receiver}[key]`"),
        "get" => format!("write `get({receiver}, key, default)`"),
        "count" => format!("write `count(x == value for x in {receiver})`"),
        "join" => format!("write `join(items, {receiver})`"),
        _ if Builtin::named(name).is_some() => {
            format!("write `{name}({receiver}{})`", if has_arguments { ", …" } else { "" })
        }
        _ => format!("call a function with the value as its argument: `{name}({receiver})`"),
    }
}
