mod literals;
mod proofs;
mod stand_in;
