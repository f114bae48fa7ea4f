/* What goes field by field: copying, freeing and JSON. */

#include "device/sw-device.h"

#include <json-glib/json-glib.h>

typedef enum {
  TEXT,
  UINT,
  UINT64,
  REAL,
  FLAG,
  ANSWER,
  KIND
} FieldType;

typedef struct {
  const char *name;
  glong offset;
  FieldType type;
} Field;

#define MEMBER(name) #name, G_STRUCT_OFFSET(SwDevice, name)
#define AT(type, device, field) G_STRUCT_MEMBER(type, device, (field)->offset)

static const Field fields[] = {
    {MEMBER(id), TEXT},
    {MEMBER(name), TEXT},
    {MEMBER(vendor), TEXT},
    {MEMBER(platform), TEXT},
    {MEMBER(driver_version), TEXT},
    {MEMBER(kind), KIND},
    {MEMBER(compute_units), UINT},
    {MEMBER(lanes_per_unit), UINT},
    {MEMBER(clock_mhz), UINT},
    {MEMBER(memory_bytes), UINT64},
    {MEMBER(max_buffer_bytes), UINT64},
    {MEMBER(max_constant_bytes), UINT64},
    {MEMBER(local_memory_bytes), UINT64},
    {MEMBER(max_group_size), UINT64},
    {MEMBER(has_double), FLAG},
    {MEMBER(pci_address), TEXT},
    {MEMBER(same_as), TEXT},
    {MEMBER(has_limit), ANSWER},
    {MEMBER(limit_ms), REAL},
    {MEMBER(limit_source), TEXT},
    {MEMBER(has_display), ANSWER},
    {MEMBER(display_source), TEXT},
    {MEMBER(compiles_at_launch), FLAG},
    {MEMBER(aborts_on_overlap), FLAG},
    {MEMBER(overlaps_shared_buffers), FLAG},
};
static const Field *const fields_end = fields + G_N_ELEMENTS(fields);

SwDevice *sw_device_copy(const SwDevice *self)
{
  SwDevice *copy = g_memdup2(self, sizeof *self);
  for (const Field *field = fields; field < fields_end; field++)
    if (field->type == TEXT)
      AT(char *, copy, field) = g_strdup(AT(char *, copy, field));
  return copy;
}

void sw_device_free(SwDevice *self)
{
  if (!self)
    return;
  for (const Field *field = fields; field < fields_end; field++)
    if (field->type == TEXT)
      g_free(AT(char *, self, field));
  g_free(self);
}

static void write_field(JsonObject *object, const SwDevice *device, const Field *field)
{
  const char *name = field->name;
  switch (field->type) {
  case TEXT:
    json_object_set_string_member(object, name, AT(char *, device, field));
    break;
  case UINT:
    json_object_set_int_member(object, name, AT(guint, device, field));
    break;
  case UINT64:
    json_object_set_int_member(object, name, (gint64)AT(guint64, device, field));
    break;
  case REAL:
    json_object_set_double_member(object, name, AT(double, device, field));
    break;
  case FLAG:
    json_object_set_boolean_member(object, name, AT(gboolean, device, field));
    break;
  case ANSWER:
    json_object_set_string_member(object, name, sw_answer_get_name(AT(SwAnswer, device, field)));
    break;
  case KIND:
    json_object_set_string_member(object, name, sw_device_kind_get_name(device->kind));
    break;
  }
}

char *sw_device_list_to_json(GPtrArray *devices)
{
  JsonArray *array = json_array_new();
  for (guint i = 0; i < devices->len; i++) {
    JsonObject *object = json_object_new();
    for (const Field *field = fields; field < fields_end; field++)
      write_field(object, devices->pdata[i], field);
    g_autofree char *warning = sw_device_get_warning(devices->pdata[i]);
    json_object_set_string_member(object, "warning", warning);
    json_array_add_object_element(array, object);
  }
  g_autoptr(JsonNode) root = json_node_new(JSON_NODE_ARRAY);
  json_node_take_array(root, array);
  return json_to_string(root, TRUE);
}

static void read_field(JsonNode *node, SwDevice *device, const Field *field)
{
  const char *text = json_node_get_string(node);
  switch (field->type) {
  case TEXT:
    AT(char *, device, field) = g_strdup(text);
    break;
  case UINT:
    AT(guint, device, field) = (guint)json_node_get_int(node);
    break;
  case UINT64:
    AT(guint64, device, field) = (guint64)json_node_get_int(node);
    break;
  case REAL:
    AT(double, device, field) = json_node_get_double(node);
    break;
  case FLAG:
    AT(gboolean, device, field) = json_node_get_boolean(node);
    break;
  case ANSWER:
    for (SwAnswer answer = 0; answer <= SW_ANSWER_YES; answer++)
      if (g_strcmp0(text, sw_answer_get_name(answer)) == 0)
        AT(SwAnswer, device, field) = answer;
    break;
  case KIND:
    for (SwDeviceKind kind = 0; kind <= SW_DEVICE_OTHER; kind++)
      if (g_strcmp0(text, sw_device_kind_get_name(kind)) == 0)
        device->kind = kind;
    break;
  }
}

static SwDevice *read_device(JsonNode *element)
{
  if (!JSON_NODE_HOLDS_OBJECT(element))
    return NULL;
  g_autoptr(SwDevice) device = g_new0(SwDevice, 1);
  for (const Field *field = fields; field < fields_end; field++) {
    JsonNode *node = json_object_get_member(json_node_get_object(element), field->name);
    if (node && JSON_NODE_HOLDS_VALUE(node))
      read_field(node, device, field);
  }
  return device->name ? g_steal_pointer(&device) : NULL;
}

static gboolean read_devices(JsonNode *root, GPtrArray *devices)
{
  if (!root || !JSON_NODE_HOLDS_ARRAY(root))
    return FALSE;
  JsonArray *array = json_node_get_array(root);
  for (guint i = 0; i < json_array_get_length(array); i++) {
    SwDevice *device = read_device(json_array_get_element(array, i));
    if (!device)
      return FALSE;
    g_ptr_array_add(devices, device);
  }
  return TRUE;
}

GPtrArray *sw_device_list_from_json(const char *json, GError **error)
{
  g_autoptr(JsonNode) root = json_from_string(json, NULL);
  g_autoptr(GPtrArray) devices = g_ptr_array_new_with_free_func((GDestroyNotify)sw_device_free);
  if (read_devices(root, devices))
    return g_steal_pointer(&devices);
  g_set_error(error, SW_ERROR, SW_ERROR_DEVICE, _("The list of OpenCL devices could not be read."));
  return NULL;
}
