occurs::rules! {
    pub mod demo;
    fluent robot(id: u32, place: i32);
    #[says("robot {id} is at {plase}")]
    never lost(id) <- robot(id, place), place < 0;
}

fn main() {}
