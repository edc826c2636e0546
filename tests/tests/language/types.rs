//! Column types (scalars, symbols, tuples, lists, enums, Rust types) and user functions.

use occurs::{Error, Id, List, Symbol};

use self::values::*;
use crate::to_strings;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Cents(u64);

impl occurs::Value for Cents {}

fn double_amount(Cents(amount): Cents) -> Cents {
    Cents(2 * amount)
}

occurs::rules! {
    mod values;
    enum Expr { Number(i64), Plus(Expr, Expr), All(List<Expr>) }
    enum Shade { Light, Dark }
    enum Weight { Light, Heavy }
    type Cell = (i16, i16);

    fact scalars(small: i8, large: u64, flag: bool, letter: char);
    fluent name(id: Id, text: Symbol);
    fluent piece(cell: Cell, shade: Shade, weight: Weight);
    fluent queue(=> items: List<u8>);
    fluent expr(tree: Expr);
    fluent price(amount: super::Cents);
    view found(label: Symbol, value: i64);
    view doubled_price(amount: super::Cents);
    view r#type(r#match: u8, r#box: bool);

    fn double_amount(amount: super::Cents) -> super::Cents;
    fn halve_exactly(number: i64) -> Option<i64> { (number % 2 == 0).then_some(number / 2) }
    fn split_digits(number: i64) -> impl Iterator<Item = i64> { [number / 10, number % 10].into_iter() }
    fn is_large(number: i64) -> bool { number > 50 }

    op rotate {
        if queue([first, second, ..rest]);
        set queue([second, first + 1, ..rest]);
    }
    op fold {
        if expr(Plus(Number(a), Number(b)));
        del expr(Plus(_, _));
        add expr(All([Number(a + b)]));
    }

    found("scalars", small as i64) <- scalars(small, 18446744073709551615, true, 'é');
    found("seven", 7) <- name(7, "seven");
    found("named", 0) <- name(id, text), id == text as Id;
    found("diagonal", x as i64) <- piece((x, x), Light, weight), weight != Weight::Light;
    found("length", items.len()) <- queue(items);
    found("item", item as i64) <- queue(items), item in items, not item in [2, 3];
    found("no sum", 0) <- expr(tree), tree != Plus(_, _), tree != Number(_);
    found("half", halve_exactly(n)) <- expr(Number(n));
    found("digit", digit) <- expr(Number(n)), is_large(n), digit in split_digits(n);
    found("odd", n) <- expr(Number(n)), not halve_exactly(n), not is_large(n);
    doubled_price(double_amount(amount)) <- price(amount);
    r#type(1, false) <- price(_);
}

fn compute_views<const N: usize>(facts: [Fact; N]) -> Result<Vec<Fact>, Error> {
    Ok(World::new(facts)?.views())
}

#[test]
fn scalar_literals_match_stored_values() -> Result<(), Error> {
    let facts = [scalars(-128, u64::MAX, true, 'é'), scalars(1, u64::MAX, false, 'é')];
    assert_eq!(compute_views(facts)?, [found("scalars", -128)]);
    Ok(())
}

#[test]
fn id_is_an_integer_or_a_symbol() -> Result<(), Error> {
    assert_eq!(
        compute_views([name(7, "seven"), name("x", "x"), name(8, "seven")])?,
        [found("named", 0), found("seven", 7)]
    );
    Ok(())
}

#[test]
fn values_sort_by_content_not_by_interning_order() -> Result<(), Error> {
    let world = World::new([
        name("zebra", "b"),
        name("aardvark", "b"),
        name(10, "z z"),
        name(10, "a"),
        name(9, "b"),
    ])?;
    let expected =
        ["name(9, b)", "name(10, a)", "name(10, \"z z\")", "name(aardvark, b)", "name(zebra, b)"];
    assert_eq!(to_strings(world.facts()), expected);
    assert_eq!(world.query(Name::any().id(Id::from(10)).text(Symbol::new("a"))).len(), 1);
    Ok(())
}

#[test]
fn tuple_patterns_match_and_variant_names_resolve_by_type() -> Result<(), Error> {
    let facts = [(2, 2), (2, 3)].map(|cell: Cell| piece(cell, Shade::Light, Weight::Heavy));
    assert_eq!(compute_views(facts)?, [found("diagonal", 2)]);
    Ok(())
}

#[test]
fn list_patterns_match_head_and_tail() -> Result<(), Error> {
    let mut world = World::new([queue([1, 5, 3])])?;
    world.step([rotate()])?;
    assert_eq!(world.facts(), [queue(List::from([5, 2, 3]))]);
    assert_eq!(world.views(), [found("item", 5), found("length", 3)]);
    assert_eq!(
        World::new([queue([1])])?.step([rotate()])?,
        [rotate_failed("queue([first, second, ..rest])")]
    );
    Ok(())
}

#[test]
fn recursive_enums_match_nested_patterns() -> Result<(), Error> {
    let build_sum = |left: Expr, right: Expr| Expr::Plus(left.into(), right.into());
    let sum = build_sum(Expr::Number(1), Expr::Number(2));
    let mut world = World::new([expr(sum), expr(build_sum(sum, sum))])?;
    assert_eq!(world.query(ExprRow::any().tree(sum)).len(), 1);
    world.step([fold()])?;
    assert_eq!(to_strings(world.facts()), ["expr(all([number(3)]))"]);
    assert_eq!(world.views(), [found("no sum", 0)]);
    Ok(())
}

#[test]
fn functions_act_as_predicates_and_generators() -> Result<(), Error> {
    let expected = [found("digit", 2), found("digit", 6), found("half", 31), found("odd", 7)];
    assert_eq!(compute_views([expr(Expr::Number(62)), expr(Expr::Number(7))])?, expected);
    Ok(())
}

#[test]
fn private_rust_types_and_raw_identifiers_are_supported() -> Result<(), Error> {
    assert_eq!(
        compute_views([price(Cents(21))])?,
        [doubled_price(Cents(42)), Fact::Type(Type { r#match: 1, r#box: false })]
    );
    Ok(())
}
