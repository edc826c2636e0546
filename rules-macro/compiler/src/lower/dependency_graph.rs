//! The dependency graph before lowering, used to keep auxiliary relations out of cycles.

use petgraph::algo::has_path_connecting;
use petgraph::graphmap::DiGraphMap;

use crate::ir::{Atom, Literal, RelationId, StateVersion};
use crate::resolve::ResolvedProgram;

pub struct DependencyGraph {
    /// Has an edge from each relation to each relation whose post-state it reads.
    graph: DiGraphMap<RelationId, ()>,
    read_relations: Vec<RelationId>,
    /// Whether some law can change the state in a step without events.
    pub has_state_triggered_laws: bool,
}

impl DependencyGraph {
    pub fn new(ResolvedProgram { program, operators, .. }: &ResolvedProgram) -> Self {
        let has_state_triggered_laws = program.has_state_triggered_laws();
        let mut dependencies = DependencyGraph {
            graph: DiGraphMap::new(),
            read_relations: vec![],
            has_state_triggered_laws,
        };
        for rule in &program.rules {
            dependencies.add_atoms(rule.head.relation, rule.atoms());
        }
        for operator in operators {
            let literals = operator.conditions.iter().flat_map(|condition| &condition.literals);
            dependencies.add_atoms(operator.action, literals.flat_map(Literal::atoms));
            for rule in &operator.statements {
                dependencies.add_atoms(rule.head.relation, rule.atoms());
                dependencies.add_edge(rule.head.relation, operator.action);
            }
        }
        dependencies
    }

    fn add_atoms<'a>(&mut self, head: RelationId, atoms: impl Iterator<Item = &'a Atom>) {
        for atom in atoms {
            self.read_relations.push(atom.relation);
            if atom.state_version == StateVersion::Post {
                self.add_edge(head, atom.relation);
            }
        }
    }

    pub fn add_edge(&mut self, reader: RelationId, dependency: RelationId) {
        self.graph.add_edge(reader, dependency, ());
    }

    pub fn has_path(&self, from: RelationId, to: RelationId) -> bool {
        from == to
            || [from, to].iter().all(|node| self.graph.contains_node(*node))
                && has_path_connecting(&self.graph, from, to, None)
    }

    pub fn is_recursive(&self, relation: RelationId) -> bool {
        self.graph.neighbors(relation).any(|dependency| self.has_path(dependency, relation))
    }

    /// Whether any rule body or condition reads `relation`, in either state.
    pub fn is_read(&self, relation: RelationId) -> bool {
        self.read_relations.contains(&relation)
    }
}
