"""Sparse and ragged tensors, and the functions on strings and records that give them."""
