//! An address such as `db-0.db-headless` names a StatefulSet's pod below another Service than its `serviceName`,
//! or a pod that the Service does not have.

use crate::facts::{Service, Witness};
use crate::finding::{Change, Finding, Proof};
use crate::infer::Strength;
use crate::kube::{Field, Groups, Kind, Object, may_be_same, members};
use crate::links::Graph;

/// The StatefulSets, by their `serviceName`.
type Governed<'a> = Groups<&'a str, &'a Object<'a>>;

/// A host of the form `SET-ORDINAL.SERVICE`, perhaps with a namespace and a zone after it.
#[derive(Clone, Copy)]
struct PodHost<'t> {
    set: &'t str,
    ordinal: &'t str,
    service: &'t str,
    namespace: Option<&'t str>,
    is_qualified: bool,
}

impl<'t> PodHost<'t> {
    fn parse(word: &'t str) -> Option<Self> {
        let mut labels = word.split('.');
        let (set, ordinal) = labels.next()?.rsplit_once('-')?;
        let (service, namespace, zone) =
            (labels.next()?, labels.next().filter(|label| !label.is_empty()), labels.next());
        // `db-0.shop.svc` is a Service of that name.
        if ordinal.parse::<u16>().is_err()
            || namespace == Some("svc")
            || zone.is_some_and(|zone| zone != "svc")
        {
            return None;
        }
        Some(Self { set, ordinal, service, namespace, is_qualified: zone.is_some() })
    }
}

fn is_in_a_host(c: char) -> bool {
    c.is_ascii_alphanumeric() || "-._$}){*%".contains(c)
}

pub fn check<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    let mut governed = Governed::default();
    for set in graph.all(Kind::Workload).iter().filter(|object| object.kind_name == "StatefulSet") {
        if let Some(service) = set.spec().get("serviceName").str()
            && !graph.is_repeat(set)
        {
            governed.entry(service).or_default().push(set);
        }
    }
    if governed.is_empty() {
        return Vec::new();
    }
    texts(graph).into_iter().filter_map(|text| check_text(graph, &governed, text)).collect()
}

fn texts<'a>(graph: &'a Graph<'a>) -> Vec<Field<'a>> {
    let mut texts = Vec::new();
    for container in graph.pods().iter().flat_map(|pod| pod.all_containers()) {
        texts.extend(container.get("env").items().map(|variable| variable.get("value")));
        texts.extend(container.get("command").items().chain(container.get("args").items()));
    }
    for config in graph.all(Kind::ConfigMap).iter().filter(|config| graph.links_to(config).next().is_some()) {
        texts.extend(config.root().get("data").entries().map(|(_, value)| value));
    }
    texts.retain(|text| text.str().is_some_and(|text| text.contains("-0.") || text.contains("-1.")));
    texts
}

