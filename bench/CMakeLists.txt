find_package(benchmark CONFIG REQUIRED)
find_package(OpenSSL REQUIRED)

foreach(layer field pairing engine)
  add_executable(${layer}_bench ${layer}_bench.cc)
  target_link_libraries(${layer}_bench PRIVATE pairing_core benchmark::benchmark)
endforeach()
add_executable(contestant contestant.cc)
target_link_libraries(contestant PRIVATE pairing_core OpenSSL::Crypto)
set_target_properties(field_bench pairing_bench engine_bench contestant PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
add_custom_target(benchmarks DEPENDS field_bench pairing_bench engine_bench contestant)
