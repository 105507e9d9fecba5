cmake_minimum_required(VERSION 3.25)
project(webnn_wasm LANGUAGES CXX)

if(NOT EMSCRIPTEN)
  message(FATAL_ERROR "webnn-wasm builds with Emscripten: run `npm run build`.")
endif()

set(WEBNN_VARIANT relaxed CACHE STRING "plain, relaxed or sanitize")
option(WEBNN_SYMBOLS "Keep function names in the wasm, for profilers" OFF)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(nlohmann_json 3.11 REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp bindings/*.cpp)
file(GLOB_RECURSE kernel_sources CONFIGURE_DEPENDS src/kernels/*.cpp src/simd/*.cpp)

add_executable(core ${sources})
set_target_properties(core PROPERTIES SUFFIX .mjs)
target_include_directories(core PRIVATE src .)
target_link_libraries(core PRIVATE nlohmann_json::nlohmann_json embind)
target_compile_definitions(core PRIVATE JSON_NO_IO JSON_NOEXCEPTION EMSCRIPTEN_HAS_UNBOUND_TYPE_NAMES=0)

# The only exception is std::bad_alloc, which unwinds to the bindings.
set(target_features -msimd128 -mnontrapping-fptoint -fwasm-exceptions -fno-rtti -sSHARED_MEMORY)
if(WEBNN_VARIANT STREQUAL "relaxed")
  list(APPEND target_features -mrelaxed-simd)
endif()

# Rounding is part of each kernel's contract, so only simd::multiplyAdd may fuse.
target_compile_options(core PRIVATE ${target_features} -ffp-contract=off -fno-math-errno
                       -Wall -Wextra -Wshadow -Wno-missing-designated-field-initializers -Werror)
target_link_options(core PRIVATE ${target_features}
  --no-entry -sMODULARIZE -sEXPORT_ES6 -sEXPORT_NAME=createCore -sENVIRONMENT=web,worker -sFILESYSTEM=0
  -sINCOMING_MODULE_JS_API=wasmMemory,instantiateWasm,locateFile
  -sDYNAMIC_EXECUTION=0 -sEMBIND_AOT
  -sIMPORTED_MEMORY -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=256KB)

if(WEBNN_VARIANT STREQUAL "sanitize")
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
  target_compile_options(core PRIVATE -O1 ${sanitizers})
  target_compile_definitions(core PRIVATE _LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_EXTENSIVE)
  target_link_options(core PRIVATE -O1 --profiling-funcs ${sanitizers} -sINITIAL_MEMORY=64MB)
else()
  # Kernels are compiled for speed, exactly as they are written, and the rest for size.
  target_compile_options(core PRIVATE -Oz -DNDEBUG)
  set_source_files_properties(${kernel_sources} PROPERTIES
                              COMPILE_OPTIONS "-O3;-fno-vectorize;-fno-slp-vectorize;-fno-unroll-loops")
  # Binaryen would inline each microkernel into its one caller, where V8 runs out of registers.
  target_link_options(core PRIVATE -O3 -sBINARYEN_EXTRA_PASSES=--one-caller-inline-max-function-size=60 -sINITIAL_MEMORY=16MB $<$<BOOL:${WEBNN_SYMBOLS}>:--profiling-funcs>)
endif()
