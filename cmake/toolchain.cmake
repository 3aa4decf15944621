if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

# Qt needs position-independent code; using it everywhere lets all layers share precompiled headers.
# Signed overflow wraps and products are rounded before they are added, as in TensorFlow.
add_compile_options(-pthread -fPIC -fno-semantic-interposition -fwrapv -ffp-contract=off -fno-math-errno
                    -Wall -Wextra -Wno-missing-field-initializers -Wno-sign-compare)
add_compile_options("$<$<CXX_COMPILER_ID:Clang>:-Wno-pass-failed;-Wno-unknown-pragmas;SHELL:-Xclang -fno-pch-timestamp>")
add_link_options(-fuse-ld=mold -Wl,--as-needed)

option(GRAPHSTEP_LIBFUZZER "Instrument the engine for libFuzzer, and build the program fuzz. Needs Clang." OFF)

find_program(CCACHE ccache)
if(CCACHE)
    # These settings let checkouts in different folders share one cache, precompiled headers included.
    set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1
        CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime CCACHE_DEPEND=1 ${CCACHE})
endif()
