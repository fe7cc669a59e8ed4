file(GLOB command_sources CONFIGURE_DEPENDS colluvia/*.c)
list(FILTER command_sources EXCLUDE REGEX "/main\\.c$")
add_library(subcommands STATIC ${command_sources})
target_include_directories(subcommands PUBLIC colluvia)
target_link_libraries(subcommands PUBLIC libcolluvia Threads::Threads)
if(COLLUVIA_MPI AND MPI_C_FOUND)
  target_link_libraries(subcommands PRIVATE MPI::MPI_C)
  target_compile_definitions(subcommands PRIVATE CLV_HAVE_MPI)
endif()

add_executable(colluvia colluvia/main.c)
target_link_libraries(colluvia PRIVATE subcommands)

# The command looks for the library from its own folder, both where it is built and under any prefix. One path
# serves both, since CMake pads a path that it must rewrite with empty entries, which mean the working folder.
file(RELATIVE_PATH to_library ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(colluvia PROPERTIES BUILD_WITH_INSTALL_RPATH ON
  INSTALL_RPATH "$ORIGIN/../lib;$ORIGIN/${to_library}")

# The program help/NAME.c prints build/help/FILE from the command's own tables.
function(clv_help name file)
  set(folder ${PROJECT_BINARY_DIR}/help)
  add_executable(print_${name} help/${name}.c)
  target_link_libraries(print_${name} PRIVATE subcommands)
  set_target_properties(print_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${folder})
  add_custom_command(OUTPUT ${folder}/${file} DEPENDS print_${name} WORKING_DIRECTORY ${folder}
    COMMAND print_${name} > ${file})
  add_custom_target(${name} ALL DEPENDS ${folder}/${file})
endfunction()

clv_help(man_page colluvia.1)
add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/help/colluvia.1 APPEND COMMAND gzip -9nkf colluvia.1)
clv_help(completion colluvia.bash)

# Clang leaves a sanitizer's runtime to the program, and the library needs the one for C++.
if(COLLUVIA_SANITIZE OR COLLUVIA_FUZZ)
  set_target_properties(colluvia print_man_page print_completion PROPERTIES LINKER_LANGUAGE CXX)
endif()
