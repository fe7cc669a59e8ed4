# Finds Bullet in double precision, as PkgConfig::BULLET. The shim derives from Bullet's classes and reads their
# protected members, so it is tied to the versions that it has been tested with.
set(bullet_oldest 3.06)
set(bullet_newest 3.25)

# Debian and conda-forge install both precisions. A Bullet that is built from source has only bullet.pc.
pkg_search_module(BULLET REQUIRED IMPORTED_TARGET bullet-float64 bullet)

# Forgets what was found, so that the next run of CMake searches again.
function(clv_refuse_bullet)
  get_cmake_property(entries CACHE_VARIABLES)
  list(FILTER entries INCLUDE REGEX "^(BULLET_|pkgcfg_lib_BULLET_|__pkg_config_.*_BULLET$)")
  foreach(entry ${entries})
    unset(${entry} CACHE)
  endforeach()
  message(FATAL_ERROR ${ARGN})
endfunction()

if(NOT "-DBT_USE_DOUBLE_PRECISION" IN_LIST BULLET_CFLAGS)
  clv_refuse_bullet("The Bullet in ${BULLET_PREFIX} is in single precision, and Colluvia needs double. "
    "Build Bullet with -DUSE_DOUBLE_PRECISION=ON, and put the folder of its bullet.pc first in PKG_CONFIG_PATH.")
elseif(BULLET_VERSION VERSION_LESS bullet_oldest)
  clv_refuse_bullet("Colluvia needs Bullet ${bullet_oldest} to ${bullet_newest}, "
    "and the one in ${BULLET_PREFIX} is ${BULLET_VERSION}.")
elseif(BULLET_VERSION VERSION_GREATER bullet_newest)
  message(WARNING "Colluvia is tested with Bullet ${bullet_oldest} to ${bullet_newest}, and this is "
    "${BULLET_VERSION}. Run `tools/test -R bullet` and `colluvia verify` before you rely on its results.")
endif()
