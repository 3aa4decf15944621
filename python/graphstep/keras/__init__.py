"""The parts of Keras that a hand-written training loop uses. There are no layers or models."""
