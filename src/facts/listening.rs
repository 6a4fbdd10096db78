//! What a container listens on, by its settings and the product rows that know them.

#[cfg(test)]
mod tests;

use super::listener::{Address, Listener, PathPrefix, SelfSigned, TokenDemand, is_loopback, is_remote};
use super::names::is_dns_label;
use super::pod::{Container, Pod};
use super::product::{Condition, ListenerRow, Product};
use super::settings::{Scope, Setting, Settings, Truth};
use super::witness::{Fact, Witness};
use crate::kube::{Group, Port, group};

const UNCONFIRMED: &str = "no product's source confirms what this setting means";
const NOT_THE_SERVER: &str = "nothing shows that these settings are for this container's own listener";
const UNREAD: &str = "settings that are not in the render may override this one";
const UNREAD_FLAGS: &str = "a mounted script or a variable may give the server flags that are not read";
const UNREAD_BY_ROW: &str = "this listener also depends on settings that kubemend does not read";
/// No server has more in one setting, and each costs a copy of the scope.
const MAX_ADDRESSES: usize = 16;

/// One listener of a product's row, read against one container.
struct Reading<'s, 'a> {
    settings: &'s Settings<'a>,
    container: &'s Container<'a>,
    product: &'a Product,
    row: &'a ListenerRow,
}

/// What a fact about a listener is about.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Subject {
    Tls,
    ClientCertificate,
    Password,
    Token,
    SelfSigned,
}

impl Subject {
    fn wording(self, holds: bool) -> &'static str {
        match (self, holds) {
            (Self::Tls, true) => "speaks TLS",
            (Self::Tls, false) => "speaks plain text",
            (Self::ClientCertificate, true) => "demands a client certificate",
            (Self::Password, true) => "demands a password",
            (Self::Token, true) => "demands a token",
            (Self::ClientCertificate | Self::Password | Self::Token, false) => "admits any client",
            (Self::SelfSigned, true) => "signs its own certificate",
            (Self::SelfSigned, false) => "serves a certificate that it is given",
        }
    }
}

