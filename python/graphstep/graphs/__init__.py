"""Sessions, GraphDefs, control flow and the variables of TensorFlow 1."""
