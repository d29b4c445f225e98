"""A call through an interface or a base is a possible call of each implementation."""

from codemap import callers, check_calls


def throughs(repo, ref):
    return {site.through for site in repo.memory.callers(ref).callers if site.through}


def relatives(repo, ref):
    """What a method overrides, and what overrides it."""
    brief = repo.memory.brief([ref])
    return {x.ref for x in brief.overrides}, {x.ref for x in brief.overridden_by}


def test_go_types_implement_the_interfaces_whose_methods_they_have(repo):
    files = {
        "go.mod": "module example.test/mill\n",
        "ports/ports.go": """
            package ports

            type Bin struct{}
            type Emptier interface {
                Empty(a, b int, bins ...*Bin) (int, error)
            }
            type Silo interface {
                Emptier
                Fill(grain string)
            }
            type sealed interface{ seal() }
            type Queue[Item any] interface{ Offer(item Item) }
            type Own struct{}

            func (Own) seal() {}
            func Shut(s sealed) {
                s.seal() // -> sealed.seal, ?Own.seal
            }
        """,
        "disk/disk.go": """
            package disk

            import p "example.test/mill/ports"

            type Disk struct{}
            type Half struct{}
            type Whole struct{ *Half }
            type Lone struct{}
            type Other struct{}

            func (d *Disk) Empty(x int, y int, all ...*p.Bin) (n int, err error) { return }
            func (d Disk) Fill(string) {}
            func (d Disk) seal() {}
            func (d Disk) Offer(n int) {}
            func (h *Half) Empty(a, b int, bins ...*p.Bin) (int, error) { return 0, nil }
            func (h *Half) Weigh() {}
            func (w Whole) Fill(grain string) {}
            func (w Whole) Weigh() {}
            func (l Lone) Empty(a, b int, bins ...*p.Bin) (int, error) { return 0, nil }
            func (o Other) Empty(a, b string, bins ...*p.Bin) (int, error) { return 0, nil }
            func (o Other) Fill(grain int) {}
            func Check(h *Half) {
                h.Weigh() // -> Half.Weigh
            }
        """,
        "work/work.go": """
            package work

            import "example.test/mill/ports"

            type Miller struct{ ports.Silo }

            func Run(s ports.Silo, e ports.Emptier, m Miller, q ports.Queue[int]) {
                s.Empty(1, 2) // -> Emptier.Empty, ?Disk.Empty, ?Half.Empty
                e.Empty(1, 2) // -> Emptier.Empty, ?Disk.Empty, ?Half.Empty, ?Lone.Empty
                m.Fill("rye") // -> Silo.Fill, ?Disk.Fill, ?Whole.Fill
                q.Offer(1) // -> Queue.Offer, ?Disk.Offer
                switch kind := e.(type) {
                case ports.Silo:
                    kind.Fill("oat") // -> Silo.Fill, ?Disk.Fill, ?Whole.Fill
                }
            }
        """,
    }
    check_calls(repo, files)
    assert throughs(repo, "Half.Empty") == {"ports/ports.go::Emptier.Empty"}
    assert not repo.memory.callers("Other.Fill").callers
    assert relatives(repo, "Whole.Fill") == ({"ports/ports.go::Silo.Fill"}, set())
    assert relatives(repo, "Half.Weigh") == relatives(repo, "Whole.Weigh") == (set(), set())


def test_go_types_still_implement_an_interface_that_is_being_changed(repo):
    names = ["Fill", "Empty", "Weigh", "Seal", "Open"]
    declared = "".join(f"\t{name}()\n" for name in names)
    code = f"package mill\n\ntype Silo interface {{\n{declared}}}\n"
    code += "type Scale interface{ ReadWeight() }\n"
    code += "func Run(s Silo, c Scale) { s.Fill(); c.ReadWeight() }\n"
    disk = "package mill\n\ntype Disk struct{}\n"
    disk += "".join(f"func (d Disk) {name}() {{}}\n" for name in [*names, "ReadWeight"])
    repo.commit("Start", {"mill.go": code, "disk.go": disk})
    for old, new in (("\tSeal()", "\tSeal(x int)"), ("\tSeal()", "\tSeal()\n\tVent()")):
        repo.write({"mill.go": code.replace(old, new)})
        assert throughs(repo, "Disk.Fill") == {"mill.go::Silo.Fill"}
    repo.write({"mill.go": code.replace("{ ReadWeight()", "{ ReadWeight(x int)")})
    assert "disk.go::Disk.ReadWeight" in [each.ref for each in repo.memory.brief(diff=True).blast]


