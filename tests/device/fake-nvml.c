/* Stands in for NVIDIA's management library: the card on bus 0xa1 drives a display, the one on
 * 0xa2 does not, and there is no other. */

#include <string.h>

#define ERROR_NOT_FOUND 6

int nvmlInit_v2(void);
int nvmlShutdown(void);
int nvmlDeviceGetHandleByPciBusId_v2(const char *address, const int **card);
int nvmlDeviceGetDisplayActive(const int *card, int *active);

int nvmlInit_v2(void)
{
  return 0;
}

int nvmlShutdown(void)
{
  return 0;
}

int nvmlDeviceGetHandleByPciBusId_v2(const char *address, const int **card)
{
  static const int active = 1, idle = 0;
  *card = strcmp(address, "0000:a1:00.0") == 0   ? &active
          : strcmp(address, "0000:a2:00.0") == 0 ? &idle
                                                 : NULL;
  return *card ? 0 : ERROR_NOT_FOUND;
}

int nvmlDeviceGetDisplayActive(const int *card, int *active)
{
  *active = *card;
  return 0;
}
