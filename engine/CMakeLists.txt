# Each layer uses only those before it.
foreach(layer tensor graph io ops analysis run build debug)
    add_subdirectory(${layer})
endforeach()
