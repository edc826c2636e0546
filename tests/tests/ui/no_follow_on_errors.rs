occurs::rules! {
    pub mod demo;
    fluent robot(id: u32);
    op stop(id: u32) { del robt(id); }
}

fn main() {
    let world = demo::World::new([demo::robot(1)]).unwrap();
    world.check([[demo::stop(1)]]).unwrap();
}
