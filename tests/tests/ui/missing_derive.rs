pub struct Cents(i64);

occurs::rules! {
    pub mod demo;
    fluent price(item: Symbol => amount: super::Cents);
    op reprice(item: Symbol, amount: super::Cents) { set price(item, amount); }
    never duplicate(a, b) <- price(a, amount), price(b, amount), a < b;
}

#[derive(occurs::Value)]
pub enum Unit {
    MB,
    Mb,
}

#[derive(occurs::Value)]
pub union Bits {
    whole: u32,
}

#[derive(occurs::Value)]
#[value(skip)]
pub struct Grams(u32);

fn main() {}
