occurs::rules! {
    mod sizes;
    enum Unit { MB, Mb }
    fact size(unit: Unit);
}

fn main() {}
