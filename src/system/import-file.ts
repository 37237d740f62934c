import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

/** Imports a user's module. The command's cached bytecode cannot use `import()`, so its build replaces this file. */
export const importFile = (path: string): Promise<Record<string, unknown>> => import(pathToFileURL(resolve(path)).href);
