#include <gtest/gtest.h>
#include <link.h>

#include "base/elf.hpp"
#include "base/showing.hpp"

namespace weft {
namespace {

TEST(Showing, APasswordIsLeftOut) {
    EXPECT_EQ(fit_to_show("at https://me:p@ss@a/b@c, 'oci://token@d' or ssh://me:pw@e"),
              "at https://a/b@c, 'oci://d' or ssh://e");
    const std::string plain = "ssh://git@a/b, https://a and zlib@1.3";
    EXPECT_EQ(fit_to_show(plain), plain);
}

TEST(Showing, OnlyColoursReachTheTerminal) {
    EXPECT_EQ(fit_to_show("\033[0;31mé\033[0m\t\033[2J\033]0;a\a\r\n\033["),
              "\033[0;31mé\033[0m\t\\x1b[2J\\x1b]0;a\\x07\\x0d\n\\x1b[");
}

template <class Struct>
void append_copies(std::string& bytes, const Struct& value, std::size_t count = 1) {
    for (; count > 0; --count) bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

TEST(Elf, EntriesThatShareTheirBytesDoNotMultiply) {
    constexpr std::size_t tables = 1000;
    constexpr std::size_t entries = 1000;
    ElfW(Ehdr) header{.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3},
                      .e_type = ET_DYN,
                      .e_phoff = sizeof header,
                      .e_phnum = tables + 1};
    header.e_ident[EI_CLASS] = sizeof(void*) == 8 ? ELFCLASS64 : ELFCLASS32;
    const std::size_t table = sizeof header + header.e_phnum * sizeof(ElfW(Phdr));
    const std::size_t strings = table + (2 * entries + 2) * sizeof(ElfW(Dyn));

    std::string bytes;
    append_copies(bytes, header);
    append_copies(bytes, ElfW(Phdr){.p_type = PT_LOAD, .p_filesz = strings + 1});
    append_copies(bytes, ElfW(Phdr){.p_type = PT_DYNAMIC, .p_offset = table, .p_filesz = strings},
                  tables);
    append_copies(bytes, ElfW(Dyn){DT_STRTAB, {strings}});
    append_copies(bytes, ElfW(Dyn){DT_NEEDED}, entries);
    append_copies(bytes, ElfW(Dyn){DT_RUNPATH}, entries);
    append_copies(bytes, ElfW(Dyn){DT_NULL});
    bytes.append(100'000, 'a');

    const Elf elf = Elf::parse(bytes).value();
    ASSERT_EQ(elf.needed.size(), entries);
    EXPECT_EQ(elf.needed[0].size(), 4096);
    EXPECT_EQ(elf.run_paths.size(), 1);
}

}  // namespace
}  // namespace weft
