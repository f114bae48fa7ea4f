#include "job/sw-plan.h"
#include "sw-test-plain.h"
#include "sw-test.h"

#define NUMBERS "kernel=numbers\nsize=1\n[values]\n"
#define COPY "kernel=copy\n[values]\nin=zeros:4\nout=zeros:4\n"
#define PAIR "kernel=pair\nsize=4\n[values]\na=zeros:4\nb=zeros:4\n"
#define SEARCH                                                                                     \
  "kernel=search\nsize=50\nsize-from=states\n[buffer states]\ncolumns=2\noptional=true\n[values]\ngiven=rows(states)\n"

/* `text` goes on from the start of [job]. */
static SwJob *open_job(const char *text)
{
  g_autofree char *whole =
      g_strdup_printf("[job]\nversion=1\nsource=%s\n%s",
                      g_test_get_filename(G_TEST_DIST, "job/kernels.cl", NULL), text);
  g_autoptr(GError) error = NULL;
  SwJob *job = sw_job_open(sw_test_write("test.job", whole), &error);

  g_assert_no_error(error);
  sw_test_write("3x2.csv", "x,y\n1,2\n3,4\n5,6\n");
  sw_test_write("2x3.csv", "1,2,3\n4,5,6\n");
  sw_test_write("8.bin", "12345678");
  sw_test_write("16.bin", "1234567812345678");
  return job;
}

static SwPlan *plan_job(const SwJob *job)
{
  g_autoptr(GError) error = NULL;
  SwPlan *plan = sw_plan_new(job, sw_test_plain_get_compute(), &error);

  g_assert_no_error(error);
  return plan;
}

static SwPlan *make_plan(const char *text)
{
  g_autoptr(SwJob) job = open_job(text);

  return plan_job(job);
}

static const SwBinding *get_binding(const SwPlan *plan, guint stage, guint index)
{
  return &g_array_index(((SwStage *)plan->stages->pdata[stage])->bindings, SwBinding, index);
}

static const SwBuffer *get_buffer(const SwPlan *plan, guint stage, guint index)
{
  return plan->buffers->pdata[get_binding(plan, stage, index)->buffer];
}

static const SwSchema *get_default(const SwPlan *plan)
{
  int table = plan->manifest->default_table;

  return table < 0 ? NULL : plan->manifest->tables->pdata[table];
}

#define assert_bytes(bytes, type, ...)                                                             \
  g_assert_cmpmem(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), ((type[]){__VA_ARGS__}), \
                  sizeof((type[]){__VA_ARGS__}))
#define assert_value(plan, index, ...) assert_bytes(get_binding(plan, 0, index)->value, __VA_ARGS__)

static void test_numbers(void)
{
  g_autoptr(SwPlan) edges =
      make_plan(NUMBERS "c=-128\nu=18446744073709551615\nf=0.1f\nv=1, -2 ,2.5M\n");
  assert_value(edges, 0, gint8, -128);
  assert_value(edges, 1, guint64, G_MAXUINT64);
  assert_value(edges, 2, float, 0.1F);
  assert_value(edges, 3, gint32, 1, -2, 2500000, 0);

  g_autoptr(SwPlan) formulas = make_plan(
      "kernel=numbers\nsize=n*2,6\nlocal=4,3\n[values]\nn=10\nc=-(size.x+1)/2\nu=2^32+groups\n"
      "f=1/size.y-1e-1\nv=local\n");
  assert_value(formulas, 0, gint8, -10);
  assert_value(formulas, 1, guint64, 4294967306);
  assert_value(formulas, 2, float, (float)(1 / 6.0 - 0.1));
  assert_value(formulas, 3, gint32, 12, 12, 12, 0);
}

/* Appends a random formula and returns its value, as C works it out. */
static gint64 append_formula(GString *text, int depth)
{
  int number = g_test_rand_int_range(1, 100), shape = depth ? g_test_rand_int_range(0, 4) : -1;
  gint64 a, b;

  if (shape < 0) {
    g_string_append_printf(text, "%d", number);
    return number;
  }
  g_string_append_c(text, '(');
  a = append_formula(text, depth - 1);
  g_string_append(text, (const char *[]){"+", " - ", "*", "-"}[shape]);
  b = append_formula(text, depth - 1);
  g_string_append_printf(text, "%s%d)", (const char *[]){"*", "/", "/", "-"}[shape], number);
  return (gint64[]){a + b * number, a - b / number, a * b / number, a - b - number}[shape];
}

