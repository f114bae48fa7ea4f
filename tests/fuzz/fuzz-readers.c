/* The libFuzzer program, for the target that $SW_FUZZ_TARGET names. See ./run. */

#include <signal.h>
#include <stdint.h>

#include "sw-fuzz.h"

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void on_trap(int number)
{
  abort();
}

/* GLib ends a fatal warning with SIGTRAP, on which libFuzzer would not save the input. */
int LLVMFuzzerInitialize(int *argc, char ***argv)
{
  return signal(SIGTRAP, on_trap) == SIG_ERR;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
  const SwFuzzTarget *target = sw_fuzz_targets;
  const char *scratch = g_getenv("SW_FUZZ_SCRATCH");

  while (target->name && g_strcmp0(target->name, g_getenv("SW_FUZZ_TARGET")) != 0)
    target++;
  if (!target->name || !scratch)
    g_error("Set SW_FUZZ_TARGET and SW_FUZZ_SCRATCH, as tests/fuzz/run does.");
  target->feed(scratch, data, size);
  return 0;
}