def test_a_go_interface_may_have_a_method_from_a_library(repo):
    code = """
        package web

        import "io"

        type Sink interface {
            io.Writer
            Drain()
        }
        type Pipe struct{}
        type Log struct{}

        func (p *Pipe) Write(b []byte) (int, error) { return 0, nil }
        func (p *Pipe) Drain() {}
        func (l *Log) Write(b []byte) (int, error) { return 0, nil }
        func Send(s Sink) {
            s.Write(nil) // -> ?Pipe.Write
        }
    """
    check_calls(repo, {"web.go": code})
    assert throughs(repo, "Pipe.Write") == {"web.go::Sink"}


def test_python_protocols_abstract_classes_and_mixins(repo):
    code = """
        import abc
        import typing

        class Store(typing.Protocol):
            def load(self): ...
            def keep(self): ...

        class Disk:
            def load(self): ...
            def keep(self): ...

        class Reader:
            def load(self): ...

        class Job(abc.ABC):
            @abc.abstractmethod
            def work(self): ...
            @classmethod
            def make(cls): ...
            def __hidden(self): ...
            @classmethod
            def start(cls, job: "Job"):
                job.work()  # -> Job.work, ?Mail.work, ?Retrying.work
                cls.make()  # -> Job.make, ?Mail.make
                Job.make()  # -> Job.make
                job.__hidden()  # -> Job.__hidden

        class Retrying:
            def work(self):
                self.pause()  # -> ?Sync.pause

        class Mail(Job):
            def work(self):
                super().work()  # -> Job.work
            @classmethod
            def make(cls): ...
            def __hidden(self): ...

        class Sync(Retrying, Job):
            def pause(self): ...

        def run(store: Store, mail: Mail):
            store.load()  # -> Store.load, ?Disk.load
            mail.work()  # -> Mail.work
    """
    check_calls(repo, {"app.py": code})
    assert relatives(repo, "Store.load") == (set(), {"app.py::Disk.load"})
    assert relatives(repo, "Retrying.work") == ({"app.py::Job.work"}, set())


def test_typescript_classes_and_object_literals_implement_interfaces(repo):
    files = {
        "ports.ts": """
            export interface Closer<T = 0> { close(): void }
            export interface Store { load(): void; keep: () => void; label?: string }
            export type Shutter = Closer;
            export function run(closer: Shutter, store: Store) {
              closer.close();
              store.keep(); // -> Store.keep, ?Disk.keep
            }
        """,
        "things.ts": """
            import type { Closer } from "./ports";
            class Door implements Closer { close() {} }
            class Stranger { close() {} }
            class Disk { load() {} keep = () => {} }
            class Keeper { keep() {} }
            const gate: Closer<1> = Object.freeze({ close() {} });
            const lid = { close: () => {} } satisfies Closer;
            const tap = (): Closer => ({ close() {} });
            async function make(): Promise<Closer> { return { close() {} }; }
            const all: Closer[] = [{ close() {} }];
            function shut() {}
            const hatch: Closer = { close: shut };
            const loose = { close() {} };
        """,
    }
    check_calls(repo, files)
    closers = {f"{each}.close" for each in ("Door", "gate", "lid", "tap", "make", "all")} | {"shut"}
    called = repo.memory.callees("run", limit=99).callees
    assert {each.symbol for each in called if each.through == "ports.ts::Closer.close"} == closers
    for each in closers:
        assert throughs(repo, each) == {"ports.ts::Closer.close"}
    assert not throughs(repo, "Stranger.close") | throughs(repo, "loose.close")
    assert relatives(repo, "gate.close") == ({"ports.ts::Closer.close"}, set())


def test_a_typescript_literal_implements_the_parameter_that_it_is_passed_as(repo):
    code = """
        interface Hooks { open?(): void; close?(): void }
        function serve(port: number, hooks: Hooks) {
          hooks.close?.(); // -> Hooks.close, ?start.close
        }
        function start() { serve(80, { close() {} }); }
        function other() { listen(80, { close() {} }); }
    """
    check_calls(repo, {"app.ts": code})


