/* Directives: what each key works out to, and what each slip is told. */
#include "support/unit.h"

#include "plan/identity.h"
#include "plan/sandbox.h"
#include "support/workshop.h"

#include <unistd.h>

#define SOURCE "source: k.cu\n"
#define BUFFERS "buffers:\n  in: f32[n] uniform(0, 1)\n  out: f32[n]\n"
#define LAUNCH "launch: {threads: n, block: 256}\n"
#define TIMED SOURCE "let: {n: 1000}\n" BUFFERS LAUNCH
#define ROW "rows: {a: 'k(in, out, n)'}\n"
#define ROWS "rows:\n  a: k(in, out)\n  b: k(in, out)\n"
#define STATIC SOURCE "rows: {a: k}\n"

static Plan *planned(Workshop *workshop, const char *yaml) {
    Plan *plan = workshop_plan(workshop, yaml, &fake_gpu);
    assert_string_equal(workshop_messages(workshop), "");
    assert_non_null(plan);
    return plan;
}

/* Each directive's plan, in the form that is hashed, holds the text beside it. */
static void check_plans(Workshop *workshop, const char *const (*cases)[2], size_t count) {
    for (size_t i = 0; i < count; i++) {
        Buf text = {0};
        plan_describe(&text, workshop->arena, planned(workshop, cases[i][0]));
        assert_contains(buf_finish(&text, workshop->arena), cases[i][1]);
    }
}

static void check_errors(Workshop *workshop, const char *const (*cases)[2], size_t count) {
    for (size_t i = 0; i < count; i++) {
        const Plan *plan = workshop_plan(workshop, cases[i][0], NULL);
        assert_contains(workshop_messages(workshop), cases[i][1]);
        assert_null(plan);
    }
}

static void test_names_resolve_in_any_order(void **state) {
    const Plan *plan = planned(
        *state, STATIC "let: {c: b + a, b: 2 * a, a: 2^10, half: a / 2048, T: float, on: a > 1, s: 2.0}");
    const char *const expected[] = {"3072", "2048", "1024", "0.5", "float", "true", "2.0"};
    for (size_t i = 0; i < COUNT(expected); i++)
        assert_string_equal(plan->cases.items[0].scope.items[i].text, expected[i]);
    assert_int_equal(plan->cases.items[0].scope.items[2].number.kind, NUMBER_WHOLE);
    assert_int_equal(plan->cases.items[0].flags.count, 2);
}

static void test_one_expression_follows_each_case(void **state) {
    const Plan *plan =
        planned(*state, SOURCE "let: {shown: \"'is ' .. y\", y: 7}\nrows:\n  a: k\n  b: k\n"
                               "  c: {kernel: k, let: {y: 7.0}}\n  d: {kernel: k, let: {y: 8}}\n  e: k");
    const char *const expected[] = {"is 7", "is 7", "is 7.0", "is 8", "is 7"};
    assert_int_equal(plan->cases.count, COUNT(expected));
    for (size_t i = 0; i < COUNT(expected); i++)
        assert_string_equal(scope_find(&plan->cases.items[i].scope, "shown")->text, expected[i]);
}

static void test_cases_go_by_row_then_point_then_target(void **state) {
    Workshop *workshop = *state;
    const Plan *plan =
        planned(workshop, SOURCE "sweep: {z: [1, 2], T: [int, unsigned int]}\narch: [sm_75, sm_90a]\n"
                                 "rows: {a: 'k<z, T>', b: k}");
    assert_false(plan->timed);
    assert_int_equal(plan->cases.count, 16);
    assert_string_equal(case_point(workshop->arena, &plan->cases.items[3]), "z=1, T=unsigned int");
    assert_string_equal(plan->cases.items[3].arch, "sm_90a");
    assert_string_equal(plan->cases.items[4].calls.items[0].kernel, "k<2, int>");
    assert_string_equal(plan->cases.items[8].row, "b");
    assert_string_equal(planned(workshop, STATIC)->cases.items[0].arch, "sm_75");
}

