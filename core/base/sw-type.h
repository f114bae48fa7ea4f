#pragma once

#include <glib.h>

typedef enum {
  SW_SCALAR_CHAR,
  SW_SCALAR_UCHAR,
  SW_SCALAR_SHORT,
  SW_SCALAR_USHORT,
  SW_SCALAR_INT,
  SW_SCALAR_UINT,
  SW_SCALAR_LONG,
  SW_SCALAR_ULONG,
  SW_SCALAR_HALF,
  SW_SCALAR_FLOAT,
  SW_SCALAR_DOUBLE,
  SW_N_SCALARS,
} SwScalar;

typedef struct {
  const char *name; /* as OpenCL C spells it */
  guint size_bytes;
  gboolean is_signed;
  gboolean is_float;
} SwScalarInfo;

/* A scalar, a vector, or a struct, which is seen as `width` uchars. */
typedef struct {
  SwScalar scalar;
  guint width;      /* components */
  guint size_bytes; /* with padding: a 3-vector takes the room of 4 */
  gboolean is_struct;
} SwType;

const SwScalarInfo *sw_scalar_info(SwScalar scalar);

/* The scalar (`width` 1) or vector type. */
SwType sw_type_make(SwScalar scalar, guint width);

/* Reads a built-in type's name, such as "float4". FALSE for anything else. */
gboolean sw_type_parse(const char *name, SwType *type);
