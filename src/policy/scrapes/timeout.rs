//! A scrape's timeout is longer than its interval, so prometheus-operator drops the whole monitor.

use crate::facts::Witness;
use crate::finding::{Change, Finding, Proof};
use crate::infer::Strength;
use crate::kube::{Field, Kind, Object};
use crate::links::Graph;

const GROUP: &str = "monitoring.coreos.com";
/// Of a Prometheus with no `scrapeInterval`.
const DEFAULT_INTERVAL: &str = "30s";
/// In milliseconds.
const UNITS: [(&str, u64); 7] = [
    ("ms", 1),
    ("s", 1_000),
    ("m", 60_000),
    ("h", 3_600_000),
    ("d", 86_400_000),
    ("w", 604_800_000),
    ("y", 31_536_000_000),
];

pub fn check<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for object in graph.objects.iter().filter(|object| object.api_version.starts_with(GROUP)) {
        let spec = object.spec();
        match object.kind_name {
            "ServiceMonitor" | "PodMonitor" => {
                for endpoint in spec.get("endpoints").items().chain(spec.get("podMetricsEndpoints").items()) {
                    findings.extend(check_scrape(graph, endpoint, "interval"));
                }
            }
            "Probe" => findings.extend(check_scrape(graph, spec, "interval")),
            "ScrapeConfig" => findings.extend(check_scrape(graph, spec, "scrapeInterval")),
            _ => {}
        }
    }
    findings
}

/// Of a duration such as `1m30s`.
fn milliseconds(mut text: &str) -> Option<u64> {
    let mut sum: u64 = 0;
    while !text.is_empty() {
        let (digits, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit())?);
        let (unit, factor) = UNITS.iter().find(|(unit, _)| rest.starts_with(unit))?;
        sum = sum.checked_add(digits.parse::<u64>().ok()?.checked_mul(*factor)?)?;
        text = &rest[unit.len()..];
    }
    Some(sum)
}

/// The interval of the one Prometheus that selects a monitor.
fn inherited_interval<'a>(graph: &'a Graph<'a>, monitor: &Object<'a>) -> Option<(Field<'a>, &'a str)> {
    let mut selecting =
        graph.links_to(monitor).map(|link| link.from()).filter(|from| from.kind == Kind::Prometheus);
    let prometheus = selecting.next()?;
    if selecting.any(|other| other != prometheus) {
        return None;
    }
    let interval = prometheus.spec().get("scrapeInterval");
    Some((interval, interval.str().unwrap_or(DEFAULT_INTERVAL)))
}

fn check_scrape<'a>(graph: &'a Graph<'a>, scrape: Field<'a>, interval_key: &str) -> Option<Finding> {
    let (timeout, stated_interval) = (scrape.get("scrapeTimeout"), scrape.get(interval_key));
    let written = timeout.str()?;
    let (at, interval) = match stated_interval.str() {
        Some(interval) => (stated_interval, interval),
        None => inherited_interval(graph, scrape.object)?,
    };
    if milliseconds(written)? <= milliseconds(interval).filter(|length| *length > 0)? {
        return None;
    }
    let message = format!(
        "the timeout of {written} is longer than the interval of {interval}, so the operator drops the whole {}",
        scrape.object.kind_name
    );
    let change = Change::replacing("scrapeTimeout", timeout, interval);
    let mut finding = Finding::error(timeout, message).because([Witness::new(at, "this gives the interval")]);
    if stated_interval.str().is_none() {
        finding = finding.doubting("another Prometheus, with a longer interval, may select it too");
    }
    Some(finding.proposing(change.propose(Proof::Contradiction, Strength::Agreement)))
}

#[cfg(test)]
mod tests {
    use super::milliseconds;

    #[test]
    fn reads_durations_as_prometheus_does() {
        assert_eq!(["1m30s", "500ms", "1h"].map(milliseconds), [Some(90_000), Some(500), Some(3_600_000)]);
        assert_eq!(["30", "1.5s", "s", "é", "99999999999999999y"].map(milliseconds), [None; 5]);
    }
}
