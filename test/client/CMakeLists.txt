add_library(test_subprocess STATIC subprocess.cc)
target_include_directories(test_subprocess PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(test_subprocess INTERFACE
  PAIRING_PATH="$<TARGET_FILE:pairing>" PAIRING_LOAD_PATH="$<TARGET_FILE:pairing-load>")
target_link_libraries(test_subprocess PUBLIC test_server_process)
add_dependencies(test_subprocess pairing pairing-load)

pairing_add_test(client_library_test SOURCES connection_test.cc library_test.cc LIBRARIES pairing_client test_subprocess)
pairing_add_test(client_cli_test SOURCES cli_test.cc LIBRARIES absl::strings test_subprocess)
pairing_add_test(client_load_test SOURCES load_test.cc LIBRARIES client_load test_subprocess)
