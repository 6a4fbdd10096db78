//! A finding about a chart itself, which no object of its render holds.

use super::coverage::Coverage;
use super::exempt::Exemptions;
use super::outcome::Outcome;
use super::plan::Plan;
use super::verdict::{Fate, Verdict};
use crate::facts::Context;
use crate::finding::Finding;
use crate::kube::{Object, Render};
use crate::links::Graph;

impl Plan {
    pub fn runs(&self, id: &str) -> bool {
        self.active().any(|(policy, _)| policy.id() == id && policy.is_built_in())
    }

    /// `subject` holds one object that stands for a template or for values. `None` if the policy is off.
    pub fn remark(
        &self,
        id: &str,
        context: Context,
        subject: Render,
        finding: impl for<'a> FnOnce(&'a Object<'a>) -> Finding,
    ) -> Option<Outcome<'_>> {
        let (policy, _) = self.active().find(|(policy, _)| policy.id() == id)?;
        let objects = subject.objects(&self.rows.kinds);
        let graph = Graph::new(&objects, &context, &self.rows);
        let exemptions = Exemptions {
            listed: &self.exemptions,
            policies: &self.policies,
            graph: &graph,
            render: &subject,
        };
        let object = objects.first()?;
        let coverage = Coverage {
            used_exemptions: exemptions.matching(object).map(|(index, _)| index).collect(),
            ..Default::default()
        };
        let verdict = Verdict { policy, finding: finding(object), repair: None, fate: Fate::Open };
        let verdicts = if exemptions.cover(object, id) { Vec::new() } else { vec![verdict] };
        let (original, mended) = (subject.clone(), subject.clone());
        Some(Outcome {
            original,
            mended,
            verdicts,
            annotations: Vec::new(),
            coverage,
            context: context.clone(),
        })
    }
}
