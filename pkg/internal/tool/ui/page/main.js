// Starts the parts of the page, each of which draws its share of every view.

import { startClauses } from "./clauses.js";
import { startEditor } from "./editor.js";
import { startInspector } from "./inspector.js";
import { startKeys } from "./keys.js";
import { startOrigins } from "./origins.js";
import { startOutput } from "./output.js";
import { startPanes } from "./panes.js";
import { send } from "./server.js";
import { enableSplitter } from "./splitter.js";
import { onView } from "./state.js";
import { startToolbar } from "./toolbar.js";

startToolbar();
startClauses();
startOrigins();
startPanes();
startInspector();
startEditor();
startOutput();
startKeys();
enableSplitter("split-columns", "--side-width");
enableSplitter("split-rows", "--output-height");
onView((view) => {
  document.body.classList.toggle("stale", view.stale);
  document.body.classList.toggle("picture-stale", view.pictureStale);
});

// The file may have been changed in another window meanwhile.
addEventListener("focus", () => send({ do: "look" }));
void send({ do: "look" });
