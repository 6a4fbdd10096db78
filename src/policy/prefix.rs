//! What `probe-path` and `monitor-path` share: a request that lacks its server's path prefix.

use serde_json::json;

use crate::facts::Listener;
use crate::facts::names::within;
use crate::finding::{Change, Finding, Proof};
use crate::infer::Strength;
use crate::kube::Field;

/// `request` is the map that holds `path`, or leaves it to a default.
pub fn lacking<'a>(
    listener: &Listener<'a>,
    request: Field<'a>,
    path: &str,
    subject: &str,
) -> Option<Finding> {
    let prefix = listener.prefix.as_ref()?;
    let asked = format!("/{}", path.trim_start_matches('/'));
    let without_query = asked.split('?').next().unwrap_or_default();
    if within(without_query, &prefix.path).is_some() || request.object.awaits_a_value_in(path) {
        return None;
    }
    if without_query == "/" && prefix.redirects_root {
        return None;
    }
    let message =
        format!("{subject} asks for {without_query}, but the server's paths lie below {}", prefix.path);
    let finding = Finding::error(request.get("path"), message).because([prefix.witness.clone()]);
    // It may have another prefix, which the server had before.
    let mut endings = without_query.match_indices('/').map(|(start, _)| &asked[start..]);
    let known = endings.find(|ending| listener.serves(ending));
    let new = format!("{}{}", prefix.path, known.unwrap_or(&asked));
    let shown = new.split('?').next().unwrap_or_default();
    let change = Change::new(format!("the path is now {shown}"), request.merge(json!({"path": new})));
    let proposal = match known {
        Some(_) => change.propose(Proof::Contradiction, Strength::Chain),
        None => change.offer("nothing shows that the server has that path"),
    };
    Some(finding.based_on(Strength::Chain).proposing(proposal))
}
