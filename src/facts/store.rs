//! The facts of one render, each worked out on first use and kept.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Deref;
use std::rc::Rc;

use super::context::Context;
use super::label_index::LabelIndex;
use super::listener::Listener;
use super::listening;
use super::operator::{self, Installed};
use super::pod::{Container, Pod};
use super::service::Service;
use super::settings::{Settings, Shared};
use super::sources::{Resolved, Sources};
use super::target::Target;
use crate::api::answer::Answer;
use crate::api::shape::Departure;
use crate::kube::{
    Cache, Field, Groups, Index, Kind, Namespace, Object, ObjectId, Port, Selector, may_be_same, members,
};

/// The objects of a render, and what follows from them without any reference row.
pub struct Facts<'a> {
    index: Index<'a>,
    pub context: &'a Context,
    pods: OnceCell<Pods<'a>>,
    services: OnceCell<Services<'a>>,
    sources: Resolved<'a>,
    installed: OnceCell<Installed<'a>>,
    answer: OnceCell<Answer<'a>>,
    default_ingress_classes: OnceCell<Vec<&'a Object<'a>>>,
    shared: Shared<'a>,
}

/// Every pod, in the order of the objects. `owners` and `labels` are in the same order.
struct Pods<'a> {
    all: Vec<Pod<'a>>,
    owners: Vec<ObjectId>,
    labels: LabelIndex<'a>,
}

/// Every Service, in the order of the objects. `ids` and `labels` are in the same order.
struct Services<'a> {
    all: Vec<Service<'a>>,
    ids: Vec<ObjectId>,
    labels: LabelIndex<'a>,
    by_pod: OnceCell<Groups<ObjectId, usize>>,
}

impl Services<'_> {
    fn index_pods(&self) -> Groups<ObjectId, usize> {
        let mut by_pod: Groups<ObjectId, usize> = Groups::default();
        for (position, service) in self.all.iter().enumerate() {
            for pod in service.pods.iter() {
                by_pod.entry(pod.owner.id).or_default().push(position);
            }
        }
        by_pod
    }
}

impl<'a> Deref for Facts<'a> {
    type Target = Index<'a>;

    fn deref(&self) -> &Index<'a> {
        &self.index
    }
}

impl<'a> Facts<'a> {
    pub fn new(index: Index<'a>, context: &'a Context) -> Self {
        Self {
            index,
            context,
            pods: OnceCell::new(),
            services: OnceCell::new(),
            sources: Resolved::default(),
            installed: OnceCell::new(),
            answer: OnceCell::new(),
            default_ingress_classes: OnceCell::new(),
            shared: Shared::default(),
        }
    }

