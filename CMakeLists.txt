cmake_minimum_required(VERSION 3.18...4.0)
project(kingme LANGUAGES CXX)

option(KINGME_WERROR "Treat warnings as errors" OFF)
option(KINGME_BASELINE_ONLY "Leave out the AVX2 and AVX-512 code" OFF)

find_package(Python 3.14 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)
find_package(Threads REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS cpp/*.cpp)
pybind11_add_module(_core NO_EXTRAS ${sources})
target_include_directories(_core PRIVATE cpp)
target_compile_features(_core PRIVATE cxx_std_20)
target_compile_definitions(_core PRIVATE $<$<BOOL:${KINGME_BASELINE_ONLY}>:KINGME_BASELINE_ONLY>)
target_link_libraries(_core PRIVATE Threads::Threads)
if(NOT MSVC)
  # Without fused multiply-adds, every processor gives the same scores.
  target_compile_options(_core PRIVATE -Wall -Wextra -ffp-contract=off
                                       $<$<BOOL:${KINGME_WERROR}>:-Werror>)
endif()

install(TARGETS _core DESTINATION kingme)
