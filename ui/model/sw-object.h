#pragma once

#include <glib-object.h>

/* A signal without arguments. */
static inline guint sw_signal_new(gpointer klass, const char *name)
{
  return g_signal_new(name, G_TYPE_FROM_CLASS(klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                      G_TYPE_NONE, 0);
}

/* Calls `handler(owner)` on a signal of `source`, for as long as both live. */
#define sw_listen(source, signal, handler, owner)                                                  \
  g_signal_connect_object((source), (signal), G_CALLBACK(handler), (owner), G_CONNECT_SWAPPED)

/* Replaces a string with a copy of `text`. TRUE if they differed. */
static inline gboolean sw_set_string(char **string, const char *text)
{
  if (g_strcmp0(*string, text) == 0)
    return FALSE;
  g_free(*string);
  *string = g_strdup(text);
  return TRUE;
}
