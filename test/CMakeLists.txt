# Each runtime/NAME.c is the program test-NAME, and a lit test through its RUN lines.
file(GLOB TEST_PROGRAMS CONFIGURE_DEPENDS runtime/*.c)
foreach(source ${TEST_PROGRAMS})
  cmake_path(GET source STEM name)
  add_executable(test-${name} ${source})
  target_link_libraries(test-${name} PRIVATE kopt_runtime)
  target_compile_options(test-${name} PRIVATE -UNDEBUG)
endforeach()

# A program that knows only kopt.h and libkopt.so.
function(add_library_user name source)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE kopt_library)
  set_target_properties(${name} PROPERTIES BUILD_RPATH_USE_ORIGIN ON LINK_DEPENDS_NO_SHARED ON)
endfunction()

file(GLOB LIBRARY_TESTS CONFIGURE_DEPENDS library/*.c)
foreach(source ${LIBRARY_TESTS})
  cmake_path(GET source STEM name)
  add_library_user(test-library-${name} ${source})
endforeach()
add_library_user(bench-library ${PROJECT_SOURCE_DIR}/bench/latency/measure.c)
add_library_user(example-c-library ${PROJECT_SOURCE_DIR}/examples/c_library/saxpy.c)

# A stand-in for NVIDIA's driver, which tests put on LD_LIBRARY_PATH.
file(GLOB STAND_IN_SOURCES CONFIGURE_DEPENDS runtime/stand_in/*.c)
if(STAND_IN_SOURCES)
  add_library(cuda_stand_in SHARED ${STAND_IN_SOURCES})
  set_target_properties(cuda_stand_in PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1
                        LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/stand_in)
endif()

# libFuzzer's targets. The parsers are compiled again for it, to count the edges that they take.
file(GLOB FUZZ_TARGETS CONFIGURE_DEPENDS fuzz/targets/*.c)
add_library(fuzz_targets OBJECT ${FUZZ_TARGETS})
target_link_libraries(fuzz_targets PRIVATE mlir)
if(KOPT_SANITIZE)
  set(parsers dialects/parse.c dialects/verify*.c dialects/kernel.c lowering/image_cache.c
      lowering/pass_pipeline.c lowering/tuning_records.c runtime/buffer_pool.c runtime/cache.c
      runtime/entry.c runtime/formula*.c runtime/launch*.c runtime/plans.c runtime/program.c
      runtime/selection.c runtime/signature.c tools/*.c)
  list(TRANSFORM parsers PREPEND ${PROJECT_SOURCE_DIR}/)
  file(GLOB FUZZED_SOURCES CONFIGURE_DEPENDS ${parsers})
  list(REMOVE_ITEM FUZZED_SOURCES ${PROJECT_SOURCE_DIR}/tools/main.c)
  add_executable(test-fuzz ${FUZZED_SOURCES})
  # The depth of the stack, and the targets of indirect calls, vary from run to run.
  target_compile_options(test-fuzz PRIVATE -fsanitize=fuzzer-no-link
                         -fno-sanitize-coverage=stack-depth,indirect-calls)
  target_link_options(test-fuzz PRIVATE -fsanitize=fuzzer -no-pie)
  target_link_libraries(test-fuzz PRIVATE fuzz_targets kopt_compiler)
endif()

add_custom_target(check
  COMMAND ${LLVM_PREFIX}/bin/lit -sv --param build=${PROJECT_BINARY_DIR}
          --param llvm=${LLVM_PREFIX}/bin ${CMAKE_CURRENT_SOURCE_DIR}
  USES_TERMINAL)
get_directory_property(TEST_TARGETS BUILDSYSTEM_TARGETS)
list(REMOVE_ITEM TEST_TARGETS check)
add_dependencies(check kopt kopt_sealed_runtime kopt_examples ${TEST_TARGETS})
