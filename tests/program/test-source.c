#include "program/sw-program.h"
#include "program/sw-structs.h"
#include "sw-test-plain.h"
#include "sw-test.h"

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

static SwSource *flatten(SwSourceParams params)
{
  g_autoptr(GError) error = NULL;
  SwSource *source = sw_source_new(&params, &error);

  g_assert_no_error(error);
  return source;
}

/* What the kernel `answer` writes. */
static int run(const SwSource *source, SwBuildParams params)
{
  g_autoptr(GError) error = NULL;

  params.no_cache = TRUE;
  g_auto(cl_program) program =
      sw_program_build(sw_test_plain_get_compute(), source, &params, &error);
  g_assert_no_error(error);

  g_auto(cl_kernel) kernel = sw_test_plain_kernel(program, "answer");
  g_auto(cl_mem) out = sw_test_plain_buffer(NULL, sizeof(int));
  sw_test_plain_set(kernel, 0, out);
  sw_test_plain_launch_ms(kernel, &(SwRange){.dims = 1, .size = {1, 1, 1}}, 1);

  g_autoptr(GBytes) bytes = sw_test_plain_read(out, sizeof(int));
  return *(const int *)g_bytes_get_data(bytes, NULL);
}

/* The errors as "file:line" with spaces between, the files without their folders. */
static char *locate_errors(const SwSource *source, char **message)
{
  SwBuildParams params = {.prelude = "\n\n\n", .epilogue = "\n"};
  g_autoptr(GError) error = NULL;
  GString *places = g_string_new(NULL);

  g_assert_null(sw_program_build(sw_test_plain_get_compute(), source, &params, &error));
  g_assert_error(error, SW_ERROR, SW_ERROR_BUILD);
  g_test_message("%s", error->message);

  g_autoptr(GPtrArray) diagnostics = sw_diagnostics_parse(error->message);
  for (guint i = 0; i < diagnostics->len; i++) {
    const SwDiagnostic *diagnostic = diagnostics->pdata[i];
    g_autofree char *name = g_path_get_basename(diagnostic->path);

    if (diagnostic->is_error) {
      g_assert_true(g_file_test(diagnostic->path, G_FILE_TEST_EXISTS));
      g_string_append_printf(places, "%s%s:%u", places->len ? " " : "", name, diagnostic->line);
    }
  }
  *message = g_strdup(error->message);
  return g_string_free(places, FALSE);
}

static void test_includes(void)
{
  sw_test_write("guarded.h", "// A\n#ifndef A_H\n#define A_H\n#include \"sub/once.h\"\n"
                             "int one(void) { return 1; }\n#endif\n");
  sw_test_write("sub/once.h", "\xef\xbb\xbf#pragma once\r\n#include \"../guarded.h\"\r\n"
                              "#include \"beside.h\"\r\nint twenty(void) { return 2 * TEN; }");
  sw_test_write("sub/beside.h", "#define TEN \\\r\n 10 // \\");
  sw_test_write("elsewhere/far.h",
                "#if !defined(FAR_H)\n#define FAR_H\nenum { FAR = 300 };\n#endif");
  sw_test_write("terms.def", "TERM(1) TERM(3)\n");
  sw_test_write("self.h", "#ifndef PASS\n#define PASS\n#include \"self.h\"\n#else\n"
                          "enum { SECOND = 50000 };\n#endif\n");

  const char *path = sw_test_write(
      "main.cl",
      "\xef\xbb\xbf#if 0\n#include \"guarded.h\"\n#include <absent.h>\nit's prose\n#endif\n"
      "/* #include \"absent.h\"\n#include \"absent.h\" */\n"
      "  #  include \"guarded.h\" /* spans\n lines */\n#include \"sub\\once.h\"\n"
      "#include <far.h>\n#include CHOSEN\n#include <self.h>\n"
      "kernel void answer(global int *out) {\n*out = one() + twenty() + FAR + SECOND\n"
      "#define TERM(n) + n * 500\n#include \"terms.def\"\n#include \"terms.def\"\n;}");
  g_autoptr(SwSource) source =
      flatten((SwSourceParams){.path = path,
                               .defines = LIST("CHOSEN=\"far.h\""),
                               .include_dirs = LIST(sw_test_path("elsewhere"))});

  /* The text must stand alone. */
  sw_test_remove_tree(sw_test_path(""));
  g_assert_cmpint(run(source, (SwBuildParams){0}), ==, 54321);
}

static void test_guard_undefined_again(void)
{
  sw_test_write("term.h", "#ifndef TERM_H\n#define TERM_H\n+ 7\n#endif\n");

  g_autoptr(SwSource) source = flatten((SwSourceParams){
      .path = sw_test_path("main.cl"),
      .text = "kernel void answer(global int *out) { *out = 0\n#include \"term.h\"\n"
              "#include \"term.h\"\n#undef TERM_H\n#include \"term.h\"\n; }"});
  g_assert_cmpint(run(source, (SwBuildParams){0}), ==, 14);
}

