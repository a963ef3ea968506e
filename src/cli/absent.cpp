#include "cli/absent.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace weft::cli {
namespace {

struct Absent {
    std::string_view under;
    std::string_view names;  // with spaces between
    std::string_view way;
};

// NOLINTNEXTLINE(modernize-avoid-c-arrays): counted by the compiler
constexpr Absent absent[]{
    {"weft", "-d --debug -t --backtrace --stacktrace",
     "-v shows the builds' output, and `weft logs SPEC` a build's log"},
    {"weft", "-k --insecure",
     "TLS is always verified; name your site's certificates in SSL_CERT_FILE"},
    {"weft", "-l --enable-locks -L --disable-locks", "a store is always locked while it changes"},
    {"weft", "-b --bootstrap", "weft has its solver built in, and needs no bootstrapping"},
    {"weft", "-p --profile --timestamp",
     "`weft solve --timers` and `weft install --trace FILE` show where the time goes"},
    {"weft", "-H --all-help", "`weft help --all` explains every command"},
    {"weft", "arch", "`weft host` shows this machine's platform, OS and target"},
    {"weft", "audit style", "`weft repo check` loads every recipe and lists its faults"},
    {"weft", "blame pkg", "run git in the folder that `weft location -p PACKAGE` prints"},
    {"weft", "bootstrap", "weft has its solver built in, and needs no bootstrapping"},
    {"weft", "cd", "use cd \"$(weft location ...)\""},
    {"weft", "change", "`weft remove` the old spec and `weft add` the new, or `weft config edit`"},
    {"weft", "ci",
     "`weft install --slurm` builds on many nodes, and `weft buildcache push` shares the result"},
    {"weft", "commands docs pydoc tutorial",
     "see `weft help --all`, `man weft`, and the manual in docs/ or share/doc/weft"},
    {"weft", "compilers", "use `weft compiler list`"},
    {"weft", "containerize containerise",
     "run `weft -e FOLDER install` in your own Dockerfile, and copy the store and the view out"},
    {"weft", "debug",
     "`weft --version`, `weft host` and `weft config blame` tell what a report needs"},
    {"weft", "deprecate",
     "install the new one, rebuild what `weft dependents -i OLD` lists, and uninstall the old"},
    {"weft", "extensions",
     "`weft dependents PACKAGE` lists what can use it, and with -i what does"},
    {"weft", "license", "`weft info PACKAGE` shows a package's licence"},
    {"weft", "log-parse", "a failed build shows its errors, and `weft logs SPEC` its whole log"},
    {"weft", "maintainers", "use `weft info --maintainers PACKAGE`"},
    {"weft", "make-installer",
     "weft runs only on Linux, where CPack makes its .deb and its tarball"},
    {"weft", "mark",
     "`weft install /HASH` makes an install explicit, and `weft uninstall` removes one"},
    {"weft", "resource",
     "`weft info --json PACKAGE` lists its patches, and `weft fetch SPEC` gets all that it "
     "downloads"},
    {"weft", "restage", "use `weft clean SPEC`, then `weft stage SPEC`"},
    {"weft", "tags",
     "`weft list --tag TAG` lists a tag's packages, and `weft info --tags PACKAGE` a package's "
     "tags"},
    {"weft", "test-env", "`weft build-env SPEC -- COMMAND` runs a command as a build would"},
    {"weft", "unit-test", "./check, in a clone of weft, runs its own tests"},
    {"weft", "url",
     "`weft checksum PACKAGE` finds a package's releases, and `weft create URL` reads a name and "
     "version from one"},
    {"weft buildcache", "install download", "use `weft install --cache-only SPEC`"},
    {"weft buildcache", "check", "`weft spec SPEC` marks with [b] what a cache holds"},
    {"weft buildcache", "check-index",
     "`weft buildcache update-index MIRROR` writes the index again"},
    {"weft buildcache", "save-specfile", "use `weft spec --json SPEC`"},
    {"weft buildcache", "prune sync migrate",
     "`weft install --cache-only` what you want to keep, and `weft buildcache push` it to the "
     "other cache"},
    {"weft compiler", "info",
     "`weft compiler list --json` shows each one's spec, prefix and settings file"},
    {"weft config", "change", "use `weft config add`, `weft config remove` or `weft config edit`"},
    {"weft config", "update revert",
     "weft reads older forms as they are, and `weft config get` prints them in today's"},
    {"weft config", "prefer-upstream",
     "a solve reuses upstreams' installs by itself, unless --fresh is given"},
    {"weft env", "depfile",
     "`weft install` builds packages side by side, and with --slurm on many nodes"},
    {"weft env", "loads", "use `weft -e ENV module tcl loads`, or lmod"},
    {"weft env", "rename mv",
     "rename the folder that `weft location -e OLD` prints, and run `weft -e NEW env view "
     "regenerate`"},
    {"weft env", "track untrack", "`weft -e FOLDER` works in an environment wherever it is"},
    {"weft env", "update revert", "weft reads older forms of spack.yaml as they are"},
    {"weft external", "read-cray-manifest",
     "list Cray's packages under `externals` in packages.yaml, with their `modules`"},
    {"weft gpg", "init", "the keyring is made when it is first used"},
    {"weft gpg", "publish", "`weft buildcache push` publishes the key that it signs with"},
    {"weft gpg", "sign verify", "`weft buildcache push` signs, and `weft install` verifies"},
    {"weft mirror", "destroy", "`weft mirror remove` it, and delete its folder"},
    {"weft mirror", "set set-url",
     "use `weft config edit mirrors`, or `weft mirror remove` and `weft mirror add`"},
    {"weft repo", "migrate", "weft runs repositories of the older layout as they are"},
    {"weft repo", "set", "use `weft config edit repos`"},
    {"weft repo", "show-version-updates",
     "`weft versions PACKAGE` lists the versions that a recipe has"},
    {"weft verify", "libraries", "`weft doctor SPEC` checks what each library links to"},
    {"weft verify", "versions",
     "compare `weft find PACKAGE` with `weft info PACKAGE`, which marks deprecated versions"},
    {"weft view", "soft", "use `weft view symlink`"},
    {"weft view", "remove rm statlink status check",
     "delete the view and make it again, or let an environment keep it up to date"},
};

}  // namespace

std::string_view nearest_way(std::string_view typed) {
    const std::size_t space = typed.rfind(' ');
    for (const Absent& each : absent) {
        if (each.under == typed.substr(0, space) &&
            std::ranges::count(split_words(each.names), typed.substr(space + 1)) > 0)
            return each.way;
    }
    return {};
}

}  // namespace weft::cli
