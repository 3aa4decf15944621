"""GraphStep's stand-ins for TensorFlow and pyplot. They run inside the program, on its module `_graphstep`."""
