# Each layer uses only those before it.
add_subdirectory(theme)
add_subdirectory(plots)
add_subdirectory(tensors)