static void test_kernels_and_calls(void **state) {
    static const char *const cases[][2] = {
        {SOURCE "rows: {a: 'a::b::scale'}", "kernel 11:a::b::scale\n"},
        {SOURCE "rows:\n  a: chain<4,float>", ":chain<4, float>\n"},
        {SOURCE "rows: {a: chain<4, float>, b: k}", ":chain<4, float>\ncase 1:b"},
        {SOURCE
         "let: {n: 8, T: float}\nrows:\n  a: k<n * 2, 2^4, 1 << n, Tile<n,T>, const T *, -1, $n, ns::n>",
         ":k<16, 16, 256, Tile<8, float>, const float*, -1, 8, ns::n>\n"},
        {SOURCE "sweep: {on: [true]}\nrows:\n  a: k<on, not on, false>", ":k<true, false, false>\n"},
        {SOURCE "rows:\n  a: {kernel: scale(float *, unsigned  int)}", ":scale(float*, unsigned int)\n"},
        {TIMED "rows:\n  a: {kernel: k(float*), call: k(out)}", ":k(float*) 4 1 1 256 1 1 0 3:out\n"},
        {TIMED "rows:\n  a: k(in, out, 2^20, 0.5f, 7u, true, -n, n // 3);",
         " 2:in 3:out 1048576 5.0000000000000000e-01 7 1 -1000 333\n"},
        {TIMED "rows:\n  a: k(math.max(1, 2), 9007199254740993)", " 0 2 9007199254740993\n"},
        {TIMED "rows:\n  a: k()", "kernel 1:k 4 1 1 256 1 1 0\n"},
        {TIMED "rows:\n  a: k<<<1, 256, 1024>>>(out)", "kernel 1:k 1 1 1 256 1 1 1024 3:out\n"},
        {TIMED "rows:\n  a: k<4><<<dim3(n >> 2, 2), (8, 4, 2)>>>(out)", "kernel 4:k<4> 250 2 1 8 4 2 0"},
        {TIMED "rows:\n  a: [f(in, out, n), g<1, 2><<<1, 32>>>(out, 3)]",
         " 3:out 1000\nkernel 7:g<1, 2> 1 1 1 32 1 1 0 3:out 3\n"},
        {TIMED "rows:\n  a: {call: f(in, out, n), repeat: n / 10}", "case 1:a - - 100\n"},
        {TIMED "rows:\n  a: {call: [f(in, out), g(out, n)]}", " 2:in 3:out\nkernel 1:g"},
        {TIMED "rows:\n  a: {call: k(out), launch: {block: 100}}", "kernel 1:k 10 1 1 100 1 1 0"},
        {TIMED "rows:\n  a: {call: k(out), launch: {grid: [2, 3], shared: 4 * n}}",
         "kernel 1:k 2 3 1 256 1 1 4000"},
        {TIMED "rows:\n  a: {call: k(out), launch: {threads: [33, 65], block: [32, 32]}}",
         "kernel 1:k 2 3 1 32 32 1 0"},
        {TIMED "rows:\n  a: {call: k(out), launch: {block: 2048}}", "kernel 1:k 1 1 1 2048"},
        {TIMED "rows:\n  a:\n    call: k()\n    launch:\n      grid: 2, 3\n      block: dim3(4, 5)",
         "kernel 1:k 2 3 1 4 5 1 0"},
        {TIMED "rows:\n  a: copy(in, out, n)", "kernel 4:copy 4"},
        {"buffers:\n  d: f32[4]\n  h: pinned u8[16] bits\nrows:\n  a: copy(d, h)",
         "- - 1\nbuffer 1:d device f32 4 none\nbuffer 1:h pinned u8 16 bits\ncopy 1:d 1:h\n"},
    };
    check_plans(*state, cases, COUNT(cases));
}

