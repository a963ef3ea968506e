// What weft and weft-cache say to each other: one line of JSON a message. Private to this folder.
//
//   to the program    Settings, once; then {"id", "request": {"do", "remote", ...}}
//   from it           {"id"} with "phase", "note", "warning", or "bytes" and "total";
//                     and last with "result" or "error"
#pragma once

#include <nlohmann/json.hpp>

#include "cache/complaint.hpp"
#include "cache/label.hpp"
#include "cache/remote.hpp"
#include "cache/service.hpp"

namespace weft::cache {

using Json = nlohmann::json;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Settings, keyring, sbang_script, timeout_seconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Remote, name, url, view, user, password, is_signed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Blob, path, checksum, size)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Complaint, message, hint)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Label, name, version, hash, arch, compiler)

}  // namespace weft::cache
