/* The step form, as a job's source sees it. The engine puts this in front of that source.
 *
 *   struct sw_state { ulong a, b; };
 *   struct sw_record { ulong a, b; };
 *
 *   void sw_init(__global sw_state *s, ulong index, ulong n)
 *   {
 *     s->a = index;
 *   }
 *
 *   SW_STEP void divisors(sw_step step, __global sw_state *s, ulong n)
 *   {
 *     for (; s->b < n; s->b++) {
 *       if (sw_yield(step))
 *         return;
 *       if (s->a % (s->b + 1) == 0)
 *         sw_emit(step, (sw_record){s->a, s->b + 1});
 *     }
 *   }
 *
 * Beside the step function, the job defines these. Only the first is required.
 *
 *   void sw_init(__global sw_state *state, ulong index, the step function's own parameters)
 *     Sets up item `index`. The state starts as zeros.
 *
 *   bool sw_split(__global sw_state *state, __global sw_state *rest)
 *     Moves the last part of the remaining work, ideally half, to `rest`, which starts as a copy of
 *     `state`. Returns false, leaving `state` as it was, if there is nothing to share.
 *
 *   void sw_report(sw_step step, __global const sw_state *best)
 *     Emits the rows that describe the best state. The run then keeps only those.
 */

typedef struct sw_state sw_state;
typedef struct sw_record sw_record;

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double sw_real;
#else
typedef float sw_real;
#endif

/* An item's own local memory, of the size that the job's `scratch` setting asks for. It does not
 * outlast the call. Neighbouring items' words are interleaved, so that no two share a bank. */
#define sw_scratch_word(sw_self, sw_i) (sw_scratch(sw_self)[(sw_i)*SW_SCRATCH_STRIDE])
#define sw_scratch_byte(sw_self, sw_i)                                                             \
  (((__local uchar *)sw_scratch(                                                                   \
      sw_self))[(uint)(sw_i) / 4 * 4 * SW_SCRATCH_STRIDE + (uint)(sw_i) % 4])

#ifdef SW_INSPECT
/* Only a kernel's parameters can be asked for, so a build made to read them declares one. Its
 * first parameter's type then has "sw_step_context" in its name. */
struct sw_step_context {
  int sw_unused;
};
#define SW_STEP __kernel
#define SW_SCRATCH_STRIDE 1
#define SW_TEAM 1
#define sw_member(sw_self) ((uint)get_local_id(0))
#define sw_step __global struct sw_step_context *
#define sw_yield(sw_self) ((sw_self)->sw_unused != 0)
#define sw_emit (void)
#define sw_emit_list (void)
#define sw_count (void)
#define sw_score (void)
#define sw_best(sw_self) ((__global const sw_state *)(sw_self))
#define sw_peer(sw_self, sw_choice) ((__global const sw_state *)(sw_self) + (sw_choice))
#define sw_scratch(sw_self) ((__local uint *)(size_t)(sw_self)->sw_unused)
#else
#define SW_STEP static inline __attribute__((always_inline))
typedef struct sw_step_context *sw_step;

/* Put `if (sw_yield(step)) return;` in the innermost loop. It counts one step, and is true once the
 * budget is spent or the result buffer is full; the function is then called again later. An item
 * is finished when the function returns for any other reason. */
SW_STEP bool sw_yield(sw_step sw_self);

/* Appends a record. Records come out as if each initial item had run alone and undivided, one
 * after the other. The `burst` setting bounds how many one step may emit. */
SW_STEP void sw_emit(sw_step sw_self, sw_record sw_value);

/* The same for a record whose last field is an array, of which only `sw_length` elements count.
 * The record lies in the state. A job emits either in this way or in the other. */
SW_STEP void sw_emit_list(sw_step sw_self, __global const sw_record *sw_value, uint sw_length);

/* Counts results, in a job that keeps no records. */
SW_STEP void sw_count(sw_step sw_self, ulong sw_results);

/* Scores the state as this call leaves it. Less is better. */
SW_STEP void sw_score(sw_step sw_self, sw_real sw_value);

/* A copy of the state with the least score so far on this device, or 0 if there is none yet. */
SW_STEP __global const sw_state *sw_best(sw_step sw_self);

/* A copy of one of this device's unfinished states, as it was before this call. Any number is a
 * valid choice. */
SW_STEP __global const sw_state *sw_peer(sw_step sw_self, uint sw_choice);

SW_STEP __local uint *sw_scratch(sw_step sw_self);

/* With the `team` setting, an item is run by a whole work-group of SW_TEAM work-items, which share
 * its state and scratch and may use barriers. This numbers them from 0. All must call sw_yield()
 * together; only member 0's score and count are heard, and only sw_report() may emit. */
SW_STEP uint sw_member(sw_step sw_self);
#endif
