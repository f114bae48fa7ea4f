/* GLib's locks are futexes, which ThreadSanitizer cannot see. Preloaded, this tells it of them. */

#define _GNU_SOURCE
#include <dlfcn.h>
#include <glib.h>

/* Absent from the shells and tools that tests also start. */
__attribute__((weak)) void __tsan_acquire(void *address);
__attribute__((weak)) void __tsan_release(void *address);

static void acquire(void *address)
{
  if (__tsan_acquire)
    __tsan_acquire(address);
}

static void release(void *address)
{
  if (__tsan_release)
    __tsan_release(address);
}

#define REAL(name)                                                                                 \
  ({                                                                                               \
    static __typeof__(name) *real;                                                                 \
    real ? real : (real = dlsym(RTLD_NEXT, #name));                                                \
  })

void g_mutex_lock(GMutex *mutex)
{
  REAL(g_mutex_lock)(mutex);
  acquire(mutex);
}

void g_mutex_unlock(GMutex *mutex)
{
  release(mutex);
  REAL(g_mutex_unlock)(mutex);
}

void g_cond_wait(GCond *cond, GMutex *mutex)
{
  release(mutex);
  REAL(g_cond_wait)(cond, mutex);
  acquire(mutex);
}

gboolean g_cond_wait_until(GCond *cond, GMutex *mutex, gint64 end_time)
{
  release(mutex);
  gboolean signalled = REAL(g_cond_wait_until)(cond, mutex, end_time);
  acquire(mutex);
  return signalled;
}

void g_async_queue_push(GAsyncQueue *queue, gpointer data)
{
  release(queue);
  REAL(g_async_queue_push)(queue, data);
}

gpointer g_async_queue_try_pop(GAsyncQueue *queue)
{
  gpointer data = REAL(g_async_queue_try_pop)(queue);
  acquire(queue);
  return data;
}

typedef struct {
  GFunc func;
  gpointer user_data;
} Task;

static void run_task(gpointer data, gpointer task)
{
  acquire(task);
  ((Task *)task)->func(data, ((Task *)task)->user_data);
  release(task);
}

GThreadPool *g_thread_pool_new(GFunc func, gpointer user_data, gint max_threads, gboolean exclusive,
                               GError **error)
{
  Task *task = g_memdup2(&(Task){func, user_data}, sizeof(Task));
  return REAL(g_thread_pool_new)(run_task, task, max_threads, exclusive, error);
}

gboolean g_thread_pool_push(GThreadPool *pool, gpointer data, GError **error)
{
  release(pool->user_data);
  return REAL(g_thread_pool_push)(pool, data, error);
}

void g_thread_pool_free(GThreadPool *pool, gboolean immediate, gboolean wait_)
{
  gpointer task = pool->user_data;
  REAL(g_thread_pool_free)(pool, immediate, wait_);
  acquire(task);
}

void g_atomic_rc_box_release_full(gpointer mem_block, GDestroyNotify clear_func)
{
  release(mem_block);
  acquire(mem_block);
  REAL(g_atomic_rc_box_release_full)(mem_block, clear_func);
}

gboolean(g_once_init_enter)(volatile void *location)
{
  gboolean is_first = REAL(g_once_init_enter)(location);
  acquire((void *)location);
  return is_first;
}

void(g_once_init_leave)(volatile void *location, gsize result)
{
  release((void *)location);
  REAL(g_once_init_leave)(location, result);
}
