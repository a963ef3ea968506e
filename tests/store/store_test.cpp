#include "store/store.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.hpp"
#include "spec/json.hpp"
#include "store/codec.hpp"
#include "store/index.hpp"
#include "store/locks.hpp"
#include "store/options.hpp"
#include "store/receipt.hpp"

namespace weft::store {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
namespace dep = spec::dep;

spec::Node draft(const std::string& name, std::vector<spec::Dependency> dependencies = {}) {
    return {.name = name,
            .repo = "test",
            .version = spec::Version::parse("1.0"),
            .arch = {"linux", "debian12", "x86_64"},
            .dependencies = std::move(dependencies)};
}

std::vector<std::string> names(const std::vector<Install>& installs) {
    std::vector<std::string> result;
    result.reserve(installs.size());
    for (const auto& install : installs) {
        result.push_back(install.node->name + (install.is_explicit ? "*" : ""));
    }
    return result;
}

// Runs `work` in a child process, which exits with what it returns.
int in_child(const std::function<int()>& work) {
    if (::fork() == 0) {
        try {
            ::_exit(work());
        } catch (...) {
            ::_exit(99);
        }
    }
    int status = 0;
    ::wait(&status);
    return WEXITSTATUS(status);
}

class StoreTest : public testing::Test {
protected:
    void install_all() {
        for (const auto& node : {tool, lib, app}) fresh().add(node, node == app);
    }
    [[nodiscard]] Store fresh() const { return Store(root); }

    TempDir folder;
    fs::path root = folder.path() / "store";
    fs::path index_file = root / ".weft/index.sqlite";
    spec::NodePtr tool = spec::seal(draft("tool"));
    spec::NodePtr lib = spec::seal(draft("lib", {{tool, dep::build}}));
    spec::NodePtr app = spec::seal(draft("app", {{lib, dep::link, {"mpi"}}}));
};

TEST_F(StoreTest, AMissingStoreIsEmptyAndReadingCreatesNothing) {
    EXPECT_THAT(fresh().all(), IsEmpty());
    EXPECT_THAT(fresh().installed("lib"), IsEmpty());
    EXPECT_FALSE(fresh().has(*lib));
    EXPECT_FALSE(fs::exists(root));
}

TEST_F(StoreTest, EveryFieldSurvivesAndACutRecordIsRefused) {
    auto node = draft("rich", {{lib, dep::link | dep::run, {"blas", "lapack"}}});
    node.version = spec::Version::parse("git.topic/x=1.2");
    node.variants = spec::Spec::parse("+a b:=x,y").variants;
    node.flags = spec::Spec::parse("cflags='-g -O'").flags;
    node.patches = {std::string(64, 'b'), std::string(64, 'a')};
    node.external = {"/opt/rich", {"rich/1"}, R"({"key":")" + std::string(300, 'v') + "\"}"};
    node.package_hash = "recipe";
    const auto rich = spec::seal(node);
    fresh().add(rich, false);
    const auto read = fresh().installed("rich").at(0);
    EXPECT_EQ(spec::to_json(read), spec::to_json(rich));
    EXPECT_EQ(read->variants, rich->variants);
    EXPECT_EQ(read->flags, rich->flags);

    const auto bytes = encode(*rich);
    const std::size_t without_check = bytes.size() - 4;  // as the first release wrote it
    const auto below = [&](Key) { return lib; };
    EXPECT_EQ(decode(bytes.substr(0, without_check), below)->hash, rich->hash);
    for (std::size_t at = 0; at < bytes.size(); ++at) {
        std::string changed = bytes;
        changed[at] ^= 1;
        EXPECT_THROW(decode(changed, below), Error) << at;
        if (at == without_check) continue;
        EXPECT_THROW(decode(bytes.substr(0, at), below), Error) << at;
    }
}

TEST_F(StoreTest, APrefixIsOneFolderWhateverTheVersion) {
    auto node = draft("lib");
    node.version = spec::Version::parse("git.topic/x=1.2");
    const auto sealed = spec::seal(node);
    EXPECT_EQ(fresh().prefix(*sealed),
              root / "linux-x86_64" / ("lib-git.topic_x_1.2-" + sealed->hash));
}

