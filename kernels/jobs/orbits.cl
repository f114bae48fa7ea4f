/* A row is a position and a velocity around the Earth, in km and km/s. Every row gets four cheap
 * figures. The rare rows whose orbit dips below `altitude_km` are also flown down through the
 * atmosphere, which costs thousands of times more, and so is left to a second pass. */

#define MU 398600.44f      /* km^3/s^2 */
#define RADIUS 6378.137f   /* km */
#define AIR 1.225f         /* kg/m^3 at the ground */
#define SCALE_HEIGHT 7.2f  /* km */
#define BALLISTIC 300.0f   /* kg/m^2 */
#define END_ALTITUDE 20.0f /* km */

struct sw_result {
  float semi_major_axis_km, eccentricity, inclination_deg, perigee_km;
};

struct sw_record {
  ulong row;
  float time_s, x, y, z, vx, vy, vz;
  float altitude_km, speed_km_s, peak_drag_g, peak_pressure_kpa, heat_load_mj_m2;
};

typedef struct {
  float3 r, v;
} State;

/* From 0 to 1, by SplitMix64. */
float uniform(ulong *seed)
{
  ulong z = *seed += 0x9e3779b97f4a7c15UL;
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9UL;
  z = (z ^ z >> 27) * 0x94d049bb133111ebUL;
  return (float)((z ^ z >> 31) >> 40) * 0x1p-24f;
}

/* At the apogee of a random low orbit. */
State generate(ulong row, float rare_share)
{
  ulong seed = row * 0xd1342543de82ef95UL;
  bool is_rare = uniform(&seed) < rare_share;
  float perigee = RADIUS + (is_rare ? -200 : 200) + 200 * uniform(&seed);
  float apogee = RADIUS + 400 + 1600 * uniform(&seed);
  float tilt = M_PI_F * uniform(&seed), node = 2 * M_PI_F * uniform(&seed);
  float speed = sqrt(2 * MU * perigee / (apogee * (apogee + perigee)));

  return (State){apogee * (float3)(cos(node), sin(node), 0),
                 speed * (float3)(-sin(node) * cos(tilt), cos(node) * cos(tilt), sin(tilt))};
}

float air_density(float3 r)
{
  return AIR * exp((RADIUS - sqrt(dot(r, r))) * (1 / SCALE_HEIGHT));
}

State slope(State s)
{
  float inverse = rsqrt(dot(s.r, s.r));
  float drag = 500 / BALLISTIC * air_density(s.r) * sqrt(dot(s.v, s.v));

  return (State){s.v, -MU * inverse * inverse * inverse * s.r - drag * s.v};
}

State move(State s, State by, float time)
{
  return (State){s.r + time * by.r, s.v + time * by.v};
}

State runge_kutta(State s, float time)
{
  State a = slope(s), b = slope(move(s, a, time / 2));
  State c = slope(move(s, b, time / 2)), d = slope(move(s, c, time));

  return move(s, move(move(move(a, b, 2), c, 2), d, 1), time / 6);
}

sw_record descend(ulong row, State s, uint steps, float step_s)
{
  float altitude = length(s.r) - RADIUS, taken = 0, pressure = 0, heat = 0;

  while (taken < steps && altitude > END_ALTITUDE) {
    State next = runge_kutta(s, step_s);
    float next_altitude = sqrt(dot(next.r, next.r)) - RADIUS;
    float part = 1;

    if (next_altitude <= END_ALTITUDE) {
      part = (altitude - END_ALTITUDE) / (altitude - next_altitude);
      next = runge_kutta(s, part * step_s);
    }
    s = next;
    altitude = max(next_altitude, END_ALTITUDE);
    taken += part;

    float density = air_density(s.r), speed = sqrt(dot(s.v, s.v));
    pressure = max(pressure, 500 * density * speed * speed);
    /* Sutton and Graves's heating of a nose of 1 m radius. */
    heat += 0.17415f * sqrt(density) * speed * speed * speed * part * step_s;
  }
  return (sw_record){row,
                     taken * step_s,
                     s.r.x,
                     s.r.y,
                     s.r.z,
                     s.v.x,
                     s.v.y,
                     s.v.z,
                     altitude,
                     length(s.v),
                     pressure * (1000 / BALLISTIC / 9.80665f),
                     pressure,
                     heat};
}

SW_ITEM void orbits(sw_item item, ulong row, __global const float *states, ulong given_rows,
                    float rare_share, float altitude_km, uint steps, float step_s)
{
  State s = given_rows ? (State){vload3(2 * row, states), vload3(2 * row + 1, states)}
                       : generate(row, rare_share);
  float3 momentum = cross(s.r, s.v);
  float eccentricity = length(cross(s.v, momentum) / MU - normalize(s.r));
  float perigee_km = dot(momentum, momentum) / (MU * (1 + eccentricity)) - RADIUS;

  sw_write(item, (sw_result){1 / (2 / length(s.r) - dot(s.v, s.v) / MU), eccentricity,
                             degrees(atan2(length(momentum.xy), momentum.z)), perigee_km});
  if (perigee_km < altitude_km && !sw_defer(item))
    sw_emit(item, descend(row, s, steps, step_s));
}
