#include "base/sw-type.h"

static const SwScalarInfo scalars[SW_N_SCALARS] = {
    {"char", 1, TRUE, FALSE},    {"uchar", 1, FALSE, FALSE}, {"short", 2, TRUE, FALSE},
    {"ushort", 2, FALSE, FALSE}, {"int", 4, TRUE, FALSE},    {"uint", 4, FALSE, FALSE},
    {"long", 8, TRUE, FALSE},    {"ulong", 8, FALSE, FALSE}, {"half", 2, TRUE, TRUE},
    {"float", 4, TRUE, TRUE},    {"double", 8, TRUE, TRUE},
};

const SwScalarInfo *sw_scalar_info(SwScalar scalar)
{
  return &scalars[scalar];
}

SwType sw_type_make(SwScalar scalar, guint width)
{
  return (SwType){scalar, width, scalars[scalar].size_bytes * (width == 3 ? 4 : width), FALSE};
}

gboolean sw_type_parse(const char *name, SwType *type)
{
  static const struct {
    const char *suffix;
    guint width;
  } widths[] = {{"", 1}, {"2", 2}, {"3", 3}, {"4", 4}, {"8", 8}, {"16", 16}};

  for (SwScalar scalar = 0; scalar < SW_N_SCALARS; scalar++) {
    if (!g_str_has_prefix(name, scalars[scalar].name))
      continue;
    for (gsize i = 0; i < G_N_ELEMENTS(widths); i++) {
      if (g_str_equal(name + strlen(scalars[scalar].name), widths[i].suffix)) {
        *type = sw_type_make(scalar, widths[i].width);
        return TRUE;
      }
    }
  }
  return FALSE;
}