static void test_buffers_and_flags(void **state) {
    static const char *const cases[][2] = {
        {TIMED "rows:\n  a:\n    call: k(in)\n    let: {n: 8}\n    buffers:\n      in: host bf16[2 * n] "
               "normal(-1, 0.5)",
         "buffer 2:in host bf16 16 normal -1 5.0000000000000000e-01\nbuffer 3:out device f32 8 none"},
        {TIMED "rows:\n  a: {call: k(in), buffers: {in: 'u32[n] cycle', local: 'i64[1]= i * n'}}",
         "u32 1000 cycle\nbuffer 5:local device i64 1 formula 3:i*n 1:n 1000\n"},
        {TIMED "sweep: {T: [double, u16]}\nrows:\n  a: {call: k(out), buffers: {out: 'T[n]'}}",
         "buffer 3:out device u16 1000"},
        {STATIC "let: {r: 32}\nflags: --use_fast_math -maxrregcount=$r -DX=${r}0",
         "3:-O3 15:--use_fast_math 16:-maxrregcount=32 7:-DX=320\n"},
        {STATIC "flags: [-std=c++20, -Xptxas, -O1, -O2, -Ikernels/lib]",
         "10:-std=c++20 3:-O2 7:-Xptxas 3:-O1 13:-Ikernels/lib\n"},
        {STATIC "sweep: {f: ['', --use_fast_math]}\nflags: $f", "3:-O3\nkernel"},
        {STATIC "let: {n: 4}\ndefines: {Z: n * 2, Y: $n, X: 2^4, T: float, S: 1.0f, ON: , E: A + 1}",
         "9:-DE=A + 1 4:-DON 8:-DS=1.0f 9:-DT=float 6:-DX=16 5:-DY=4 5:-DZ=8\n"},
        {SOURCE
         "flags: -lineinfo\ndefines: [A=1, B]\nrows:\n  a: {kernel: k, flags: -G, defines: {A: 2}}\n  b: k",
         "9:-lineinfo 2:-G 5:-DA=2 3:-DB\nkernel 1:k\ncase 1:b - 5:sm_75 1\nsource 12:kernels/k.cu "
         "10:-std=c++17 3:-O3 9:-lineinfo 5:-DA=1 3:-DB\n"},
        {"source: ./k.cl\nflags: -cl-mad-enable\nrows:\n  a: k<<<1, 1>>>()",
         "source 12:kernels/k.cl 14:-cl-mad-enable\n"},
        {"source: k.cl\nbuffers: {a: 'u8[1]', b: 'u8[1] bits'}\nrows: {a: 'copy(a, b)'}", "\nopencl cold"},
        {TIMED ROW "Cache: Warm\nCLOCK: host\nshow: sass, source", "cuda warm host\nshow source sass\n"},
    };
    check_plans(*state, cases, COUNT(cases));
}

static void check_pairs(Workshop *workshop, const char *yaml, const char *expected) {
    Buf found = {0};
    const Plan *plan = planned(workshop, yaml);
    EACH (plan_case, plan->cases)
        buf_putc(&found, (char)(!plan_case->compared     ? '.'
                                : plan_case->against < 0 ? '-'
                                                         : '0' + plan_case->against));
    assert_string_equal(buf_finish(&found, workshop->arena), expected);
}

static void test_each_case_is_compared_with_the_right_one(void **state) {
    check_pairs(*state, TIMED ROWS, "..");
    check_pairs(*state, TIMED ROWS "sweep: {s: [1, 2]}\ncompare: out", "--01");
    check_pairs(*state, TIMED ROW "sweep: {s: [1, 2, 3]}\ncompare: out", "-00");
    check_pairs(*state, TIMED ROWS "  c: k(in)\ncompare: {buffer: out, rows: [a], against: b}", "1-.");
    check_pairs(*state, TIMED ROW "sweep: {s: [1, 2]}\ncompare: {buffer: out, expect: 'in[i]'}", "-0");
    check_pairs(*state, TIMED ROW "sweep: {s: [1, 2]}\ncompare: {buffer: out, expect: 'in[i] * s'}", "--");
    check_pairs(*state, SOURCE BUFFERS LAUNCH ROW "sweep: {n: [1, 2]}\ncompare: {buffer: out, expect: '1'}",
                "--");
    assert_non_null(workshop_plan(*state, TIMED ROW "compare: out", NULL));
    assert_contains(workshop_messages(*state), "warning: one row has nothing to be compared with");
}

static void test_a_plan_without_facts_compiles_but_invents_nothing(void **state) {
    const char *yaml = SOURCE "let: {n: gpu.l2 / 7 * 7 // 4, b: gpu.sms}\n" BUFFERS
                              "launch: {grid: b / 25, block: 32}\nrows:\n  a: k<b>(out, b, 3)";
    const Plan *partial = workshop_plan(*state, yaml, NULL), *whole = planned(*state, yaml);
    assert_true(partial->partial && partial->uses_gpu && whole->uses_gpu && !whole->partial);
    const Call *call = partial->cases.items[0].calls.items;
    assert_int_equal(call->arguments.items[1].value.kind, NUMBER_NONE);
    assert_int_equal(call->arguments.items[2].value.whole, 3);
    assert_true(partial->cases.items[0].scope.items[1].unknown);
    assert_string_equal(partial->cases.items[0].scope.items[1].text, "gpu.sms");
    assert_string_equal(whole->cases.items[0].calls.items[0].kernel, "k<100>");
    assert_string_not_equal(partial->hash.hex, whole->hash.hex);
    assert_null(workshop_plan(*state, TIMED "rows:\n  a: k(gpu.bandwidth)", &(GpuFacts){.sms = 1, .l2 = 1}));
    assert_contains(workshop_messages(*state), "this device does not report `gpu.bandwidth`");
}

