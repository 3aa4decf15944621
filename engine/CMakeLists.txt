# Each layer uses only those before it.
foreach(layer tensor graph io ops analysis run build debug script)
    add_subdirectory(${layer})
endforeach()
