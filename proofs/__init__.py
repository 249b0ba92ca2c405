"""The library of proofs that `use` can name."""