static void test_in_is_a_name_except_in_a_loop(void **state) {
    Arena *arena = ((Workshop *)*state)->arena;
    assert_string_equal(expression_lua(arena, "in[i] + t.in.ms .. 'in' .. inn").data,
                        "return (_ENV['in'][i] + t['in'].ms .. 'in' .. inn\n)");
    assert_contains(expression_lua(arena, "for _, v in ipairs(x) do s = in[v] end").data,
                    "v in ipairs(x) do s = _ENV['in'][v]");
    assert_contains(expression_lua(arena, "for k = 1, 3 do s = in[k] end").data, "s = _ENV['in'][k]");
}

static void test_slips_in_keys_and_names(void **state) {
    static const char *const cases[][2] = {
        {STATIC "colums: [regs]", "t.md:3:1: error: unknown key `colums`\n  did you mean `columns`?"},
        {SOURCE, "the table has no `rows`"},
        {SOURCE "rows: [a, b]", "`rows` must be a map"},
        {"rows: {a: k}", "the table needs a `source`"},
        {SOURCE "rows: {by-hand: k}", "as in `by_hand`"},
        {SOURCE "rows: {end: k}", "Lua reserves the word"},
        {SOURCE "rows: {differ: k}", "it already has a meaning"},
        {SOURCE "rows: {a: }", "row `a` needs a kernel's name or a call"},
        {SOURCE "rows:\n  a: {kernel: k, title: Rolled, plain}", "put quotes around the value of `title`"},
        {SOURCE "rows:\n  a: {kernel: k, call: j()}", "has both `kernel` and `call`"},
        {TIMED "rows: {a: k, b: k()}", "`k` only names a kernel, but the table has calls"},
        {TIMED ROW "arch: [sm_80, sm_90]", "`arch` takes one target"},
        {STATIC "arch: [90]", "`90` is not a target"},
        {STATIC "arch: [sm_90, sm_90]", "listed twice"},
        {STATIC "compare: out", "`compare` has no effect"},
        {TIMED ROW "cache: hot", "choose from: cold, warm"},
        {TIMED ROW "timeout: 0", "`timeout` must be above 0"},
        {TIMED ROW "timeout: 30s", "without a suffix, a unit"},
        {STATIC "show: [sas]", "did you mean `sass`?"},
        {"source: k.cl\nrows: {a: k}", "its rows must be calls"},
        {TIMED "rows:\n  a: k()\n  b: {call: k(), source: k.cl}", "cannot mix CUDA and OpenCL"},
        {"source: gone.cu\nrows: {a: k}", "t.md:1:9: error: cannot read kernels/gone.cu"},
        {"source: kernels/k.cu\nrows: {a: k}", "did you mean `source: k.cu`?"},
        {"source: ../entries/a.md\nrows: {a: k}", "is outside kernels/"},
        {"source: /k.cu\nrows: {a: k}", "is outside kernels/"},
    };
    check_errors(*state, cases, COUNT(cases));
}

