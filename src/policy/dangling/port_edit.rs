//! The edits that aim a reference at another port, in one of the forms that its row allows.

use serde_json::{Value, json};

use crate::facts::names::is_dns_label;
use crate::finding::Change;
use crate::infer::port::Offer;
use crate::kube::Port;
use crate::links::{Layer, Link, PortForm, PortLink, Takes};

pub fn aim_at<'a>(link: &Link<'a>, port: &PortLink<'a>, meant: &Offer<'a>) -> Result<Change, String> {
    let row = link.row.port.as_ref().ok_or_else(String::new)?;
    if let (Some(named), Some(old)) = (link.named(), link.address()) {
        return Ok(Change::readdressing(named.field, &old, &format!("{}:{}", old.host, meant.number)));
    }
    let edit = PortEdit { link, port, meant, layer: row.first_form().layer };
    if edit.layer == Layer::Container && link.targets.iter().all(|target| target.service().is_some()) {
        return edit.by_pods_port().ok_or_else(|| "give the number on which the pods listen".to_owned());
    }
    let keeps_number =
        edit.layer == Layer::Service && port.wanted.is_none_or(|wanted| wanted.digits().is_some());
    let direct =
        if keeps_number { edit.by_number().or(edit.by_name()) } else { edit.by_name().or(edit.by_number()) };
    let change = direct.or_else(|| edit.by_naming_the_port()).or_else(|| edit.by_pods_port());
    change.ok_or_else(|| "give the port a name, and refer to that".to_owned())
}

/// A dangling port, and the one that it meant.
struct PortEdit<'e, 'a> {
    link: &'e Link<'a>,
    port: &'e PortLink<'a>,
    meant: &'e Offer<'a>,
    /// Where the reference usually looks.
    layer: Layer,
}

impl<'a> PortEdit<'_, 'a> {
    fn by_number(&self) -> Option<Change> {
        self.write_on(&[self.layer], Port::Number(self.meant.number))
    }

    fn by_name(&self) -> Option<Change> {
        let (name, number) = (Port::Name(self.meant.name?), Port::Number(self.meant.number));
        // A name must lead every pod to the port, where a number always does.
        let mut pods = self.link.targets.iter().filter_map(|target| target.pod());
        if self.layer == Layer::Container
            && pods.any(|pod| pod.declared(name).is_none() && pod.declared(number).is_some())
        {
            return None;
        }
        self.write_on(&[self.layer], name)
    }

    /// A Service port with no name cannot be referred to, so here the thing itself is what is wrong.
    fn by_naming_the_port(&self) -> Option<Change> {
        let name = self.port.wanted?.name()?;
        let is_usable = is_dns_label(name) && name.parse::<u16>().is_err();
        if !is_usable || self.layer != Layer::Service || self.port.form?.layer != Layer::Service {
            return None;
        }
        let summary =
            format!("port {} is now named \"{name}\", as {} asks", self.meant.number, self.link.from());
        let change = Change::new(summary, self.meant.at.merge(json!({"name": name})));
        Some(change.noting(format!("It edits {}.", self.meant.at.object)))
    }

    fn by_pods_port(&self) -> Option<Change> {
        let mut backends = self.meant.backends.iter();
        let (_, number) = backends.find(|(pod, number)| pod.declared(Port::Number(*number)).is_some())?;
        self.write_on(&[Layer::Declared, Layer::Container], Port::Number(*number))
    }

    /// Writes the port in the row's first form that takes it on one of these layers.
    fn write_on(&self, layers: &[Layer], new: Port<'a>) -> Option<Change> {
        let mut forms = self.link.row.port.as_ref()?.forms();
        let form = forms.find(|form| layers.contains(&form.layer) && form.takes.read(new) == Some(new))?;
        let old_form = self.port.form.unwrap_or(form);
        let mut edits = Vec::new();
        if old_form.at != form.at {
            edits = old_form.at.set(self.port.at, Value::Null);
        }
        let value = if form.takes == Takes::Digits { new.to_string().into() } else { new.json() };
        edits.extend(form.at.set(self.port.at, value));
        let old = self.port.wanted.map_or("the port".to_owned(), |old| format!("{} {old}", label(old_form)));
        let summary = if label(old_form) == label(form) {
            format!("{old} is now {new}")
        } else {
            format!("{old} is now {} {new}", label(form))
        };
        Some(Change::new(summary, edits))
    }
}

/// What a summary calls the field.
fn label(form: PortForm<'_>) -> &str {
    let key = form.at.last_step();
    if key.ends_with("Port") { key } else { "port" }
}
