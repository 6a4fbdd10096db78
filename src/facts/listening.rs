//! What a container listens on, by its settings and the product rows that know them.

use std::cell::LazyCell;

use super::listener::{Address, Listener, is_loopback};
use super::pod::{Container, Pod};
use super::product::{Condition, ListenerRow, Product};
use super::settings::{Scope, Setting, Settings, Truth};
use super::witness::{Fact, Witness};
use crate::kube::{Group, Port, group};

const NOT_THE_SERVER: &str = "nothing shows that these settings are for this container's own listener";
const UNREAD: &str = "settings that are not in the render may override this one";

struct Reading<'s, 'a> {
    settings: &'s Settings<'a>,
    container: &'s Container<'a>,
    product: &'a Product,
    row: &'a ListenerRow,
    doubt: &'s dyn Fn() -> Option<&'static str>,
}

impl<'a> Reading<'_, 'a> {
    fn witness(&self, witness: Witness<'a>, can_be_overridden: bool) -> Witness<'a> {
        let unread = (can_be_overridden && self.settings.are_incomplete()).then_some(UNREAD);
        Witness { doubt: (self.doubt)().or(unread), ..witness.by_row(&self.product.name) }
    }

    fn listeners(&self, scope: &Scope<'_, 'a>) -> Vec<Listener<'a>> {
        let (name, row) = (&self.product.name, self.row);
        if row.when.as_ref().is_some_and(|when| !scope.holds(when)) {
            return Vec::new();
        }
        let Some(Setting { name: setting, value, at, from_secret, in_file, by_words, .. }) =
            scope.first(&row.address)
        else {
            let origin = Witness::new(scope.container(), format!("{name} listens on this port by default"));
            let origin = self.witness(origin, false);
            let listener = |port: u16| Listener { by_default: true, ..Listener::new(port, origin.clone()) };
            return self
                .default_ports()
                .into_iter()
                .map(|port| self.describe(listener(port), scope, None))
                .collect();
        };
        let listener = |text: &str| {
            let Address { scheme, host, port } = Address::parse(text);
            // A flag that only its words recognise may hold the address of some other server.
            if by_words && (scheme.is_some() || host.starts_with(char::is_alphabetic) && !is_loopback(host)) {
                return None;
            }
            let origin =
                self.witness(Witness::new(at, format!("{setting} sets this listener's port")), in_file);
            let listener = Listener {
                from_secret,
                left_ports: &row.default_port,
                loopback: is_loopback(host),
                hosts: Vec::from_iter(text.contains(':').then(|| host.to_owned())),
                ..Listener::new(port?, origin)
            };
            let by_scheme = scheme.filter(|scheme| scheme.starts_with("http")).map(|scheme| Fact {
                holds: scheme == "https",
                witness: self
                    .witness(Witness::new(at, format!("{setting} makes this an {scheme} listener")), in_file),
            });
            Some(self.describe(listener, &scope.at_address(text), by_scheme))
        };
        value.iter().flat_map(|value| value.split(',')).take(16).filter_map(listener).collect()
    }

    fn default_ports(&self) -> Vec<u16> {
        let declared: Vec<u16> = self.container.tcp_ports().map(|port| port.number).collect();
        match &self.row.default_port[..] {
            _ if self.row.or_sole_port && declared.len() == 1 => declared,
            [only] => vec![*only],
            several => several.iter().copied().filter(|port| declared.contains(port)).collect(),
        }
    }

    fn describe(
        &self,
        listener: Listener<'a>,
        scope: &Scope<'_, 'a>,
        by_scheme: Option<Fact<'a>>,
    ) -> Listener<'a> {
        let row = self.row;
        let fact = |condition: &Option<Box<Condition>>, what: [&str; 2], unset_counts: bool| {
            let mut deciding = Vec::new();
            let holds = match scope.test(condition.as_ref()?, &mut deciding) {
                Truth::Yes => true,
                Truth::No => false,
                Truth::Unset if unset_counts => false,
                Truth::Unset | Truth::Unknown => return None,
            };
            let outcome = format!("{} {} on this port", self.product.name, what[usize::from(holds)]);
            // Flags and variables beat what we cannot read; files and defaults do not.
            let can_be_overridden = deciding.iter().any(|setting| setting.in_file);
            let witness = match deciding.into_iter().next() {
                Some(Setting { at, name, .. }) => Witness::new(at, format!("by {name}, {outcome}")),
                None => Witness::new(listener.origin.at, outcome),
            };
            Some(Fact { holds, witness: self.witness(witness, can_be_overridden) })
        };
        let host = scope.first(&row.host).and_then(|host| host.value);
        Listener {
            loopback: listener.loopback || host.is_some_and(|host| is_loopback(&host)),
            role: row.role,
            by_host: row.by_host,
            tls: by_scheme.or_else(|| {
                fact(
                    &row.tls,
                    ["speaks plain text", "speaks TLS"],
                    !self.product.settings_in_image && !self.settings.may_hide_tls(),
                )
            }),
            client_certificate: fact(
                &row.client_certificate,
                ["admits any client", "demands a client certificate"],
                true,
            ),
            password: fact(&row.password, ["admits any client", "demands a password"], true)
                .filter(|fact| fact.holds)
                .map(|fact| fact.witness),
            certificate: scope
                .first(&row.certificate)
                .map_or(row.default_certificate.clone(), |setting| setting.value),
            paths: row.paths.iter().map(String::as_str).collect(),
            ..listener
        }
    }
}