static void test_slips_in_expressions(void **state) {
    static const char *const cases[][2] = {
        {STATIC "let: {a: b, b: c + 1, c: a}",
         "`a` is defined in terms of itself\n  break the cycle among: a, b, c"},
        {STATIC "let: {taps: 4, n: tap * 2}", "unknown name `tap` in `tap * 2`\n  did you mean `taps`?"},
        {STATIC "let: {n: floor(2.5)}", "did you mean `math.floor`?"},
        {STATIC "let: {n: 2 ** 20}", "Lua writes `^` for a power"},
        {STATIC "let: {n: 2\u00a0* 20}", "this is a no-break space"},
        {STATIC "let:\n  n: 1,000,000", "without separators"},
        {STATIC "let: {n: 1,000}", "write `name: expression`, and numbers without commas"},
        {STATIC "let: {n: (1 + 2}", "its brackets or quotes do not match"},
        {STATIC "let: {n: 1 / 0}", "not a finite number"},
        {STATIC "let: {n: math.nothing}", "it gives nil"},
        {STATIC "let: {n: os.time()}", "unknown name `os`"},
        {STATIC "let: {n: gpu.sms}", "a static table runs on no device"},
        {TIMED "rows: {a: k(gpu.sm)}", "there is no `gpu.sm`"},
        {STATIC "let: {n: 1}\nsweep: {n: [1]}", "in both `let` and `sweep`"},
        {STATIC "sweep: {n: {from: 1, to: 8}}", "a sweep takes a list"},
        {STATIC "sweep: {n: [1, 2, ..., 8]}", "a sweep takes a list"},
        {STATIC "defines: A=1 B=2", "an item of its own"},
        {STATIC "sweep: {n: []}", "has no values"},
        {STATIC "sweep:\n  n: 1, 2, 4", "a sweep takes a list"},
        {STATIC "sweep: {n: [1024, 2^10]}", "the sweep reaches n=1024 twice"},
        {STATIC "sweep: {g: [1.0, 1]}", "the sweep reaches g=1 twice"},
        {STATIC "sweep: {g: [0.50, 1 / 2]}", "the sweep reaches g=0.5 twice"},
        {STATIC "sweep: {g: [0, -0.0]}", "the sweep reaches g=-0.0 twice"},
        {STATIC "sweep: {'a, b': [[1, 2], [1.0, 2]]}", "the sweep reaches a=1.0, b=2 twice"},
        {STATIC "sweep: {'a, b': [[1, 2], [3]]}", "must be a list of 2 values"},
        {STATIC "sweep: {'a, b': [1, 2]}", "must be a list of 2 values"},
        {STATIC "sweep: {'a, b': [[1, 2]], a: [3]}", "`a` is swept twice"},
        {TIMED "rows: {a: k(in + 1001)}", "the offset into `in` passes the limit of 1,000"},
        {TIMED "rows: {a: k(in + n / 3)}", "the offset into `in` must be a whole number"},
        {TIMED "rows:\n  a: copy(in + 1, out)", "takes whole buffers"},
        {"source: k.cl\nlet: {n: 1}\n" BUFFERS LAUNCH "rows: {a: k(in + 1)}", "OpenCL cannot pass `in + 1`"},
        {TIMED ROWS "compare: {buffer: out, reference: b}", "write `against: b`"},
        {TIMED ROWS "compare: {buffer: out, reference: j(in)}", "the reference must write `out`"},
        {TIMED ROWS "compare: {buffer: [in, out], expect: 1}", "`expect` describes one buffer"},
        {TIMED "rows: {a: out = k(in)}", "only a function of a Python `source` returns"},
        {TIMED "rows: {a: {source: k.py, call: k}}", "it must be one call of a function"},
        {TIMED "rows: {a: {source: k.py, call: k(n=1)}}", "arguments are given by position"},
        {TIMED "rows: {a: {source: k.py, call: n = k(in)}}", "`n` is no buffer"},
        {TIMED "rows: {a: {source: k.py, call: [out = k(in), k(out)]}}", "only a row's last call can assign"},
        {STATIC "flags: -DX=$nn", "unknown name `nn`"},
    };
    check_errors(*state, cases, COUNT(cases));
}

#define WITH_BUFFER(text) TIMED "rows:\n  a:\n    call: k(x)\n    buffers:\n      x: " text

