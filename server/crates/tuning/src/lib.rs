//! Checks VOPD pairs, and finds rewrites that make code faster and keep its meaning.

pub mod dependence;
mod effects;
