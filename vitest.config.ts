import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    coverage: {
      include: ["grammar/**/*.ts", "compiler/**/*.ts", "runtime/**/*.ts", "src/**/*.ts"],
      // It runs only as the built CommonJS entry.
      exclude: ["src/cli/bin.ts"],
      reporter: ["text"],
      thresholds: { lines: 90 },
    },
  },
});
