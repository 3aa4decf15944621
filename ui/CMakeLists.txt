# Each layer uses only those before it.
