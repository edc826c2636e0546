occurs::rules! {
    pub mod demo;
    fact known(id: u32);
    view late(id: u32);
    op request(id: u32, size: u32) {}
    op response(id: u32) {}

    never unbounded(id) <- request(id, _), not eventually response(id);
    never positive(id) <- request(id, _), eventually[0..=3] response(id);
    late(id) <- request(id, _), not eventually[0..=3] response(id);
    never infinite(id) <- request(id, _), once not response(id);
    never outer(id) <- request(id, size), once { request(id, old), old > size };
    never left(id) <- request(id, size), not response(size) since response(id);
    never unbound <- not once response(id);
    never empty(id) <- once[3..3] response(id);
    never variable(id) <- request(id, size), once[0..=size] response(id);
    never previous(id) <- once prev response(id);
    never by_path(id) <- once[0..=u32::MAX] response(id);
    never five(id) <- request(id, _), not eventually[..1] response(1), not eventually[..1] response(2),
        not eventually[..1] response(3), not eventually[..1] response(4), not eventually[..1] response(5);
    known(id) <- once response(id);
}

occurs::rules! {
    pub mod syntax;
    op response(id: u32) {}
    never unit(id) <- once[0..=30s] response(id);
    never before(id) <- response(id), prev once response(id);
    never comma(id) <- once[0, 30] response(id);
}

fn main() {}
