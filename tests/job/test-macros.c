/* A user's macros and type names must leave the code around their source alone, in every form. */

#include "sw-test.h"

static void check(const char *source, const char *expected)
{
  g_autofree char *text =
      g_strconcat("#define min(a, b) 1000\n#define real float\ntypedef real scalar;\n"
                  "typedef struct { int a; } Box; typedef global const scalar *Input;\n",
                  source, NULL);

  sw_test_write("in.csv", "10\n20\n");
  sw_test_write("box.bin", "\1\1\1\1");
  g_auto(SwTestOutput) output =
      sw_test_cli("run", sw_test_write("k.cl", text), "--size", "2", "-Di=3", "-Dx=4", "-Dn=]",
                  "-Dk=]", "-Dfirst=]", "-Dself=]", "--set", "in=@in.csv", "--set", "box=@box.bin",
                  "--set", "length=0.5", "--csv", "-");
  sw_assert_status(output, 0);
  g_assert_cmpstr(output.out, ==, expected);
}

#define PARAMS "Input in, global const Box *box, scalar length"
#define VALUE(at) "in[" at "] + i + x + min(0, 0) + box->a % 2 + length"

static void test_plain(void)
{
  check("kernel void step(global scalar *in, global const Box *box, scalar length)\n"
        "{ in[get_global_id(0)] = " VALUE("get_global_id(0)") "; }",
        "index,in\r\n0,1018.5\r\n1,1028.5\r\n");
}

static void test_item(void)
{
  check("struct sw_record { real distance; };\n"
        "SW_ITEM void dot(sw_item item, ulong index, " PARAMS ")\n"
        "{ sw_emit(item, (sw_record){" VALUE("index") "}); }",
        "distance\r\n1018.5\r\n1028.5\r\n");
}

static void test_step(void)
{
  check("struct sw_record { real distance; }; struct sw_state { ulong at; };\n"
        "void sw_init(global sw_state *s, ulong index, " PARAMS ") { s->at = index; }\n"
        "SW_STEP void mix(sw_step step, global sw_state *s, " PARAMS ")\n"
        "{ if (!sw_yield(step)) sw_emit(step, (sw_record){" VALUE("s->at") "}); }",
        "distance\r\n1018.5\r\n1028.5\r\n");
}

int main(int argc, char **argv)
{
  sw_test_init(&argc, &argv);
  g_test_add_func("/macros/plain", test_plain);
  g_test_add_func("/macros/item", test_item);
  g_test_add_func("/macros/step", test_step);
  return g_test_run();
}
