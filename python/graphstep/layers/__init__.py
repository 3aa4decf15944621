"""Modules, and the layers and recurrent cells of TensorFlow 1."""