    pub fn installed(&self) -> &Installed<'a> {
        self.installed.get_or_init(|| Installed::new(&self.index, self.context))
    }

    pub fn departures(&self) -> &[Departure<'a>] {
        &self.api_answer().departures
    }

    pub fn api_answer(&self) -> &Answer<'a> {
        self.answer.get_or_init(|| Answer::to(&self.index))
    }

    pub fn sources(&'a self) -> Sources<'a> {
        Sources { index: &self.index, resolved: &self.sources }
    }

    fn indexed_pods(&'a self) -> &'a Pods<'a> {
        self.pods.get_or_init(|| {
            let mut pods = Pods { all: Vec::new(), owners: Vec::new(), labels: LabelIndex::default() };
            for owner in self.objects {
                let Some(pod) = self.read_pod(owner) else { continue };
                pods.labels.add(self.namespace(owner), &pod.labels);
                pods.owners.push(owner.id);
                pods.all.push(pod);
            }
            pods
        })
    }

    fn read_pod(&'a self, owner: &'a Object<'a>) -> Option<Pod<'a>> {
        if !owner.kind.has_pods() || self.is_folded(owner) {
            return None;
        }
        match owner.kind {
            Kind::Workload => Pod::read(owner),
            _ => operator::generated_pod(self.installed(), owner, self.namespace(owner)),
        }
    }

    pub fn pods(&'a self) -> &'a [Pod<'a>] {
        &self.indexed_pods().all
    }

    pub fn pod_of(&'a self, owner: &Object<'a>) -> Option<&'a Pod<'a>> {
        if !owner.kind.has_pods() {
            return None;
        }
        let Pods { all, owners, .. } = self.indexed_pods();
        all.get(owners.binary_search(&owner.id).ok()?)
    }

    /// Every running container, with its pod.
    pub fn containers(&'a self) -> impl Iterator<Item = (&'a Pod<'a>, &'a Container<'a>)> {
        self.pods().iter().flat_map(|pod| pod.containers.iter().map(move |container| (pod, container)))
    }

    /// Of equal copies a cluster holds one, so the first stands for all.
    pub fn select_pods(&'a self, selector: &Selector<'a>, namespace: Namespace<'a>) -> Vec<&'a Pod<'a>> {
        let pods = self.indexed_pods();
        let mut selected = Vec::new();
        for position in pods.labels.narrow(selector, namespace) {
            let pod = &pods.all[position];
            if self.counts_in(pod.owner, namespace) && selector.matches(&pod.labels) {
                selected.push(pod);
            }
        }
        selected
    }

    /// Whether an object may be in this namespace, and is no copy of an earlier one.
    fn counts_in(&self, object: &'a Object<'a>, namespace: Namespace<'a>) -> bool {
        !self.is_repeat(object) && may_be_same(self.namespace(object), namespace)
    }

    fn indexed_services(&'a self) -> &'a Services<'a> {
        self.services.get_or_init(|| self.read_services())
    }

    fn read_services(&'a self) -> Services<'a> {
        // Services with equal selectors share one list of pods.
        let mut selected: Cache<_, Rc<[&'a Pod<'a>]>> = Cache::default();
        let mut all = Vec::with_capacity(self.all(Kind::Service).len());
        let mut labels = LabelIndex::default();
        for &object in self.all(Kind::Service) {
            let namespace = self.namespace(object);
            let mut service = Service::read(object);
            if service.selects_pods() {
                let pods = selected
                    .entry((object.spec().get("selector").json(), namespace))
                    .or_insert_with(|| prefer_lasting(self.select_pods(&service.selector, namespace)));
                service.pods = Rc::clone(pods);
            }
            labels.add(namespace, &service.labels);
            all.push(service);
        }
        let ids = all.iter().map(|service| service.object.id).collect();
        Services { all, ids, labels, by_pod: OnceCell::new() }
    }

    pub fn services(&'a self) -> &'a [Service<'a>] {
        &self.indexed_services().all
    }

    pub fn service(&'a self, object: &Object<'a>) -> Option<&'a Service<'a>> {
        if object.kind != Kind::Service {
            return None;
        }
        let Services { all, ids, .. } = self.indexed_services();
        all.get(ids.binary_search(&object.id).ok()?)
    }

    pub fn services_of(&'a self, pod: &Pod<'a>) -> impl Iterator<Item = &'a Service<'a>> + Clone + use<'a> {
        let services = self.indexed_services();
        let by_pod = services.by_pod.get_or_init(|| services.index_pods());
        let owner = if self.is_repeat(pod.owner) { self.copies(pod.owner)[0] } else { pod.owner };
        members(by_pod, &owner.id).iter().map(|&index| &services.all[index])
    }

    pub fn select_services(
        &'a self,
        selector: &Selector<'a>,
        namespace: Namespace<'a>,
    ) -> Vec<&'a Service<'a>> {
        let services = self.indexed_services();
        let mut selected = Vec::new();
        for position in services.labels.narrow(selector, namespace) {
            let service = &services.all[position];
            if self.counts_in(service.object, namespace) && selector.matches(&service.labels) {
                selected.push(service);
            }
        }
        selected
    }

    /// The IngressClass that an Ingress names, or else those that are marked as the default.
    pub fn ingress_classes(&self, ingress: &'a Object<'a>) -> Vec<&'a Object<'a>> {
        let annotation = ingress.root().at(&["metadata", "annotations", "kubernetes.io/ingress.class"]);
        if let Some(name) = ingress.spec().get("ingressClassName").str().or(annotation.str()) {
            return Vec::from_iter(self.find_where(None, name, |class| class.kind_name == "IngressClass"));
        }
        let defaults = &self.default_ingress_classes;
        defaults
            .get_or_init(|| self.objects.iter().filter(|object| is_default_ingress_class(object)).collect())
            .clone()
    }

    /// An object as what it is: a Service, a workload's pods, or neither.
    pub fn target(&'a self, object: &'a Object<'a>) -> Target<'a> {
        if let Some(service) = self.service(object) {
            Target::Service(service)
        } else if let Some(pod) = self.pod_of(object) {
            Target::Pod(pod)
        } else {
            Target::Other(object)
        }
    }

    /// `name.namespace.svc`, the name by which the API server calls a Service.
    pub fn host(&self, service: &Object<'a>) -> Option<String> {
        Some(format!("{}.{}.svc", service.name, self.namespace(service)?))
    }

    /// The names under which a Service is known, the most usual first.
    pub fn hosts(&self, service: &Object<'a>) -> Vec<Cow<'a, str>> {
        let Some(host) = self.host(service) else { return vec![service.name.into()] };
        let full = format!("{host}.cluster.local");
        let short = host.trim_end_matches(".svc").to_owned();
        vec![host.into(), full.into(), short.into(), service.name.into()]
    }

    pub fn settings(&'a self, pod: &'a Pod<'a>, container: Field<'a>) -> Settings<'a> {
        Settings::of(self.sources(), &self.shared, pod, container)
    }

    pub fn listeners(&'a self, pod: &'a Pod<'a>, container: &'a Container<'a>) -> &'a [Listener<'a>] {
        container.listeners.get_or_init(|| {
            listening::listeners(&self.context.products, pod, container, &self.settings(pod, container.field))
        })
    }

    /// Containers share their pod's address, so any of them may answer.
    pub fn listeners_on(&'a self, pod: &'a Pod<'a>, port: u16) -> impl Iterator<Item = &'a Listener<'a>> {
        let by_listener = pod.by_listener.get_or_init(|| self.index_listeners(pod));
        let start = by_listener.partition_point(|(number, _)| *number < port);
        let end = by_listener.partition_point(|(number, _)| *number <= port);
        by_listener[start..end]
            .iter()
            .flat_map(move |(_, index)| self.listeners(pod, &pod.containers[*index]))
            .filter(move |listener| listener.port == port)
    }

    fn index_listeners(&'a self, pod: &'a Pod<'a>) -> Vec<(u16, usize)> {
        let mut all = Vec::new();
        for (index, container) in pod.containers.iter().enumerate() {
            for listener in self.listeners(pod, container) {
                all.push((listener.port, index));
            }
        }
        all.sort_unstable();
        all
    }

    /// What answers a call to the pod's address, or to its loopback address.
    pub fn listener(&'a self, pod: &'a Pod<'a>, port: u16, on_loopback: bool) -> Option<&'a Listener<'a>> {
        let reachable = self.listeners_on(pod, port).filter(|listener| on_loopback || !listener.loopback);
        reachable.min_by_key(|listener| (listener.loopback != on_loopback, listener.by_default))
    }

    /// The listener on a port that no call to the pod's address reaches.
    pub fn only_on_loopback(&'a self, pod: &'a Pod<'a>, port: u16) -> Option<&'a Listener<'a>> {
        let listener = self.listener(pod, port, true)?;
        if self.listener(pod, port, false).is_some() {
            return None;
        }
        for container in pod.containers_with(Port::Number(port)) {
            let is_listening = self.listeners(pod, container).iter().any(|other| other.port == port);
            // A proxy may bind the same port on the pod's address.
            if !is_listening && container.declared(Port::Number(port)).is_some() {
                return None;
            }
        }
        Some(listener)
    }

    pub fn may_be_injected(&self, port: Port<'_>) -> bool {
        self.context.products.iter().flat_map(|product| &product.injects).any(|ports| ports.contains(port))
    }

    /// Whether a word stands anywhere in the settings of the pod's containers.
    pub fn mentions(&'a self, pod: &'a Pod<'a>, word: &str) -> bool {
        pod.containers.iter().any(|container| self.settings(pod, container.field).mentions(word))
    }

    /// Whether a port with no known listener may be served all the same: by a setting that has its
    /// number or is out of our sight, or by a sidecar that tells nothing or is yet to be injected.
    pub fn may_listen_on(&'a self, pod: &'a Pod<'a>, port: u16) -> bool {
        if self.has_silent_sidecar(pod) || asks_for_injection(pod) {
            return true;
        }
        if pod.containers.iter().any(|container| self.settings(pod, container.field).are_incomplete()) {
            return true;
        }
        self.mentions(pod, &port.to_string())
    }

    /// Whether one of several containers declares no port and has no known listener.
    fn has_silent_sidecar(&'a self, pod: &'a Pod<'a>) -> bool {
        if pod.containers.len() <= 1 {
            return false;
        }
        pod.containers
            .iter()
            .any(|container| container.ports.is_empty() && self.listeners(pod, container).is_empty())
    }
}

fn is_default_ingress_class<'a>(object: &'a Object<'a>) -> bool {
    const MARK: [&str; 3] = ["metadata", "annotations", "ingressclass.kubernetes.io/is-default-class"];
    object.kind_name == "IngressClass" && object.root().at(&MARK).str() == Some("true")
}

fn asks_for_injection(pod: &Pod<'_>) -> bool {
    let mut annotations = pod.annotations().entries();
    annotations
        .any(|(key, value)| key.contains("inject") && !matches!(value.str(), Some("false" | "disabled")))
}

/// Pods that come and go count only if there are no others.
fn prefer_lasting<'a>(mut pods: Vec<&'a Pod<'a>>) -> Rc<[&'a Pod<'a>]> {
    if pods.iter().any(|pod| !pod.runs_to_completion()) {
        pods.retain(|pod| !pod.runs_to_completion());
    }
    pods.into()
}
