pairing_add_test(client_test
  SOURCES cli_test.cc connection_test.cc library_test.cc load_test.cc subprocess.cc
  LIBRARIES client_load test_server_process)
target_compile_definitions(client_test PRIVATE
  PAIRING_PATH="$<TARGET_FILE:pairing>" PAIRING_LOAD_PATH="$<TARGET_FILE:pairing-load>")
add_dependencies(client_test pairing pairing-load)