static void test_slips_in_buffers_and_calls(void **state) {
    static const char *const cases[][2] = {
        {WITH_BUFFER("f32 n"), "cannot read `f32 n` as a buffer"},
        {WITH_BUFFER("float4[n]"), "unknown type `float4`"},
        {WITH_BUFFER("device f32[n]"), "only `host` or `pinned`"},
        {WITH_BUFFER("f32[n / 3]"), "must be a whole number, but `n / 3` is 333.33"},
        {WITH_BUFFER("f32[0]"), "must be at least 1"},
        {WITH_BUFFER("f32[]"), "a value is missing"},
        {WITH_BUFFER("f32[n][n]"), "a buffer has one dimension"},
        {WITH_BUFFER("f32[n] unifrom(0, 1)"), "did you mean `uniform`?"},
        {WITH_BUFFER("f32[n] zeros"), "such as `= 0`"},
        {WITH_BUFFER("f32[n] uniform(1)"), "must be written `uniform(a, b)`"},
        {WITH_BUFFER("f32[n] uniform(1, 0)"), "the smaller bound first"},
        {WITH_BUFFER("u8[n] cycle"), "which `u8` cannot hold"},
        {WITH_BUFFER("f32[n] = j + 1"), "unknown name `j`"},
        {WITH_BUFFER("f32[n] = i < 3"), "a fill must give a number"},
        {WITH_BUFFER("f32[n] = math.round(i)"), "attempt to call a nil value"},
        {TIMED "rows:\n  a: k((float4*)out)", "without a cast"},
        {TIMED "rows:\n  a: k(out) // fast", "starts with `#`"},
        {TIMED "rows:\n  a: {kernel: k(in, out)}", "write `call: k(in, out)`"},
        {TIMED "rows:\n  a: {call: k(), launch: {blocks: 4}}", "`grid` counts the blocks"},
        {TIMED "rows:\n  a: {call: k(), launch: {block: 16x16}}", "as in `[16, 16]`"},
        {TIMED "rows:\n  a: {call: k(), launch: {block: ()}}", "1 to 3 dimensions"},
        {WITH_BUFFER("f32[n] = i +"), "it is incomplete"},
        {TIMED "rows:\n  a: {call: k(), let: {out: 1}}", "names both a buffer and a value"},
        {TIMED "rows:\n  a: k(in, ouy)", "did you mean `out`?"},
        {TIMED "rows: {a: k(2 * in)}", "`2 * in` is no pointer into the buffer `in`"},
        {TIMED "rows:\n  a: k(float*)", "to name an overload"},
        {TIMED "rows:\n  a: k(in, , n)", "a value is missing"},
        {TIMED "rows:\n  a: k(in, out", "its brackets do not match"},
        {TIMED "rows:\n  a: [f(in, out, g(out)]", "its brackets do not match"},
        {TIMED "rows:\n  a: f(in); g(out)", "`g(out)` is left over"},
        {TIMED "rows:\n  a: k<<<1>>>(in)", "a launch is `<<<grid, block>>>`"},
        {TIMED "rows:\n  a: k<<<1, 2>>>", "arguments in brackets must follow"},
        {TIMED "rows:\n  a: copy(out, n)", "takes two buffers"},
        {TIMED "rows:\n  a: {call: 'copy(out, in)', buffers: {out: 'f64[n]'}}",
         "`out` has 8000 bytes and `in` has 4000"},
        {SOURCE "rows: {a: k()}", "this call has no launch"},
        {SOURCE "launch: {threads: 1}\nrows: {a: k()}", "the launch needs `block`"},
        {SOURCE "launch: {threads: 1, grid: 1, block: 1}\nrows: {a: k()}", "not both"},
        {SOURCE "launch: {grid: [1, 1, 1, 1], block: 1}\nrows: {a: k()}", "1 to 3 dimensions"},
    };
    check_errors(*state, cases, COUNT(cases));
}

static void test_slips_in_comparisons_and_columns(void **state) {
    static const char *const cases[][2] = {
        {TIMED ROWS "compare: ouy", "unknown buffer `ouy`"},
        {TIMED ROWS "compare: {buffer: out, against: c}", "unknown row `c`"},
        {TIMED ROWS "  c: k(in)\ncompare: out", "none of its calls names that buffer"},
        {TIMED ROWS "compare: {buffer: out, expect: 'out[i]'}", "`expect` reads only inputs"},
        {TIMED ROWS "compare: {buffer: out, expect: 'inn[i]'}", "did you mean `in`?"},
        {TIMED ROWS "compare: {buffer: out, abs: -1}", "cannot be negative"},
        {TIMED ROWS "sweep: {s: [1, 2]}\ncompare: {buffer: out, ulp: s}", "must be the same for every row"},
        {SOURCE BUFFERS LAUNCH ROW "sweep: {n: [1, 2]}\ncompare: out",
         "it is f32[1] in row `a` and f32[2] at n=2"},
        {STATIC "columns: [rgs]", "unknown metric `rgs`\n  did you mean `regs`?"},
        {STATIC "columns: [registers]", "did you mean `regs`?"},
        {STATIC "columns: [ffma]", "did you mean `FFMA`?"},
        {STATIC "columns: [back-edges]", "did you mean `back_edges`?"},
        {STATIC "columns: regs loops stack", "list the columns with commas"},
        {STATIC "columns: {regs, loops}", "`columns` is a list"},
        {TIMED ROWS "compare: {buffer: out, expect: in * 2}", "read an element, as in `in[i]`"},
        {STATIC "columns: [ms]", "`ms` needs a timed table"},
        {STATIC "columns: [regs, regs]", "two columns named `regs`"},
        {STATIC "columns: ['loop[1].regs']", "a loop has no `regs`"},
        {STATIC "columns: [{name: regs, value: 1}]", "is built in"},
        {STATIC "columns: [{value: 1}]", "needs a `name`"},
        {STATIC "columns: [{name: x, value: 1, digits: many}]", "`digits` counts decimals"},
        {STATIC "columns: [regs]\nchart: reg", "did you mean `regs`?"},
        {TIMED ROW "columns: [differ]", "needs `compare`"},
        {TIMED ROW "columns: [{name: x, counter: 'a,b'}]", "not the name of one Nsight Compute metric"},
        {"source: k.cl\nrows: {a: 'k<<<1, 1>>>()'}\ncolumns: [FFMA]", "which OpenCL rows do not have"},
    };
    check_errors(*state, cases, COUNT(cases));
}

