/* Rows of round, home and away, as a line for each round with each team's opponent. */

#include <math.h>

#include "model/sw-image.h"
#include "model/sw-task.h"
#include "results/sw-views.h"
#include "widgets/sw-paint.h"
#include "widgets/sw-widget.h"

#define MOST_TEAMS 128
#define ROUND_WIDTH 26.0F
#define WIDEST_NAME 84.0F
#define LINE_HEIGHT 20.0F
#define KEY_HEIGHT 24.0F

G_DECLARE_FINAL_TYPE(SwSchedule, sw_schedule, SW, SCHEDULE, GtkWidget)

typedef struct {
  guint round, home, away;
} Game;

struct _SwSchedule {
  GtkWidget parent;
  SwRowCache *rows;
  SwLoader *loader;
  GArray *games;
  GPtrArray *teams; /* their names */
  guint n_rounds;
};

G_DEFINE_FINAL_TYPE(SwSchedule, sw_schedule, GTK_TYPE_WIDGET)

typedef struct {
  SwTable *table;
  GArray *games;
} Load;

static gpointer prepare(gpointer owner)
{
  Load load = {sw_table_ref(sw_row_cache_get_table(SW_SCHEDULE(owner)->rows)),
               g_array_new(FALSE, FALSE, sizeof(Game))};

  return g_memdup2(&load, sizeof load);
}

static void add_game(GArray *games, const SwSchema *schema, const guint8 *row)
{
  guint numbers[3];

  for (guint i = 0; i < 3; i++) {
    double number = sw_column_read(&g_array_index(schema->columns, SwColumn, i), row);

    if (!(number >= 0 && number < (i == 0 ? 2 * MOST_TEAMS : MOST_TEAMS)))
      return;
    numbers[i] = (guint)number;
  }
  g_array_append_vals(games, &(Game){numbers[0], numbers[1], numbers[2]}, 1);
}

static void read_games(gpointer data)
{
  Load *load = data;
  const SwSchema *schema = sw_table_get_schema(load->table);
  guint64 end = MIN(sw_table_get_n_rows(load->table), (guint64)MOST_TEAMS * MOST_TEAMS);
  SwRows rows;

  for (guint64 row = 0; row < end && sw_table_read(load->table, row, end - row, &rows, NULL);
       row += rows.rows) {
    g_autoptr(GBytes) bytes = rows.bytes;

    for (guint64 i = 0; i < rows.rows; i++)
      add_game(load->games, schema,
               (const guint8 *)g_bytes_get_data(bytes, NULL) + i * schema->row_bytes);
  }
}

static void take_games(gpointer owner, gpointer data)
{
  SwSchedule *self = owner;
  Load *load = data;
  GStrv labels = g_array_index(sw_table_get_schema(load->table)->columns, SwColumn, 1).labels;
  guint n_labels = labels ? g_strv_length(labels) : 0;
  float widest = 0;

  if (load->games->len == self->games->len &&
      (self->games->len == 0 ||
       memcmp(load->games->data, self->games->data, self->games->len * sizeof(Game)) == 0))
    return;
  g_array_unref(self->games);
  self->games = g_array_ref(load->games);
  for (guint i = 0; i < self->games->len; i++) {
    const Game *game = &g_array_index(self->games, Game, i);

    self->n_rounds = MAX(self->n_rounds, game->round + 1);
    for (guint team = self->teams->len; team <= MAX(game->home, game->away); team++)
      g_ptr_array_add(self->teams,
                      team < n_labels ? g_strdup(labels[team]) : g_strdup_printf("%u", team));
  }
  for (guint team = 0; team < self->teams->len; team++)
    widest = MAX(widest, sw_paint_measure(owner, self->teams->pdata[team], SW_TEXT_SMALL).width);
  gtk_widget_set_size_request(
      owner, (int)(ROUND_WIDTH + (MIN(widest, WIDEST_NAME) + 8) * (float)self->teams->len + 24),
      (int)(LINE_HEIGHT * (float)(self->n_rounds + 1) + KEY_HEIGHT + 18));
  gtk_widget_queue_draw(owner);
}

static void free_load(gpointer data)
{
  g_autofree Load *load = data;

  sw_table_unref(load->table);
  g_array_unref(load->games);
}

