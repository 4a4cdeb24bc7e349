file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(cure_recorder MODULE ${sources})
# It unwinds its own frames, and must hand out its own functions even where a program defines others.
target_compile_options(cure_recorder PRIVATE -fasynchronous-unwind-tables -fno-plt
                       -ftls-model=initial-exec)
target_link_options(cure_recorder PRIVATE LINKER:-Bsymbolic LINKER:-z,nodelete)
set_target_properties(cure_recorder PROPERTIES
    OUTPUT_NAME cure-watch
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CURE_PRIVATE_DIR})

if(CURE_SANITIZE)
    target_link_libraries(cure_recorder PRIVATE ${CURE_SYSTEM_LIBRARIES})
    # It takes minutes to instrument a copy of intercept.h for each entry point.
    target_compile_definitions(cure_recorder PRIVATE "INTERCEPT=static inline")
else()
    include(glibc/OldGlibc.cmake)
    # A launch passes through a dozen files. The optimiser cannot see into dlsym.c's assembly.
    include(CheckIPOSupported)
    check_ipo_supported(RESULT across_files)
    set_target_properties(cure_recorder PROPERTIES INTERPROCEDURAL_OPTIMIZATION ${across_files})
    set_source_files_properties(entry/dlsym.c PROPERTIES COMPILE_OPTIONS -fno-lto)
endif()

configure_file(sitecustomize.py ${PROJECT_BINARY_DIR}/${CURE_PRIVATE_DIR}/python/sitecustomize.py
               COPYONLY)
