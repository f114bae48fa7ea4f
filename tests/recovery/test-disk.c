/* Full disks, failed writes and damaged files. */

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/resource.h>
#include <sys/statvfs.h>

#include "run/sw-run.h"
#include "sw-drill.h"

#define MB (1 << 20)
#define DISK_MB 200

/* 24 MB of records, or 16 MB of cells. */
#define LARGE(kind)                                                                                \
  {                                                                                                \
    kind, 8, .size = (kind) == SW_DRILL_EMIT ? 2000000 : 4000000, .folder = "disk/run"             \
  }

static gboolean has_own_mounts;

/* A disk with `room_mb` free above the 5% that a run leaves alone, until "disk/filler" goes. */
static gboolean mount_disk(guint room_mb)
{
  const char *path = sw_test_path("disk");
  g_assert_no_errno(g_mkdir(path, 0700));
  if (!has_own_mounts || mount("none", path, "tmpfs", 0, "size=" G_STRINGIFY(DISK_MB) "m") != 0) {
    g_test_skip("needs the right to mount a tmpfs");
    return FALSE;
  }
  int filler = g_creat(sw_test_path("disk/filler"), 0600);
  g_assert_cmpint(posix_fallocate(filler, 0, (off_t)(DISK_MB - DISK_MB / 20 - room_mb) * MB), ==,
                  0);
  close(filler);
  return TRUE;
}

static void check_room_is_left(void)
{
  struct statvfs disk;
  g_assert_no_errno(statvfs(sw_test_path("disk"), &disk));
  g_assert_cmpuint(disk.f_bavail * disk.f_frsize, >=, DISK_MB / 20 * MB * 9 / 10);
}

static void test_full_disk(gconstpointer kind)
{
  const SwDrill drill = LARGE(GPOINTER_TO_INT(kind));
  if (!mount_disk(10))
    return;
  g_auto(SwTestOutput) output = sw_drill_run(&drill);
  sw_assert_status(output, 1);
  sw_assert_contains(output.out, "\"stopped\"");
  sw_assert_contains(output.err, "disk");
  sw_assert_contains(output.err, "resume");
  check_room_is_left();

  g_assert_no_errno(g_remove(sw_test_path("disk/filler")));
  sw_drill_check_resume(&drill);
  g_assert_no_errno(umount2(sw_test_path("disk"), MNT_DETACH));
}

/* As the window, and the command line on a terminal, run it. */
static void test_full_disk_pauses(void)
{
  const SwDrill drill = LARGE(SW_DRILL_EMIT);
  if (!mount_disk(10))
    return;
  g_autoptr(SwJob) job = sw_job_open(sw_drill_get_file("emit.job"), NULL);
  sw_job_set(job, "size", "2000000");
  sw_job_set_value(job, "rounds", "8");
  g_autoptr(SwRun) run = sw_run_start(
      &(SwRunParams){.job = job, .folder = sw_test_path(drill.folder), .waits_for_room = TRUE});
  g_autoptr(SwProgress) progress = NULL;
  do {
    g_assert_false(sw_run_wait(run, 0.02));
    g_clear_pointer(&progress, sw_progress_free);
    progress = sw_run_get_progress(run);
  } while (progress->state != SW_RUN_PAUSED);
  g_assert_error(progress->error, SW_ERROR, SW_ERROR_DISK_FULL);
  check_room_is_left();

  g_assert_no_errno(g_remove(sw_test_path("disk/filler")));
  sw_run_continue(run);
  g_assert_true(sw_run_wait(run, 300));
  g_auto(SwTestOutput) output = sw_test_cli("export", drill.folder, "--csv", "out.csv");
  sw_assert_status(output, 0);
  sw_drill_check(&drill);
  g_assert_no_errno(umount2(sw_test_path("disk"), MNT_DETACH));
}

static void test_export_checks_for_room(void)
{
  const SwDrill drill = {SW_DRILL_EMIT, 8, .size = 2000000};
  if (!mount_disk(1))
    return;
  g_auto(SwTestOutput) whole = sw_drill_run(&drill);
  sw_assert_status(whole, 0);
  sw_test_write("disk/old.csv", "precious");

  g_auto(SwTestOutput) output = sw_test_cli("export", "run", "--csv", "disk/old.csv");
  sw_assert_status(output, 1);
  sw_assert_contains(output.err, "would take about");
  g_autofree char *old = sw_test_read(sw_test_path("disk/old.csv"));
  g_assert_cmpstr(old, ==, "precious");
  check_room_is_left();
  g_assert_no_errno(umount2(sw_test_path("disk"), MNT_DETACH));
}

static SwTestOutput stop_part_way(const SwDrill *drill)
{
  GPid cli = sw_drill_start(drill);
  sw_drill_await_slices(cli, 20);
  g_assert_no_errno(kill(cli, SIGTERM));
  SwTestOutput output = sw_drill_finish(cli);
  sw_assert_status(output, 130);
  return output;
}

