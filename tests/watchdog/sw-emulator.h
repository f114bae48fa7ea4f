#pragma once

/* An OpenCL layer that makes PoCL look and fail like a GPU under a watchdog. It is set up by
 * environment variables, which sw-test-watchdog.h describes and fills in. */

#include <CL/cl_icd.h>
#include <glib.h>

/* The layer below this one. */
extern const cl_icd_dispatch *sw_below;

typedef enum {
  SW_KILL_ERRORS,
  SW_KILL_ABORT,
  SW_KILL_HANG,
  SW_KILL_SILENT,      /* no later kernel runs either */
  SW_KILL_SILENT_ONCE, /* later kernels run */
} SwKill;

/* What a program sees once a launch has been killed. */
typedef struct {
  const char *name;
  SwKill kill;
  cl_int from_finish;
  cl_int from_wait;
  cl_int from_enqueue;
  cl_int event_status;
} SwManner;

/* Reads the settings. */
void sw_emulator_init(void);

const SwManner *sw_emulator_get_manner(void);

/* Whether the next launch, which could be cut short, is the one to kill by force. */
gboolean sw_emulator_claim_kill(gboolean can_be_cut);

/* Times a launch, and kills it at the limit; or when it ends, if it `is_doomed`. */
void sw_emulator_watch(cl_event launch, gboolean is_doomed);

/* Whether a kill has cut the process off from its device. PoCL cannot stop a kernel, so nothing
 * more is asked of it from then on. */
gboolean sw_emulator_is_cut_off(void);

/* Whether a command had ended when the launch that was killed began. */
gboolean sw_emulator_precedes_kill(cl_event event);

/* Whether kernels are now skipped with no sign of it. */
gboolean sw_emulator_skips_kernels(void);

void sw_emulator_add_commands(cl_icd_dispatch *calls);

/* Answers a clGet…Info() query with these bytes. */
cl_int sw_emulator_reply(const void *bytes, size_t size, size_t room, void *value,
                         size_t *size_out);
