"""Optimizers, losses, metrics, checkpoints and summaries."""
