#pragma once

#include "setup/sw-setup-page.h"

/* The page's actions that open and save jobs, with the questions that go with them. */
void sw_setup_files_add_actions(SwSetupPage *page, GActionMap *actions);

/* Calls `then(page, name)` once edits to the source are saved or given up, which may be never. */
void sw_setup_files_settle(SwSetupPage *page, void (*then)(SwSetupPage *page, const char *name),
                           const char *name);
