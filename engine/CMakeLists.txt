# Each layer uses only those before it.
foreach(layer tensor graph io ops analysis run build debug script)
    add_subdirectory(${layer})
endforeach()

if(GRAPHSTEP_LIBFUZZER)
    foreach(layer graph io analysis run debug)
        target_compile_options(gs_${layer} PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table,trace-cmp)
    endforeach()
    # Tracing every comparison would slow down the loops over elements too much.
    foreach(layer tensor ops)
        target_compile_options(gs_${layer} PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table)
    endforeach()
endif()
