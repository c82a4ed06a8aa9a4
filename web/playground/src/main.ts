// Starts the compiler's download first, so that it runs beside that of the rest of the page.

import { compiler } from "./services.ts";

compiler.start();
void import("./page.ts").then((page) => page.start());
