import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    coverage: {
      include: ["grammar/**/*.ts", "compiler/**/*.ts", "runtime/**/*.ts", "src/**/*.ts"],
      // These run only as the built CommonJS entry, and in a browser.
      exclude: ["src/cli/bin.ts", "src/author/playground/page/**"],
      reporter: ["text"],
      thresholds: { lines: 90 },
    },
  },
});
