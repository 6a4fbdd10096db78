//! The listeners that answer a monitor's endpoints.

use foldhash::HashMap;

use crate::facts::{Listener, TargetPort};
use crate::links::{Endpoint, Graph};

/// The endpoints whose pods all have a listener with the same `property`, each with one of those listeners.
pub fn sharing<'a, T: PartialEq + 'a>(
    graph: &'a Graph<'a>,
    property: fn(&'a Listener<'a>) -> Option<T>,
) -> Vec<(Endpoint<'a>, &'a Listener<'a>)> {
    // Monitors with one broad selector share their list of ports, which is asked about once.
    let mut known: HashMap<*const [TargetPort<'a>], Option<&'a Listener<'a>>> = HashMap::default();
    let mut found = Vec::new();
    for endpoint in graph.endpoints() {
        let listener =
            known.entry(endpoint.scraped).or_insert_with(|| common(graph, endpoint.scraped, property));
        if let Some(listener) = *listener
            && !endpoint.is_redirected(graph)
        {
            found.push((endpoint, listener));
        }
    }
    found
}

/// One of the listeners behind these ports, if all have the same `property`. One that is in doubt speaks for all.
pub fn common<'a, T: PartialEq + 'a>(
    graph: &'a Graph<'a>,
    ports: &[TargetPort<'a>],
    property: fn(&'a Listener<'a>) -> Option<T>,
) -> Option<&'a Listener<'a>> {
    let mut chosen: Option<&'a Listener<'a>> = None;
    for (pod, number) in ports.iter().flat_map(TargetPort::backends) {
        let listener = graph.listener(pod, number, false)?;
        let value = property(listener)?;
        if chosen.is_some_and(|earlier| property(earlier) != Some(value)) {
            return None;
        }
        if chosen.is_none() || listener.origin.doubt.is_some() {
            chosen = Some(listener);
        }
    }
    chosen
}

pub fn is_self_signed(listener: &Listener<'_>) -> Option<()> {
    listener.self_signed.as_ref().map(|_| ())
}
