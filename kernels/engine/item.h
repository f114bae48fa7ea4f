/* The item form, as a job's source sees it. The engine puts this in front of that source.
 *
 *   struct sw_record { ulong square; };
 *
 *   SW_ITEM void squares(sw_item item, ulong index, uint step)
 *   {
 *     if (index % step == 0)
 *       sw_emit(item, (sw_record){index * index});
 *   }
 */

/* The job defines the structs that it uses. Their fields become the columns of its tables. */
typedef struct sw_record sw_record;
typedef struct sw_result sw_result;

#ifdef SW_INSPECT
/* Only a kernel's parameters can be asked for, so a build made to read them declares one. Its
 * first parameter's type then has "sw_item_context" in its name. */
struct sw_item_context {
  int sw_unused;
};
#define SW_ITEM __kernel
#define sw_item __global struct sw_item_context *
#define sw_emit (void)
#define sw_write (void)
#define sw_defer(sw_self) ((sw_self) == 0)
#else
#define SW_ITEM static inline __attribute__((always_inline))
typedef struct sw_item_context *sw_item;

/* Appends a record. Records come out ordered by item, then by order of emission. */
SW_ITEM void sw_emit(sw_item sw_self, sw_record sw_value);

/* Sets this item's row of the `results` table. A row never written is all zeros. */
SW_ITEM void sw_write(sw_item sw_self, sw_result sw_value);

/* Put `if (sw_defer(item)) return;` before long, rare work. The item is then run again from its
 * start, packed with others like it, and this time gets false. */
SW_ITEM bool sw_defer(sw_item sw_self);
#endif
