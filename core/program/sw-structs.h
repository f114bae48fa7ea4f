#pragma once

#include <glib.h>

/* The struct definitions in a source. Only the compiler knows which conditional branches count, so
 * each definition and field gets a macro, which is defined if the compiler reaches it. */

#define SW_REACHED_FORMAT "SW_REACHED_%u"

typedef struct {
  char *name;
  char *type_name; /* the tag or typedef name of a type that may be a struct; else NULL */
  guint ranks;     /* its [] pairs */
  guint mark;      /* for SW_REACHED_FORMAT */
} SwField;

typedef struct {
  char *tag;   /* made up if the source gives none */
  char *alias; /* its typedef name, or NULL */
  GArray *fields;
  guint mark;
} SwStruct;

typedef struct {
  GPtrArray *structs; /* SwStruct */
  char *marked_text;  /* the source with the macros' definitions, and so with other line numbers */
} SwStructs;

SwStructs *sw_structs_find(const char *text);
void sw_structs_free(SwStructs *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SwStructs, sw_structs_free)