impl<'a> Reading<'_, 'a> {
    fn listeners(&self, scope: &Scope<'_, 'a>) -> Vec<Listener<'a>> {
        if self.row.when.as_ref().is_some_and(|when| !scope.holds(when)) {
            return Vec::new();
        }
        let Some(setting) = scope.first(&self.row.address) else { return self.on_default_ports(scope) };
        let addresses = setting.value.as_deref().unwrap_or_default().split(',').take(MAX_ADDRESSES);
        let mut listeners = Vec::new();
        for (index, address) in addresses.enumerate() {
            listeners.extend(self.on_address(&scope.at_address(index, address), &setting, address));
        }
        listeners
    }

    fn on_default_ports(&self, scope: &Scope<'_, 'a>) -> Vec<Listener<'a>> {
        let mut listeners = Vec::new();
        for port in self.default_ports() {
            let scope = scope.at_address(0, "");
            let says = format!("{} listens on this port by default", self.product.name);
            let origin = self.origin(&scope, Witness::new(scope.container(), says), true);
            let listener = Listener { by_default: true, ..Listener::new(port, origin) };
            listeners.push(self.describe(listener, &scope));
        }
        listeners
    }

    fn default_ports(&self) -> Vec<u16> {
        let declared: Vec<u16> = self.container.tcp_ports().map(|port| port.number).collect();
        match &self.row.default_port[..] {
            _ if self.row.or_sole_port && declared.len() == 1 => declared,
            [only] => vec![*only],
            several => several.iter().copied().filter(|port| declared.contains(port)).collect(),
        }
    }

    fn on_address(&self, scope: &Scope<'_, 'a>, setting: &Setting<'a>, text: &str) -> Option<Listener<'a>> {
        let Address { scheme, host, port } = Address::parse(text);
        let port = port?;
        // A flag that only its words recognise may be a client's, and hold the address of another server.
        if setting.by_words
            && (scheme.is_some() || is_remote(host) || scope.host_beside(setting).is_some_and(is_remote))
        {
            return None;
        }
        let witness = Witness::new(setting.at, format!("{} sets this listener's port", setting.name));
        let mut listener = Listener::new(port, self.origin(scope, witness, scope.can_be_overridden(setting)));
        listener.from_secret = setting.from_secret;
        listener.left_ports = &self.row.default_port;
        listener.loopback = is_loopback(host);
        if text.contains(':') {
            listener.hosts.push(host.to_owned());
        }
        if let Some(scheme) = scheme.filter(|scheme| scheme.starts_with("http")) {
            let says = format!("{} makes this an {scheme} listener", setting.name);
            listener.tls =
                Some(Fact { holds: scheme == "https", witness: Witness { says, ..listener.origin.clone() } });
        }
        Some(self.describe(listener, scope))
    }

    fn origin(&self, scope: &Scope<'_, 'a>, witness: Witness<'a>, can_be_overridden: bool) -> Witness<'a> {
        Witness { doubt: self.doubt(scope, can_be_overridden), ..witness.by_row(&self.product.name) }
    }

    /// A row proves something only in a container that is shown to be its server, with nothing unread.
    fn doubt(&self, scope: &Scope<'_, 'a>, can_be_overridden: bool) -> Option<&'static str> {
        if !self.product.confirmed {
            return Some(UNCONFIRMED);
        }
        if self.product.server.iter().any(|server| !scope.holds(server)) {
            return Some(NOT_THE_SERVER);
        }
        if can_be_overridden && scope.is_incomplete() {
            return Some(UNREAD);
        }
        if self.settings.hide_flags() {
            return Some(UNREAD_FLAGS);
        }
        if may_hold(scope, self.product.unread.as_deref()) || may_hold(scope, self.row.unread.as_deref()) {
            return Some(UNREAD_BY_ROW);
        }
        None
    }

    fn describe(&self, mut listener: Listener<'a>, scope: &Scope<'_, 'a>) -> Listener<'a> {
        let row = self.row;
        if listener.tls.is_none() {
            listener.tls = self.fact(scope, &listener, row.tls.as_deref(), Subject::Tls);
        }
        listener.client_certificate =
            self.fact(scope, &listener, row.client_certificate.as_deref(), Subject::ClientCertificate);
        let password = self.fact(scope, &listener, row.password.as_deref(), Subject::Password);
        listener.password = password.filter(|fact| fact.holds).map(|fact| fact.witness);
        let host = scope.first(&row.host).and_then(|host| host.value);
        listener.loopback |= host.is_some_and(|host| is_loopback(&host));
        listener.role = row.role;
        listener.by_host = row.by_host;
        listener.also_plain = may_hold(scope, row.also_plain.as_deref());
        listener.needs_server_name = may_hold(scope, row.needs_server_name.as_deref());
        listener.certificate = match scope.first(&row.certificate) {
            Some(setting) => setting.value,
            None => row.default_certificate.clone(),
        };
        listener.paths = row.paths.iter().map(String::as_str).collect();
        listener.prefix = self.prefix(scope, &listener);
        listener.token = self.token(scope, &listener);
        listener.self_signed = self.self_signed(scope, &listener);
        listener
    }

    fn prefix(&self, scope: &Scope<'_, 'a>, listener: &Listener<'a>) -> Option<PathPrefix<'a>> {
        let setting = scope.first(&self.row.path_prefix).filter(|setting| !setting.from_secret)?;
        let mut witness =
            Witness::new(setting.at, format!("{} gives the server a path prefix", setting.name));
        witness.doubt = listener.origin.doubt.or(self.doubt(scope, scope.can_be_overridden(&setting)));
        PathPrefix::parse(&setting.value?, self.row.redirects_root, witness.by_row(&self.product.name))
    }

    fn token(&self, scope: &Scope<'_, 'a>, listener: &Listener<'a>) -> Option<TokenDemand<'a>> {
        let demand = self
            .fact(scope, listener, self.row.token.as_deref(), Subject::Token)
            .filter(|fact| fact.holds)?;
        let open_paths = match scope.whole_list(&self.row.open_paths) {
            Some(setting) => setting.value.filter(|list| !list.contains('$'))?,
            None => String::new(),
        };
        Some(TokenDemand { open_paths, witness: demand.witness })
    }

    fn self_signed(&self, scope: &Scope<'_, 'a>, listener: &Listener<'a>) -> Option<SelfSigned<'a>> {
        let fact = self.fact(scope, listener, self.row.self_signed.as_deref(), Subject::SelfSigned);
        let witness = fact.filter(|fact| fact.holds)?.witness;
        let service = match scope.first(&self.row.self_signed_name) {
            Some(setting) if setting.from_secret => None,
            Some(setting) => setting.value.and_then(|name| Some(name.split('.').next()?.to_owned())),
            None => self.row.default_self_signed_service.clone(),
        };
        Some(SelfSigned { service: service.filter(|name| is_dns_label(name)), witness })
    }

    fn missing_tls_is_plain(&self) -> bool {
        !self.product.settings_in_image && !self.settings.may_hide_tls()
    }

    fn fact(
        &self,
        scope: &Scope<'_, 'a>,
        listener: &Listener<'a>,
        condition: Option<&Condition>,
        subject: Subject,
    ) -> Option<Fact<'a>> {
        let (truth, grounds) = scope.test(condition?);
        let holds = match truth {
            Truth::Yes => true,
            Truth::No => false,
            Truth::Unset if subject != Subject::Tls || self.missing_tls_is_plain() => false,
            Truth::Unset | Truth::Unknown => return None,
        };
        let outcome = format!("{} {} on this port", self.product.name, subject.wording(holds));
        let mut witness = match grounds.setting {
            Some(setting) => Witness::new(setting.at, format!("{outcome}, going by {}", setting.name)),
            None => Witness::new(listener.origin.at, outcome),
        };
        // What is said of a port is no surer than the port.
        witness.doubt = listener.origin.doubt;
        if witness.doubt.is_none() && grounds.can_be_overridden && scope.is_incomplete() {
            witness.doubt = Some(UNREAD);
        }
        Some(Fact { holds, witness: witness.by_row(&self.product.name) })
    }
}

/// True also where the render does not show the deciding value.
fn may_hold(scope: &Scope<'_, '_>, condition: Option<&Condition>) -> bool {
    condition.is_some_and(|condition| scope.test(condition).0 >= Truth::Unknown)
}

pub fn listeners<'a>(
    products: &'a [Product],
    pod: &Pod<'a>,
    container: &Container<'a>,
    settings: &Settings<'a>,
) -> Vec<Listener<'a>> {
    let mut found: Vec<Listener<'a>> = Vec::new();
    for product in products {
        // To ask whether a row has listeners parses them, so its `when` goes first.
        if product.when.is_none() && product.listeners.is_empty() {
            continue;
        }
        let scope = Scope::new(settings, product);
        if product.when.as_ref().is_some_and(|when| !scope.holds(when)) {
            continue;
        }
        for row in product.listeners.iter() {
            let reading = Reading { settings, container, product, row };
            let Some(each) = &row.each else {
                found.extend(reading.listeners(&scope));
                continue;
            };
            for stanza in scope.stanzas(each, row.join.as_ref()) {
                found.extend(reading.listeners(&stanza));
            }
        }
    }
    found.retain(|listener| !is_a_siblings(listener, pod, container));
    let by_port = group(found.into_iter().map(|listener| (listener.port, listener)));
    let mut listeners: Vec<Listener<'a>> = by_port.into_values().map(Group::into_vec).map(join).collect();
    listeners.sort_by_key(|listener| listener.port);
    listeners
}

/// A helper that mounts a sibling's config file does not listen on the sibling's ports.
fn is_a_siblings<'a>(listener: &Listener<'a>, pod: &Pod<'a>, container: &Container<'a>) -> bool {
    let port = Port::Number(listener.port);
    let is_stated_by_container = listener.origin.at.object == pod.owner && !listener.by_default;
    !is_stated_by_container && container.declared(port).is_none() && pod.declared(port).is_some()
}

/// Makes one listener of all that are on one port. A port that a setting gives is not also the
/// default of a listener with another role.
fn join(mut on_port: Vec<Listener<'_>>) -> Listener<'_> {
    on_port.sort_by_key(|listener| listener.by_default);
    let first = on_port.remove(0);
    if !first.by_default && first.role.is_some() {
        on_port.retain(|other| !other.by_default || other.role == first.role);
    }
    first.join(on_port)
}
