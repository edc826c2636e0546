occurs::rules! {
    pub mod syntax;
    fluent p(x: i32);
    const TTL = 3;
    never a <-- p(1);
    never b <- p(1) && p(2);
    never c <- p(1) || p(2);
    never c2(x) <- p(x) | p(x + 1);
    never c3 <- p(1), (p(2) or p(3));
    never c4 <- p(x), if x > 1;
    never d <- p(x), let y = x;
    never e <- p(x), x not in [1, 2];
    never f <- p(x), 0 < x < 3;
    never g <- count { x: p(x) } > 1;
    op h { if p(1) { add p(2); } else { add p(3); } }
    op i { p(1) += 1; }
    lattice best(u32, u32);
    enum Lease { Held { by: u8 } }
}

occurs::rules! {
    pub mod names;
    fluent p(x: i32, on: bool);
    fluent owner(who: Vec<u8>);
    q(x) <- p(x, _);
    never <- p(3, _);
    never a <- p(_, on), on;
    never b <- p(x, _), double(x) > 2;
}

fn main() {}
