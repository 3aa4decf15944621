"""Tensors, dtypes and shapes, and the one way to apply an op, eagerly or in a graph."""
