import { spawnSync } from "node:child_process";
import { realpathSync } from "node:fs";
import { isAbsolute, join, relative, sep } from "node:path";
import { decodeText, fileError, MAX_INPUT_BYTES } from "../../system/read.ts";

function git(args: readonly string[], options: { cwd?: string; input?: string } = {}): Buffer | undefined {
  const { status, stdout, error } = spawnSync("git", args, { ...options, maxBuffer: MAX_INPUT_BYTES });
  if (error) throw fileError("run", "git", error);
  return status === 0 ? stdout : undefined;
}

const firstLine = (output: Buffer | undefined): string | undefined => output?.toString().split("\n")[0];

/** The files of the current repository at one commit. Paths are absolute, as if it were checked out. */
export class Revision {
  readonly name: string;
  readonly root: string;
  readonly #tree: string;

  private constructor(name: string, root: string, tree: string) {
    this.name = name;
    this.root = root;
    this.#tree = tree;
  }

  /** Undefined outside a repository, or if the repository has no such revision. */
  static find(name: string): Revision | undefined {
    const root = firstLine(git(["rev-parse", "--show-toplevel"]));
    const tree = root && firstLine(git(["rev-parse", "--verify", "--quiet", "--end-of-options", `${name}^{tree}`]));
    return root && tree ? new Revision(name, realpathSync(root), tree) : undefined;
  }

  /** Whether git would keep the path, and not a package manager or some other repository. */
  covers(path: string): boolean {
    const parts = this.#inside(path).split("/");
    return !isAbsolute(this.#inside(path)) && parts[0] !== ".." && !parts.includes("node_modules");
  }

  /** As git writes it: `main:policies/a.shield`. */
  label(path: string): string {
    return `${this.name}:${this.#inside(path)}`;
  }

  /** The files at or below a path. */
  list(path: string): string[] {
    const args = ["--literal-pathspecs", "ls-tree", "-rz", "--name-only", this.#tree, "--", this.#inside(path) || "."];
    const names = git(args, { cwd: this.root })?.toString().split("\0") ?? [];
    return names.filter(Boolean).map((name) => join(this.root, name));
  }

  read(path: string): string {
    const input = `${this.#tree}:${this.#inside(path)}\n`;
    const output = git(["cat-file", "--batch", "--follow-symlinks"], { cwd: this.root, input });
    const start = (output?.indexOf("\n") ?? 0) + 1;
    if (!output || !/^\w+ blob \d+\n$/.test(output.toString("latin1", 0, start))) {
      throw new Error(`there is no file ${this.#inside(path)} at revision ${this.name}`);
    }
    return decodeText(output.subarray(start, -1), this.label(path));
  }

  #inside(path: string): string {
    return relative(this.root, path).replaceAll(sep, "/");
  }
}
