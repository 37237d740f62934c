import { type PluginOptions, transformPolicy } from "./transform.ts";

/** The part of webpack's loader API that Turbopack has too. */
interface LoaderContext {
  readonly resourcePath: string;
  getOptions(): PluginOptions;
  addDependency(file: string): void;
  emitWarning(warning: Error): void;
  callback(error: null, code: string, map?: object): void;
}

/** Lets code import a `.shield` file under Turbopack, which takes loaders but no plugins. */
export default function loader(this: LoaderContext): void {
  const { code, map } = transformPolicy(this.resourcePath, this.getOptions(), {
    format: "esm",
    watch: (file) => this.addDependency(file),
    warn: (message) => this.emitWarning(new Error(message)),
  });
  this.callback(null, code, map);
}
