# libFuzzer targets. tests/fuzz/run builds and runs them.
add_executable(guard_fuzzer guard_fuzzer.cpp)
target_link_libraries(guard_fuzzer PRIVATE sqlscout_sql)

# The server without its transports, which are slow to compile and are not fuzzed.
set(reader_sources message.cpp methods.cpp outline.cpp protocol.cpp request.cpp session.cpp)
list(TRANSFORM reader_sources PREPEND "${PROJECT_SOURCE_DIR}/src/server/")
add_executable(message_fuzzer ${reader_sources} message_fuzzer.cpp)
set_target_properties(message_fuzzer PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(message_fuzzer PRIVATE ..)
target_compile_definitions(message_fuzzer PRIVATE SQLSCOUT_VERSION="${PROJECT_VERSION}")
target_link_libraries(message_fuzzer PRIVATE sqlscout_support nlohmann_json::nlohmann_json)

foreach(fuzzer IN ITEMS guard_fuzzer message_fuzzer)
  target_link_options(${fuzzer} PRIVATE -fsanitize=fuzzer)
endforeach()
add_custom_target(fuzzers DEPENDS guard_fuzzer message_fuzzer)