static void test_random_formulas(void)
{
  g_autoptr(SwJob) job = open_job(NUMBERS "c=0\nf=0\nv=0\n");

  for (int round = 0; round < 100; round++) {
    g_autoptr(GString) text = g_string_new("2^59+");
    guint64 expected = (G_GUINT64_CONSTANT(1) << 59) + (guint64)append_formula(text, 3);

    sw_job_set_value(job, "u", text->str);
    g_autoptr(SwPlan) plan = plan_job(job);
    assert_value(plan, 1, guint64, expected);
  }
}

static void test_buffers(void)
{
  g_autoptr(SwPlan) plan = make_plan(
      "kernel=copy\nsize=columns(in),rows(in)\n[values]\nin=@3x2.csv\nout=ZEROS : count(in)\n");
  assert_bytes(get_buffer(plan, 0, 0)->contents, float, 1, 2, 3, 4, 5, 6);
  g_assert_false(get_buffer(plan, 0, 0)->is_written);
  g_assert_null(get_buffer(plan, 0, 1)->contents);
  g_assert_cmpuint(plan->manifest->tables->len, ==, 1);
  g_assert_cmpmem(get_default(plan)->shape, 16, ((guint64[]){2, 3}), 16);

  g_autoptr(SwPlan) named = make_plan(
      "kernel=copy\nsize=7\nlocal=2\n[values]\nin=@3x2.csv\nout=zeros:groups\n[buffer in]\ncolumns=y, x\n");
  assert_bytes(get_buffer(named, 0, 0)->contents, float, 2, 1, 4, 3, 6, 5);
  g_assert_cmpuint(get_buffer(named, 0, 1)->count, ==, 4);

  g_autoptr(SwPlan) in_place = make_plan("kernel=copy\nsize=6\n[values]\nin=@3x2.csv\nout=in\n");
  g_assert_cmpuint(in_place->buffers->len, ==, 1);
  g_assert_cmpstr(get_default(in_place)->name, ==, "in");
  g_assert_cmpuint(get_default(in_place)->shape[0], ==, 0);

  g_autoptr(SwPlan) structs =
      make_plan("kernel=bodies\nsize=2\n[values]\nall=@16.bin\none=@8.bin\n");
  g_assert_cmpuint(get_buffer(structs, 0, 0)->count, ==, 2);
  assert_value(structs, 1, char, '1', '2', '3', '4', '5', '6', '7', '8');

  g_autoptr(SwPlan) fixed = make_plan("kernel=fixed\nsize=16,4\n[values]\nslices=zeros:groups\n");
  g_assert_cmpuint(get_buffer(fixed, 0, 0)->count, ==, 4);
  g_assert_cmpstr(get_default(fixed)->name, ==, "slices-buffer");
}

