import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

/** Imports a user's module. It is a file of its own because the hook's cached bytecode cannot use `import()`. */
export const importFile = (path: string): Promise<Record<string, unknown>> => import(pathToFileURL(resolve(path)).href);
