# The stand-ins bear the real libraries' names, so each has a folder that nothing searches unasked.
function(add_stand_in target source linux_name windows_name)
    set(folder ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/${target})
    add_library(${target} MODULE ${source})
    set_target_properties(${target} PROPERTIES PREFIX "" SUFFIX "" C_VISIBILITY_PRESET default
        OUTPUT_NAME $<IF:$<PLATFORM_ID:Windows>,${windows_name},${linux_name}>
        LIBRARY_OUTPUT_DIRECTORY ${folder})
    target_compile_options(${target} PRIVATE -Wno-missing-prototypes)
    target_link_options(${target} PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:-soname,${linux_name}>)
endfunction()

add_stand_in(loader-driver stand_in_driver.c libcuda.so.1 nvcuda.dll)
add_stand_in(loader-9.2 stand_in_runtime.c libcudart.so.9.2 cudart64_92.dll)
add_stand_in(loader-14 stand_in_runtime.c libcudart.so.14 cudart64_14.dll)
target_compile_definitions(loader-14 PRIVATE VERSION=14000)

add_executable(loader-probe probe.c)
target_link_libraries(loader-probe PRIVATE cure)

add_executable(loader-probe-static probe.c)
target_link_libraries(loader-probe-static PRIVATE cure_static)

cure_add_test(loader_test SOURCES loader_test.c LIBRARIES cure_static)
add_dependencies(loader_test loader-driver loader-9.2 loader-14)
target_compile_definitions(loader_test PRIVATE DRIVER="$<TARGET_FILE:loader-driver>"
    OLD_RUNTIME="$<TARGET_FILE:loader-9.2>" OLD_FOLDER="$<TARGET_FILE_DIR:loader-9.2>"
    FUTURE_RUNTIME="$<TARGET_FILE:loader-14>")

foreach(program loader-gpu loader-gpu-per-thread)
    add_executable(${program} gpu.c)
    target_link_libraries(${program} PRIVATE cure cure_unit)
endforeach()
target_compile_definitions(loader-gpu-per-thread PRIVATE CUDA_API_PER_THREAD_DEFAULT_STREAM)
