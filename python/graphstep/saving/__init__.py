"""tf.saved_model."""