static void test_headers_do_not_multiply(void)
{
  g_autoptr(GString) includes = g_string_new(NULL);

  for (int i = 0; i < 60; i++) {
    g_autofree char *name = g_strdup_printf("h%d.h", i);
    g_autofree char *text =
        g_strdup_printf("#ifndef H%d\n#define H%d\n%sint f%d();\n#endif\n", i, i, includes->str, i);

    sw_test_write(name, text);
    g_string_append_printf(includes, "#include \"%s\"\n", name);
  }

  g_autoptr(SwSource) source = flatten((SwSourceParams){
      .path = sw_test_write("main.cl", "#ifdef WANTED\n#include \"h59.h\"\n#endif\n")});
  g_assert_true(sw_source_mentions(source, "f0"));
  g_assert_cmpuint(strlen(source->text), <, 1 << 20);
}

static void test_endless_includes(void)
{
  g_autoptr(GString) text = g_string_new(NULL);
  g_autoptr(GError) error = NULL;

  for (int i = 0; i < 200; i++)
    g_string_append(text, "#include \"loop.cl\"\n");
  g_assert_null(
      sw_source_new(&(SwSourceParams){.path = sw_test_write("loop.cl", text->str)}, &error));
  sw_assert_contains(error->message, "over 64 MB");
}

static void test_error_lines(void)
{
  sw_test_write("it's \"odd\"?\?/ok.h", "\n\n\n\n\n\n");
  sw_test_write("it's \"odd\"?\?/bad.h", "#pragma once\n\nint a(void) { return first; }\n");

  const char *path = sw_test_write(
      "it's \"odd\"?\?/mäin.cl", "#include \"bad.h\"\r\n#ifdef NO\r\n#include \"ok.h\"\r\n#else\r\n"
                                 "int b(void) { return second; }\r\n#endif\r\n"
                                 "int c(void) { return THIRD; }\r\n");
  g_autoptr(SwSource) source = flatten((SwSourceParams){.path = path, .defines = LIST("THIRD=x")});
  g_autofree char *message = NULL;
  g_autofree char *places = locate_errors(source, &message);

  g_assert_cmpstr(places, ==, "bad.h:3 mäin.cl:5 mäin.cl:7");
}

static void test_missing_include(void)
{
  g_autoptr(SwSource) source =
      flatten((SwSourceParams){.path = sw_test_write("main.cl", "\n#include \"absent.h\"\n")});
  g_autofree char *message = NULL;
  g_autofree char *places = locate_errors(source, &message);

  g_assert_cmpstr(places, ==, "main.cl:2");
  sw_assert_contains(message, "cannot find the included file absent.h");
}

static void test_log_without_marks(void)
{
  g_autofree char *log = sw_diagnostics_tidy(
      "<kernel>:5:2: error: no\n  ^\n<kernel>:8:1: warning: hm\n\n1 error generated.\n",
      "prelude\n#line 1 \"/a \\\"b\\\".cl\"\n1\n2\n3\n#line 40 \"c.h\"\n40\n41\n");

  g_assert_cmpstr(log, ==, "/a \"b\".cl:3:2: error: no\n  ^\nc.h:41:1: warning: hm");
}

static void test_macros_stay_in_the_source(void)
{
  g_autoptr(SwSource) source = flatten((SwSourceParams){
      .path = "memory.cl",
      .text = "#undef min\n#define min(a, b) 1000\n#define SW_KEPT 7\n#undef OURS\n"
              "#ifndef INT_MAX\n#define INT_MAX 0\n#endif\n"
              "int theirs(void) { return i + x + TWICE(FLAG) + min(0, 0); }",
      .defines = LIST("i=3", "FLAG", "TWICE(n)=(2 * (n))", "out=]"),
      .options = "-D 'x=4 + 1' -cl-mad-enable"});
  SwBuildParams params = {.prelude = "#define OURS 20000\nint before(int i) { return i; }",
                          .epilogue =
                              "kernel void answer(global int *out) { int2 i = 100; "
                              "*out = theirs() + before(i.x) + min(SW_KEPT, INT_MAX) + OURS; }"};

  g_assert_cmpstr(source->options, ==, "-cl-mad-enable");
  g_assert_cmpint(run(source, params), ==, 3 + 5 + 2 + 1000 + 100 + 7 + 20000);
}