static void test_default_table(void)
{
  static const char *const cases[][2] = {
      {PAIR, NULL},
      {"table=b\n" PAIR, "b"},
      {PAIR "[buffer b]\ncounter=a\n", "b"},
      {"repeat=9\nuntil=b\n" PAIR, "a"},
      {"kernel=pair\nsize=4\n[values]\na=@2x3.csv\nb=zeros:6\n", "b"},
      {"swap=a,b\nkernel=pair\nsize=4\n[values]\na=@2x3.csv\nb=zeros:6\n", NULL},
      {SEARCH, "records"},
      {"table=results\n" SEARCH, "results"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(SwPlan) plan = make_plan(cases[i][0]);
    const SwSchema *table = get_default(plan);

    g_assert_cmpstr(table ? table->name : NULL, ==, cases[i][1]);
  }
}

static void test_size_from_input(void)
{
  g_autoptr(SwJob) job = open_job(SEARCH);
  g_autoptr(SwPlan) generated = plan_job(job);
  g_autoptr(GError) error = NULL;

  g_assert_cmpuint(((SwStage *)generated->stages->pdata[0])->size[0], ==, 50);
  assert_value(generated, 1, guint64, 0);

  g_autofree char *table = g_strconcat("@", sw_test_path("3x2.csv"), NULL);
  sw_job_set_value(job, "states", table);
  g_autoptr(SwPlan) given = plan_job(job);
  g_assert_cmpuint(((SwStage *)given->stages->pdata[0])->size[0], ==, 3);
  assert_value(given, 1, guint64, 3);

  sw_job_set(job, "size", "1000");
  g_assert_null(sw_plan_new(job, sw_test_plain_get_compute(), &error));
  sw_assert_contains(error->message, "rows in “states”");

  g_autoptr(SwPlan) raw = make_plan(SEARCH "states=@16.bin\n");
  assert_value(raw, 1, guint64, 2);
}

#define STAGES                                                                                     \
  "size=6\nlocal=2\nrepeat=rounds\nwhile=b\nswap=in,out\n"                                         \
  "[values]\nrounds=256\nin=@3x2.csv\nout=zeros:size\na=zeros:2\nb=zeros:1\n"                      \
  "[stage last]\nkernel=copy\nwhen=after\nsize=size/2\n[stage pair]\n"                             \
  "[stage integers]\nset.in=a\nset.turn=iteration\n"

static void test_stages(void)
{
  g_autoptr(SwPlan) plan = make_plan(STAGES);
  const SwStage *first = plan->stages->pdata[0], *last = plan->stages->pdata[2];

  g_assert_cmpstr(first->kernel, ==, "pair");
  g_assert_cmpuint(first->local[0], ==, 2);
  g_assert_cmpstr(last->kernel, ==, "copy");
  g_assert_cmpuint(last->size[0], ==, 3);
  g_assert_cmpuint(last->local[0], ==, 0);
  g_assert_true(get_buffer(plan, 1, 0) == get_buffer(plan, 0, 0));
  g_assert_cmpint(get_binding(plan, 1, 1)->kind, ==, SW_BIND_ITERATION);
  g_assert_true(get_buffer(plan, 2, 0)->is_written);
  g_assert_cmpint(plan->flag, ==, get_binding(plan, 0, 1)->buffer);
  g_assert_true(plan->stops_on_zero);
  g_assert_cmpuint(plan->repeat, ==, 256);
}

static void test_refusals(void)
{
  static const char *const cases[][2] = {
      {"size=1\n", "several kernels, so name one; the choices are"},
      {"kernel=cpoy\n", "no kernel “cpoy”; the nearest is “copy”"},
      {"kernel=picture\nsize=1\n", "“image” is of type image2d_t"},
      {"kernel=writer\nsize=1\n", "“out” must be const"},
      {COPY, "The size is missing"},
      {"size=0\n" COPY, "The size must be at least 1"},
      {"size=-5\n" COPY, "The size must be at least 1"},
      {"size=1e30\n" COPY, "The size must be at most 2^60"},
      {"size=2^40,2^40\n" COPY, "at most 2^60 in all"},
      {"size=2^40*2^40\n" COPY, "The size is too large"},
      {"size=1,024\n" COPY, "none between thousands"},
      {"size=1,2,3,4\n" COPY, "more than three"},
      {"size=4,\n" COPY, "The size must be a whole number"},
      {"size=lots\n" COPY, "not “lots”"},
      {"size=size+1\n" COPY, "depends on itself"},
      {"size=4/(1-1)\n" COPY, "divides by zero"},
      {"size=count(inn)\n" COPY, "“inn”, which is not a buffer; the nearest is “in”"},
      {"size=4,4\nlocal=4\n" COPY, "as many dimensions"},
      {"size=2^20\nlocal=2^20\n" COPY, "1048576 work-items, and the device’s limit"},
      {"kernel=fixed\nsize=8,8\nlocal=4,4\n", "“fixed” requires 8,2,1"},
      {"kernel=fixed\nsize=8\n", "The local size 8,2,1 must have as many dimensions"},
      {"kernel=search\nsize=2,2\n", "one number"},
      {NUMBERS "c=1\nu=1\nf=1\n", "“v”, of type int3, needs a value"},
      {NUMBERS "c=1\nU=1\n", "no argument “U”; the nearest is “u”"},
      {NUMBERS "c=128\n", "Argument “c”: "},
      {NUMBERS "c=100+28\n", "Argument “c”: "},
      {NUMBERS "c=1.5\n", "Argument “c”: "},
      {NUMBERS "c=1\nu=-1\n", "Argument “u”: "},
      {NUMBERS "c=1\nu=1\nf=1e39\n", "Argument “f”: "},
      {NUMBERS "c=1\nu=1\nf=0,5\n", "Argument “f”: "},
      {NUMBERS "c=1\nu=1\nf=1\nv=1,2\n", "takes 3 numbers"},
      {NUMBERS "c=zeros:3\n", "“c” is of type char, and not a buffer"},
      {NUMBERS "c=u\nu=c\n", "depends on itself"},
      {NUMBERS "c=2*w\n", "“c” uses “w”, which has no value"},
      {NUMBERS "c=groups\n", "needs a stated local size"},
      {"size=4\n" COPY "extra=1\n", "no argument “extra”"},
      {"size=4\n" COPY "zeros=1\n", "no argument “zeros”"},
      {"kernel=copy\nsize=4\n[values]\nin=7\n", "“in” is a buffer of float, so it takes"},
      {"kernel=copy\nsize=4\n[values]\nin=zeros:4\n", "“out”, a buffer of float, needs a value"},
      {"kernel=copy\nsize=4\n[values]\nin=zeros:0\n", "The count of “in” must be at least 1"},
      {"kernel=copy\nsize=4\n[values]\nin=@absent.csv\n", "Argument “in”: "},
      {"kernel=copy\nsize=4\n[values]\nin=zeros:1\nout=zeros:2^50\n", "“out” needs 4.5"},
      {"kernel=bodies\nsize=1\n[values]\nall=zeros:1\none=3\n", "@FILE with its 8 bytes"},
      {"kernel=bodies\nsize=1\n[values]\nall=zeros:1\none=@16.bin\n", "holds more"},
      {"kernel=tiled\nsize=1\n[values]\ntable=zeros:1\ntile=zeros:1\n", "local:COUNT"},
      {SEARCH "states=@2x3.csv\n", "needs 2 numbers in a row, not 3"},
      {"repeat=2\n" SEARCH, "plain kernels takes “repeat”"},
      {"table=c\n" PAIR, "no table “c”; the choices are a, b."},
      {PAIR "[buffer c]\n", "“c”, which is not a buffer"},
      {PAIR "[buffer a]\ncounter=a\n", "The counter of “a”"},
      {PAIR "[buffer a]\nper-item=2\n", "too few for 2 for each of 4 items"},
      {PAIR "[buffer a]\nshape=3,2\n", "The shape of “a”"},
      {PAIR "[step]\nitems=2\n", "takes [step]"},
      {"until=a\n" PAIR, "needs “repeat”"},
      {"repeat=2\nuntil=in\nsize=4\n" COPY, "No stage can write the flag “in”"},
      {"swap=a\n" PAIR, "pairs of buffers"},
      {"swap=a,b\nkernel=pair\nsize=4\n[values]\na=zeros:4\nb=zeros:5\n", "one type and count"},
      {"kernel=copy\n" STAGES, "no “kernel” of its own"},
      {STAGES "set.trun=1\n", "no argument “trun”; the nearest is “turn”"},
      {STAGES "when=soon\n", "“when” cannot be “soon”"},
      {STAGES "[stage x]\nkernel=integers\n", "“in” holds float, but “integers” takes it as int"},
      {STAGES "[stage x]\nkernel=copy\nset.out=outt\n", "the nearest is “out”"},
      {STAGES "[stage search]\n", "cannot be a stage"},
      {"kernel=integers\nsize=1\nrepeat=257\n[values]\nin=zeros:1\nturn=iteration\n",
       "every round"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(SwJob) job = open_job(cases[i][0]);
    g_autoptr(GError) error = NULL;

    g_assert_null(sw_plan_new(job, sw_test_plain_get_compute(), &error));
    g_test_message("%s", error->message);
    g_assert_error(error, SW_ERROR, SW_ERROR_INPUT);
    sw_assert_contains(error->message, cases[i][1]);
    g_assert_true(g_str_has_suffix(error->message, "."));
  }
}

static void assert_too_much(const SwPlan *plan, SwDevice device, const char *a, const char *b)
{
  g_autoptr(GError) error = NULL;

  g_assert_false(sw_plan_check_device(plan, &device, &error));
  sw_assert_contains(error->message, a);
  sw_assert_contains(error->message, b);
}

static void test_smaller_device(void)
{
  g_autoptr(SwPlan) plan = make_plan("kernel=tiled\nsize=64\nlocal=32\n[values]\ntable=zeros:10\n"
                                     "tile=local:local\nmore=local:5\n");
  const SwDevice enough = {.memory_bytes = 160,
                           .max_buffer_bytes = 160,
                           .max_constant_bytes = 160,
                           .local_memory_bytes = 148,
                           .max_group_size = 32};
  SwDevice less[] = {enough, enough, enough, enough, enough};

  g_assert_true(sw_plan_check_device(plan, &enough, NULL));
  less[0].memory_bytes--;
  less[1].max_buffer_bytes--;
  less[2].max_constant_bytes--;
  less[3].local_memory_bytes--;
  less[4].max_group_size--;
  assert_too_much(plan, less[0], "need 160", "memory is 159");
  assert_too_much(plan, less[1], "“table” needs 160", "one buffer is 159");
  assert_too_much(plan, less[2], "“table” needs 160", "constant buffer is 159");
  assert_too_much(plan, less[3], "“more” needs 20", "is 19");
  assert_too_much(plan, less[4], "32 work-items", "is 31");
}

static const char *save(SwPlan *plan, const char *name)
{
  g_autoptr(GError) error = NULL;

  g_mkdir_with_parents(sw_test_path(name), 0700);
  sw_plan_save(plan, sw_test_path(name), &error);
  g_assert_no_error(error);
  return plan->manifest->fingerprint;
}

static void test_saving(void)
{
  static const char *const files[] = {"run/plan", "run/source.cl", "run/inputs/0"};
  g_autoptr(SwPlan) plan = make_plan(STAGES);
  g_autoptr(GError) error = NULL;
  const char *fingerprint = save(plan, "run");
  g_autoptr(SwPlan) loaded = sw_plan_load(sw_test_path("run"), &error);

  g_assert_no_error(error);
  g_assert_cmpstr(loaded->source->text, ==, plan->source->text);
  assert_bytes(get_buffer(loaded, 2, 0)->contents, float, 1, 2, 3, 4, 5, 6);
  g_assert_cmpstr(get_binding(loaded, 1, 1)->param.name, ==, "turn");
  g_assert_cmpstr(save(loaded, "again"), ==, fingerprint);

  for (gsize i = 0; i < G_N_ELEMENTS(files); i++) {
    g_autofree char *bytes = NULL;
    gsize length = 0;

    save(plan, "run");
    g_assert_true(g_file_get_contents(sw_test_path(files[i]), &bytes, &length, NULL));
    bytes[length - 2] ^= 1;
    g_assert_true(g_file_set_contents(sw_test_path(files[i]), bytes, (gssize)length, NULL));
    g_assert_null(sw_plan_load(sw_test_path("run"), &error));
    g_assert_error(error, SW_ERROR, SW_ERROR_CORRUPT);
    g_clear_error(&error);
  }
}

static void test_fingerprint(void)
{
  g_autoptr(SwJob) job = open_job(STAGES);
  g_autoptr(SwPlan) plan = plan_job(job);
  g_autofree char *text = sw_job_read_text(job, NULL);
  g_autofree char *moved = g_strconcat("@", sw_test_write("far/in.txt", "1 2\n3 4\n5 6"), NULL);
  const char *fingerprint = save(plan, "run");

  sw_job_set(job, "source", sw_test_write("far/renamed.cl", text));
  sw_job_set(job, "size", "2*3");
  sw_job_set_value(job, "in", moved);
  g_autoptr(SwPlan) elsewhere = plan_job(job);
  g_assert_cmpstr(save(elsewhere, "elsewhere"), ==, fingerprint);

  sw_test_write("far/in.txt", "1 2\n3 4\n5 7");
  g_autoptr(SwPlan) other_input = plan_job(job);
  g_assert_cmpstr(save(other_input, "input"), !=, fingerprint);

  elsewhere->source->text[strlen(elsewhere->source->text) - 1] = ';';
  g_assert_cmpstr(save(elsewhere, "source"), !=, fingerprint);
}

int main(int argc, char **argv)
{
  sw_test_init(&argc, &argv);
  g_test_add_func("/plan/numbers", test_numbers);
  g_test_add_func("/plan/random-formulas", test_random_formulas);
  g_test_add_func("/plan/buffers", test_buffers);
  g_test_add_func("/plan/default-table", test_default_table);
  g_test_add_func("/plan/size-from-input", test_size_from_input);
  g_test_add_func("/plan/stages", test_stages);
  g_test_add_func("/plan/refusals", test_refusals);
  g_test_add_func("/plan/smaller-device", test_smaller_device);
  g_test_add_func("/plan/saving", test_saving);
  g_test_add_func("/plan/fingerprint", test_fingerprint);
  return g_test_run();
}
