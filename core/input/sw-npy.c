/* NumPy's .npy format, versions 1 to 3, as numpy.lib.format describes it. */

#include <math.h>

#include "base/sw-size.h"
#include "input/sw-packer.h"
#include "input/sw-sheet.h"

#define MAGIC "\x93NUMPY"
#define MAX_DIMS 64
#define MAX_HEADER_BYTES 65536

typedef struct {
  char *dtype; /* such as "<f8", or a list of fields */
  SwScalar scalar;
  gboolean is_big_endian;
  gboolean is_fortran;
  guint dims;
  guint64 shape[MAX_DIMS];
  guint64 numbers;
  GBytes *data;
} Npy;

static void npy_clear(Npy *self)
{
  g_free(self->dtype);
  g_bytes_unref(self->data);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Npy, npy_clear)

/* The header is a Python dictionary. Returns what the one group in `value` matches. */
static char *find_entry(const char *header, const char *key, const char *value)
{
  g_autofree char *pattern = g_strdup_printf("['\"]%s['\"]\\s*:\\s*%s", key, value);
  g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;

  return g_regex_match(regex, header, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

static gboolean read_shape(Npy *self, const char *text)
{
  self->numbers = 1;
  while (*(text += strspn(text, " ,L"))) {
    char *end;
    guint64 length = g_ascii_strtoull(text, &end, 10);
    if (self->dims == MAX_DIMS || !g_uint64_checked_mul(&self->numbers, self->numbers, length))
      return FALSE;
    self->shape[self->dims++] = length;
    text = end;
  }
  return TRUE;
}

static gboolean read_header(Npy *self, GBytes *file)
{
  gsize size, start, length = 0;
  const guint8 *bytes = g_bytes_get_data(file, &size);
  g_autofree char *header = NULL;
  g_autofree char *order = NULL;
  g_autofree char *shape = NULL;

  if (size < 12 || memcmp(bytes, MAGIC, 6) != 0 || bytes[6] < 1 || bytes[6] > 3)
    return FALSE;
  start = bytes[6] == 1 ? 10 : 12;
  for (gsize i = start; i-- > 8;)
    length = length << 8 | bytes[i];
  if (length > MIN(size - start, MAX_HEADER_BYTES))
    return FALSE;
  header = g_strndup((const char *)bytes + start, length);
  self->data = g_bytes_new_from_bytes(file, start + length, size - start - length);
  self->dtype = find_entry(header, "descr", "['\"]?(\\[.*\\]|[^'\"]+)");
  order = find_entry(header, "fortran_order", "(True|False)");
  shape = find_entry(header, "shape", "\\(([0-9, L]*)\\)");
  self->is_fortran = order && *order == 'T';
  self->is_big_endian = self->dtype && *self->dtype == '>';
  return self->dtype && order && shape && read_shape(self, shape);
}

static gboolean find_scalar(Npy *self)
{
  static const char *const codes[SW_N_SCALARS] = {"i1", "u1", "i2", "u2", "i4", "u4",
                                                  "i8", "u8", "f2", "f4", "f8"};
  const char *code = self->dtype + strspn(self->dtype, "<>|=");

  for (self->scalar = 0; self->scalar < SW_N_SCALARS; self->scalar++)
    if (g_str_equal(codes[self->scalar], g_str_equal(code, "b1") ? "u1" : code))
      return TRUE;
  return FALSE;
}

static double widen(guint64 bits, SwScalar scalar)
{
  union {
    guint64 bits;
    double number;
  } wide = {bits};
  union {
    guint32 bits;
    float number;
  } single = {(guint32)bits};
  int exponent = (int)(bits >> 10 & 31), fraction = (int)(bits & 1023);

  if (scalar != SW_SCALAR_HALF)
    return scalar == SW_SCALAR_DOUBLE ? wide.number : single.number;
  if (exponent == 31)
    wide.number = fraction ? NAN : INFINITY;
  else
    wide.number = ldexp(exponent ? fraction + 1024 : fraction, MAX(exponent, 1) - 25);
  return bits >> 15 ? -wide.number : wide.number;
}

/* Also gives the number roughly, for a message. */
static SwNumberStatus convert(const Npy *self, const guint8 *from, SwScalar scalar, void *to,
                              double *rough)
{
  const SwScalarInfo *info = sw_scalar_info(self->scalar);
  guint64 bits = 0, all = 0, magnitude;
  gboolean is_negative;

  for (guint i = 0; i < info->size_bytes; i++) {
    bits = bits << 8 | from[self->is_big_endian ? i : info->size_bytes - 1 - i];
    all = all << 8 | 0xff;
  }
  if (info->is_float) {
    *rough = widen(bits, self->scalar);
    return sw_number_from_double(*rough, scalar, to);
  }
  is_negative = info->is_signed && bits > all / 2;
  magnitude = is_negative ? all - bits + 1 : bits;
  /* Straight to float, since going through double could round twice. */
  *rough = scalar == SW_SCALAR_FLOAT ? (float)magnitude : (double)magnitude;
  *rough = is_negative ? -*rough : *rough;
  return sw_scalar_info(scalar)->is_float
             ? sw_number_from_double(*rough, scalar, to)
             : sw_number_from_whole(magnitude, is_negative, scalar, to);
}

/* Where the number that is `index`th in row order is stored. */
static guint64 locate(const Npy *self, guint64 index)
{
  guint64 place = 0;

  if (!self->is_fortran)
    return index;
  for (guint dim = self->dims; dim-- > 0; index /= self->shape[dim])
    place = place * self->shape[dim] + index % self->shape[dim];
  return place;
}

static gboolean convert_all(const Npy *self, SwPacker *packer, GError **error)
{
  const guint8 *data = g_bytes_get_data(self->data, NULL);
  guint size_bytes = sw_scalar_info(self->scalar)->size_bytes;
  SwScalar scalar = packer->type.scalar;

  if (!sw_packer_reserve(packer, self->numbers, error))
    return FALSE;
  for (guint64 i = 0; i < self->numbers; i++) {
    double rough;
    SwNumberStatus status =
        convert(self, data + locate(self, i) * size_bytes, scalar, sw_packer_next(packer), &rough);
    if (status != SW_NUMBER_OK) {
      char shown[G_ASCII_DTOSTR_BUF_SIZE];
      g_autofree char *index = sw_format_count(i);
      g_autofree char *why =
          sw_number_explain(status, g_ascii_formatd(shown, sizeof shown, "%.15g", rough), scalar);
      return sw_fail(error, SW_ERROR_INPUT, _("%s, index %s: %s"), packer->name, index, why);
    }
  }
  return TRUE;
}

/* A struct's layout is not known, so all that can be checked is its size and byte order. */
static gboolean load_structs(const Npy *self, SwArray *array, SwPacker *packer, GError **error)
{
  gsize size_bytes = g_bytes_get_size(self->data);
  guint struct_bytes = packer->type.size_bytes;
  guint64 count = size_bytes / struct_bytes;

  if (self->is_fortran || strchr(self->dtype, '>') || strstr(self->dtype, "|O"))
    return sw_fail(error, SW_ERROR_INPUT,
                   _("%s must be little-endian, in C order and free of objects to fill structs."),
                   packer->name);
  if (count == 0 || size_bytes % struct_bytes != 0 ||
      (self->dtype[0] == '[' && count != self->numbers))
    return sw_fail(error, SW_ERROR_INPUT,
                   _("The elements of %s are not the size of the struct, which has %u bytes."),
                   packer->name, struct_bytes);
  if (!sw_packer_check_size(packer, size_bytes, error))
    return FALSE;
  *array = (SwArray){g_bytes_ref(self->data), count, count, packer->type.width};
  return TRUE;
}

static gboolean is_laid_out_as(const Npy *self, SwType type, guint64 columns)
{
  return self->scalar == type.scalar && !self->is_big_endian && !self->is_fortran &&
         type.width != 3 && (columns > 1 ? columns : self->numbers) % type.width == 0;
}

gboolean sw_npy_load(SwArray *array, GBytes *file, SwPacker *packer, GError **error)
{
  g_auto(Npy) npy = {0};
  guint64 size_bytes, columns, count;

  if (!read_header(&npy, file))
    return sw_fail(error, SW_ERROR_INPUT, _("%s is not a NumPy .npy file, or is damaged."),
                   packer->name);
  if (npy.numbers == 0)
    return sw_packer_finish(packer, 0, array, error);
  if (packer->type.is_struct)
    return load_structs(&npy, array, packer, error);
  if (!find_scalar(&npy)) {
    g_autofree char *dtype = sw_cell_show((SwCell){npy.dtype, strlen(npy.dtype)});
    return sw_fail(error, SW_ERROR_INPUT,
                   _("%s has the dtype %s; only booleans, integers and floats can be read."),
                   packer->name, dtype);
  }
  if (!g_uint64_checked_mul(&size_bytes, npy.numbers, sw_scalar_info(npy.scalar)->size_bytes) ||
      size_bytes != g_bytes_get_size(npy.data))
    return sw_fail(error, SW_ERROR_INPUT, _("%s is not as long as its header says."), packer->name);

  columns = npy.dims > 1 ? npy.numbers / npy.shape[0] : 1;
  if (!is_laid_out_as(&npy, packer->type, columns))
    return convert_all(&npy, packer, error) && sw_packer_finish(packer, columns, array, error);
  if (!sw_packer_check_size(packer, size_bytes, error))
    return FALSE;
  count = npy.numbers / packer->type.width;
  columns = columns > 1 ? columns : packer->type.width;
  *array = (SwArray){g_bytes_ref(npy.data), count, npy.numbers / columns, columns};
  return TRUE;
}
