occurs::rules! {
    pub mod demo;
    fluent robot(id: u32, place: i32);
    view far(id: u32);
    far(id) <- robot(_, _);
    far(id) <- robot(id, place), plase > 3, place > 0;
    never lost(id) <- robot(id, _), not robot(other, 0);
    op jump(id: u32) { add robot(id, _); }
}

fn main() {}
