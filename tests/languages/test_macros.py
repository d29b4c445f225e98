"""Code inside Rust's macros, and around the names of C's functions."""

import pytest
from codemap import check_calls, symbols


def test_calls_in_the_arguments_of_any_rust_macro(repo):
    check_calls(
        repo,
        {
            "src/lib.rs": """
                mod gauge { pub fn depth<T>() -> u32 { 1 } }
                struct Buoy;
                struct Boat;
                impl Boat { fn ping(&self) {} }
                impl Buoy {
                    fn new() -> Self { Buoy }
                    fn ping(&self) {}
                    async fn boat(&self) -> Option<Boat> { None }
                    fn watch(&self, other: Buoy) {
                        log::info!(target: "a", "{}", gauge::depth::<Vec<u8>>()); // -> gauge.depth
                        json!({ "a": [self.ping()], "b": wave() }); // -> Buoy.ping, wave
                        any!(Self::new().ping()); // -> Buoy.new, Buoy.ping
                        any![other.boat().await?.ping()]; // -> Buoy.boat, Boat.ping
                        any!(inner!(wave())); // -> inner, wave
                        any!(all.map(|other| other.ping())); // -> ?Buoy.ping, ?Boat.ping
                        quote!(wave()); // -> nothing
                        any!("wave()", fn wave() {}); // -> nothing
                        tokio::select! {
                            Some(other) = wave() => { // -> wave
                                other.ping(); // -> ?Buoy.ping, ?Boat.ping
                                let mut fresh = Buoy::new();
                                fresh.ping(); // -> Buoy.ping
                            }
                        }
                    }
                }
                fn wave() {}
                macro_rules! inner {
                    ($a:expr) => { $crate::wave() }; // -> wave
                }
                """
        },
    )


def test_items_inside_rust_macros():
    text = """
        lazy_static! { pub static ref PORTS: Vec<u16> = load("}"); }
        thread_local!(static DEPTH: u32 = 0);
        cfg_if::cfg_if! {
            if #[cfg(unix)] {
                fn on_unix() {}
            } else if #[cfg(windows)] { fn on_windows() {} } else { struct Other; }
        }
        cfg_rt! { pub async fn spawn() {} }
        register!(impl Codec for u8);
        fn last() {
            quote! {
                fn generated() {}
            }
        }
        """
    assert symbols("a.rs", text) == {
        "PORTS": "constant",
        "DEPTH": "constant",
        "on_unix": "function",
        "on_windows": "function",
        "Other": "struct",
        "spawn": "function",
        "last": "function",
    }


HEADS = [
    "static const char *\nname(void)",
    "char\n*name(void)",
    "char *\nname(a, b)\n  int a;\n  char *b;",
    "name(a) int a;",
    "name(void)",
    "name()",
    "int (name)(int a)",
    "LUA_API int (name) (lua_State *L)",
    "void (*name(int sig))(int)",
    "static __always_inline struct page *name(int a)",
    "void * __must_check name(void)",
    "static void __printf(1, 2) name(const char *format, ...)",
    "static int __init\nname(void)",
    "asmlinkage __visible ssize_t notrace name(int a)",
    "STATIC\nEFI_STATUS\nEFIAPI\nname (IN UINT32 a)",
    "char FAR * FAR PASCAL name(void)",
    "JSON_PUBLIC(Node *)\nname(const char *text)",
    "static STACK_OF(X509) *\nname(void)",
    "#ifdef SHARED\nint\n#else\nstatic int\n#endif\nname(void)",
]


@pytest.mark.parametrize("head", HEADS)
def test_a_c_function_is_found_whatever_stands_before_its_name(head):
    text = f"int first(void) {{ return 0; }}\n{head}\n{{ return 0; }}\nint last(void) {{ }}\n"
    assert symbols("a.c", text) == dict.fromkeys(("first", "name", "last"), "function")


def test_a_c_function_keeps_its_return_type_among_attributes(repo):
    check_calls(
        repo,
        {
            "a.c": """
                typedef struct { void (*stop)(void); } Pump;
                static __cold Pump * __must_check open_pump(void) { return 0; }
                void use(void) {
                    open_pump()->stop(); // -> open_pump, Pump.stop
                }
                """
        },
    )