static void test_flags_cannot_go_behind_the_record(void **state) {
    static const char *const cases[][2] = {
        {STATIC "flags: -arch=sm_90", "`-arch=sm_90` is not allowed"},
        {STATIC "flags: --gpu-architecture sm_90", "is not allowed"},
        {STATIC "flags: [-gencode, x]", "is not allowed"},
        {STATIC "flags: -o x", "is not allowed"},
        {STATIC "flags: -ptx", "is not allowed"},
        {STATIC "flags: --options-file=x", "is not allowed"},
        {STATIC "flags: -isystem kernels", "use `-I`"},
        {STATIC "flags: -Xptxas -v,--gpu-name=sm_90", "is not allowed"},
        {STATIC "flags: -Xptxas=-o,x", "is not allowed"},
        {STATIC "flags: -Xcompiler -Iother", "cannot be passed on"},
        {STATIC "flags: -I../other", "leaves the project"},
        {STATIC "flags: -include /other.h", "leaves the project"},
        {STATIC "flags: other.cu", "is not a flag"},
        {STATIC "flags: -Xptxas", "needs a value"},
        {STATIC "flags: -DX=a;b", "shell syntax"},
        {STATIC "defines: {X: '`a`'}", "cannot pass on the value"},
        {STATIC "sweep: {f: [-arch=sm_80]}\nflags: $f", "is not allowed"},
    };
    check_errors(*state, cases, COUNT(cases));
}

static void test_limits(void **state) {
    Workshop *workshop = *state;
    const char *const cases[][2] = {
        {STATIC "sweep: {a: &t [0, 1, 2, 3, 4, 5, 6, 7, 8, 9], b: *t, c: *t, d: *t, e: *t, f: *t}",
         "make 1,000,000 lines, past the limit of 1024"},
        {WITH_BUFFER("f64[2^60]"), "a buffer's length passes the limit"},
        {TIMED "rows:\n  a: {call: k(), repeat: 1e9}", "`repeat` passes the limit of 1,000,000"},
        {STATIC "let: {s: \"('x'):rep(1e9)\"}", "limit of 64 MiB"},
        {STATIC "let: {s: \"('x'):rep(4000)\", t: s, u: s, v: s, w: s}\nsweep: {a: &t [0, 1, 2, 3, 4, 5, 6, "
                "7, 8, 9], b: *t, c: *t}",
         "limit of 4 MiB of values"},
        {STATIC "let: {s: \"('x'):rep(5000)\"}", "limit of 4096 bytes"},
        {arena_printf(workshop->arena, STATIC "let: {s: 1%05000d}", 0), "limit of 4096 bytes"},
    };
    check_errors(workshop, cases, COUNT(cases));
}

static void test_a_link_cannot_lead_a_source_out_of_the_project(void **state) {
    Workshop *workshop = *state;
    assert_int_equal(symlink(arena_printf(workshop->arena, "%s/Makefile", workshop->home), "kernels/out.cu"),
                     0);
    assert_null(workshop_plan(workshop, "source: out.cu\nrows: {a: k}", NULL));
    assert_contains(workshop_messages(workshop), "cannot read kernels/out.cu");
}

static void test_one_run_reports_each_slip_once(void **state) {
    Workshop *workshop = *state;
    assert_null(workshop_plan(
        workshop,
        SOURCE "let: {n: 8}\nsweep: {s: [1, 2, 3]}\nbuffers: {in: 'f33[n]', out: 'f32[m]'}\n" LAUNCH ROWS,
        NULL));
    assert_int_equal(workshop->diags.errors, 2);
}

static bool hash_alike(Workshop *workshop, const char *a, const char *b) {
    return same(planned(workshop, a)->hash.hex, planned(workshop, b)->hash.hex);
}

