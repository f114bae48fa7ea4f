/* Goes before a source whose types are being asked for: see core/program/sw-probe.c. The macros are
 * expanded after that source, so they use no name that it could have redefined. */

#define SW_ALIASES(sw_scalar)                                                                      \
  typedef sw_scalar sw_##sw_scalar##_1;                                                            \
  typedef sw_scalar##2 sw_##sw_scalar##_2;                                                         \
  typedef sw_scalar##3 sw_##sw_scalar##_3;                                                         \
  typedef sw_scalar##4 sw_##sw_scalar##_4;                                                         \
  typedef sw_scalar##8 sw_##sw_scalar##_8;                                                         \
  typedef sw_scalar##16 sw_##sw_scalar##_16;

/* clang-format off */
SW_ALIASES(char) SW_ALIASES(uchar) SW_ALIASES(short) SW_ALIASES(ushort) SW_ALIASES(int)
SW_ALIASES(uint) SW_ALIASES(long) SW_ALIASES(ulong) SW_ALIASES(float)
typedef signed char sw_signed_char;
/* clang-format on */
typedef bool sw_bool;

/* Whether a type is the given one, or is an array of it behind a typedef. */
#define SW_IS(sw_type, sw_other) __builtin_types_compatible_p(sw_type, sw_other)
#define SW_MATCH(sw_type, sw_other) (SW_IS(sw_type, sw_other) + SW_IS(sw_type, sw_other[]))

/* A type's code is its SwScalar times 100, plus its width. */
#define SW_CODE(sw_test, sw_type, sw_name, sw_hundreds)                                            \
  (sw_test(sw_type, sw_name##_1) * (sw_hundreds + 1) +                                             \
   sw_test(sw_type, sw_name##_2) * (sw_hundreds + 2) +                                             \
   sw_test(sw_type, sw_name##_3) * (sw_hundreds + 3) +                                             \
   sw_test(sw_type, sw_name##_4) * (sw_hundreds + 4) +                                             \
   sw_test(sw_type, sw_name##_8) * (sw_hundreds + 8) +                                             \
   sw_test(sw_type, sw_name##_16) * (sw_hundreds + 16))

#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
SW_ALIASES(half)
#define SW_HALF_CODE(sw_test, sw_type) SW_CODE(sw_test, sw_type, sw_half, 800)
#else
typedef half sw_half_1;
#define SW_HALF_CODE(sw_test, sw_type) (SW_IS(sw_type, sw_half_1) * 801)
#endif

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
SW_ALIASES(double)
#define SW_DOUBLE_CODE(sw_test, sw_type) SW_CODE(sw_test, sw_type, sw_double, 1000)
#else
#define SW_DOUBLE_CODE(sw_test, sw_type) 0
#endif

#define SW_CODES(sw_test, sw_type)                                                                 \
  (SW_CODE(sw_test, sw_type, sw_char, 0) + SW_CODE(sw_test, sw_type, sw_uchar, 100) +              \
   SW_CODE(sw_test, sw_type, sw_short, 200) + SW_CODE(sw_test, sw_type, sw_ushort, 300) +          \
   SW_CODE(sw_test, sw_type, sw_int, 400) + SW_CODE(sw_test, sw_type, sw_uint, 500) +              \
   SW_CODE(sw_test, sw_type, sw_long, 600) + SW_CODE(sw_test, sw_type, sw_ulong, 700) +            \
   SW_HALF_CODE(sw_test, sw_type) + SW_CODE(sw_test, sw_type, sw_float, 900) +                     \
   SW_DOUBLE_CODE(sw_test, sw_type) + sw_test(sw_type, sw_signed_char) * 1 +                       \
   sw_test(sw_type, sw_bool) * 101)

#define SW_PROBE_BEGIN                                                                             \
  __kernel void sw_probe(__global sw_uint_1 *sw_out)                                               \
  {

/* `sw_whole` and `sw_element` are types or expressions. */
#define SW_ANSWER(sw_number, sw_whole, sw_element, sw_offset, sw_is_array)                         \
  {                                                                                                \
    typedef __typeof__(sw_element) sw_asked;                                                       \
    sw_out[5 * sw_number] = sizeof(sw_whole);                                                      \
    sw_out[5 * sw_number + 1] = sw_offset;                                                         \
    sw_out[5 * sw_number + 2] = __alignof__(sw_whole);                                             \
    sw_out[5 * sw_number + 3] = SW_CODES(SW_MATCH, sw_asked);                                      \
    sw_out[5 * sw_number + 4] = sw_is_array || !SW_CODES(SW_IS, sw_asked);                         \
  }
