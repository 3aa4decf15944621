"""Keras 3: layers and models, and what trains them."""