fn check_text<'a>(graph: &'a Graph<'a>, governed: &Governed<'a>, at: Field<'a>) -> Option<Finding> {
    let text = at.str()?;
    let (mut mended, mut first, mut risk) = (String::new(), None, None);
    for line in text.split_inclusive('\n') {
        if line.trim_start().starts_with(['#', ';']) {
            mended.push_str(line);
            continue;
        }
        for piece in line.split_inclusive(|c: char| !is_in_a_host(c)) {
            let host = PodHost::parse(piece.trim_end_matches(|c: char| !is_in_a_host(c)));
            let Some((host, set)) =
                host.and_then(|host| Some((host, meant(graph, governed, at.object, host)?)))
            else {
                mended.push_str(piece);
                continue;
            };
            let old = format!("{}-{}.{}", host.set, host.ordinal, host.service);
            let new = format!("{}-{}.{}", set.name, host.ordinal, set.spec().get("serviceName").str()?);
            // A text with both forms lists names, as for a certificate.
            if first.is_none()
                && text.split(|c: char| !is_in_a_host(c)).any(|word| is_at_or_below(word, &new))
            {
                return None;
            }
            if set.name != host.set {
                risk = Some("a StatefulSet outside the render may have that Service too");
            } else if !piece.ends_with(':') && !mended.ends_with("://") {
                risk = Some("with no port or scheme, it may be a member's name and no address");
            }
            mended.push_str(&piece.replacen(&old, &new, 1));
            first.get_or_insert((old, new, set));
        }
    }
    let (old, new, set) = first?;
    let change = Change::new(format!("the address {old} is now {new}"), at.replace(mended));
    let change = Change { is_partial: true, ..change };
    let witness =
        Witness::new(set.spec().get("serviceName"), format!("the pods of {set} have their names below this"));
    let message = format!("no pod has the name {old}");
    if graph.pod_of(at.object).is_some_and(|pod| pod.spec.get("hostAliases").exists()) {
        risk = Some("the pod's hostAliases may define it");
    }
    let finding = match risk {
        Some(risk) => Finding::warning(at, message).proposing(change.offer(risk)),
        None => Finding::error(at, message).proposing(change.propose(Proof::NoSuchTarget, Strength::Chain)),
    };
    Some(finding.because([witness]).based_on(Strength::Chain))
}

fn is_at_or_below(host: &str, start: &str) -> bool {
    host.strip_prefix(start).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// The StatefulSet whose pod was meant, if the host names none.
fn meant<'a>(
    graph: &'a Graph<'a>,
    governed: &Governed<'a>,
    referrer: &Object<'a>,
    host: PodHost<'a>,
) -> Option<&'a Object<'a>> {
    let namespace = host.namespace.or(graph.namespace(referrer));
    if host.service.contains(['$', '{', '%', '*'])
        || !host.is_qualified && service_named(graph, host, namespace, host.service).is_none()
    {
        return None;
    }
    // `db-0.shop` may be the Service `db-0` of the namespace `shop`.
    if graph
        .named(&format!("{}-{}", host.set, host.ordinal))
        .iter()
        .any(|object| object.kind == Kind::Service)
    {
        return None;
    }
    let namesake = graph.named(host.set).iter().copied().find(|object| {
        object.kind_name == "StatefulSet" && is_where_host_looks(graph, host, namespace, object)
    });
    let set = match namesake {
        Some(set) => set,
        None => {
            let mut sets = members(governed, &host.service)
                .iter()
                .filter(|set| is_where_host_looks(graph, host, namespace, set));
            let sole = *sets.next()?;
            let is_plain = host.set.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-');
            if sets.next().is_some() || !is_plain || host.set.starts_with('-') {
                return None;
            }
            sole
        }
    };
    let service = set.spec().get("serviceName").str()?;
    let governing = service_named(graph, host, namespace, service)?;
    let is_right = set.name == host.set && service == host.service;
    // If the StatefulSet's own Service is at fault, that is what to mend.
    if is_right || !governing.is_headless() || !governing.pods.iter().any(|pod| pod.owner == set) {
        return None;
    }
    Some(set)
}

/// `namespace` is the host's, or else that of the object which calls it.
fn is_where_host_looks<'a>(
    graph: &Graph<'a>,
    host: PodHost<'a>,
    namespace: Option<&str>,
    object: &Object<'a>,
) -> bool {
    // While namespaces are unknown, `db-0.example.com` would fit anything.
    match host.namespace {
        Some(_) => graph.namespace(object) == namespace,
        None => may_be_same(graph.namespace(object), namespace),
    }
}

fn service_named<'a>(
    graph: &'a Graph<'a>,
    host: PodHost<'a>,
    namespace: Option<&'a str>,
    name: &'a str,
) -> Option<&'a Service<'a>> {
    let object = graph.find(Kind::Service, namespace, name)?;
    if is_where_host_looks(graph, host, namespace, object) { graph.service(object) } else { None }
}
