# Compiles files into a room as an array of clv_embedded_file, so that the library needs none at run time.
function(clv_embed_folder room pattern header array)
  file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${pattern})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(rows "")
  foreach(path ${files})
    get_filename_component(name ${path} NAME)
    file(SIZE ${path} size)
    file(READ ${path} bytes HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
    string(APPEND rows "    {\"${name}\", (const unsigned char[]){${bytes}}, ${size}},\n")
  endforeach()
  set(source ${PROJECT_BINARY_DIR}/generated/${array}.c)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT
    "#include \"@header@\"\n\nconst clv_embedded_file @array@[] = {\n@rows@    {0},\n};\n")
  target_sources(clv_${room} PRIVATE ${source})
endfunction()

# Gives the cache of fitted shapes a hash of the code and the libraries that fit them, as the version of its entries.
function(clv_version_fit_cache)
  set(room ${PROJECT_SOURCE_DIR}/src/shape)
  file(GLOB sources CONFIGURE_DEPENDS ${room}/fit/*)
  list(APPEND sources ${room}/fit.h ${room}/hull.c ${room}/distance.c ${room}/mass.c ${room}/mesh.c
    ${room}/shape.c ${room}/../base/random.c ${room}/../base/vector.h ${room}/mesh.h ${room}/shape.h)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})
  set(version "${meshoptimizer_VERSION} ${QHULL_VERSION}")
  foreach(source ${sources})
    file(SHA256 ${source} hash)
    string(SHA256 version "${version}${hash}")
  endforeach()
  set_property(SOURCE ${room}/fit/cache.c TARGET_DIRECTORY clv_shape
    APPEND PROPERTY COMPILE_DEFINITIONS CLV_FIT_SOURCES="${version}")
endfunction()

clv_embed_folder(shape meshes/*.stl shape/builtin.h clv_builtin_files)
clv_embed_folder(scenario experiments/*.yaml scenario/stages/expand.h clv_experiment_files)
clv_version_fit_cache()
