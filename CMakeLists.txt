cmake_minimum_required(VERSION 3.25)

# kopt is written in C23, which Debian 12's default compiler does not know.
if(NOT CMAKE_C_COMPILER AND NOT DEFINED ENV{CC})
  find_program(CMAKE_C_COMPILER clang-22 REQUIRED)
endif()
project(kopt VERSION 0.1.0 DESCRIPTION "A compiler of GPU kernels from MLIR" LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
option(KOPT_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(KOPT_SANITIZE_THREADS "Build with ThreadSanitizer" OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/MLIR.cmake)
find_library(JANSSON_LIBRARY libjansson.a REQUIRED)

# Structs are often given only their first fields, and the rest are meant to be zero.
add_compile_options(-std=gnu23 -Wall -Wextra -Werror -Wno-missing-field-initializers
                    -ffunction-sections)
add_compile_definitions(_GNU_SOURCE KOPT_VERSION="${PROJECT_VERSION}")
# The build id is part of the disk cache's key.
add_link_options(-fuse-ld=lld -Wl,--gc-sections,--build-id=fast)
if(KOPT_SANITIZE)
  add_compile_options(-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
elseif(KOPT_SANITIZE_THREADS)
  add_compile_options(-O1 -g1 -fsanitize=thread)
  add_link_options(-fsanitize=thread)
endif()
include_directories(${PROJECT_SOURCE_DIR})

file(GLOB_RECURSE RUNTIME_SOURCES CONFIGURE_DEPENDS support/*.c runtime/*.c)
add_library(kopt_runtime STATIC ${RUNTIME_SOURCES})
target_link_libraries(kopt_runtime PUBLIC ${JANSSON_LIBRARY} m)

file(GLOB_RECURSE COMPILER_SOURCES CONFIGURE_DEPENDS dialects/*.c lowering/*.c)
add_library(kopt_compiler STATIC ${COMPILER_SOURCES})
target_link_libraries(kopt_compiler PUBLIC kopt_runtime mlir)

file(GLOB DRIVER_SOURCES CONFIGURE_DEPENDS tools/*.c)
add_executable(kopt ${DRIVER_SOURCES})
target_link_libraries(kopt PRIVATE kopt_compiler)
# At a fixed address, LLVM's tables need no relocating when the process starts.
target_link_options(kopt PRIVATE -no-pie)

# The part of kopt.h that needs no compiler.
file(GLOB LAUNCH_API_SOURCES CONFIGURE_DEPENDS library/*.c)
add_library(kopt_launch_api OBJECT ${LAUNCH_API_SOURCES})

file(GLOB LIBRARY_SOURCES CONFIGURE_DEPENDS library/compiler/*.c)
add_library(kopt_library SHARED ${LIBRARY_SOURCES})
target_link_libraries(kopt_library PRIVATE kopt_launch_api kopt_compiler)
target_include_directories(kopt_library INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
set(KOPT_SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
set(EXPORTS ${PROJECT_SOURCE_DIR}/library/exports.map)
# It installs signal handlers and thread destructors, so it must never be unmapped.
target_link_options(kopt_library PRIVATE
  -Wl,--version-script=${EXPORTS},--wrap=stdin,-z,nodelete,-z,pack-relative-relocs)
set_target_properties(kopt_library PROPERTIES
  OUTPUT_NAME kopt SOVERSION ${KOPT_SOVERSION}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib LINK_DEPENDS ${EXPORTS})

# The driver and the library are linked from the same objects.
set_target_properties(kopt_runtime kopt_compiler kopt_launch_api kopt_library PROPERTIES
  POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)

include(cmake/Install.cmake)
add_subdirectory(python)
include(cmake/Plugins.cmake)
include(cmake/Examples.cmake)
add_subdirectory(test)
