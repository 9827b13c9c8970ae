// Chromium, for the tests and the measurements.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const onPath = (process.env.PATH ?? "").split(delimiter).map((it) => join(it, "chromium"));

export const LAUNCH = { executablePath: process.env.CHROMIUM ?? onPath.find(existsSync) };
