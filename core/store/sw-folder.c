#include "store/sw-folder.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>

#include "store/sw-file.h"
#include "store/sw-layout.h"

#define RESERVE_BYTES G_GUINT64_CONSTANT(2000000000)
#define RESERVE_PARTS 20
#define MOST_NAME_LETTERS 40

struct SwFolderLock {
  char *path;
  SwFile *file;
};

char *sw_folder_get_runs_path(void)
{
  return g_build_filename(g_get_user_data_dir(), "slicewatch", "runs", NULL);
}

static gboolean fail_folder(const char *path, int code, GError **error)
{
  g_autofree char *shown = g_filename_display_name(path);

  return sw_fail(error, code == ENOSPC || code == EDQUOT ? SW_ERROR_DISK_FULL : SW_ERROR_INPUT,
                 _("Cannot write the run folder “%s”: %s."), shown, g_strerror(code));
}

static SwFolderLock *take_lock(const char *path, GError **error)
{
  g_autofree char *lock_path = g_build_filename(path, SW_NAME_LOCK, NULL);
  g_autofree char *shown = g_filename_display_name(path);
  int fd = open(lock_path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);

  if (fd < 0) {
    fail_folder(path, errno, error);
    return NULL;
  }

  g_autoptr(SwFolderLock) self = g_new0(SwFolderLock, 1);
  self->file = sw_file_new(lock_path, fd);
  self->path = g_canonicalize_filename(path, NULL);
  if (sw_file_try_lock(self->file))
    return g_steal_pointer(&self);
  if (errno == EAGAIN || errno == EACCES)
    g_set_error(error, SW_ERROR, SW_ERROR_INPUT, _("The run in “%s” is in use by another process."),
                shown);
  else
    g_set_error(error, SW_ERROR, SW_ERROR_STORE, _("Cannot lock the run folder “%s”: %s."), shown,
                g_strerror(errno));
  return NULL;
}

/* A lock alone is what a run leaves if it is killed before it has saved anything. */
static gboolean check_is_empty(const char *path, GError **error)
{
  g_autoptr(GDir) dir = g_dir_open(path, 0, NULL);
  g_autofree char *shown = g_filename_display_name(path);
  const char *name;

  if (!dir)
    return fail_folder(path, EACCES, error);
  if (sw_manifest_check_exists(path, NULL))
    return sw_fail(error, SW_ERROR_INPUT,
                   _("“%s” already holds a run; resume it, or choose another folder."), shown);
  while ((name = g_dir_read_name(dir)))
    if (!g_str_equal(name, SW_NAME_LOCK))
      return sw_fail(error, SW_ERROR_INPUT,
                     _("“%s” is not empty, and a run needs a folder of its own."), shown);
  return TRUE;
}

static char *make_stem(const char *name)
{
  g_autofree char *valid = g_utf8_make_valid(name && *name ? name : "run", -1);
  g_autofree char *ascii = g_str_to_ascii(valid, "C");
  g_autofree char *lower = g_ascii_strdown(ascii, -1);
  g_autoptr(GDateTime) now = g_date_time_new_now_local();
  g_autofree char *when = g_date_time_format(now, "%Y%m%d-%H%M%S");

  g_strcanon(lower, G_CSET_a_2_z G_CSET_DIGITS, '_');
  return g_strdup_printf("%.*s-%s", MOST_NAME_LETTERS, lower, when);
}

static char *make_new_folder(const char *name, GError **error)
{
  g_autofree char *runs = sw_folder_get_runs_path();
  g_autofree char *stem = make_stem(name);

  if (g_mkdir_with_parents(runs, 0700) != 0 && !fail_folder(runs, errno, error))
    return NULL;
  for (guint attempt = 1;; attempt++) {
    g_autofree char *path = attempt == 1 ? g_build_filename(runs, stem, NULL)
                                         : g_strdup_printf("%s/%s-%u", runs, stem, attempt);

    if (g_mkdir(path, 0777) == 0)
      return g_steal_pointer(&path);
    if (errno != EEXIST && !fail_folder(path, errno, error))
      return NULL;
  }
}

