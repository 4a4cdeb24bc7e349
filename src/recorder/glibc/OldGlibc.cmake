# Lets the recorder load into a process with glibc 2.28, whatever glibc it is built with. A command
# may start such a process, as in a container, which inherits LD_PRELOAD.
#
# glibc 2.34 moved these functions into libc, under versions that no older one has. Linking with
# empty libraries of the old names leaves the references without a version, and makes an old loader
# load the real ones. The empty ones are never run or installed.

function(link_as_before library version)
    list(TRANSFORM ARGN REPLACE ".+" "void \\0(void) {}\n" OUTPUT_VARIABLE definitions)
    list(JOIN definitions "" definitions)
    file(CONFIGURE OUTPUT ${library}.c CONTENT "${definitions}")
    add_library(old_${library} SHARED ${CMAKE_CURRENT_BINARY_DIR}/${library}.c)
    target_compile_options(old_${library} PRIVATE -w)
    set_target_properties(old_${library} PROPERTIES OUTPUT_NAME ${library} SUFFIX .so.${version}
        C_VISIBILITY_PRESET default LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    target_link_libraries(cure_recorder PRIVATE old_${library})
endfunction()

link_as_before(dl 2 dladdr dlerror dlopen dlvsym)
link_as_before(pthread 0 pthread_attr_getstack pthread_create pthread_detach pthread_getattr_np
               pthread_key_create pthread_once pthread_setspecific pthread_sigmask
               pthread_timedjoin_np)
set_target_properties(cure_recorder PROPERTIES SKIP_BUILD_RPATH ON)
target_compile_options(cure_recorder PRIVATE "SHELL:-include ${CMAKE_CURRENT_LIST_DIR}/old_names.h")
