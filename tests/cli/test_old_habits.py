"""What old recipes do while they are built and tested, that today's no longer do."""

import re
import textwrap

import pytest
from old_style import Calls, OldRepo


@pytest.fixture
def calls(weft, tarball):
    return Calls(weft, tarball)


@pytest.fixture
def add(weft, tmp_path, calls):
    """add(name, body) writes an old recipe whose source holds these files."""
    repo = OldRepo(tmp_path, "old")
    weft.use(repo)

    def write(name, body, base="Package", files=None):
        source = calls.source(name, files or {"empty": ""})
        lines = f"version('1.0', {source})\n{textwrap.dedent(body)}"
        repo.add(name, f"class {name.title()}({base}):\n{textwrap.indent(lines, '    ')}")

    return write


TOUCH = "def install(self, spec, prefix): touch(prefix.done)\n"


def test_a_method_chooses_the_build_type(weft, add, calls):
    project = """
        cmake_minimum_required(VERSION 3.10)
        project(app NONE)
        file(WRITE seen "${CMAKE_BUILD_TYPE} ${OWN}")
        install(FILES seen DESTINATION .)
    """
    body = """
        def build_type(self): return 'Debug'
        def cmake_args(self): return ['-DOWN=1']
    """
    add("app", body, "CMakePackage", {"CMakeLists.txt": project})
    weft("install", "app")
    assert (calls.prefix("app") / "seen").read_text() == "Debug 1"


def test_dependencies_are_those_that_the_recipe_named(weft, add, calls):
    add("lib", "provides('virtual')\n" + TOUCH)
    add("tool", TOUCH)
    body = """
        depends_on('virtual')
        depends_on('tool', type='build')

        def install(self, spec, prefix):
            with open(prefix.seen, 'w') as file:
                for found in (spec.dependencies(), spec.dependencies('link')):
                    print(*sorted(dep.name for dep in found), file=file)
    """
    add("app", body)
    weft("install", "app")
    assert (calls.prefix("app") / "seen").read_text() == "lib tool\nlib\n"


def test_an_external_has_the_compiler_of_its_user(weft, add, calls, tmp_path):
    hook = """
        def setup_dependent_environment(self, spack_env, run_env, dependent_spec):
            spack_env.set('SEEN', self.spec.compiler.name + self.compiler.pic_flag, separator=' ')
    """
    add("vendor", hook)
    external = {"spec": "vendor@1.0", "prefix": str(tmp_path)}
    weft.configure("packages", {"vendor": {"externals": [external], "buildable": False}})
    body = """
        depends_on('vendor')
        def install(self, spec, prefix): touch(prefix.join(env['SEEN']))
    """
    add("app", body)
    weft("install", "app")
    assert (calls.prefix("app") / "gcc-fPIC").exists()


def test_globals_and_keywords_that_have_gone(weft, add, calls):
    python = """
        def install(self, spec, prefix): install_tree('.', prefix)

        def setup_dependent_package(self, module, dependent_spec):
            module.python = Executable(self.prefix.bin.python)
            module.python_platlib = dependent_spec.prefix.site
    """
    add("python", python, files={f"bin/{name}": calls.script(name) for name in ("python", "scons")})
    body = """
        depends_on('python')

        def install(self, spec, prefix):
            setup_py('install', site_packages_dir)
            scons('all')
            scons('install', parallel=False)
            filter_file('a', 'b', 'text', String=True)
            install('text', prefix)
    """
    add("app", body, files={"text": "a"})
    weft("install", "-j2", "app")
    assert calls.take() == [
        "python [setup.py] [--no-user-cfg] [install] [<app>/site]",
        "scons [-j2] [all]",
        "scons [-j1] [install]",
    ]
    assert (calls.prefix("app") / "text").read_text() == "b"


def test_which_methods_are_tests(weft, add, make_repo):
    new = make_repo("new")
    weft("repo", "add", new.root)
    new.add("checked", "def test_system(self): pass")
    hooks = """
        @run_after('install')
        @on_package_attributes(run_tests=True)
        def test(self): make('test')

        @run_after('install')
        def test_install(self): pass
    """
    add("hooked", TOUCH + textwrap.dedent(hooks))
    add("plain", TOUCH)
    own = """
        def test_helper(self): raise AssertionError('only test() is run')

        def test(self):
            super().test()
            self.run_test('true')
    """
    base = "__import__('spack_repo.new.packages.checked.package', fromlist='*').Checked"
    add("derived", TOUCH + textwrap.dedent(own), base)
    weft("install", "hooked", "plain", "derived")
    result = weft("test", "run", "hooked", "plain", "derived")
    assert [line.split()[1] for line in result.stdout.splitlines()[:3]] == [
        "PASSED",
        "NO_TESTS",
        "NO_TESTS",
    ]
    assert re.findall(r"PASSED: Derived::(\w+)", result.stderr) == [
        "test_system",
        "test_true",
        "test",
    ]


def test_what_a_recipe_asks_about_itself(weft, add, calls):
    add("lib", TOUCH)
    body = """
        depends_on('lib')

        def install(self, spec, prefix):
            compiler = self.compiler
            assert str(compiler) == 'gcc@%s' % compiler.real_version and compiler.flags == {}
            assert spec.tree().startswith('app@1.0') and '\\n    ^lib@1.0' in spec.tree()
            with open(prefix.seen, 'w') as file:
                print(prefix.man1, prefix.share_man, prefix.share_man5, file=file)
                print(prefix.man, prefix.share.man.man1, file=file)
    """
    add("app", body)
    weft("install", "app")
    assert calls.shorten((calls.prefix("app") / "seen").read_text()).split() == [
        *("<app>/man/man1", "<app>/share/man", "<app>/share/man/man5"),
        *("<app>/man", "<app>/share/man/man1"),
    ]


def test_phases_of_its_own_take_the_usual_checks(weft, add):
    body = """
        phases = ['compile', 'place']
        build_time_test_callbacks = ['before']
        install_time_test_callbacks = ['after']
        sanity_check_is_file = ['before', 'after']

        def compile(self, spec, prefix): pass
        def place(self, spec, prefix): pass
        def before(self): touch(self.prefix.before)
        def after(self): touch(self.prefix.after)

        run_after('compile')(PackageBase._run_default_build_time_test_callbacks)
        run_after('place')(Package._run_default_install_time_test_callbacks)
        run_after('place')(Package.sanity_check_prefix)
    """
    add("app", body)
    assert "did not install the file before" in weft("install", "app", status=1).stderr
    weft("install", "--test=root", "app")


def test_names_that_packages_and_specs_once_had(weft, add, calls):
    add("lib", TOUCH)
    body = """
        depends_on('lib')
        parallel = False

        def install(self, spec, prefix):
            assert spec.architecture.platform_os == spec.os
            with open(prefix.seen, 'w') as file:
                print(self.make_jobs, spec.dependencies_dict('link')['lib'].spec.name, file=file)
    """
    add("app", body)
    weft("install", "app")
    assert (calls.prefix("app") / "seen").read_text() == "1 lib\n"
