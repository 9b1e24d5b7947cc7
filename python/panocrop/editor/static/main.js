// Starts the editor. Each module that is imported here attaches itself to its part of the page.
// Those that draw do so in this order.
import "./header.js";
import "./navigation.js";
import "./layers.js";
import "./crop.js";
import "./doubts.js";
import "./tools.js";
import "./selection.js";
import "./brushes.js";
import "./dials.js";
import "./level.js";
import "./strip.js";
import "./opening.js";
import "./saving.js";
import "./exporting.js";
import "./keys.js";
import { listen } from "./folder.js";

listen();