def test_rust_traits_dispatch_through_objects_and_bounds(repo):
    files = {
        "Cargo.toml": '[package]\nname = "mill"\n',
        "src/lib.rs": """
            mod disk;
            pub trait Silo { fn empty(&self); }
            pub trait Tall: Silo {}
            pub struct Mill<S> { silo: S }
            impl<S: Silo> Mill<S> {
                fn stop(&self) {
                    self.silo.empty(); // -> Silo.empty, ?Disk.empty, ?Tower.empty, ?Vec.empty
                }
            }
            impl<T> Mill<T> where T: Tall {
                fn halt(&self) {
                    self.silo.empty(); // -> Silo.empty, ?Tower.empty
                }
            }
            fn run<A: Silo, B>(a: A, b: &B, c: &(dyn Silo + Send), d: impl Tall)
            where B: Send + Silo {
                a.empty(); // -> Silo.empty, ?Disk.empty, ?Tower.empty, ?Vec.empty
                b.empty(); // -> Silo.empty, ?Disk.empty, ?Tower.empty, ?Vec.empty
                c.empty(); // -> Silo.empty, ?Disk.empty, ?Tower.empty, ?Vec.empty
                Silo::empty(&a); // -> Silo.empty, ?Disk.empty, ?Tower.empty, ?Vec.empty
                d.empty(); // -> Silo.empty, ?Tower.empty
            }
        """,
        "src/disk.rs": """
            use crate::{Silo, Tall};
            pub struct Disk { empty: bool }
            pub struct Tower;
            pub struct Cup;
            impl Silo for Disk { fn empty(&self) {} }
            impl Silo for Tower { fn empty(&self) {} }
            impl Tall for Tower {}
            impl Silo for std::vec::Vec { fn empty(&self) {} }
            impl Cup { fn empty(&self) {} }
        """,
    }
    check_calls(repo, files)
    assert relatives(repo, "Disk.empty") == ({"src/lib.rs::Silo.empty"}, set())


def test_java_dispatches_to_inherited_and_anonymous_methods_of_the_same_arity(repo):
    code = """
        interface Task { void run(int times); }
        class Base {
            public void run(int times) {}
            private void tidy() {}
            void go() {
                tidy(); // -> Base.tidy
            }
        }
        class Lent extends Base implements Task { void tidy() {} }
        abstract class Other implements Task { void run() {} }
        class Main {
            void start(Task task) {
                task.run(1); // -> Task.run, ?Base.run, ?Main.make.run
            }
            Task make() { return new Task() { public void run(int times) {} }; }
        }
    """
    check_calls(repo, {"Main.java": code})
    assert relatives(repo, "Base.run") == ({"Main.java::Task.run"}, set())
    assert relatives(repo, "Other.run") == (set(), set())


def test_the_bodies_of_enum_constants_implement_their_enums_methods(repo):
    files = {
        "Case.java": """
            enum Case {
                UPPER { String spell() { return "A"; } },
                LOWER { String spell() { return "a"; } };
                abstract String spell();
                void show() {
                    spell(); // -> Case.spell, ?Case.UPPER.spell, ?Case.LOWER.spell
                }
            }
        """,
        "Sign.kt": """
            enum class Sign {
                PLUS {
                    override fun work() {}
                };
                abstract fun work()
            }
            fun use(sign: Sign) {
                sign.work() // -> Sign.work, ?Sign.PLUS.work
            }
        """,
    }
    check_calls(repo, files)


def test_kotlin_prefers_a_class_to_an_interface_that_is_named_first(repo):
    code = """
        interface Task {
            fun work()
        }
        open class Base {
            open fun work() {}
        }
        class Lent : Task, Base()
        object Own : Task {
            override fun work() {}
        }
        fun <T> start(task: T) where T : Task {
            task.work() // -> Task.work, ?Base.work, ?Own.work
        }
    """
    check_calls(repo, {"Main.kt": code})


def test_csharp_dispatches_only_what_is_virtual_or_an_interfaces(repo):
    code = """
        interface ISink { void Emit(); }
        class Base : ISink {
            void ISink.Emit() {}
            public virtual void Open() {}
            public virtual void Shut() {}
            public void Plain() {}
        }
        class Derived : Base {
            public override void Open() {}
            public new void Shut() {}
            public void Plain() {}
            void Run<T>(T sink, Base other) where T : class, ISink {
                sink.Emit(); // -> ISink.Emit, ?Base.Emit
                other.Open(); // -> Base.Open, ?Derived.Open
                other.Shut(); // -> Base.Shut
                other.Plain(); // -> Base.Plain
                base.Open(); // -> Base.Open
            }
        }
    """
    check_calls(repo, {"Main.cs": code})


def test_cpp_dispatches_virtual_methods_to_their_definitions(repo):
    files = {
        "env.h": """
            struct Env {
              virtual void Sync(int depth = 1) = 0;
              void Plain() {}
            };
            struct Posix : Env {
              void Sync(int depth);
              void Plain() {}
            };
            struct Slow : public Posix { void Sync(int) {} };
        """,
        "env.cc": """
            #include "env.h"
            void Posix::Sync(int depth) {}
            void Run(Env* env, Slow* slow) {
              env->Sync(); // -> Env.Sync, ?env.cc::Posix.Sync, ?Slow.Sync
              env->Plain(); // -> Env.Plain
            }
        """,
    }
    check_calls(repo, files)
    assert relatives(repo, "env.cc::Posix.Sync") == ({"env.h::Env.Sync"}, {"env.h::Slow.Sync"})


