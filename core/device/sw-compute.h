#pragma once

#include "device/sw-device.h"

/* A device that is ready for work. */
typedef struct {
  SwDevice *device;
  cl_context context;
  cl_command_queue queue; /* in order, and does not time its commands */
} SwCompute;

/* Copies `device`. Makes a context of its own if `context` is NULL, else retains that one. */
SwCompute *sw_compute_new(const SwDevice *device, cl_context context, GError **error);
void sw_compute_free(SwCompute *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SwCompute, sw_compute_free)
