//! Derived rows that wait until no rule is reading their table.

#[derive(Clone)]
pub struct WriteBuffer<R> {
    pub inserts: Vec<R>,
    pub deletes: Vec<R>,
    /// The rows that replace those with the same primary key.
    pub updates: Vec<R>,
}

impl<R> Default for WriteBuffer<R> {
    fn default() -> Self {
        WriteBuffer { inserts: Vec::new(), deletes: Vec::new(), updates: Vec::new() }
    }
}

#[derive(Clone, Copy)]
pub enum Edit {
    Insert,
    Delete,
}

impl<R> WriteBuffer<R> {
    #[inline]
    pub fn push(&mut self, row: R, edit: Edit) {
        match edit {
            Edit::Insert => self.inserts.push(row),
            Edit::Delete => self.deletes.push(row),
        }
    }

    #[inline]
    pub fn clear(&mut self) {
        self.inserts.clear();
        self.deletes.clear();
        self.updates.clear();
    }
}

/// Appends `source` to `target`, and leaves it empty. One item is copied, as moving a vector that was
/// just written stalls the processor.
#[inline]
pub(crate) fn move_items<T: Copy>(source: &mut Vec<T>, target: &mut Vec<T>) {
    #[inline(never)]
    fn move_many<T>(source: &mut Vec<T>, target: &mut Vec<T>) {
        if target.is_empty() { std::mem::swap(source, target) } else { target.append(source) }
    }
    match source[..] {
        [item] => {
            source.clear();
            target.push(item);
        }
        _ => move_many(source, target),
    }
}
