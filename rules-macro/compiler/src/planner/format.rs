//! Formats the plan for `Emit::Ir`: the layers, their strata, and the indices and rules of each
//! relation.

use std::fmt::Write;

use super::QueryPlan;
use crate::diagnostics::Span;
use crate::ir::{Atom, Program, RelationId, Rule};

impl QueryPlan<'_> {
    pub fn format(&self, program: &Program) -> String {
        let mut text = String::new();
        for (layer_index, layer_plan) in self.layers.iter().enumerate() {
            _ = writeln!(
                text,
                "layer {layer_index} ({})",
                format!("{:?}", layer_plan.layer.phase).to_lowercase()
            );
            for stratum in &layer_plan.layer.strata {
                text += if stratum.is_recursive { "  recursive stratum\n" } else { "  stratum\n" };
                stratum
                    .relations
                    .iter()
                    .for_each(|id| self.format_relation(program, *id, &mut text));
            }
        }
        let mut firings =
            program.operators.iter().filter_map(|operator| operator.firing.as_ref()).peekable();
        text += if firings.peek().is_some() { "agenda\n" } else { "" };
        firings.for_each(|firing| {
            _ = writeln!(text, "  {}", format_rule(program, &firing.activation_rule))
        });
        text
    }

    fn format_relation(&self, program: &Program, id: RelationId, text: &mut String) {
        let temporal_kind = format!("{:?}", program[id].temporal_kind).to_lowercase();
        _ = writeln!(text, "    {temporal_kind} {}", program.format_signature(id));
        for index in self.indices.get_indices(id) {
            let shape = Atom::new(id, index.shape.clone(), Span::default());
            _ = writeln!(text, "      index {}", program.printer(&index.key).format_atom(&shape));
        }
        program
            .get_rules(id)
            .for_each(|rule| _ = writeln!(text, "      {}", format_rule(program, rule)));
    }
}

fn format_rule(program: &Program, rule: &Rule) -> String {
    program.printer(&rule.variables).format_rule(rule)
}
