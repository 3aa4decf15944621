# Each layer uses only those before it.
add_subdirectory(theme)
add_subdirectory(plots)
add_subdirectory(tensors)
add_subdirectory(view)
add_subdirectory(dot)
add_subdirectory(layout)
add_subdirectory(canvas)