SwFolderLock *sw_folder_create(const char *path, const char *name, GError **error)
{
  if (!path) {
    g_autofree char *picked = make_new_folder(name, error);
    return picked ? sw_folder_create(picked, name, error) : NULL;
  }
  if (g_mkdir_with_parents(path, 0777) != 0 && !fail_folder(path, errno, error))
    return NULL;
  if (!check_is_empty(path, error))
    return NULL;

  /* Another run may have come and gone between the look and the lock. */
  g_autoptr(SwFolderLock) self = take_lock(path, error);
  return self && check_is_empty(path, error) ? g_steal_pointer(&self) : NULL;
}

SwFolderLock *sw_folder_lock(const char *path, GError **error)
{
  return sw_manifest_check_exists(path, error) ? take_lock(path, error) : NULL;
}

const char *sw_folder_lock_get_path(const SwFolderLock *self)
{
  return self->path;
}

void sw_folder_lock_free(SwFolderLock *self)
{
  sw_file_free(self->file);
  g_free(self->path);
  g_free(self);
}

static gboolean delete_file(const char *path, GError **error)
{
  if (g_unlink(path) == 0 || errno == ENOENT)
    return TRUE;

  const char *reason = g_strerror(errno);
  g_autofree char *shown = g_filename_display_name(path);
  return sw_fail(error, SW_ERROR_STORE, _("Cannot delete “%s”: %s."), shown, reason);
}

static gboolean delete_named(const char *folder, const char *name, GError **error)
{
  g_autofree char *path = g_build_filename(folder, name, NULL);
  g_autofree char *unfinished = g_strconcat(path, SW_UNFINISHED_SUFFIX, NULL);

  return delete_file(unfinished, error) && delete_file(path, error);
}

/* A subfolder that is a link leads to files that may not be this run's, and is not followed. */
static gboolean delete_subfolder(const char *folder, const char *name, GError **error)
{
  g_autofree char *path = g_build_filename(folder, name, NULL);
  const char *member;

  if (g_file_test(path, G_FILE_TEST_IS_SYMLINK))
    return delete_file(path, error);

  g_autoptr(GDir) dir = g_dir_open(path, 0, NULL);
  while (dir && (member = g_dir_read_name(dir))) {
    const char *suffix = member + strspn(member, G_CSET_DIGITS);
    g_autofree char *member_path = g_build_filename(path, member, NULL);
    gboolean is_ours = suffix > member && (!*suffix || g_str_equal(suffix, SW_UNFINISHED_SUFFIX));

    if (is_ours && !delete_file(member_path, error))
      return FALSE;
  }
  g_rmdir(path);
  return TRUE;
}

gboolean sw_folder_delete(SwFolderLock *lock, GError **error)
{
  /* The manifest goes late, so that a deletion that is cut short leaves a run to delete again. */
  static const char *const names[] = {SW_NAME_NEXT,     SW_NAME_PREVIOUS, SW_NAME_CHECKPOINT,
                                      SW_NAME_SLICES,   SW_NAME_SOURCE,   SW_NAME_PLAN,
                                      SW_NAME_MANIFEST, SW_NAME_LOCK};

  if (!delete_subfolder(lock->path, SW_NAME_DATA, error) ||
      !delete_subfolder(lock->path, SW_NAME_INPUTS, error))
    return FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
    if (!delete_named(lock->path, names[i], error))
      return FALSE;
  /* On NFS an open file lingers under another name. */
  sw_file_release(lock->file);
  g_rmdir(lock->path);
  return TRUE;
}

gint64 sw_folder_get_room_bytes(const char *path)
{
  guint64 free_bytes, total_bytes;

  if (!sw_file_get_space(path, &free_bytes, &total_bytes))
    return G_MAXINT64;
  return (gint64)MIN(free_bytes, G_MAXINT64) -
         (gint64)MIN(RESERVE_BYTES, total_bytes / RESERVE_PARTS);
}
