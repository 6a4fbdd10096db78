//! Turns options into a plan: loads the policies and products, and checks every name.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow, bail};
use semver::Version;

use super::options::Options;
use super::{config, input, previous, walk};
use crate::engine::Plan;
use crate::facts::product::{self, Product, parse_version};
use crate::facts::{Context, names};
use crate::kube::is_filled_in_later;
use crate::links::Rows;
use crate::policy::{self, KUBERNETES, Mode, Policy};
use crate::yaml::nearest;

pub fn build(options: &Options) -> Result<Plan> {
    let (policies, products, rows) = load(options)?;
    let exempted = options.exempt.iter().flat_map(|exemption| &exemption.policies);
    for id in options.select.iter().chain(&options.ignore).chain(options.policies.keys()).chain(exempted) {
        if policies.iter().all(|policy| policy.id() != id) {
            bail!(options.error_at(
                id,
                &format!("unknown policy `{id}`{}", nearest(id, policies.iter().map(Policy::id)))
            ));
        }
    }
    if let Some(name) = &options.namespace
        && !names::is_dns_label(name)
        && !is_filled_in_later(name)
    {
        bail!(options.error_at(
            name,
            &format!("`{name}` is no namespace: one has only lower-case letters, digits and dashes")
        ));
    }
    let context = Context {
        namespace: options.namespace.clone(),
        assumptions: assumptions(options, &products)?,
        products: products.into(),
        others: input::context(options)?.into(),
        previous: previous::read(options)?.map(Into::into),
        is_complete: options.complete == Some(true),
        ..Context::default()
    };
    let whole_kinds = policies
        .iter()
        .flat_map(Policy::kinds_read)
        .cloned()
        .chain(rows.kinds_in_user_rows().into_iter().map(str::to_owned))
        .collect();
    let mut with_modes = Vec::new();
    for policy in policies {
        let mode = mode(options, &policy);
        with_modes.push((policy, mode));
    }
    Ok(Plan {
        context,
        rows,
        policies: with_modes,
        whole_kinds,
        annotates: options.annotate == Some(true),
        exemptions: options.exempt.clone(),
        comments: options.no_comments != Some(true),
    })
}

fn load(options: &Options) -> Result<(Vec<Policy>, Vec<Product>, Rows)> {
    let (mut policies, mut products, mut rows) = (policy::built_in()?, Vec::new(), Rows::built_in()?);
    for path in walk::policy_files(&options.policy)? {
        let file = config::own_file(&path)?;
        let loaded = policy::user::load(&file)?;
        for (index, mut new) in loaded.policies.into_iter().enumerate() {
            match policies.iter_mut().find(|known| known.id() == new.id()) {
                None => policies.push(new),
                // A later release may add a policy of an id that the user has had for long.
                Some(known) if known.is_built_in() => {
                    new.follows_links = false;
                    *known = new;
                }
                Some(_) => bail!(
                    file.error(&format!("/policies/{index}/id"), &format!("the id `{}` is taken", new.id()))
                ),
            }
        }
        products.extend(loaded.products);
        rows.add(loaded.rows);
    }
    for row in rows.references.user_rows() {
        for id in row.policies() {
            if policies.iter().all(|known| known.id() != id) {
                policies.push(Policy::of_rows(id, &row.source));
            }
        }
    }
    // A user's row replaces the built-in row of the same name.
    let mut built_in = product::built_in()?;
    built_in.retain(|row| products.iter().all(|users_row| users_row.name != row.name));
    built_in.splice(..0, products);
    Ok((policies, built_in, rows))
}

fn mode(options: &Options, policy: &Policy) -> Mode {
    let is_selected = options.select.iter().any(|id| id == policy.id());
    let is_ignored = options.ignore.iter().any(|id| id == policy.id());
    if is_ignored || !options.select.is_empty() && !is_selected {
        return Mode::Off;
    }
    match options.policies.get(policy.id()).copied().unwrap_or(policy.mode) {
        Mode::Off if !is_selected => Mode::Off,
        Mode::Off | Mode::Mend if options.unsafe_fixes == Some(true) => Mode::MendUnsafe,
        Mode::Off => Mode::Mend,
        mode => mode,
    }
}

fn assumptions(options: &Options, products: &[Product]) -> Result<BTreeMap<String, Option<Version>>> {
    let served = std::env::var("KUBE_API_VERSIONS").unwrap_or_default();
    let mut assumptions = BTreeMap::new();
    for product in products {
        if let Some(group) = product.installed.as_ref().and_then(|row| row.api_group.as_deref())
            && served.split(',').any(|api| api.trim().split('/').next() == Some(group))
        {
            assumptions.insert(product.name.clone(), None);
        }
    }
    // Argo CD sets it, and other tools use that name for other things.
    let cluster = std::env::var("KUBE_VERSION").ok().and_then(|text| parse_version(&text));
    assumptions.extend(cluster.map(|version| (KUBERNETES.to_owned(), Some(version))));
    for assumed in &options.assume {
        let (name, version) = match assumed.split_once('=') {
            Some((name, version)) => (name, Some(version)),
            None => (assumed.as_str(), None),
        };
        let known = assumable_names(products);
        if !known.contains(&name) {
            let mut hint = nearest(name, known.iter().copied());
            if hint.is_empty() {
                hint = format!("; the names are {}", known.join(", "));
            }
            bail!(options.error_at(assumed, &format!("cannot assume `{name}`{hint}")));
        }
        let version = version.map(|text| {
            parse_version(text).ok_or_else(|| anyhow!("`{text}` is no version; write it as in {name}=1.2.3"))
        });
        assumptions.insert(name.to_owned(), version.transpose()?);
    }
    Ok(assumptions)
}

/// The names that `--assume` takes.
fn assumable_names(products: &[Product]) -> Vec<&str> {
    let assumable =
        products.iter().filter(|product| product.installed.is_some() || product.replica_ca.is_some());
    assumable.map(|product| product.name.as_str()).chain([KUBERNETES]).collect()
}
