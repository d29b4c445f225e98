"""Receivers whose types are not written where they are used."""

from codemap import check_calls


def test_type_arguments_reach_members_and_bases(repo):
    check_calls(
        repo,
        {
            "box.ts": """
                export class Job { run() {} }
                export class Mail { run() {} }
                export class Box<T, U = unknown> {
                  first!: T
                  second(): U { return null! }
                }
                export class Swapped<A, B> extends Box<B, A> {}
                export type Maybe<T> = T | null
                export type Jobs = Job[]
                export function load<T>(): T { return null! }
                """,
            "use.ts": """
                import { Box, Job, Jobs, Mail, Maybe, Swapped, load } from "./box"
                function use(a: Box<Job, Mail>, b: Swapped<Job, Mail>, c: Box<Box<Mail>[]>) {
                  a.first.run() // -> Job.run
                  a.second().run() // -> Box.second, Mail.run
                  b.first.run() // -> Mail.run
                  c.first[0].first.run() // -> Mail.run
                  load<Job>().run() // -> load, Job.run
                  new Box<Mail>().first.run() // -> Box, Mail.run
                  new Map<string, Job>().get("a").run() // -> Job.run
                }
                function alias(a: Maybe<Job>, b: Jobs, c: Box<Mail>["first"]) {
                  a.run() // -> Job.run
                  b[0].run() // -> Job.run
                  c.run() // -> Mail.run
                }
                class Worker extends Box<Job> {
                  work() { this.first.run() } // -> Job.run
                }
                """,
            "Box.java": """
                class Job { void run() {} }
                class Mail { void run() {} }
                class Box<T> { T value; T open() { return value; } }
                class Post extends Box<Mail> {
                    void send(Box<Job> box) {
                        box.open().run(); // -> Box.open, Job.run
                        value.run(); // -> Mail.run
                    }
                }
                """,
            "Box.cs": """
                class Job { public void Run() {} }
                class Box<T> { public T Value { get; } }
                class Post {
                    void Send(Box<Job> box) {
                        box.Value.Run(); // -> Job.Run
                    }
                }
                """,
            "src/lib.rs": """
                struct Job;
                impl Job { fn run(&self) {} }
                struct Slot<T> { value: T }
                fn send(slot: Slot<Job>) {
                    slot.value.run(); // -> Job.run
                }
                """,
        },
    )


def test_a_type_that_passes_itself_ever_longer_arguments_is_followed_to_an_end(repo):
    check_calls(
        repo,
        {
            "a.ts": """
                interface Loop<T> extends Loop<Loop<T>> { next: Loop<T[]>; stop(): void }
                function use(loop: Loop<Loop<Date>>) {
                  loop.next.next.next.next.next.next.next.stop() // -> Loop.stop
                }
                """
        },
    )


def test_a_callback_takes_what_its_receiver_hands_it(repo):
    check_calls(
        repo,
        {
            "a.ts": """
                import { later } from "library"
                class Job { run() {} }
                class Mail { run() {} }
                type Handler<T> = (item: T, mail: Mail) => void
                interface Route { (path: string, ...handlers: Handler<Job>[]): void }
                function each(name: string, handle: (job: Job) => void) {}
                function use(route: Route, jobs: Job[], soon: Promise<Mail>) {
                  each("a", (job) => job.run()) // -> each, Job.run
                  route("/", (job, mail) => {
                    job.run() // -> Job.run
                    mail.run() // -> Mail.run
                  })
                  jobs.forEach(jobs => jobs.run()) // -> Job.run
                  soon.then(function (mail) { mail.run() }) // -> Mail.run
                  later((thing) => thing.run()) // -> ?Job.run, ?Mail.run
                }
                const handle: Handler<Mail> = (item) => item.run() // -> Mail.run
                """,
            "A.java": """
                class Task { void start() {} }
                class Other { void start() {} }
                class A {
                    void all(java.util.List<Task> tasks) {
                        tasks.stream().forEach(task -> task.start()); // -> Task.start
                    }
                }
                """,
            "A.cs": """
                class Task { public void Start() {} }
                class Other { public void Start() {} }
                class A {
                    void All(List<Task> tasks) {
                        tasks.ForEach(task => task.Start()); // -> Task.Start
                    }
                }
                """,
        },
    )


def test_instanceof_tells_the_type_where_it_holds(repo):
    check_calls(
        repo,
        {
            "a.js": """
                class Job { run() {} }
                class Mail { run() {} }
                function use(thing) {
                  if (thing instanceof Job) {
                    thing.run() // -> Job.run
                    later(() => thing.run()) // -> Job.run
                  }
                  thing instanceof Mail && thing.run() // -> Mail.run
                  thing.run() // -> ?Job.run, ?Mail.run
                  if (!(thing instanceof Mail)) return
                  thing.run() // -> Mail.run
                }
                async function wait() {
                  const job = new Job()
                  if (job instanceof Promise) (await job).run() // -> Job.run
                }
                """
        },
    )


def test_an_object_has_the_members_that_are_spread_into_it(repo):
    check_calls(
        repo,
        {
            "first.js": "export function load() {}\nexport function save() {}\n",
            "second.js": "export function save() {}\n",
            "a.js": """
                import * as first from "./first.js"
                import * as second from "./second.js"
                const all = { ...first, ...second, inner: { reset() {} } }
                all.load() // -> load
                all.save() // -> second.js::save
                all.inner.reset() // -> all.reset
                """,
        },
    )


def test_the_body_of_an_enum_constant_adds_nothing_to_the_enum(repo):
    check_calls(
        repo,
        {
            "Mode.java": """
                enum Mode {
                    FAST { void go() {} };
                    abstract void go();
                    static void use(Mode mode) {
                        mode.go(); // -> Mode.go, ?Mode.FAST.go
                    }
                }
                """
        },
    )


def test_an_objects_type_says_what_its_methods_take_and_its_keys_hold(repo):
    check_calls(
        repo,
        {
            "a.ts": """
                class Job { run() {} }
                class Mail { run() {} }
                interface Hooks { started(job: Job): void; mail: { sent: (mail: Mail) => void } }
                function watch(name: string, hooks: Hooks) {}
                const hooks: Hooks = {
                  started(job) { job.run() }, // -> Job.run
                  mail: { sent: (mail) => mail.run() }, // -> Mail.run
                }
                watch("a", {
                  started: (job) => job.run(), // -> Job.run
                })
                function use(jobs: { [name: string]: Job }, mails: Record<string, Mail>) {
                  jobs[name].run() // -> Job.run
                  for (const mail of Object.values(mails)) mail.run() // -> Mail.run
                }
                """
        },
    )


def test_a_type_and_a_constant_of_one_name_are_unrelated(repo):
    check_calls(
        repo,
        {
            "use.ts": """
                export class Mail { copy() {} }
                export type Any = Mail
                export const Any = { copy() {} }
                Any.copy() // -> Any.copy
                function use(any: Any) {
                  any.copy() // -> Mail.copy
                }
                """,
        },
    )
