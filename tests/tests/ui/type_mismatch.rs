occurs::rules! {
    pub mod demo;
    enum Shade { Light, Dark }
    enum Weight { Light, Heavy }
    fluent robot(id: u8, name: Symbol);
    never a <- robot(x, x);
    never b <- robot("one", _);
    never c <- robot(300, _);
    never d <- robot(_, name), name + 1 == name;
    never e <- robot(Heavy, _);
    never f <- robot(id, _), _ in id;
    never g(Light) <- robot(_, _);
    never h(name as u8) <- robot(_, name);
    never i(1) <- robot(_, _);
    never i(1, 2) <- robot(_, _);
}

fn main() {}