TEST_F(StoreTest, Queries) {
    install_all();
    const auto store = fresh();
    const auto find = [&](const std::string& text) {
        return names(store.matching(spec::Spec::parse(text)));
    };
    EXPECT_THAT(names(store.all()), ElementsAre("app*", "lib", "tool"));
    EXPECT_THAT(find("lib@1"), ElementsAre("lib"));
    EXPECT_THAT(find("lib@2"), IsEmpty());
    EXPECT_THAT(find("mpi"), ElementsAre("lib"));
    EXPECT_THAT(find("^lib"), testing::Contains("app*"));
    EXPECT_THAT(find("/" + tool->hash.substr(0, 7)), ElementsAre("tool"));
    EXPECT_THAT(names(store.dependents({tool}, dep::all)), ElementsAre("app*", "lib"));
    EXPECT_THAT(store.dependents({tool}, dep::link | dep::run), IsEmpty());
    EXPECT_THAT(store.dependents({lib, app}, dep::all), IsEmpty());
    EXPECT_EQ(store.installed("app").at(0)->dependencies.at(0).node, store.installed("lib").at(0));
}

TEST_F(StoreTest, ManyInstallsKeepTheirOwnDependencies) {
    std::vector<Install> installs;
    for (int i = 0; i < 500; ++i) {
        const auto below = spec::seal(draft("lib" + std::to_string(i)));
        installs.push_back({spec::seal(draft("app", {{below, dep::link}}))});
    }
    fresh().enter(installs);
    const auto read = fresh().installed("app");
    ASSERT_EQ(read.size(), installs.size());
    for (const auto& node : read) {
        EXPECT_EQ(spec::seal(draft("app", node->dependencies))->hash, node->hash);
    }
}

TEST_F(StoreTest, ARemovedInstallStaysInTheGraphsOfOthers) {
    install_all();
    fresh().remove(tool);
    EXPECT_FALSE(fs::exists(fresh().prefix(*tool)));
    EXPECT_THAT(names(fresh().all()), ElementsAre("app*", "lib"));
    EXPECT_EQ(fresh().installed("lib").at(0)->dependencies.at(0).node->hash, tool->hash);
}

TEST_F(StoreTest, RemovingAnExternalLeavesItsFiles) {
    auto node = draft("system");
    node.external = {(folder.path() / "opt").string()};
    write_file(folder.path() / "opt/file", "");
    const auto external = spec::seal(node);
    fresh().add(external, false);
    EXPECT_EQ(fresh().reindex(), 1);
    fresh().remove(external);
    EXPECT_THAT(fresh().all(), IsEmpty());
    EXPECT_EQ(std::distance(fs::directory_iterator(folder.path() / "opt"), {}), 1);
}

TEST_F(StoreTest, ALostOrRuinedIndexLosesNothing) {
    install_all();
    fresh().keep(lib, true);
    for (const std::string ruin :
         {"lost", "", "not a database, but long enough to look like one"}) {
        ruin == "lost" ? remove_tree(index_file) : write_file(index_file, ruin);
        EXPECT_THAT(names(fresh().all()), ElementsAre("app*", "lib*", "tool")) << ruin;
        EXPECT_EQ(read_file_if_exists(index_file).value_or("lost"), ruin);
        fresh().keep(tool, false);
        EXPECT_EQ(Index::open(index_file).all().size(), 3) << ruin;
    }
}

TEST_F(StoreTest, ThePrefixDecidesWhereAWriterWasKilled) {
    install_all();
    const std::vector<Index::Record> both{{{app}, Index::State::unsure},
                                          {{tool}, Index::State::unsure}};
    Index::open(index_file).put(both);
    remove_tree(receipt_file(fresh().metadata(*app)));
    EXPECT_THAT(names(fresh().all()), ElementsAre("lib", "tool"));
}

TEST_F(StoreTest, AReaderWithoutWriteAccessGetsPastAJournal) {
    install_all();
    in_child([&]() -> int {
        sqlite::Database database(index_file, false);
        database.execute(
            "PRAGMA cache_size = 1; BEGIN; UPDATE nodes SET state = 0, bytes = zeroblob(999999)");
        ::_exit(0);
    });
    const fs::path journal = index_file.string() + "-journal";
    ASSERT_TRUE(fs::exists(journal));
    fs::permissions(folder.path(), fs::perms(0755));
    for (const auto& file : {index_file, journal}) fs::permissions(file, fs::perms(0444));

    const auto count_as_reader = [&] {
        constexpr uid_t nobody = 65534;
        if (::geteuid() == 0 && ::setuid(nobody) != 0) return 98;
        return static_cast<int>(fresh().all().size());
    };
    EXPECT_EQ(in_child(count_as_reader), 3);
    EXPECT_TRUE(fs::exists(journal));
}

TEST_F(StoreTest, NewerFormatsAreRefusedUntouched) {
    install_all();
    const auto receipt = receipt_file(fresh().metadata(*lib));
    write_file(receipt, R"({"version": 2})");
    EXPECT_THROW(fresh().reindex(), Error);
    EXPECT_THROW(fresh().remove(lib), Error);
    EXPECT_TRUE(fs::exists(receipt));

    sqlite::Database(index_file, false).execute("PRAGMA user_version = 3");
    const auto before = read_file(index_file);
    EXPECT_THROW(std::ignore = fresh().all(), Error);
    EXPECT_THROW(fresh().reindex(), Error);
    EXPECT_EQ(read_file(index_file), before);
}

