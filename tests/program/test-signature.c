#include "program/sw-argless.h"
#include "program/sw-signature.h"
#include "sw-test-plain.h"
#include "sw-test.h"

static SwSignature *try_inspect(const char *text, GError **error)
{
  SwSourceParams params = {.path = "kernel.cl", .text = text, .options = "-Di=3 -Dx=y"};
  g_autoptr(SwSource) source = sw_source_new(&params, NULL);

  return sw_signature_inspect(sw_test_plain_get_compute(), source, error);
}

/* Gives the cache's copy, having checked that it equals the first. */
static SwSignature *inspect(const char *text)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(SwSignature) first = try_inspect(text, &error);
  g_assert_no_error(error);

  SwSignature *second = try_inspect(text, &error);
  g_autoptr(GVariant) a = g_variant_ref_sink(sw_signature_to_variant(first));
  g_autoptr(GVariant) b = g_variant_ref_sink(sw_signature_to_variant(second));
  g_assert_cmpvariant(a, b);
  return second;
}

static const SwKernelInfo *find(const SwSignature *signature, const char *name)
{
  for (guint i = 0; i < signature->kernels->len; i++)
    if (g_str_equal(((SwKernelInfo *)signature->kernels->pdata[i])->name, name))
      return signature->kernels->pdata[i];
  g_error("no kernel %s", name);
}

/* Each is "name:space,type*width=bytes", with the space's letter in upper case if writable. */
static void assert_params(const SwKernelInfo *kernel, const char *expected)
{
  g_autoptr(GString) text = g_string_new(NULL);

  for (guint i = 0; i < kernel->params->len; i++) {
    const SwParam *param = kernel->params->pdata[i];
    SwType type = param->type;

    g_string_append_printf(text, "%s%s:", i ? " " : "", param->name);
    if (param->space == SW_SPACE_UNSUPPORTED)
      g_string_append_c(text, '?');
    else
      g_string_append_printf(text, "%c,%s*%u=%u", (param->is_const ? "vgcl" : "VGCL")[param->space],
                             type.is_struct ? "raw" : sw_scalar_info(type.scalar)->name, type.width,
                             type.size_bytes);
  }
  g_assert_cmpstr(text->str, ==, expected);
}

static void assert_columns(const SwSchema *schema, guint row_bytes, const char *expected)
{
  g_autoptr(GString) text = g_string_new(NULL);

  for (guint i = 0; i < schema->columns->len; i++) {
    const SwColumn *column = &g_array_index(schema->columns, SwColumn, i);
    g_string_append_printf(text, "%s%s:%s@%u", i ? " " : "", column->name,
                           sw_scalar_info(column->scalar)->name, column->offset_bytes);
  }
  g_assert_cmpstr(text->str, ==, expected);
  g_assert_cmpuint(schema->row_bytes, ==, row_bytes);
}

static void test_built_in_types(void)
{
  g_autoptr(SwSignature) signature = inspect(
      "kernel __attribute__((reqd_work_group_size(8, 4, 1))) void all(unsigned int n, float3 v,\n"
      " global const unsigned char *restrict in, global volatile int *out, constant short2 *table,\n"
      " local ulong *scratch, global float *const fixed, global half *h, global void *any) {}\n"
      "kernel void step(uint length, float min) {}\n"
      "kernel void none(void) {}\n"
      "kernel void picture(read_only image2d_t image, sampler_t sampler) {}\n");
  const SwKernelInfo *all = find(signature, "all");

  g_assert_cmpuint(signature->kernels->len, ==, 4);
  assert_params(all, "n:v,uint*1=4 v:v,float*3=16 in:g,uchar*1=1 out:G,int*1=4 table:c,short*2=4 "
                     "scratch:L,ulong*1=8 fixed:G,float*1=4 h:G,half*1=2 any:G,uchar*1=1");
  g_assert_cmpmem(all->required_local, 24, ((guint64[]){8, 4, 1}), 24);
  assert_params(find(signature, "step"), "length:v,uint*1=4 min:v,float*1=4");
  assert_params(find(signature, "none"), "");
  assert_params(find(signature, "picture"), "image:? sampler:?");
  g_assert_null(signature->record);
}

static void test_typedefs(void)
{
  g_autoptr(SwSignature) signature = inspect(
      "#define real float\ntypedef real scalar; typedef scalar deep; typedef uchar4 pixel;\n"
      "typedef struct { float3 at; char tag; } Body; struct pair { short a, b; };\n"
      "typedef enum { ONE = 1, LOW = -1 } Mode; typedef signed char tiny;\n"
      "typedef global const deep *Input; typedef global pixel *Output;\n"
      "kernel void k(deep a, global pixel *b, global const Body *c, struct pair d, Mode e, tiny f,\n"
      "              local deep *g, real h, Input in, Output out) { *(global int *)0 = 1; }\n");

  assert_params(find(signature, "k"),
                "a:v,float*1=4 b:G,uchar*4=4 c:g,raw*32=32 d:v,raw*4=4 e:v,int*1=4 f:v,char*1=1 "
                "g:L,float*1=4 h:v,float*1=4 in:g,float*1=4 out:G,uchar*4=4");
}

