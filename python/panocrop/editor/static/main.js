// Starts the editor. Each module that is imported here attaches itself to its part of the page.
import "./header.js";
import "./navigation.js";
import "./layers.js";
import "./crop.js";
import "./doubts.js";
import "./brushes.js";
import "./dials.js";
import "./saving.js";
import "./keys.js";
import { start } from "./session.js";

start();
