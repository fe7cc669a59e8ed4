find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(meshoptimizer REQUIRED)
include(${CMAKE_CURRENT_LIST_DIR}/Bullet.cmake)
pkg_check_modules(ASSIMP REQUIRED IMPORTED_TARGET assimp)
pkg_check_modules(ICU REQUIRED IMPORTED_TARGET icu-uc)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(PNG REQUIRED IMPORTED_TARGET libpng)
pkg_check_modules(QHULL REQUIRED IMPORTED_TARGET qhull_r)
pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)
pkg_check_modules(CMOCKA IMPORTED_TARGET cmocka)
if(COLLUVIA_MPI)
  find_package(MPI QUIET COMPONENTS C)
endif()

# libcsv has no pkg-config file.
find_path(CSV_INCLUDE_DIR csv.h)
find_library(CSV_LIBRARY csv)
if(NOT CSV_INCLUDE_DIR OR NOT CSV_LIBRARY)
  message(FATAL_ERROR "libcsv was not found. Install libcsv-dev, or build libcsv 3 from its source and add "
    "its prefix to CMAKE_PREFIX_PATH.")
endif()
add_library(csv::csv UNKNOWN IMPORTED)
set_target_properties(csv::csv PROPERTIES IMPORTED_LOCATION ${CSV_LIBRARY}
  INTERFACE_INCLUDE_DIRECTORIES ${CSV_INCLUDE_DIR})

# Nor has libdeflate in every distribution.
find_path(DEFLATE_INCLUDE_DIR libdeflate.h)
find_library(DEFLATE_LIBRARY deflate)
if(NOT DEFLATE_INCLUDE_DIR OR NOT DEFLATE_LIBRARY)
  message(FATAL_ERROR "libdeflate was not found. Install libdeflate-dev, or add its prefix to CMAKE_PREFIX_PATH.")
endif()
add_library(deflate::deflate UNKNOWN IMPORTED)
set_target_properties(deflate::deflate PROPERTIES IMPORTED_LOCATION ${DEFLATE_LIBRARY}
  INTERFACE_INCLUDE_DIRECTORIES ${DEFLATE_INCLUDE_DIR})