/* A limit on the size of files fails a write that the check for room had let through. */
static void test_failed_write(gconstpointer kind)
{
  const SwDrill drill = {GPOINTER_TO_INT(kind), SW_DRILL_SECOND / 64, .size = 4000000,
                         .options = SW_WORDS("--slice-ms", "4")};
  g_auto(SwTestOutput) stopped = stop_part_way(&drill);

  struct rlimit usual;
  g_assert_no_errno(getrlimit(RLIMIT_FSIZE, &usual));
  g_assert_no_errno(setrlimit(RLIMIT_FSIZE, &(struct rlimit){MB, usual.rlim_max}));
  GPid cli = sw_drill_start_resume(&drill);
  g_assert_no_errno(setrlimit(RLIMIT_FSIZE, &usual));
  g_auto(SwTestOutput) failed = sw_drill_finish(cli);
  sw_assert_status(failed, 1);
  sw_assert_contains(failed.err, "too large");
  g_assert_cmpfloat(sw_drill_get_number(&failed, "items"), >=,
                    sw_drill_get_number(&stopped, "items"));
  sw_drill_check_resume(&drill);
}

static void damage(const char *path, gboolean truncates)
{
  g_autofree char *bytes = NULL;
  gsize size = 0;
  g_assert_true(g_file_get_contents(path, &bytes, &size, NULL));
  gsize at = g_test_rand_int_range(0, (gint32)size);
  bytes[at] = (char)(bytes[at] ^ 1 << g_test_rand_int_range(0, 8));
  g_test_message("%s %s at %zu", truncates ? "cutting" : "flipping", path, at);
  g_assert_true(g_file_set_contents(path, bytes, truncates ? at : size, NULL));
}

static void shell(const char *script)
{
  g_auto(SwTestOutput) output = sw_test_command("sh", "-ec", script);
  sw_assert_status(output, 0);
}

/* Whichever file is damaged, the result is right or there is none. */
static void test_damage(gconstpointer kind)
{
  const SwDrill drill = {GPOINTER_TO_INT(kind), SW_DRILL_SECOND / 4,
                         .options = SW_WORDS("--slice-ms", "1")};
  g_auto(SwTestOutput) stopped = stop_part_way(&drill);
  shell("mv run stopped; cp -r stopped run");
  sw_drill_check_resume(&drill);
  shell("mv run complete");

  g_auto(SwTestOutput) listing =
      sw_test_command("sh", "-c", "find stopped complete -type f -size +0 | sort");
  g_auto(GStrv) files = g_strsplit(g_strchomp(listing.out), "\n", -1);
  guint refusals = 0;
  for (guint i = 0; files[i / 2]; i++) {
    g_auto(GStrv) parts = g_strsplit(files[i / 2], "/", 2);
    g_autofree char *restore = g_strdup_printf("rm -rf run out.csv; cp -r %s run", parts[0]);
    g_autofree char *path = g_build_filename(sw_test_path("run"), parts[1], NULL);
    shell(restore);
    damage(path, i % 2);

    g_auto(SwTestOutput) output = g_str_equal(parts[0], "complete")
                                      ? sw_test_cli("export", "run", "--csv", "out.csv")
                                      : sw_drill_finish(sw_drill_start_resume(&drill));
    if (output.status == 0) {
      sw_drill_check(&drill);
      continue;
    }
    refusals++;
    sw_assert_status(output, 1);
    sw_assert_contains(output.err, "damaged");
    g_assert_false(g_file_test(sw_test_path("out.csv"), G_FILE_TEST_EXISTS));
  }
  g_assert_cmpuint(refusals, >=, 4);
}

static void test_changed_kernel(void)
{
  const SwDrill drill = {SW_DRILL_EMIT, .rounds = SW_DRILL_SECOND};
  g_autofree char *rounds = g_strdup_printf("rounds=%u", drill.rounds);
  g_auto(SwTestOutput) copied = sw_test_command("cp", "-r", sw_drill_get_file(""), "jobs");
  GPid cli = sw_drill_spawn(
      NULL, SW_WORDS("run", "jobs/emit.job", "--set", rounds, "--dir", "run", "--device", "cpu0"));
  sw_drill_await_slices(cli, 1);
  g_assert_no_errno(kill(cli, SIGTERM));
  g_auto(SwTestOutput) stopped = sw_drill_finish(cli);
  sw_assert_status(stopped, 130);

  sw_test_write("jobs/scramble.h", "uint scramble(uint x, uint rounds) { return 1; }\n");
  sw_drill_check_resume(&drill);
}

static void add_for_two_kinds(const char *group, GTestDataFunc test)
{
  for (SwDrillKind kind = 0; kind <= SW_DRILL_IN_PLACE; kind++) {
    g_autofree char *path = g_build_path("/", group, sw_drill_names[kind], NULL);
    g_test_add_data_func(path, GINT_TO_POINTER(kind), test);
  }
}

int main(int argc, char **argv)
{
  /* Mounts made in a namespace of its own end with this process. */
  has_own_mounts =
      unshare(CLONE_NEWNS) == 0 && mount("none", "/", "none", MS_REC | MS_PRIVATE, NULL) == 0;
  sw_drill_init(&argc, &argv);
  add_for_two_kinds("/full-disk", test_full_disk);
  g_test_add_func("/full-disk/pauses", test_full_disk_pauses);
  g_test_add_func("/full-disk/export", test_export_checks_for_room);
  add_for_two_kinds("/failed-write", test_failed_write);
  add_for_two_kinds("/damage", test_damage);
  g_test_add_func("/changed-kernel", test_changed_kernel);
  return g_test_run();
}
