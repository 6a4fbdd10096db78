//! `kubemend explain`

use anyhow::{Result, bail};
use clap::Args;

use super::options::Options;
use super::status::Status;
use super::{config, output, plan};
use crate::policy::Description;
use crate::report::explain;
use crate::yaml::nearest;

#[derive(Args)]
pub struct Arguments {
    /// A policy's id, a product's name, or an error message that you have met
    #[arg(value_name = "POLICY")]
    words: Vec<String>,
    #[command(flatten)]
    options: Options,
}

fn is_like_an_id(text: &str) -> bool {
    text.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-')
}

/// Outside a terminal, the text keeps the lines that it is written in.
fn fitted(markdown: String, width: Option<usize>) -> String {
    match width {
        Some(width) => explain::wrapped(&markdown, width),
        None => markdown,
    }
}

pub fn run(arguments: Arguments) -> Result<Status> {
    let plan = plan::build(&config::complete(arguments.options)?)?;
    let policies: Vec<&Description> = plan.policies.iter().map(|(policy, _)| &*policy.description).collect();
    let asked = arguments.words.join(" ");
    let mut by_id = policies.clone();
    // A finding of ours has its policy in brackets.
    by_id.retain(|policy| policy.id == asked || asked.contains(&format!("[{}]", policy.id)));
    let found = if by_id.is_empty() { explain::causes(&policies, &asked) } else { by_id };
    let products = &plan.context.products;
    let product = products
        .iter()
        .find(|product| product.name == asked && found.iter().all(|policy| policy.id != asked));
    let width = output::terminal_width();
    let text = match found.as_slice() {
        _ if let Some(product) = product => fitted(explain::product(product), width),
        _ if asked.is_empty() => explain::list_by_subject(&policies, width),
        [] if !is_like_an_id(&asked) => bail!(
            "no policy's fault is known to give that message. If it is only a part or a state, such as \
             CrashLoopBackOff, paste the whole event or log line that tells why"
        ),
        [] => bail!(
            "unknown policy `{asked}`{}",
            nearest(
                &asked,
                policies.iter().map(|policy| &policy.id).chain(products.iter().map(|product| &product.name))
            )
        ),
        [only] => fitted(explain::in_full(only), width),
        [first, others @ ..] => format!(
            "{}\nOther faults give that message too:\n\n{}",
            fitted(explain::in_full(first), width),
            explain::list(others, width)
        ),
    };
    output::print_help(&text)?;
    Ok(Status::Clean)
}
