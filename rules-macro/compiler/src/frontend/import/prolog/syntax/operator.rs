//! SWI-Prolog's default operator table.

pub struct InfixOperator {
    pub priority: u16,
    pub max_left_priority: u16,
    pub max_right_priority: u16,
}

pub struct PrefixOperator {
    pub priority: u16,
    pub max_operand_priority: u16,
}

#[derive(PartialEq, Eq)]
enum Associativity {
    Left,
    Right,
    None,
}

pub fn find_infix(name: &str) -> Option<InfixOperator> {
    let (priority, associativity) = match name {
        ":-" | "-->" | "=>" => (1200, Associativity::None),
        ";" => (1100, Associativity::Right),
        "->" | "*->" => (1050, Associativity::Right),
        "," => (1000, Associativity::Right),
        "=" | "\\=" | "==" | "\\==" | "@<" | "@=<" | "@>" | "@>=" | "is" | "=:=" | "=\\=" | "<"
        | "=<" | ">" | ">=" | "=.." | "=@=" | "\\=@=" | "as" => (700, Associativity::None),
        "+" | "-" | "/\\" | "\\/" => (500, Associativity::Left),
        "*" | "/" | "//" | "mod" | "rem" | "div" | "rdiv" | "xor" | "<<" | ">>" => {
            (400, Associativity::Left)
        }
        "**" => (200, Associativity::None),
        "^" | ":" => (200, Associativity::Right),
        _ => return None,
    };
    Some(InfixOperator {
        priority,
        max_left_priority: priority - u16::from(associativity != Associativity::Left),
        max_right_priority: priority - u16::from(associativity != Associativity::Right),
    })
}

pub fn find_prefix(name: &str) -> Option<PrefixOperator> {
    let (priority, max_operand_priority) = match name {
        ":-" | "?-" => (1200, 1199),
        "\\+" => (900, 900),
        "-" | "+" | "\\" => (200, 200),
        _ => return None,
    };
    Some(PrefixOperator { priority, max_operand_priority })
}
