// The bytes that a version sorts by. Private to this folder.
//
// A key is the release's components, an end mark, the stage (alpha, beta, rc or final) and the
// stage's number if there is one. First bytes are chosen so that
//     end mark < words < numbers < stable, nightly, trunk, head, master, main, develop
// and usual keys fit in a std::string without allocating. A git ref follows the key of the version
// that it stands for, after a byte that puts it just above that version.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace weft::spec::version_key {

constexpr char just_above = '\x01';  // key + just_above ends the range that holds only that key
constexpr char git_mark = '\x02';
constexpr std::string_view infinity = "\xff";

// These take a plain version. The first two throw an Error if it is not one.
std::string of(std::string_view text);
// The end of the range `:text`, which takes in 1.2.9 for 1.2: the last component, plus one.
std::string after(std::string_view text);
std::vector<std::string_view> release(std::string_view text);
bool is_develop(std::string_view text);
bool is_prerelease(std::string_view text);

}  // namespace weft::spec::version_key
