heddle_layer(heddle_support
  SOURCES cache.cpp cards.cpp container.cpp diagnostic.cpp encoding.cpp failed_call.cpp files.cpp format.cpp hash.cpp
    log.cpp make_rule.cpp occupancy.cpp page_map.cpp process.cpp scratch_folder.cpp settings.cpp system_packages.cpp termination.cpp
  PUBLIC Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(heddle_support SYSTEM
  PUBLIC $<TARGET_PROPERTY:fmt::fmt-header-only,INTERFACE_INCLUDE_DIRECTORIES>
  PRIVATE ${XXHASH_INCLUDE_DIR})
target_compile_definitions(heddle_support PUBLIC HEDDLE_VERSION="${PROJECT_VERSION}")
