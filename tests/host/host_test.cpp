#include "host/host.hpp"

#include <gtest/gtest.h>

#include "base/file.hpp"
#include "base/text.hpp"
#include "host/compiler.hpp"
#include "spec/target.hpp"

namespace weft::host {
namespace {

std::string features(std::string_view target) {
    return std::string(spec::find_target(target)->features);
}

TEST(Host, NamesTheOperatingSystem) {
    EXPECT_EQ(os_name("VERSION_ID=\"12\"\r\nID=debian\r\n"), "debian12");
    EXPECT_EQ(os_name("ID_LIKE=debian\nID=ubuntu\nVERSION_ID=\"22.04\""), "ubuntu22.04");
    EXPECT_EQ(os_name("ID='rocky'\nVERSION_ID='9.4'"), "rocky9");
    EXPECT_EQ(os_name("ID=\"opensuse-leap\"\nVERSION_ID=\"15.5\""), "opensuse15");
    EXPECT_EQ(os_name("ID=sle-hpc\nVERSION_ID=15.4"), "sle_hpc15");
    EXPECT_EQ(os_name(""), "unknown");
}

TEST(Host, NamesTheProcessor) {
    const auto x86 = [](const std::string& vendor, const std::string& flags) {
        return target_name("x86_64", "vendor_id\t: " + vendor + "\nflags\t\t: " + flags + "\n\n");
    };
    EXPECT_EQ(x86("AuthenticAMD", features("zen3")), "zen3");
    EXPECT_EQ(x86("GenuineIntel", replace_all(features("icelake"), " sse3", " pni")), "icelake");
    EXPECT_EQ(x86("Homemade", features("x86_64_v4")), "x86_64_v4");
    EXPECT_EQ(x86("GenuineIntel", features("x86_64_v3")), "x86_64_v3");
    EXPECT_EQ(target_name("x86_64", ""), "x86_64");

    const auto arm = "CPU implementer : 0x41\nFeatures : " + features("neoverse_v2") + ' ' +
                     features("neoverse_n2") + "\nCPU part : ";
    EXPECT_EQ(target_name("aarch64", arm + "0xd4f"), "neoverse_v2");
    EXPECT_EQ(target_name("aarch64", arm + "0xd49"), "neoverse_n2");
    EXPECT_EQ(target_name("ppc64le", "cpu : POWER9, altivec supported"), "power9le");
    EXPECT_EQ(target_name("riscv64", "uarch : sifive,u74-mc"), "u74mc");
    EXPECT_EQ(target_name("s390x", ""), "s390x");
}

TEST(Compiler, IsProbedOnceUntilItChanges) {
    const TempDir home;
    const auto root = home.path().string();
    const auto compiler = home.path() / "cc";
    const auto install = [&](const std::string& options) {
        write_file(compiler,
                   "#!/bin/sh\necho >> " + root + "/runs\nexec cc " + options + " \"$@\"\n");
        fs::permissions(compiler, fs::perms::owner_all);
    };
    const auto probe = [&] { return probe_compiler(compiler, home.path() / "cache"); };

    install("");
    const auto facts = probe();
    ASSERT_TRUE(facts.libc);
    EXPECT_EQ(facts.libc->name, "glibc");
    EXPECT_EQ(facts.libc->version,
              std::to_string(__GLIBC__) + '.' + std::to_string(__GLIBC_MINOR__));
    EXPECT_EQ(probe(), facts);
    EXPECT_EQ(read_file(home.path() / "runs"), "\n");

    write_file(home.path() / "lib64/libextra.so", "");
    make_folders(home.path() / "empty");
    install("-L" + root + "/empty/../lib64 -L" + root + "/empty");
    EXPECT_EQ(probe().implicit_rpaths.at(0), root + "/lib64");
    EXPECT_EQ(probe().implicit_rpaths.size(), facts.implicit_rpaths.size() + 1);

    install("--no-such-option");
    EXPECT_EQ(probe(), CompilerFacts{});
    EXPECT_EQ(probe_compiler(home.path() / "missing", home.path() / "cache"), CompilerFacts{});
}

}  // namespace
}  // namespace weft::host
