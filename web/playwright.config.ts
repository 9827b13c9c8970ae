import { defineConfig } from "@playwright/test";
import { LAUNCH } from "./site/browser.ts";

const PORT = 8471;

export default defineConfig({
  testDir: "tests",
  outputDir: "../target/web/test-results",
  fullyParallel: true,
  workers: 2,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  forbidOnly: true,
  // From a sub-path, as a project's site is.
  use: { baseURL: `http://127.0.0.1:${PORT}/site/`, launchOptions: LAUNCH },
  webServer: { command: "npx sirv ../target/web --dev --quiet", env: { HOST: "127.0.0.1", PORT: String(PORT) }, port: PORT },
  projects: [
    { name: "desktop", use: { viewport: { width: 1280, height: 800 } } },
    {
      name: "phone",
      testIgnore: ["gallery.spec.ts", "limits.spec.ts"],
      use: { viewport: { width: 360, height: 720 }, isMobile: true, hasTouch: true, colorScheme: "dark" },
    },
  ],
});
