# Script behind sqlscout_embed: writes the text files of FOLDER to OUTPUT as raw string literals.
file(GLOB_RECURSE paths RELATIVE "${FOLDER}" "${FOLDER}/*")
set(entries "")
foreach(path IN LISTS paths)
  file(READ "${FOLDER}/${path}" text)
  string(APPEND entries "      {\"${path}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"support/embedded.hpp\"

namespace sqlscout {
std::span<const EmbeddedFile> ${FUNCTION}() {
  static constexpr EmbeddedFile files[] = {
${entries}  };
  return files;
}
}  // namespace sqlscout
")