/* Line 0 is the heading. */
static void draw_cell(SwSchedule *self, GtkSnapshot *snapshot, guint line, guint team, guint named,
                      GdkRGBA fill)
{
  GtkWidget *widget = GTK_WIDGET(self);
  float width =
      floorf(((float)gtk_widget_get_width(widget) - ROUND_WIDTH) / (float)self->teams->len);
  graphene_rect_t box =
      GRAPHENE_RECT_INIT(ROUND_WIDTH + width * (float)team, KEY_HEIGHT + LINE_HEIGHT * (float)line,
                         width - 1, LINE_HEIGHT - 1);

  sw_paint_box(snapshot, box, 0, fill);
  sw_paint_text(widget, snapshot, self->teams->pdata[named],
                (SwTextPlace){box.origin.x + box.size.width / 2, box.origin.y + box.size.height / 2,
                              0.5, width - 2, SW_TEXT_SMALL, sw_paint_ink(widget, 1)});
}

static void draw_key(GtkWidget *widget, GtkSnapshot *snapshot, GdkRGBA home, GdkRGBA away)
{
  SwTextPlace place = {ROUND_WIDTH, 8, 0, 0, SW_TEXT_SMALL, sw_paint_ink(widget, 0.7F)};

  place.x += sw_paint_text(widget, snapshot, _("Opponents by round:"), place);
  for (int i = 0; i < 2; i++) {
    sw_paint_box(snapshot, GRAPHENE_RECT_INIT((float)place.x + 10, 2, 12, 12), 0, i ? away : home);
    place.x += 26;
    place.x += sw_paint_text(widget, snapshot, i ? _("away") : _("at home"), place);
  }
}

static void sw_schedule_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
  SwSchedule *self = SW_SCHEDULE(widget);
  GdkRGBA home = sw_paint_hue(SW_HUE_BLUE, 0.34F), away = sw_paint_hue(SW_HUE_ORANGE, 0.13F);

  if (self->games->len > 0)
    draw_key(widget, snapshot, home, away);
  for (guint team = 0; team < self->teams->len; team++)
    draw_cell(self, snapshot, 0, team, team, (GdkRGBA){0});
  for (guint round = 0; round < self->n_rounds; round++) {
    g_autofree char *number = g_strdup_printf("%u", round);

    sw_paint_text(widget, snapshot, number,
                  (SwTextPlace){ROUND_WIDTH - 8, KEY_HEIGHT + LINE_HEIGHT * (round + 1.5), 1, 0,
                                SW_TEXT_SMALL, sw_paint_ink(widget, 0.55F)});
  }
  for (guint i = 0; i < self->games->len; i++) {
    const Game *game = &g_array_index(self->games, Game, i);

    draw_cell(self, snapshot, game->round + 1, game->home, game->away, home);
    draw_cell(self, snapshot, game->round + 1, game->away, game->home, away);
  }
}

static void on_rows_changed(SwSchedule *self)
{
  sw_loader_request(self->loader);
}

GtkWidget *sw_schedule_new(SwWatch *watch, SwRowCache *rows)
{
  static const SwTaskFuncs funcs = {prepare, read_games, take_games, free_load};
  const SwSchema *schema = sw_table_get_schema(sw_row_cache_get_table(rows));

  if (g_strcmp0(sw_watch_get_note(watch, "view"), "schedule") != 0 ||
      schema->kind != SW_TABLE_BEST || schema->columns->len != 3 || schema->ends_in_list)
    return NULL;

  SwSchedule *self = g_object_new(sw_schedule_get_type(), NULL);
  self->rows = g_object_ref(rows);
  self->loader = sw_loader_new(&funcs, self, 200, 0);
  sw_listen(rows, "changed", on_rows_changed, self);
  on_rows_changed(self);
  return g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", self, NULL);
}

static void sw_schedule_finalize(GObject *object)
{
  SwSchedule *self = SW_SCHEDULE(object);

  sw_loader_free(self->loader);
  g_object_unref(self->rows);
  g_array_unref(self->games);
  g_ptr_array_unref(self->teams);
  G_OBJECT_CLASS(sw_schedule_parent_class)->finalize(object);
}

static void sw_schedule_class_init(SwScheduleClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = sw_schedule_finalize;
  GTK_WIDGET_CLASS(klass)->snapshot = sw_schedule_snapshot;
  gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(klass), "drawing");
  gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(klass), GTK_ACCESSIBLE_ROLE_IMG);
}

static void sw_schedule_init(SwSchedule *self)
{
  self->games = g_array_new(FALSE, FALSE, sizeof(Game));
  self->teams = g_ptr_array_new_with_free_func(g_free);
  sw_widget_set_label(self, _("The best schedule"));
}
