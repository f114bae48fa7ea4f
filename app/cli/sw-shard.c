#include "sw-shard.h"

#define MAX_SHARDS 1000000

/* MPI comes first: under mpirun, Slurm's variables describe mpirun's own daemons. */
static const struct {
  const char *index;
  const char *count;
} launchers[] = {
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
    {"PMI_RANK", "PMI_SIZE"},
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"},
    {"SLURM_PROCID", "SLURM_NTASKS"},
};

static gboolean read_number(const char *text, guint *number)
{
  guint64 value;

  if (!text || !g_ascii_string_to_unsigned(text, 10, 0, G_MAXINT, &value, NULL))
    return FALSE;
  *number = (guint)value;
  return TRUE;
}

static gboolean read_pair(const char *index, const char *count, SwShard *shard)
{
  return read_number(index, &shard->index) && read_number(count, &shard->count) &&
         shard->index < shard->count && shard->count <= MAX_SHARDS;
}

/* Leaves `task` alone if no launcher started this process. */
static gboolean find_task(SwShard *task, GError **error)
{
  for (gsize i = 0; i < G_N_ELEMENTS(launchers); i++) {
    const char *index = g_getenv(launchers[i].index), *count = g_getenv(launchers[i].count);
    if (index && count)
      return read_pair(index, count, task) ||
             sw_fail(error, SW_ERROR_INPUT, _("%s=%s and %s=%s do not name a shard."),
                     launchers[i].index, index, launchers[i].count, count);
  }
  return TRUE;
}

/* Leaves `element` alone outside a job array. */
static gboolean find_array_element(SwShard *element, GError **error)
{
  guint id, count, least = 0, most, step = 1;

  if (!read_number(g_getenv("SLURM_ARRAY_TASK_ID"), &id))
    return TRUE;
  read_number(g_getenv("SLURM_ARRAY_TASK_MIN"), &least);
  read_number(g_getenv("SLURM_ARRAY_TASK_STEP"), &step);
  if (!read_number(g_getenv("SLURM_ARRAY_TASK_COUNT"), &count) || step == 0 || id < least ||
      (id - least) % step != 0 || (id - least) / step >= count ||
      (read_number(g_getenv("SLURM_ARRAY_TASK_MAX"), &most) && (most - least) / step != count - 1))
    return sw_fail(error, SW_ERROR_INPUT,
                   _("--shard auto needs a job array with evenly spaced indices, such as 0-15."));
  *element = (SwShard){(id - least) / step, count};
  return TRUE;
}

static gboolean detect(SwShard *shard, GError **error)
{
  SwShard task = {0}, element = {0};

  if (!find_task(&task, error) || !find_array_element(&element, error))
    return FALSE;
  if (task.count == 0 && element.count == 0)
    return sw_fail(error, SW_ERROR_INPUT,
                   _("The shard's number comes from Slurm or MPI, but neither started this "
                     "process; use srun or mpirun, or name the shard yourself."));
  task.count = MAX(task.count, 1);
  element.count = MAX(element.count, 1);
  if (element.count > MAX_SHARDS / task.count)
    return sw_fail(error, SW_ERROR_INPUT, _("A job can have at most a million shards."));
  *shard = (SwShard){element.index * task.count + task.index, element.count * task.count};
  return TRUE;
}

gboolean sw_shard_parse(const char *text, SwShard *shard, GError **error)
{
  g_auto(GStrv) parts = g_strsplit(text, "/", 2);

  if (g_str_equal(text, "auto"))
    return detect(shard, error);
  return (parts[0] && read_pair(parts[0], parts[1], shard)) ||
         sw_fail(error, SW_ERROR_INPUT,
                 _("--shard must be “auto” or I/N, with I from 0 to N-1 and N at most a million, "
                   "not “%s”."),
                 text);
}

void sw_shard_expand(SwShard shard, char **path)
{
  g_autofree char *number = g_strdup_printf("%u", shard.index);
  GString *expanded;

  if (!*path)
    return;
  expanded = g_string_new(*path);
  g_string_replace(expanded, SW_SHARD_MARK, number, 0);
  g_free(*path);
  *path = g_string_free(expanded, FALSE);
}