pub fn listeners<'a>(
    products: &'a [Product],
    pod: &Pod<'a>,
    container: &Container<'a>,
    settings: &Settings<'a>,
) -> Vec<Listener<'a>> {
    let mut found: Vec<Listener<'a>> = Vec::new();
    // To ask whether a row has listeners parses them, so its `when` goes first.
    for product in products.iter().filter(|product| product.when.is_some() || !product.listeners.is_empty()) {
        let scope = Scope::new(settings, product);
        if product.when.as_ref().is_some_and(|when| !scope.holds(when)) {
            continue;
        }
        let may_be_a_client = || product.server.iter().any(|server| !scope.holds(server));
        let doubt = LazyCell::new(|| may_be_a_client().then_some(NOT_THE_SERVER));
        for row in product.listeners.iter() {
            let reading = Reading { settings, container, product, row, doubt: &|| *doubt };
            match &row.each {
                None => found.extend(reading.listeners(&scope)),
                Some(each) => {
                    let stanzas = scope.stanzas(each, row.join.as_ref());
                    found.extend(stanzas.iter().flat_map(|stanza| reading.listeners(stanza)));
                }
            }
        }
    }
    // A helper that mounts a sibling's config file does not listen on the sibling's ports.
    found.retain(|listener| {
        let port = Port::Number(listener.port);
        let is_own = listener.origin.at.object == pod.owner && !listener.by_default;
        is_own || container.declared(port).is_some() || pod.declared(port).is_none()
    });
    one_for_each_port(found)
}

/// A port that a setting gives is not also some other listener's default.
fn one_for_each_port<'a>(found: Vec<Listener<'a>>) -> Vec<Listener<'a>> {
    let mut by_port: Vec<Vec<Listener<'a>>> =
        group(found.into_iter().map(|listener| (listener.port, listener)))
            .into_values()
            .map(Group::into_vec)
            .collect();
    by_port.sort_by_key(|same| same[0].port);
    let join = |mut same: Vec<Listener<'a>>| {
        same.sort_by_key(|listener| listener.by_default);
        let first = same.remove(0);
        same.retain(|other| {
            first.by_default || !other.by_default || first.role.is_none() || first.role == other.role
        });
        first.join(same)
    };
    by_port.into_iter().map(join).collect()
}
