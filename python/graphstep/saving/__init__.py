"""tf.saved_model, and frozen functions."""
