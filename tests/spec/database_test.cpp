#include "spec/database.hpp"

#include <gtest/gtest.h>

#include "spec/json.hpp"

namespace weft::spec {
namespace {

NodePtr only_record(const std::string& hash) {
    const std::string record = R"({"spec": {"name": "app", "version": "1",
        "arch": {"platform": "linux", "platform_os": "debian12", "target": "x86_64"},
        "compiler": {"name": "gcc", "version": "9"}}})";
    const std::string text =
        R"({"database": {"version": "7", "installs": {")" + hash + "\": " + record + "}}}";
    return read_database(text, "index.json").records.at(0).node;
}

TEST(Database, ARecordCannotTakeTheHashOfItsOldStyleCompiler) {
    const NodePtr honest = only_record(std::string(32, 'a'));
    const Node* compiler = legacy_compiler(*honest);
    ASSERT_NE(compiler, nullptr);

    const NodePtr impostor = only_record(compiler->hash);
    EXPECT_EQ(impostor->name, "gcc");
    EXPECT_EQ(from_json(to_json(impostor))->hash, compiler->hash);
}

}  // namespace
}  // namespace weft::spec