def test_php_dispatches_to_a_method_that_a_trait_lends(repo):
    code = """
        <?php
        interface Handler { public function handle(); }
        trait Quiet { public function handle() {} }
        class Mute implements Handler { use Quiet; }
        class Loud implements Handler { public function handle() {} }
        class Stranger { public function handle() {} }
        function run(Handler $handler) {
            $handler->handle(); // -> Handler.handle, ?Quiet.handle, ?Loud.handle
        }
    """
    check_calls(repo, {"app.php": code})


def test_a_ruby_module_calls_the_methods_of_the_classes_that_include_it(repo):
    code = """
        module Report
          def title; end
          def show
            title # -> Report.title, ?Sales.title
            rows # -> ?Sales.rows
          end
        end
        class Sales
          include Report
          def title; end
          def rows; end
        end
        class Table
          def rows; end
        end
    """
    check_calls(repo, {"app.rb": code})
    assert throughs(repo, "Sales.rows") == {"app.rb::Report"}


def test_a_ruby_class_may_include_a_module_that_it_holds(repo):
    code = """
        class Request
          module Headers
            def header; end
          end
          include Headers
        end
        def show
          Request.new.header # -> Request, Request.Headers.header
        end
    """
    check_calls(repo, {"request.rb": code})


def test_a_ruby_assignment_calls_the_setter(repo):
    code = """
        class Lamp
          attr_accessor :colour
          attr_reader :level
          def level=(value); end
          def name; end
          def name=(value); end
          def reset
            self.name = "" # -> Lamp.name=
            self.level = 0 # -> Lamp.level=
            self.level += 1 # -> Lamp.level, Lamp.level=
            self.colour = :red # -> Lamp.colour
            self.name, other = 1, 2 # -> Lamp.name=
            self.name.size = 1 # -> Lamp.name
          end
        end
    """
    check_calls(repo, {"lamp.rb": code, "use.rb": "def paint(x)\n  x.colour = 1\nend\n"})
    assert callers(repo, "Lamp.colour", "possible") == {"use.rb::paint"}


def test_every_answer_says_through_what(repo):
    repo.commit(
        "Start",
        {
            "port.py": "class Silo:\n    def empty(self): ...\n",
            "disk.py": "from port import Silo\nclass Disk(Silo):\n    def empty(self): ...\n",
            "mill.py": "from port import Silo\ndef stop(silo: Silo):\n    silo.empty()\n",
            "test_mill.py": "from mill import stop\ndef test_stop():\n    stop(make())\n",
        },
    )
    assert "mill.py:3 stop  (through Silo.empty)" in repo.run("callers", "Disk.empty").stdout
    assert "disk.py::Disk.empty  (through Silo.empty)" in repo.run("callees", "stop").stdout
    brief = repo.run("brief", "Disk.empty").stdout
    assert "overrides\n  port.py::Silo.empty" in brief
    assert "mill.py  stop may call it through Silo.empty" in brief
    (test,) = repo.memory.brief(["Disk.empty"]).tests
    assert "calls stop, which may lead to Disk.empty" in test.reasons
    files = {each["path"]: each for each in repo.json("impact", "Disk.empty")["files"]}
    assert files["mill.py"]["through"] == "port.py::Silo.empty"
    assert "it overrides Silo.empty" in files["port.py"]["reasons"]
    repo.write({"disk.py": "from port import Silo\nclass Disk(Silo):\n    def empty(self): 1\n"})
    assert (
        "mill.py::stop  may call Disk.empty through Silo.empty"
        in repo.run("brief", "--diff").stdout
    )


def test_a_change_of_a_signature_names_the_overrides_that_it_left(repo):
    port = "class Silo:\n    def empty(self): ...\n"
    disk = "from port import Silo\nclass Disk(Silo):\n    def empty(self): ...\n"
    repo.commit("Start", {"port.py": port, "disk.py": disk})
    repo.write({"port.py": port.replace("...", "return 1")})
    assert not repo.memory.brief(diff=True).blast
    repo.write({"port.py": port.replace("self", "self, bin")})
    assert [each.ref for each in repo.memory.brief(diff=True).blast] == ["disk.py::Disk.empty"]
