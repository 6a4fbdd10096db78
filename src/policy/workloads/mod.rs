//! The policies for a workload and what goes with it: its selector, volumes, budget, autoscaler and hooks.

pub mod disruption_budget;
pub mod hook_order;
pub mod install_order;
pub mod rollout;
pub mod scale_target;
pub mod selector;
pub mod statefulset_service;
pub mod volume;
