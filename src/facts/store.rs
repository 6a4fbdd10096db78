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
use super::rbac::Bindings;
use super::service::Service;
use super::settings::{Settings, Shared};
use super::shape::{self, Departure};
use super::target::Target;
use crate::kube::{
    Cache, Field, Groups, Index, Kind, Namespace, Object, ObjectId, Port, Selector, group, may_be_same,
    members,
};

pub struct Facts<'a> {
    index: Index<'a>,
    pub context: &'a Context,
    pods: OnceCell<Pods<'a>>,
    services: OnceCell<Services<'a>>,
    bindings: OnceCell<Bindings<'a>>,
    installed: OnceCell<Installed<'a>>,
    departures: OnceCell<Vec<Departure<'a>>>,
    shared: Shared<'a>,
}

struct Pods<'a> {
    all: Vec<Pod<'a>>,
    owners: Vec<ObjectId>,
    labels: LabelIndex<'a>,
}

struct Services<'a> {
    all: Vec<Service<'a>>,
    ids: Vec<ObjectId>,
    labels: LabelIndex<'a>,
    by_pod: OnceCell<Groups<ObjectId, usize>>,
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
            bindings: OnceCell::new(),
            installed: OnceCell::new(),
            departures: OnceCell::new(),
            shared: Shared::default(),
        }
    }

    pub fn installed(&self) -> &Installed<'a> {
        self.installed.get_or_init(|| Installed::new(&self.index, self.context))
    }

    pub fn departures(&self) -> &[Departure<'a>] {
        self.departures.get_or_init(|| shape::of_all(&self.index))
    }

    /// The rule that lets a pod use `verb` on a resource, such as `secrets` or `jobs.batch`.
    pub fn permission(&self, pod: &Pod<'a>, verb: &str, resource: &str) -> Option<Field<'a>> {
        self.bindings.get_or_init(|| Bindings::new(self)).permission(self, pod, verb, resource)
    }

    fn indexed_pods(&'a self) -> &'a Pods<'a> {
        self.pods.get_or_init(|| {
            let pod = |owner: &'a Object<'a>| match owner.kind {
                Kind::Workload => Pod::read(owner).filter(|_| !self.is_folded(owner)),
                kind if kind.has_pods() => {
                    operator::generated_pod(self.installed(), owner, self.namespace(owner))
                }
                _ => None,
            };
            let pods: Vec<Pod<'a>> = self.objects.iter().filter_map(pod).collect();
            let mut labels = LabelIndex::default();
            pods.iter().for_each(|pod| labels.add(self.namespace(pod.owner), &pod.labels));
            Pods { owners: pods.iter().map(|pod| pod.owner.id).collect(), all: pods, labels }
        })
    }

    pub fn pods(&'a self) -> &'a [Pod<'a>] {
        &self.indexed_pods().all
    }

    pub fn pod_of(&'a self, owner: &Object<'a>) -> Option<&'a Pod<'a>> {
        let Pods { all, owners, .. } = owner.kind.has_pods().then(|| self.indexed_pods())?;
        all.get(owners.binary_search(&owner.id).ok()?)
    }

    /// Every running container, with its pod.
    pub fn containers(&'a self) -> impl Iterator<Item = (&'a Pod<'a>, &'a Container<'a>)> {
        self.pods().iter().flat_map(|pod| pod.containers.iter().map(move |container| (pod, container)))
    }

    /// Of equal copies a cluster holds one, so the first stands for all.
    pub fn select_pods(&'a self, selector: &Selector<'a>, namespace: Namespace<'a>) -> Vec<&'a Pod<'a>> {
        let Pods { all: pods, labels, .. } = self.indexed_pods();
        let narrowed = labels.narrow(selector, namespace).into_iter().map(|member| &pods[member]);
        narrowed
            .filter(|pod| !self.is_repeat(pod.owner))
            .filter(|pod| may_be_same(self.namespace(pod.owner), namespace) && selector.matches(&pod.labels))
            .collect()
    }

    fn indexed_services(&'a self) -> &'a Services<'a> {
        self.services.get_or_init(|| {
            let mut selected: Cache<_, Rc<[&'a Pod<'a>]>> = Cache::default();
            let read = |object: &&'a Object<'a>| {
                let namespace = self.namespace(object);
                let pods = selected.entry((object.spec().get("selector").json(), namespace));
                Service::read(object, |selector| {
                    Rc::clone(pods.or_insert_with(|| lasting(self.select_pods(selector, namespace))))
                })
            };
            let all: Vec<Service<'a>> = self.all(Kind::Service).iter().map(read).collect();
            let mut labels = LabelIndex::default();
            all.iter().for_each(|service| labels.add(self.namespace(service.object), &service.labels));
            Services {
                by_pod: OnceCell::new(),
                ids: all.iter().map(|own| own.object.id).collect(),
                all,
                labels,
            }
        })
    }

    pub fn services(&'a self) -> &'a [Service<'a>] {
        &self.indexed_services().all
    }

    pub fn service(&'a self, object: &Object<'a>) -> Option<&'a Service<'a>> {
        let Services { all, ids, .. } = (object.kind == Kind::Service).then(|| self.indexed_services())?;
        all.get(ids.binary_search(&object.id).ok()?)
    }

    pub fn services_of(&'a self, pod: &Pod<'a>) -> impl Iterator<Item = &'a Service<'a>> + Clone + use<'a> {
        let services = self.indexed_services();
        let by_pod = services.by_pod.get_or_init(|| {
            let all = services.all.iter().enumerate();
            group(all.flat_map(|(at, service)| service.pods.iter().map(move |pod| (pod.owner.id, at))))
        });
        let owner = if self.is_repeat(pod.owner) { self.copies(pod.owner)[0] } else { pod.owner };
        members(by_pod, &owner.id).iter().map(|&index| &services.all[index])
    }

    pub fn select_services(
        &'a self,
        selector: &Selector<'a>,
        namespace: Namespace<'a>,
    ) -> Vec<&'a Service<'a>> {
        let Services { all, labels, .. } = self.indexed_services();
        let narrowed = labels.narrow(selector, namespace).into_iter().map(|member| &all[member]);
        narrowed
            .filter(|service| !self.is_repeat(service.object))
            .filter(|service| {
                may_be_same(self.namespace(service.object), namespace) && selector.matches(&service.labels)
            })
            .collect()
    }

    /// An object as what it is: a Service, a workload's pods, or neither.
    pub fn target(&'a self, object: &'a Object<'a>) -> Target<'a> {
        let service = self.service(object).map(Target::Service);
        service.or_else(|| self.pod_of(object).map(Target::Pod)).unwrap_or(Target::Other(object))
    }

    /// `name.namespace.svc`, the name by which the API server calls a Service.
    pub fn host(&self, service: &Object<'a>) -> Option<String> {
        Some(format!("{}.{}.svc", service.name, self.namespace(service)?))
    }

    /// The names under which a Service is known, the most usual first.
    pub fn hosts(&self, service: &Object<'a>) -> Vec<Cow<'a, str>> {
        let qualified = self.host(service).into_iter().flat_map(|host| {
            let short = host.trim_end_matches(".svc").to_owned();
            [host.clone(), host + ".cluster.local", short]
        });
        qualified.map(Cow::Owned).chain([service.name.into()]).collect()
    }

    pub fn settings(&'a self, pod: &'a Pod<'a>, container: Field<'a>) -> Settings<'a> {
        Settings::of(&self.index, &self.shared, pod, container)
    }

    pub fn listeners(&'a self, pod: &'a Pod<'a>, container: &'a Container<'a>) -> &'a [Listener<'a>] {
        container.listeners.get_or_init(|| {
            listening::listeners(&self.context.products, pod, container, &self.settings(pod, container.field))
        })
    }

    /// Containers share their pod's address, so any of them may answer.
    pub fn listeners_on(&'a self, pod: &'a Pod<'a>, port: u16) -> impl Iterator<Item = &'a Listener<'a>> {
        let all = pod.by_listener.get_or_init(|| {
            let of =
                |(index, container)| self.listeners(pod, container).iter().map(move |own| (own.port, index));
            let mut all: Vec<(u16, usize)> = pod.containers.iter().enumerate().flat_map(of).collect();
            all.sort_unstable();
            all
        });
        let found = all[all.partition_point(|(own, _)| *own < port)..]
            .iter()
            .take_while(move |(own, _)| *own == port);
        found
            .flat_map(move |(_, index)| self.listeners(pod, &pod.containers[*index]))
            .filter(move |own| own.port == port)
    }

    /// What answers a call to the pod's address, or to its loopback address.
    pub fn listener(&'a self, pod: &'a Pod<'a>, port: u16, on_loopback: bool) -> Option<&'a Listener<'a>> {
        let reachable = self.listeners_on(pod, port).filter(|listener| on_loopback || !listener.loopback);
        reachable.min_by_key(|listener| (listener.loopback != on_loopback, listener.by_default))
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
        let is_silent = |container: &'a Container<'a>| {
            container.ports.is_empty() && self.listeners(pod, container).is_empty()
        };
        pod.containers.len() > 1 && pod.containers.iter().any(is_silent)
            || pod.annotations().entries().any(|(key, value)| {
                key.contains("inject") && !matches!(value.str(), Some("false" | "disabled"))
            })
            || pod.containers.iter().any(|container| self.settings(pod, container.field).are_incomplete())
            || self.mentions(pod, &port.to_string())
    }
}

/// Pods that come and go count only if there are no others.
fn lasting<'a>(mut pods: Vec<&'a Pod<'a>>) -> Rc<[&'a Pod<'a>]> {
    if pods.iter().any(|pod| !pod.is_passing()) {
        pods.retain(|pod| !pod.is_passing());
    }
    pods.into()
}
