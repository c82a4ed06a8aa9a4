// Runs all tests of the page in one process, so that Chromium starts once.

import "./editing.ts";
import "./outputs.ts";
import "./sharing.ts";
import "./layout.ts";
import "./failures.ts";