TEST_F(StoreTest, InstallsStayWhereTheyWereMadeAsTheLayoutChanges) {
    fresh().add(tool, false);
    EXPECT_FALSE(Index::open(index_file).has_places());  // so an older weft can still read it
    const auto by_name = [&] { return Store(root, {.projections = {{{}, "{name}/{version}"}}}); };
    const auto padded = [&] { return Store(root, {.padded_length = 128}); };
    auto early = fresh();
    EXPECT_FALSE(early.has(*lib));
    by_name().make_prefix(*lib);
    by_name().add(lib, false);
    padded().make_prefix(*app);
    padded().add(app, true);
    EXPECT_TRUE(early.has(*lib));
    fs::copy(root / "lib", root / "copy", fs::copy_options::recursive);

    const auto app_prefix = padded().prefix(*app);
    EXPECT_EQ(app_prefix.parent_path().parent_path().native().size(), 128);
    for (const bool index_is_lost : {false, true}) {
        if (index_is_lost) remove_tree(index_file);
        for (const auto& make :
             {std::function<Store()>(by_name), {padded}, {[&] { return fresh(); }}}) {
            EXPECT_EQ(make().prefix(*tool), root / "linux-x86_64" / ("tool-1.0-" + tool->hash));
            EXPECT_EQ(make().prefix(*lib), root / "lib/1.0");
            EXPECT_EQ(make().prefix(*app), app_prefix);
        }
    }
    EXPECT_EQ(fresh().reindex(), 3);
    fresh().remove(lib);
    EXPECT_FALSE(fs::exists(root / "lib"));
}

TEST_F(StoreTest, APlaceThatIsTakenIsNeverCleared) {
    const auto under = [&](const std::string& pattern) {
        return Store(root, {.projections = {{{}, pattern}}});
    };
    EXPECT_THROW(under("{version}").require_room({lib, app}), Error);
    {
        const auto building = try_lock_to_make(fresh(), *lib);
        under("{version}").make_prefix(*lib);
        EXPECT_THROW(under("{version}").make_prefix(*app), Error);
    }
    write_file(root / "1.0/left by a killed build", "");
    under("{version}").make_prefix(*app);
    EXPECT_FALSE(fs::exists(root / "1.0/left by a killed build"));
    under("{version}").add(app, true);

    write_file(root / "lib/notes", "");
    for (const std::string pattern : {"{version}", "{version}/{name}", "{name}"}) {
        EXPECT_THROW(under(pattern).require_room({lib}), Error) << pattern;
        EXPECT_THROW(under(pattern).make_prefix(*lib), Error) << pattern;
        EXPECT_FALSE(under(pattern).has(*lib)) << pattern;
        under(pattern).remove(lib);
    }
    EXPECT_TRUE(fresh().has(*app));
    EXPECT_TRUE(fs::exists(root / "lib/notes"));
    EXPECT_THROW(std::ignore = under("../{name}").prefix(*lib), Error);
}

TEST_F(StoreTest, AReaderSeesPlacesThatCameAfterItOpenedTheIndex) {
    fresh().open_for_writing();
    const auto reader = fresh();
    EXPECT_TRUE(reader.all().empty());
    Store writer(root, {.projections = {{{}, "{name}"}}});
    writer.make_prefix(*lib);
    writer.add(lib, true);
    EXPECT_EQ(reader.with_hash(lib->hash).size(), 1);
    EXPECT_EQ(reader.prefix(*lib), root / "lib");
}

TEST_F(StoreTest, Locks) {
    const auto store = fresh();
    auto making = try_lock_to_make(store, *lib);
    auto in_use = try_lock_to_use(store, {tool, lib});
    ASSERT_TRUE(making && in_use);
    EXPECT_FALSE(try_lock_to_make(store, *lib));
    EXPECT_TRUE(try_lock_to_make(store, *tool));
    EXPECT_TRUE(try_lock_to_use(store, {lib}));
    EXPECT_TRUE(try_lock_to_use(store, {}) && try_lock_to_remove(store, {}));
    EXPECT_FALSE(try_lock_to_remove(store, {app, lib}));
    EXPECT_TRUE(try_lock_to_remove(store, {app}));
    in_use.reset();
    EXPECT_FALSE(try_lock_to_remove(store, {app, lib}));
    making.reset();
    EXPECT_TRUE(try_lock_to_remove(store, {app, lib}));
}

}  // namespace
}  // namespace weft::store