static void test_fields(void)
{
  g_autoptr(SwSignature) signature = inspect(
      "typedef float real; typedef short Pair[2]; typedef struct { real u, v; } Point;\n"
      "#if i == 4\nstruct sw_record { int other; };\n#else\n"
      "struct sw_record {\n  unsigned char a, b[i - 1]; /* int commented; */\n  real length;\n"
      "#ifdef ABSENT\n  long absent;\n#endif\n  int3 v; Pair p; Point at; bool ok;\n"
      "  struct { uchar k; } inner; char m[2][1]; ulong late __attribute__((aligned(32)));\n};\n#endif\n"
      "struct __attribute__((packed)) sw_result { char c; uint2 w[2]; union { short s; } either; };\n"
      "SW_ITEM void f(sw_item item, ulong index, global const real *in, uint step) {}\n");

  g_assert_cmpint(find(signature, "f")->form, ==, SW_FORM_ITEM);
  assert_params(find(signature, "f"), "in:g,float*1=4 step:v,uint*1=4");
  assert_columns(
      signature->record, 96,
      "a:uchar@0 b_0:uchar@1 b_1:uchar@2 length:float@4 v_x:int@16 v_y:int@20 v_z:int@24 "
      "p_0:short@32 p_1:short@34 at_u:float@36 at_v:float@40 ok:uchar@44 inner_k:uchar@45 "
      "m_0:char@46 m_1:char@47 late:ulong@64");
  assert_columns(signature->result, 19,
                 "c:char@0 w_0_x:uint@1 w_0_y:uint@5 w_1_x:uint@9 w_1_y:uint@13 either_0:uchar@17 "
                 "either_1:uchar@18");
}

static void test_step(void)
{
  g_autoptr(SwSignature) signature =
      inspect("typedef ushort Vertex;\nstruct sw_record { uint cost; Vertex path[9]; };\n"
              "#define STACK(n) ulong stack[n];\nstruct sw_state { STACK(4) sw_record found; };\n"
              "SW_STEP void walk(sw_step step, global sw_state *s, uint to)\n"
              "{ sw_emit_list(step, &s->found, 2); }\n");

  g_assert_cmpint(find(signature, "walk")->form, ==, SW_FORM_STEP);
  assert_params(find(signature, "walk"), "to:v,uint*1=4");
  assert_columns(signature->record, 4, "cost:uint@0 path:ushort@4");
  g_assert_true(signature->record->ends_in_list);
  g_assert_cmpuint(signature->record_bytes, ==, 24);
  g_assert_cmpuint(signature->state_bytes, ==, 56);
}

static void test_refusals(void)
{
  static const struct {
    const char *text;
    const char *part;
  } cases[] = {
      {"struct sw_record {\n int a;\n flaot b;\n};", "compile.\nkernel.cl:3:2: error"},
      {"#define COMMON int id;\nstruct sw_record { COMMON float f; };", "not by a macro"},
      {"SW_ITEM void f(sw_item item) {}", "“f” must start with (sw_item item, ulong index)"},
      {"SW_ITEM void f(sw_item item, float scale) {}", "“f” must start with"},
      {"SW_ITEM void f(ulong index) {}", "“f” must start with"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GError) error = NULL;

    g_assert_null(try_inspect(cases[i].text, &error));
    sw_assert_contains(error->message, cases[i].part);
    g_assert_null(strstr(error->message, "sw_asked"));
  }
}

static void test_filler(void)
{
  g_autofree char *filled = sw_argless_fill(
      "void f(void); kernel void a(); kernel void __attribute__((x(1))) a(\nvoid) { f(); }\n"
      "__kernel void b(void) {} kernel void c(void *p) { b(); }");

  g_assert_cmpstr(filled, ==,
                  "void f(void); kernel void a(int sw_filler); "
                  "kernel void __attribute__((x(1))) a(\nint sw_filler) { f(); }\n"
                  "__kernel void b(void) {} kernel void c(void *p) { b(); }");
}

int main(int argc, char **argv)
{
  sw_test_init(&argc, &argv);
  g_test_add_func("/signature/built-in-types", test_built_in_types);
  g_test_add_func("/signature/typedefs", test_typedefs);
  g_test_add_func("/signature/fields", test_fields);
  g_test_add_func("/signature/step", test_step);
  g_test_add_func("/signature/refusals", test_refusals);
  g_test_add_func("/signature/filler", test_filler);
  return g_test_run();
}
