occurs::rules! {
    pub mod demo;
    const FIRST: u8 = SECOND;
    const SECOND: u8 = FIRST;
    struct Money { cents: i64, currency: Symbol }
    fluent order(id: u32 => total: Money, coupon: Option<Symbol>);
    fluent token(text: Text, digest: [u8; 2], ratio: f64);

    never unbound_in_a_branch(x) <- order(x, _, _) or token(_, _, _);
    never unknown_column <- order(ide: 1, ..);
    never missing_column <- order(id: 1);
    never unknown_field <- order(_, total, _), total.cent > 0;
    never missing_field <- order(_, Money { cents: 1 }, _);
    never branch_types(x) <- order(id, _, _), x = if id > 1 { id } else { "none" };
    never bits_of_a_float <- token(_, _, ratio), ratio & 1.0 > 0.0;
    never wrong_length <- token(_, b"abc", _);
    never long_text <- token("0123456789012345678901234567890123456789012345678901234567890123456789", _, _);
    never merged_amounts <- sum { id: order(id, _, None) or order(id, _, Some(_)) } > 1;
    const lower: u8 = 1;
    const COMPUTED: i32 = if 1 < 2 { 1 } else { 2 };
    never repeated_column <- order(id: 1, id: 2, ..);
    never swapped_columns(coupon) <- order(coupon, total: _, ..);
    never unnamed_after_named <- order(id: 1, 2, ..);
    never unknown_struct <- order(_, Monny { cents: 1, .. }, _);
    never merged_in_a_window <- sum[0..=9] { id: order(id, _, None) or order(id, _, Some(_)) } > 1;
    #[cost(ratio)]
    op inexact_cost { if token(_, _, ratio); del token(_, _, _); }
    #[cost(count { order(_, _, _) })]
    op aggregate_cost { del token(_, _, _); }
    op not_a_number { increase order(1, Money { cents: 1, currency: "eur" }, None); }
}

occurs::rules! {
    pub mod syntax;
    use std::time::;
    struct Cell { x: i32, #[cfg(test)] y: i32 }
    fluent at(cell: (i32, i32));
    never no_else <- at((x, if x > 0 { 1 }));
    never two_values <- at((x, if x > 0 { 1 2 } else { 3 }));
    never after_rest <- at(.., cell: _);
}

fn main() {}
