#include <glib/gi18n.h>
#include <locale.h>

#include "sw-application.h"
#include "sw-config.h"

int main(int argc, char **argv)
{
  (void)setlocale(LC_ALL, "");
  bindtextdomain(GETTEXT_PACKAGE, SW_LOCALEDIR);
  bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
  textdomain(GETTEXT_PACKAGE);
  g_set_application_name("Slicewatch");

  g_autoptr(SwApplication) application = sw_application_new();
  return g_application_run(G_APPLICATION(application), argc, argv);
}
