"""Sparse and ragged tensors, and the functions on strings and records that give them."""
from . import dispatch  # noqa: F401  Whoever can make a ragged tensor must be able to use it.
