// Every page works without these. They keep the player going between pages, and save a few clicks.
import "./navigation.js";
import "./player.js";
import "./ads.js";
import "./transcript.js";
import "./moment.js";
import "./kept.js";
import "./find.js";
import "./suggestions.js";
import "./live.js";
import "./charts.js";
import "./shortcuts.js";
import "./context.js";
import "./controls.js";
