//! The groups of rows. `xtask` includes this file too, to build only what the selected groups need.

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Group {
    /// asprilo-check against a hand-written checker
    Checker,
    /// asprilo-check against itself, on larger, reordered and invalid plans
    Scaling,
    /// asprilo-check with output options, other input formats and batches
    Calls,
    /// asprilo-check on the files of path-finding solvers, against facts
    Solvers,
    /// asprilo-check against asprilo's own checker
    Clingo,
    /// The conversation, at twice the length
    Conversation,
    /// Forward chaining, against CLIPS
    Firing,
    /// Steps through the library, against stock ascent and crepe
    Steps,
    /// Recursive views, against stock ascent
    Views,
    /// Deletion from a recursive view, against differential-dataflow
    Deletion,
    /// Firings among 80 unrelated operators, against 8
    Operators,
    /// Aggregates, deadlines, goals, agendas and graphs, at 10 times the size
    Growth,
    /// Lattices against ascent's; `increase`, change feeds and snapshots
    Service,
    /// Temporal rules against hand-written monitors and Reelay; `monitor` against serde_json
    Monitor,
    /// A proof in a view of 1M rows, against a tenth of the rows
    Why,
    /// History queries, undo and cloning
    History,
    /// Breadth-first search against stateright, and greedy search
    Search,
    /// A release build after an edit, against stock ascent
    Rebuild,
}
