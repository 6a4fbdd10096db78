//! What the API server accepts: schemas, value rules, update rules and removed versions. It answers, and advises nothing.

pub mod answer;
pub mod cel;
pub mod custom;
pub mod fields;
pub mod quantity;
pub mod refusal;
pub mod removal;
mod row;
mod rules;
mod schedule;
pub mod schema;
pub mod served;
pub mod shape;
pub mod syntax;
pub mod update;