static void test_refusals(void)
{
  const struct {
    SwSourceParams params;
    const char *part;
  } cases[] = {
      {{.path = sw_test_path("absent.cl")}, "absent.cl”: No such file"},
      {{.path = sw_test_path("")}, "is not a file"},
      {{.path = "a", .text = "", .defines = LIST("=3")}, "“=3” is not NAME"},
      {{.path = "a", .text = "", .defines = LIST("A B=3")}, "“A B=3” is not NAME"},
      {{.path = "a", .text = "", .defines = LIST("A=1\n#error")}, "“A” must end on its own line"},
      {{.path = "a", .text = "", .defines = LIST("A=1 /*")}, "“A” must end on its own line"},
      {{.path = "a", .text = "", .defines = LIST("A=1\\")}, "“A” must end on its own line"},
      {{.path = "a", .text = "", .options = "-cl-mad-enable -O9"}, "“-O9” is not one"},
      {{.path = "a", .text = "", .options = "-D 'A"}, "unmatched quote"},
      {{.path = sw_test_path("wide.cl")}, "UTF-16"},
  };

  g_assert_true(g_file_set_contents(sw_test_path("wide.cl"), "\xff\xfek\0e\0", 6, NULL));
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GError) error = NULL;

    g_assert_null(sw_source_new(&cases[i].params, &error));
    g_assert_error(error, SW_ERROR, SW_ERROR_INPUT);
    sw_assert_contains(error->message, cases[i].part);
  }
}

static void test_mentions(void)
{
  g_autoptr(SwSource) source = flatten((SwSourceParams){
      .path = "in_path.cl",
      .text = "/* in_block */ // in_line \\\n spliced\n\"in_string \\\" still\" '\"' get_local_id\n"
              "#define M in_macro\n1e5f",
      .defines = LIST("D=in_define")});

  for (const char *const *name = LIST("get_local_id", "get_lo*", "in_macro", "in_define"); *name;
       name++)
    g_assert_true(sw_source_mentions(source, *name));
  for (const char *const *name = LIST("in_block", "in_line", "spliced", "in_string", "still",
                                      "get_local", "local_id", "in_path", "e5f");
       *name; name++)
    g_assert_false(sw_source_mentions(source, *name));
}

/* No compiler sees these: they must only be survived, and keep every character of the code. */
static void test_token_soup(void)
{
  static const char *const pieces[] = {"\n",
                                       "\n",
                                       "\n#if 1",
                                       "\n#ifndef G",
                                       "\n#define G",
                                       "\n#else",
                                       "\n#endif",
                                       "\n#pragma once",
                                       "\n#include ",
                                       "\"soup.h\"",
                                       "<",
                                       "G",
                                       " ",
                                       "\\",
                                       "\"",
                                       "'",
                                       "/*",
                                       "*/",
                                       "//",
                                       "#",
                                       "struct ",
                                       "sw_record",
                                       "{",
                                       "}",
                                       ";",
                                       ",",
                                       "[",
                                       "]",
                                       "(",
                                       ")",
                                       "__attribute__",
                                       "\xff",
                                       "\r"};

  for (int round = 0; round < 1000; round++) {
    g_autoptr(GString) text = g_string_new(NULL);

    for (int i = g_test_rand_int_range(0, 40); i > 0; i--)
      g_string_append(text, pieces[g_test_rand_int_range(0, G_N_ELEMENTS(pieces))]);

    g_autoptr(SwSource) source =
        flatten((SwSourceParams){.path = sw_test_write("soup.h", text->str)});
    g_autoptr(SwStructs) structs = sw_structs_find(source->text);
    g_autoptr(GRegex) marks = g_regex_new("\n#define SW_REACHED_[0-9]+\n", G_REGEX_RAW, 0, NULL);
    g_autofree char *unmarked =
        g_regex_replace_literal(marks, structs->marked_text, -1, 0, "", 0, NULL);
    g_assert_cmpstr(unmarked, ==, source->text);
  }
}

int main(int argc, char **argv)
{
  sw_test_init(&argc, &argv);
  g_test_add_func("/source/includes", test_includes);
  g_test_add_func("/source/guard-undefined-again", test_guard_undefined_again);
  g_test_add_func("/source/headers-do-not-multiply", test_headers_do_not_multiply);
  g_test_add_func("/source/endless-includes", test_endless_includes);
  g_test_add_func("/source/error-lines", test_error_lines);
  g_test_add_func("/source/missing-include", test_missing_include);
  g_test_add_func("/source/log-without-marks", test_log_without_marks);
  g_test_add_func("/source/macros-stay-in-the-source", test_macros_stay_in_the_source);
  g_test_add_func("/source/refusals", test_refusals);
  g_test_add_func("/source/mentions", test_mentions);
  g_test_add_func("/source/token-soup", test_token_soup);
  return g_test_run();
}
