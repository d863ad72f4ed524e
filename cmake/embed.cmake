# Script behind sqlscout_embed: writes the text files that fit PATTERN to OUTPUT as raw string literals.
cmake_path(GET PATTERN PARENT_PATH folder)
file(GLOB_RECURSE paths RELATIVE "${folder}" "${PATTERN}")
set(entries "")
foreach(path IN LISTS paths)
  file(READ "${folder}/${path}" text)
  string(APPEND entries "      {\"${path}\", R\"embedded(${text})embedded\"sv},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"support/embedded.hpp\"

namespace sqlscout {
std::span<const EmbeddedFile> ${FUNCTION}() {
  using namespace std::string_view_literals;
  static constexpr EmbeddedFile files[] = {
${entries}  };
  return files;
}
}  // namespace sqlscout
")
