/* Cost cliffs on a modelled device, so that the times are exact whatever the machine is doing. */

#include "slicer/sw-plain-slicer.h"
#include "sw-test.h"

#include <math.h>

typedef struct {
  SwDevice device;
  double side_by_side; /* work-groups */
  double dear_ms;      /* of one group; a cheap one takes a thousandth of it */
  double target_ms;
  double bound_ms;
  int most_groups;
} Model;

typedef struct {
  guint dims;
  guint across; /* the dimension along which the cost changes */
  double width;
} Cliff;

static const Model models[] = {
    {{.kind = SW_DEVICE_GPU, .compute_units = 132}, 1056, 2, 8, 4 * 8, 4000000},
    {{.kind = SW_DEVICE_CPU, .compute_units = 2}, 2, 5, 32, 250, 400000},
};

static const Cliff cliffs[] = {{1, 0, 0.3}, {1, 0, 0.02}, {2, 0, 0.3}, {2, 0, 0.02}, {2, 1, 0.02}};

static double time_lattice_ms(const Model *model, const SwBox *box, const SwLattice *lattice,
                              guint across, SwInterval dear)
{
  double sum_ms = 0, longest_ms = 0;

  for (guint64 row = 0; row < lattice->rows; row++)
    for (guint64 column = 0; column < lattice->columns; column++) {
      guint64 group = lattice->first + row * lattice->stride + column;
      guint64 place = across == 0 ? group % box->groups[0] : group / box->groups[0];
      double time_ms = model->dear_ms / (place >= dear.first && place < dear.end ? 1 : 1000);

      sum_ms += time_ms;
      longest_ms = MAX(longest_ms, time_ms);
    }
  return 0.005 + MAX(sum_ms / model->side_by_side, longest_ms);
}

static void check_cliff(const Model *model, const Cliff *cliff)
{
  SwRange range = {cliff->dims, {1, 1, 1}, {1, 1, 1}, {0}};
  int most = cliff->dims == 1 ? model->most_groups : (int)sqrt(model->most_groups);
  SwPlainSlicer slicer;

  /* Round sizes are the ones most likely to line the stripes up with the rows. */
  gboolean is_round = g_test_rand_bit();
  for (guint d = 0; d < cliff->dims; d++)
    range.size[d] = is_round ? 1u << (g_bit_storage((gulong)most) - 1)
                             : (guint)g_test_rand_int_range(most / 2, most);
  sw_plain_slicer_init(&slicer, NULL, &model->device);
  sw_plain_slicer_start(&slicer, &range, SW_EVERYTHING);

  double side = (double)range.size[cliff->across];
  double start = cliff->width > 0.1 ? 1 - cliff->width : g_test_rand_double_range(0, 0.98);
  SwInterval dear = {(guint64)(start * side), (guint64)ceil((start + cliff->width) * side)};

  double total_ms = 0;
  guint slices = 0;
  for (; !sw_plain_slicer_is_done(&slicer); slices++) {
    SwSizer *sizer = sw_plain_slicer_get_sizer(&slicer);
    SwLattice lattice = sw_plain_slicer_take(&slicer, sw_sizer_next(sizer, model->target_ms, 0));
    double time_ms = time_lattice_ms(model, slicer.boxes, &lattice, cliff->across, dear);

    g_assert_cmpfloat(time_ms, <=, model->bound_ms);
    sw_sizer_record(sizer, lattice.rows * lattice.columns, time_ms, model->target_ms);
    total_ms += time_ms;
  }
  /* Safety must not come from slices that stay small. */
  g_assert_cmpfloat(slices, <=, 24 + 3 * total_ms / model->target_ms);
}

static void test_cliffs(gconstpointer model)
{
  for (gsize i = 0; i < G_N_ELEMENTS(cliffs); i++)
    for (guint trial = 0; trial < 12; trial++)
      check_cliff(model, &cliffs[i]);
}

int main(int argc, char **argv)
{
  sw_test_init(&argc, &argv);
  g_test_add_data_func("/cliffs/gpu", &models[0], test_cliffs);
  g_test_add_data_func("/cliffs/cpu", &models[1], test_cliffs);
  return g_test_run();
}
