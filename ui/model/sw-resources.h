#pragma once

#include <gio/gio.h>

#define SW_RESOURCES "/org/slicewatch/Slicewatch/"

void sw_ui_register_resource(void);