static void test_the_hash_follows_the_measurement_and_nothing_else(void **state) {
    const char *base =
        SOURCE "let: {n: 2^20, w: 4, unused: 1}\ndefines: {A: 1, B: 2}\nbuffers:\n  in: f32[n] = i % w\n  "
               "out: f32[n]\n" LAUNCH "rows:\n  a: k(in, out, n)\ncompare: {buffer: out, expect: 'in[i]'}\n";
    static const char *const alike[][2] = {
        {"2^20", "1048576"},
        {"2^20", "1 << 20"},
        {"unused: 1", "other: 2"},
        {"A: 1, B: 2", "B: 2, A: 1"},
        {"i % w", "i%w"},
        {"threads: n", "grid: 4096"},
        {"k.cu", "./k.cu"},
        {"k(in, out, n)", "{call: 'k(in,out,1048576.0)', title: Other, repeat: 1}"},
        {"  in: f32[n] = i % w\n  out: f32[n]", "  out: float[n]\n  in: f32[n] = i % w"},
        {"in[i]'", "in[i]', gate: false"},
        {"rows",
         "\n\ncaption: x\ntimeout: 5\ncache: cold\nchart: x\ncolumns: [regs, {name: x, value: ms}]\nrows"},
    };
    static const char *const unlike[][2] = {
        {"2^20", "2^21"},
        {"w: 4", "w: 5"},
        {"A: 1", "A: 3"},
        {"out: f32", "out: i32"},
        {"256", "128"},
        {"a: k", "a: j"},
        {"a: k", "b: k"},
        {"in, out", "out, in"},
        {"in[i]'", "in[i] + 1'"},
        {"in[i]'", "in[i]', ulp: 1"},
        {"rows", "cache: warm\nrows"},
        {"rows", "clock: host\nrows"},
        {"rows", "show: sass\nrows"},
        {"rows", "repeat: 2\nrows"},
        {"rows", "columns: [{name: x, counter: a.sum}]\nrows"},
    };
    Workshop *workshop = *state;
    for (size_t i = 0; i < COUNT(alike); i++)
        if (!hash_alike(workshop, base, replaced(workshop->arena, base, alike[i][0], alike[i][1])))
            fail_msg("the hash changed with `%s`", alike[i][1]);
    for (size_t i = 0; i < COUNT(unlike); i++)
        if (hash_alike(workshop, base, replaced(workshop->arena, base, unlike[i][0], unlike[i][1])))
            fail_msg("the hash missed `%s`", unlike[i][1]);
}

/* If this fails, every committed record would go stale. Never regenerate these files. */
static void test_the_hashed_text_is_frozen(void **state) {
    static const char *const names[] = {"timed", "static", "opencl"};
    Workshop *workshop = *state;
    for (size_t i = 0; i < COUNT(names); i++) {
        const char *path =
            arena_printf(workshop->arena, "%s/tests/frozen/plan-1/%s", workshop->home, names[i]);
        const Plan *plan =
            planned(workshop, workshop_read(workshop, arena_printf(workshop->arena, "%s.yaml", path)));
        Buf text = {0};
        plan_describe(&text, workshop->arena, plan);
        const char *frozen = workshop_read(workshop, arena_printf(workshop->arena, "%s.txt", path));
        assert_string_equal(buf_finish(&text, workshop->arena), frozen);
        assert_string_equal(plan->hash.hex, digest_of(slice(frozen)).hex);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORKSHOP_TEST(test_names_resolve_in_any_order),
        WORKSHOP_TEST(test_one_expression_follows_each_case),
        WORKSHOP_TEST(test_cases_go_by_row_then_point_then_target),
        WORKSHOP_TEST(test_kernels_and_calls),
        WORKSHOP_TEST(test_buffers_and_flags),
        WORKSHOP_TEST(test_each_case_is_compared_with_the_right_one),
        WORKSHOP_TEST(test_a_plan_without_facts_compiles_but_invents_nothing),
        WORKSHOP_TEST(test_in_is_a_name_except_in_a_loop),
        WORKSHOP_TEST(test_slips_in_keys_and_names),
        WORKSHOP_TEST(test_slips_in_expressions),
        WORKSHOP_TEST(test_slips_in_buffers_and_calls),
        WORKSHOP_TEST(test_slips_in_comparisons_and_columns),
        WORKSHOP_TEST(test_flags_cannot_go_behind_the_record),
        WORKSHOP_TEST(test_limits),
        WORKSHOP_TEST(test_a_link_cannot_lead_a_source_out_of_the_project),
        WORKSHOP_TEST(test_one_run_reports_each_slip_once),
        WORKSHOP_TEST(test_the_hash_follows_the_measurement_and_nothing_else),
        WORKSHOP_TEST(test_the_hashed_text_is_frozen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
